//! Plays the hero's moves by a strategy, at a chosen speed.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;

use crate::battle::{Battle, BattleInternals, Cast, Command};
use crate::gui::pace::{POLL_WAIT, Pace};
use crate::gui::platform::clock::{Clock, Stopwatch};
use crate::gui::platform::threads::Task;
use crate::gui::screens::fight::state::{
    AutoplayMode, CurrentDuel, FightCommand, FightOpened, FightStep, OpenTools,
};
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::notices::Notices;
use crate::gui::shared::writing::FileWriter;
use crate::odds::{Pilot, Policy};
use crate::scenario::{Lineup, Scenario};
use crate::strategy::{DEFAULT, Strategy, Trigger};
use crate::warnings::Warnings;

pub fn plugin(app: &mut App) {
    app.add_observer(set_up_autoplay).add_systems(
        Update,
        (follow_commands, play_due_turns)
            .chain()
            .in_set(FightStep::Autoplay),
    );
}

/// The top of the speed slider, which means as fast as frames allow. Speeds are in turns a second.
pub(super) const FULL_SPEED: f64 = 100_000.0;
/// Faster than this, turns are not animated.
const FASTEST_ANIMATED_SPEED: f64 = 4.0;
const DEMO_SPEED_AT_FIRST_FOE: f64 = 35_000.0;
const DEMO_SPEED_AT_LATER_FOES: f64 = 50.0;
/// After a slow frame, no more than this much play is caught up on.
const MAXIMUM_SECONDS_BEHIND: f64 = 1.0;

#[derive(Resource)]
pub struct Autoplay {
    pub(super) mode: AutoplayMode,
    /// As it is typed.
    pub(super) strategy_text: String,
    /// A condition, as it is typed.
    pub(super) pause_when: String,
    pub(super) turns_a_second: f64,
    pub(super) warnings: Warnings,
    pub(super) error: Option<String>,
    pilot: Option<PreparedPilot>,
    solving: Task<PreparedPilot>,
    /// The [`CurrentDuel::basis`] for which the pilot was made.
    basis: Arc<Lineup>,
    /// The play that has come due.
    seconds_due: f64,
    last_update: Option<f64>,
}

struct PreparedPilot {
    pilot: Pilot,
    /// The text that it was made from.
    text: String,
}

fn set_up_autoplay(
    opened: On<FightOpened>,
    mut commands: Commands,
    duel: Res<CurrentDuel>,
    cast: Res<Cast>,
) {
    let mut autoplay = Autoplay::paused(duel.basis.clone());
    if let Some(pilot) = &opened.pilot {
        pilot.warn_of_dead_rules(&cast.scenario, &duel.basis, &autoplay.warnings);
        autoplay.mode = if opened.is_demo {
            AutoplayMode::Demo
        } else {
            AutoplayMode::Running
        };
        autoplay.strategy_text = pilot.to_string();
        autoplay.pilot = Some(PreparedPilot {
            pilot: pilot.clone(),
            text: pilot.to_string(),
        });
    }
    commands.insert_resource(autoplay);
}

fn follow_commands(
    mut fight_commands: MessageReader<FightCommand>,
    mut autoplay: ResMut<Autoplay>,
    duel: Res<CurrentDuel>,
    tools: Res<OpenTools>,
    screen: Res<State<Screen>>,
) {
    // An edit, a rewind or a restart leaves behind the fight that the pilot was made for.
    if !Arc::ptr_eq(&autoplay.basis, &duel.basis) {
        autoplay.drop_pilot(duel.basis.clone());
    }

    for command in fight_commands.read() {
        match *command {
            FightCommand::Autoplay(mode) => autoplay.set_mode(mode),
            _ => autoplay.pause(),
        }
    }

    if !tools.shows_autoplay || *screen != Screen::Fight {
        autoplay.pause();
    }
}

fn play_due_turns(world: &mut World) {
    if !world.resource::<Autoplay>().is_running() {
        return;
    }

    world.resource_scope(|world, mut autoplay: Mut<Autoplay>| {
        let result = world
            .resource_scope(|world, mut duel: Mut<CurrentDuel>| autoplay.play(world, &mut duel));
        match result {
            Ok(wait) => world.resource_mut::<Pace>().within(wait),
            Err(error) => {
                autoplay.pause();
                autoplay.error = Some(error);
            }
        }
    });
}

impl Autoplay {
    fn paused(basis: Arc<Lineup>) -> Self {
        Self {
            mode: AutoplayMode::Paused,
            strategy_text: DEFAULT.into(),
            pause_when: String::new(),
            turns_a_second: 1.0,
            warnings: Warnings::default(),
            error: None,
            pilot: None,
            solving: Task::default(),
            basis,
            seconds_due: 0.0,
            last_update: None,
        }
    }

    /// How much faster than usual to animate, or `None` where turns come too fast for it.
    pub fn animation_speed(&self) -> Option<f64> {
        match self.mode {
            AutoplayMode::Paused | AutoplayMode::OneTurn => Some(1.0),
            AutoplayMode::Running if self.turns_a_second <= FASTEST_ANIMATED_SPEED => {
                Some((self.turns_a_second * 1.2).max(1.0))
            }
            _ => None,
        }
    }

    pub(super) fn is_running(&self) -> bool {
        self.mode != AutoplayMode::Paused
    }

    pub(super) fn is_solving(&self) -> bool {
        self.solving.is_busy()
    }

    pub(super) fn pause(&mut self) {
        self.mode = AutoplayMode::Paused;
    }

    fn set_mode(&mut self, mode: AutoplayMode) {
        self.mode = mode;
        self.error = None;
        self.last_update = None;
        // The first turn is due at once.
        self.seconds_due = 1.0 / self.turns_a_second;
    }

    fn drop_pilot(&mut self, new_basis: Arc<Lineup>) {
        self.pause();
        self.basis = new_basis;
        self.pilot = None;
        self.solving = Task::default();
        self.warnings = Warnings::default();
    }

    /// Plays the turns that are due, and returns how soon to come back.
    fn play(&mut self, world: &mut World, duel: &mut CurrentDuel) -> Result<Duration, String> {
        let Some(pilot) = self.prepare_pilot(world)? else {
            return Ok(POLL_WAIT);
        };
        let pause_trigger = self.pause_trigger(&world.cast().scenario)?;
        let meets_trigger = |world: &World| {
            pause_trigger
                .as_ref()
                .is_some_and(|trigger| world.meets(trigger))
        };

        let Clock { now, budget } = *world.resource();
        self.add_elapsed_time(now);

        let mut was_met = meets_trigger(world);
        let started = Stopwatch::start();
        while self.is_running() && started.elapsed() < budget {
            let status = world.status();
            if status.is_over() || self.has_reached_goal(status.fallen) {
                self.pause();
                break;
            }

            let turn_seconds = self.seconds_a_turn(status.fallen);
            if turn_seconds > self.seconds_due {
                return Ok(Duration::from_secs_f64(turn_seconds - self.seconds_due));
            }
            self.seconds_due -= turn_seconds;
            self.play_turn(world, duel, &pilot)?;

            // Only a condition that has just become true pauses, so that play can go on from it.
            let is_met = meets_trigger(world);
            if is_met && !was_met {
                let notice = format!("Paused: {}", self.pause_when.trim());
                world.resource_mut::<Notices>().info(notice);
                self.pause();
            }
            was_met = is_met;
        }
        Ok(Duration::ZERO)
    }

    fn play_turn(
        &mut self,
        world: &mut World,
        duel: &mut CurrentDuel,
        pilot: &Pilot,
    ) -> Result<(), String> {
        let choice = world.choose(pilot);
        duel.apply(world, &Command::Play(choice))
            .map_err(|refusal| refusal.to_string())?;
        duel.marks.autoplayed = true;

        if self.animation_speed().is_none() {
            duel.turn_to_animate = None;
        }
        if self.mode == AutoplayMode::OneTurn {
            self.pause();
        }
        Ok(())
    }

    /// The pilot for the strategy's text, unless best play is still being solved for.
    fn prepare_pilot(&mut self, world: &mut World) -> Result<Option<Pilot>, String> {
        if let Some(solved) = self.solving.poll() {
            self.pilot = Some(solved?);
        }
        self.pilot
            .take_if(|prepared| prepared.text != self.strategy_text);

        if self.pilot.is_none() {
            self.warnings = Warnings::default();
            if !Pilot::names_best(&self.strategy_text) {
                self.pilot = Some(self.read_strategy(world)?);
            } else if !self.is_solving() {
                self.solve_for_best_play(world.lineup());
            }
        }
        Ok(self.pilot.as_ref().map(|prepared| prepared.pilot.clone()))
    }

    fn read_strategy(&self, world: &mut World) -> Result<PreparedPilot, String> {
        let text = self.strategy_text.clone();
        let scenario = &world.cast().scenario;
        let strategy = Strategy::from_argument(&text, scenario, &self.warnings)
            .map_err(|error| error.to_string())?;
        self.warnings
            .extend(strategy.dead_rules(scenario, &world.lineup()));
        world.resource_mut::<FileWriter>().protect_strategy(&text);
        Ok(PreparedPilot {
            pilot: strategy.into(),
            text,
        })
    }

    fn solve_for_best_play(&mut self, lineup: Lineup) {
        let text = self.strategy_text.clone();
        self.solving = Task::start(move |progress| {
            Policy::find(&lineup, progress).map(|policy| PreparedPilot {
                pilot: Pilot::Best(policy),
                text,
            })
        });
    }

    fn pause_trigger(&self, scenario: &Scenario) -> Result<Option<Trigger>, String> {
        let text = self.pause_when.trim();
        if text.is_empty() {
            return Ok(None);
        }
        let trigger = Trigger::parse(text, scenario).map_err(|error| error.to_string())?;
        Ok(Some(trigger))
    }

    fn add_elapsed_time(&mut self, now: f64) {
        if let Some(last_update) = self.last_update.replace(now) {
            self.seconds_due += now - last_update;
        }
        let maximum = 1.0 / self.turns_a_second + MAXIMUM_SECONDS_BEHIND;
        self.seconds_due = self.seconds_due.min(maximum);
    }

    fn has_reached_goal(&self, fallen: usize) -> bool {
        matches!(self.mode, AutoplayMode::UntilFallen(goal) if fallen >= goal)
    }

    fn seconds_a_turn(&self, fallen: usize) -> f64 {
        match self.mode {
            AutoplayMode::Running if self.turns_a_second < FULL_SPEED => 1.0 / self.turns_a_second,
            AutoplayMode::Demo if fallen == 0 => 1.0 / DEMO_SPEED_AT_FIRST_FOE,
            AutoplayMode::Demo => 1.0 / DEMO_SPEED_AT_LATER_FOES,
            _ => 0.0,
        }
    }
}
