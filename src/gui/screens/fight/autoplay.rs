//! A strategy at the controls.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use egui::{ComboBox, Key, Slider, Ui};

use super::command::{AutoplayMode, FightCommand, FightOpened};
use super::duel::Duel;
use super::sets::FightStep;
use super::toolbar::Tools;
use crate::battle::{Battle, BattleInternals, Cast, Command};
use crate::gui::keys::Hotkeys;
use crate::gui::look::widgets;
use crate::gui::pace::{POLL_WAIT, Pace};
use crate::gui::platform::clock::{Clock, Stopwatch};
use crate::gui::platform::threads::Task;
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::notices::Notices;
use crate::gui::shared::writing::FileWriter;
use crate::odds::{Pilot, Policy};
use crate::scenario::{Lineup, Scenario};
use crate::strategy::{BUILT_IN, DEFAULT, Strategy, Trigger};
use crate::text::{grouped, shortened};
use crate::warnings::Warnings;

pub fn plugin(app: &mut App) {
    app.add_observer(take_pilot).add_systems(
        Update,
        (follow_commands, play).chain().in_set(FightStep::Autoplay),
    );
}

/// The top of the speed slider, which means as fast as frames allow.
const FLAT_OUT: f64 = 100_000.0;
/// Faster than this, turns are not animated.
const FASTEST_ANIMATED: f64 = 4.0;

#[derive(Resource)]
pub struct Autoplay {
    mode: AutoplayMode,
    text: String,
    /// The pilot, and the text that it was made from.
    pilot: Option<(String, Pilot)>,
    finding: Task<(String, Pilot)>,
    /// The [`Duel::basis`] for which the pilot was made.
    basis: Arc<Lineup>,
    warnings: Warnings,
    turns_a_second: f64,
    /// The seconds of play that have come due.
    due: f64,
    last_update: Option<f64>,
    pause_when: String,
    error: Option<String>,
}

fn take_pilot(opened: On<FightOpened>, mut commands: Commands, duel: Res<Duel>, cast: Res<Cast>) {
    let (pilot, warnings) = (
        opened.pilot.clone().map(|pilot| (pilot.to_string(), pilot)),
        Warnings::default(),
    );
    opened
        .pilot
        .iter()
        .for_each(|pilot| pilot.warn_of_dead_rules(&cast.scenario, &duel.basis, &warnings));
    commands.insert_resource(Autoplay {
        mode: match pilot {
            Some(_) if opened.is_demo => AutoplayMode::Demo,
            Some(_) => AutoplayMode::Running,
            None => AutoplayMode::Paused,
        },
        text: pilot
            .as_ref()
            .map_or_else(|| DEFAULT.into(), |(text, _)| text.clone()),
        pilot,
        finding: Task::default(),
        basis: duel.basis.clone(),
        warnings,
        turns_a_second: 1.0,
        due: 0.0,
        last_update: None,
        pause_when: String::new(),
        error: None,
    });
}

fn follow_commands(
    mut orders: MessageReader<FightCommand>,
    mut autoplay: ResMut<Autoplay>,
    duel: Res<Duel>,
    tools: Res<Tools>,
    screen: Res<State<Screen>>,
) {
    // An edit, a rewind or a restart leaves behind the fight that the pilot was made for.
    if !Arc::ptr_eq(&autoplay.basis, &duel.basis) {
        (autoplay.basis, autoplay.pilot, autoplay.finding) =
            (duel.basis.clone(), None, Task::default());
        (autoplay.mode, autoplay.warnings) = (AutoplayMode::Paused, Warnings::default());
    }
    for command in orders.read() {
        match *command {
            FightCommand::Autoplay(mode) => autoplay.set_mode(mode),
            _ => autoplay.mode = AutoplayMode::Paused,
        }
    }
    if !tools.shows_autoplay || *screen != Screen::Fight {
        autoplay.mode = AutoplayMode::Paused;
    }
}

fn play(world: &mut World) {
    if world.resource::<Autoplay>().mode == AutoplayMode::Paused {
        return;
    }
    world.resource_scope(|world, mut autoplay: Mut<Autoplay>| {
        match world.resource_scope(|world, mut duel: Mut<Duel>| autoplay.drive(world, &mut duel)) {
            Ok(wait) => world.resource_mut::<Pace>().within(wait),
            Err(error) => (autoplay.mode, autoplay.error) = (AutoplayMode::Paused, Some(error)),
        }
    });
}

impl Autoplay {
    fn set_mode(&mut self, mode: AutoplayMode) {
        (self.mode, self.error, self.last_update) = (mode, None, None);
        self.due = 1.0 / self.turns_a_second;
    }

    /// How much faster than usual to animate, or `None` where turns come too fast for it.
    pub fn tempo(&self) -> Option<f64> {
        match self.mode {
            AutoplayMode::Paused | AutoplayMode::OneTurn => Some(1.0),
            AutoplayMode::Running if self.turns_a_second <= FASTEST_ANIMATED => {
                Some((self.turns_a_second * 1.2).max(1.0))
            }
            _ => None,
        }
    }

    /// The pilot for the text, unless it is still being found.
    fn pilot(&mut self, world: &mut World) -> Result<Option<Pilot>, String> {
        self.pilot = self
            .finding
            .poll()
            .transpose()?
            .or(self.pilot.take())
            .filter(|(text, _)| *text == self.text);
        if self.pilot.is_none() {
            let (text, scenario) = (self.text.clone(), world.cast().scenario.clone());
            self.warnings = Warnings::default();
            if !Pilot::names_best(&text) {
                let strategy = Strategy::from_argument(&text, &scenario, &self.warnings);
                let strategy = strategy.map_err(|error| error.to_string())?;
                self.warnings
                    .extend(strategy.dead_rules(&scenario, &world.lineup()));
                world.resource_mut::<FileWriter>().protect_strategy(&text);
                self.pilot = Some((text, strategy.into()));
            } else if !self.finding.is_busy() {
                let lineup = world.lineup();
                self.finding = Task::start(move |progress| {
                    Policy::find(&lineup, progress).map(|policy| (text, Pilot::Best(policy)))
                });
            }
        }
        Ok(self.pilot.as_ref().map(|(_, pilot)| pilot.clone()))
    }

    /// Plays the turns that are due, and returns how soon to come back.
    fn drive(&mut self, world: &mut World, duel: &mut Duel) -> Result<Duration, String> {
        let Some(pilot) = self.pilot(world)? else {
            return Ok(POLL_WAIT);
        };
        let Clock { now, budget } = *world.resource();
        let trigger = Some(self.pause_when.trim())
            .filter(|text| !text.is_empty())
            .map(|text| Trigger::parse(text, &world.cast().scenario));
        let trigger = trigger.transpose().map_err(|error| error.to_string())?;
        let holds = |world: &World| trigger.as_ref().is_some_and(|trigger| world.meets(trigger));
        let mut held = holds(world);
        self.due = (self.due + self.last_update.replace(now).map_or(0.0, |last| now - last))
            .min(1.0 / self.turns_a_second + 1.0);

        let started = Stopwatch::start();
        while self.mode != AutoplayMode::Paused && started.elapsed() < budget {
            let status = world.status();
            if status.is_over()
                || matches!(self.mode, AutoplayMode::Skipping(fallen) if status.fallen >= fallen)
            {
                self.mode = AutoplayMode::Paused;
                break;
            }
            let choice = world.choose(&pilot);
            let cost = self.seconds_a_turn(status.fallen);
            if cost > self.due {
                return Ok(Duration::from_secs_f64(cost - self.due));
            }
            self.due -= cost;
            duel.apply(world, &Command::Play(choice))
                .map_err(|refusal| refusal.to_string())?;
            duel.marks.autoplayed = true;
            duel.played.take_if(|_| self.tempo().is_none());
            let was_held = std::mem::replace(&mut held, holds(world));
            if held && !was_held {
                world
                    .resource_mut::<Notices>()
                    .info(format!("Paused: {}", self.pause_when.trim()));
            }
            if (held && !was_held) || self.mode == AutoplayMode::OneTurn {
                self.mode = AutoplayMode::Paused;
            }
        }
        Ok(Duration::ZERO)
    }

    fn seconds_a_turn(&self, fallen: usize) -> f64 {
        match self.mode {
            AutoplayMode::Running if self.turns_a_second < FLAT_OUT => 1.0 / self.turns_a_second,
            AutoplayMode::Demo if fallen == 0 => 1.0 / 35_000.0,
            AutoplayMode::Demo => 1.0 / 50.0,
            _ => 0.0,
        }
    }

    /// Returns the mode that is asked for.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        keys: &Hotkeys,
        scenario: &Scenario,
        fallen: usize,
    ) -> Option<AutoplayMode> {
        let mut asked = None;
        let move_keys: Vec<&str> = scenario
            .hero_moves()
            .iter()
            .map(|&id| &*scenario.rulebook().rule(id).key)
            .collect();
        ui.horizontal(|ui| {
            let is_running = self.mode != AutoplayMode::Paused;
            ComboBox::from_id_salt("strategies")
                .selected_text("Pick")
                .width(60.0)
                .show_ui(ui, |ui| {
                    let named = if scenario.hero.profile.has_usual_moves() {
                        &BUILT_IN[..]
                    } else {
                        &[(DEFAULT, DEFAULT)]
                    };
                    let plain = move_keys.iter().map(|&key| (key, key));
                    for (name, text) in [("best", "best")]
                        .into_iter()
                        .chain(named.iter().copied())
                        .chain(plain)
                    {
                        if ui
                            .selectable_label(self.text == text, name)
                            .on_hover_text(text)
                            .clicked()
                        {
                            self.text = text.into();
                        }
                    }
                });
            let was = self.text.clone();
            let entered = widgets::field(
                ui,
                "Strategy",
                &mut self.text,
                &format!(
                    "e.g. {} if life < 20; {}",
                    move_keys[move_keys.len() - 1],
                    move_keys[0]
                ),
                ui.available_width() - 880.0,
            );
            if self.text != was {
                self.mode = AutoplayMode::Paused;
            }
            if widgets::keyed(
                ui,
                keys,
                if is_running { "Pause" } else { "Play" },
                Key::P,
                is_running,
            ) || entered
            {
                asked = Some(if is_running && !entered {
                    AutoplayMode::Paused
                } else {
                    AutoplayMode::Running
                });
            }
            if widgets::keyed(ui, keys, "Step", Key::T, false) {
                asked = Some(AutoplayMode::OneTurn);
            }
            if widgets::keyed(ui, keys, "Next foe", Key::F, false) {
                asked = Some(AutoplayMode::Skipping(fallen + 1));
            }
            let slider = ui.add(
                Slider::new(&mut self.turns_a_second, 0.5..=FLAT_OUT)
                    .logarithmic(true)
                    .show_value(false),
            );
            if slider.changed() && self.mode == AutoplayMode::Demo {
                self.mode = AutoplayMode::Running;
            }
            let speed = match self.turns_a_second {
                _ if self.mode == AutoplayMode::Demo => "showtime".into(),
                FLAT_OUT.. => "flat out".into(),
                ..10.0 => format!("{:.1} turns/s", self.turns_a_second),
                speed => format!("{} turns/s", grouped(speed as u64)),
            };
            slider.labelled_by(ui.add_sized([104.0, 24.0], egui::Label::new(speed)).id);
            widgets::field(
                ui,
                "Pause when",
                &mut self.pause_when,
                "e.g. life < 20",
                ui.available_width() - 110.0,
            );
        });
        if let Some(error) = &self.error {
            widgets::error(ui, &shortened(error, 400));
        } else if self.mode != AutoplayMode::Paused && self.finding.is_busy() {
            ui.weak("Solving for best play…");
        }
        widgets::warnings(ui, &self.warnings.all());
        asked
    }
}
