//! A strategy at the controls.

use std::time::{Duration, Instant};

use bevy::prelude::World;
use egui::{ComboBox, Key, Slider, Ui};

use super::Order;
use super::duel::Duel;
use crate::battle::{Battle, BattleInternals, Command};
use crate::gui::action::Kit;
use crate::gui::look::widgets;
use crate::gui::task::Task;
use crate::odds::{Pilot, Policy};
use crate::rules::Move;
use crate::strategy::{BUILT_IN, Strategy, Trigger};
use crate::text::{grouped, shortened};

/// The top of the speed slider, which means as fast as frames allow.
const FLAT_OUT: f64 = 100_000.0;
/// Faster than this, turns are not animated.
const FASTEST_ANIMATED: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::gui) enum Gait {
    Paused,
    OneTurn,
    Running,
    /// Flat out, until so many foes have fallen.
    Skipping(usize),
    /// Hurries through the farming of the first foe, and lingers on the rest.
    Showing,
}

pub(super) struct Autoplay {
    pub gait: Gait,
    text: String,
    /// The pilot, and the text that it was made from.
    pilot: Option<(String, Pilot)>,
    finding: Task<(String, Pilot)>,
    turns_a_second: f64,
    /// The seconds of play that have come due.
    due: f64,
    last_update: Option<f64>,
    pause_when: String,
    error: Option<String>,
}

impl Autoplay {
    pub fn new(pilot: Option<Pilot>) -> Self {
        let pilot = pilot.map(|pilot| (pilot.to_string(), pilot));
        Self {
            gait: if pilot.is_some() { Gait::Running } else { Gait::Paused },
            text: pilot.as_ref().map_or_else(|| crate::strategy::DEFAULT.into(), |(text, _)| text.clone()),
            pilot,
            finding: Task::default(),
            turns_a_second: 1.0,
            due: 0.0,
            last_update: None,
            pause_when: String::new(),
            error: None,
        }
    }

    /// A pilot belongs to one scenario, so another needs it made again.
    pub fn reset(&mut self) {
        (self.gait, self.pilot, self.finding) = (Gait::Paused, None, Task::default());
    }

    pub fn set_gait(&mut self, gait: Gait) {
        (self.gait, self.error, self.last_update) = (gait, None, None);
        self.due = 1.0 / self.turns_a_second;
    }

    /// How much faster than usual to animate, or `None` where turns come too fast for it.
    pub fn tempo(&self) -> Option<f64> {
        match self.gait {
            Gait::Paused | Gait::OneTurn => Some(1.0),
            Gait::Running if self.turns_a_second <= FASTEST_ANIMATED => Some((self.turns_a_second * 1.2).max(1.0)),
            _ => None,
        }
    }

    pub fn update(&mut self, world: &mut World, duel: &mut Duel, kit: &mut Kit) {
        if self.gait != Gait::Paused
            && let Err(error) = self.drive(world, duel, kit)
        {
            (self.gait, self.error) = (Gait::Paused, Some(error));
        }
    }

    /// The pilot for the text, unless it is still being found.
    fn pilot(&mut self, world: &World) -> Result<Option<Pilot>, String> {
        self.pilot = self.finding.poll().transpose()?.or(self.pilot.take()).filter(|(text, _)| *text == self.text);
        let (text, scenario) = (self.text.clone(), world.cast().scenario.clone());
        if self.pilot.is_none() && !Pilot::names_best(&text) {
            self.pilot = Some((
                text,
                Strategy::from_argument(&self.text, &scenario, &Default::default())
                    .map_err(|error| error.to_string())?
                    .into(),
            ));
        } else if self.pilot.is_none() && !self.finding.is_busy() {
            let lineup = world.lineup();
            self.finding =
                Task::start(move |progress| Policy::find(&lineup, progress).map(|policy| (text, Pilot::Best(policy))));
        }
        Ok(self.pilot.as_ref().map(|(_, pilot)| pilot.clone()))
    }

    fn drive(&mut self, world: &mut World, duel: &mut Duel, kit: &mut Kit) -> Result<(), String> {
        let Some(pilot) = self.pilot(world)? else {
            kit.pace.poll_if(true);
            return Ok(());
        };
        let trigger = Some(self.pause_when.trim())
            .filter(|text| !text.is_empty())
            .map(|text| Trigger::parse(text, &world.cast().scenario));
        let trigger = trigger.transpose().map_err(|error| error.to_string())?;
        let holds = |world: &World| trigger.as_ref().is_some_and(|trigger| trigger.holds(&world.situation()));
        let mut held = holds(world);
        self.due = (self.due + self.last_update.replace(kit.now).map_or(0.0, |last| kit.now - last))
            .min(1.0 / self.turns_a_second + 1.0);

        let started = Instant::now();
        while self.gait != Gait::Paused && started.elapsed() < kit.budget {
            let status = world.status();
            if status.is_over() || matches!(self.gait, Gait::Skipping(fallen) if status.fallen >= fallen) {
                self.gait = Gait::Paused;
                break;
            }
            let choice = world.choose(&pilot);
            let cost = self.seconds_a_turn(status.fallen);
            if cost > self.due {
                kit.pace.within(Duration::from_secs_f64(cost - self.due));
                return Ok(());
            }
            self.due -= cost;
            duel.apply(world, &Command::Play(choice)).map_err(|refusal| refusal.to_string())?;
            duel.marks.autoplayed = true;
            duel.played.take_if(|_| self.tempo().is_none());
            let was_held = std::mem::replace(&mut held, holds(world));
            if held && !was_held {
                kit.notices.news(format!("Paused: {}", self.pause_when.trim()));
            }
            if (held && !was_held) || self.gait == Gait::OneTurn {
                self.gait = Gait::Paused;
            }
        }
        kit.pace.at_once();
        Ok(())
    }

    fn seconds_a_turn(&self, fallen: usize) -> f64 {
        match self.gait {
            Gait::Running if self.turns_a_second < FLAT_OUT => 1.0 / self.turns_a_second,
            Gait::Showing if fallen == 0 => 1.0 / 35_000.0,
            Gait::Showing => 1.0 / 50.0,
            _ => 0.0,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, kit: &mut Kit, fallen: usize) {
        ui.horizontal(|ui| {
            let is_running = self.gait != Gait::Paused;
            ComboBox::from_id_salt("strategies").selected_text("Pick").width(60.0).show_ui(ui, |ui| {
                let plain = Move::ALL.map(|choice| (choice.name(), choice.name()));
                for (name, text) in [("best", "best")].into_iter().chain(BUILT_IN).chain(plain) {
                    if ui.selectable_label(self.text == text, name).on_hover_text(text).clicked() {
                        self.text = text.into();
                    }
                }
            });
            let was = self.text.clone();
            let entered = widgets::field(
                ui,
                "Strategy",
                &mut self.text,
                "e.g. lettuce if life < 20; sword",
                ui.available_width() - 880.0,
            );
            if self.text != was {
                self.gait = Gait::Paused;
            }
            if widgets::keyed(ui, kit, if is_running { "Pause" } else { "Play" }, Key::P, is_running) || entered {
                kit.order(Order::Autoplay(if is_running && !entered { Gait::Paused } else { Gait::Running }));
            }
            if widgets::keyed(ui, kit, "Step", Key::T, false) {
                kit.order(Order::Autoplay(Gait::OneTurn));
            }
            if widgets::keyed(ui, kit, "Next foe", Key::F, false) {
                kit.order(Order::Autoplay(Gait::Skipping(fallen + 1)));
            }
            let slider =
                ui.add(Slider::new(&mut self.turns_a_second, 0.5..=FLAT_OUT).logarithmic(true).show_value(false));
            if slider.changed() && self.gait == Gait::Showing {
                self.gait = Gait::Running;
            }
            let speed = match self.turns_a_second {
                _ if self.gait == Gait::Showing => "showtime".into(),
                FLAT_OUT.. => "flat out".into(),
                ..10.0 => format!("{:.1} turns/s", self.turns_a_second),
                speed => format!("{} turns/s", grouped(speed as u64)),
            };
            slider.labelled_by(ui.add_sized([104.0, 24.0], egui::Label::new(speed)).id);
            widgets::field(ui, "Pause when", &mut self.pause_when, "e.g. life < 20", ui.available_width() - 110.0);
        });
        if let Some(error) = &self.error {
            widgets::error(ui, &shortened(error, 400));
        } else if self.gait != Gait::Paused && self.finding.is_busy() {
            ui.weak("Solving for best play…");
        }
    }
}
