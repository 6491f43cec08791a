//! What a [`World`] that holds a fight can do.

use std::sync::Arc;

use bevy::prelude::*;

use super::cast::Cast;
use super::components::Life;
use super::dice::Dice;
use super::drive::{self, AppCode};
use super::happening::Happening;
use super::ledger::Ledger;
use super::record::{Command, Record};
use super::refusal::Refusal;
use super::restore::PriorChanges;
use super::status::{self, Status};
use super::{lineup, schedule, start};
use crate::input::InputError;
use crate::rules::Move;
use crate::rules::turn::Cause;
use crate::scenario::{Lineup, Scenario, State};
use crate::strategy::{Pilot, Trigger};

/// Each part of a turn may kill one.
const FOES_IN_A_FORECAST: usize = Cause::ALL.len();

mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy::prelude::World {}
}

/// Plays a fight in a [`World`].
///
/// # Panics
///
/// Every method but [`Self::start_battle`] panics if no fight has been started.
pub trait Battle: sealed::Sealed {
    /// Spawns a scenario's creatures, in place of any fight before.
    fn start_battle(&mut self, scenario: impl Into<Arc<Scenario>>, dice: Dice);

    /// Plays one turn, and returns what happened in it.
    /// A move that the hero lacks, that has no uses left or that is cooling is refused.
    fn play(&mut self, choice: Move) -> Result<&[Happening], Refusal>;

    /// The move that a pilot would play now.
    fn choose(&self, pilot: &Pilot) -> Move;

    /// The fight at a glance.
    fn status(&self) -> Status;

    /// The fight from here on, for the solver.
    fn lineup(&self) -> Lineup;
}

impl Battle for World {
    fn start_battle(&mut self, scenario: impl Into<Arc<Scenario>>, dice: Dice) {
        start::start(self, scenario.into(), dice, PriorChanges::Anything);
    }

    fn play(&mut self, choice: Move) -> Result<&[Happening], Refusal> {
        drive::play(self, choice, AppCode::Runs, usize::MAX)?;
        Ok(self.happenings())
    }

    fn choose(&self, pilot: &Pilot) -> Move {
        status::in_situation(self, |situation, place| pilot.choose(situation, place))
    }

    fn status(&self) -> Status {
        status::status(self)
    }

    fn lineup(&self) -> Lineup {
        lineup::lineup(self, usize::MAX)
    }
}

/// The rest of what the crate does with a fight.
pub(crate) trait BattleInternals {
    /// As [`Battle::start_battle`], in a world that nothing but turns has changed. It visits only those who fought.
    fn start_again(&mut self, scenario: Arc<Scenario>, dice: Dice);
    fn apply(&mut self, command: &Command) -> Result<(), Refusal>;
    /// Starts again on the same dice, and applies `record`. It is refused if an app's rules took part.
    fn replay(&mut self, record: &Record) -> Result<(), Refusal>;
    /// Opens a turn without running it. Any later command finishes it first.
    fn open_turn(&mut self, choice: Move) -> Result<(), Refusal>;
    /// Runs the open turn's next system, and returns its name.
    fn step_system(&mut self) -> Result<Option<&'static str>, Refusal>;
    /// Whether a player who keeps score may make this move: the fight is on, and the move can be paid for.
    fn can_play(&self, choice: Move) -> bool;
    /// How many more times the hero can play a move, if there is a limit.
    fn uses_left(&self, choice: Move) -> Option<i32>;
    /// The whole turns that must end before the hero can choose a move.
    fn cooling_for(&self, choice: Move) -> i32;
    /// The next move of the foe that fights, or of the last to fall.
    fn intent(&self) -> Move;
    fn ledger(&self) -> &Ledger;
    fn cast(&self) -> &Cast;
    /// What the last turn did, or the open one has so far.
    fn happenings(&self) -> &[Happening];
    fn state(&self) -> State;
    /// The foes that have died, and the hero's life. It is quicker than [`Battle::status`].
    fn dead_foes_and_hero_life(&self) -> (usize, i32);
    fn meets(&self, trigger: &Trigger) -> bool;
    /// The first few foes, which are all that a forecast needs.
    fn near_lineup(&self) -> Lineup;
    fn to_toml(&self) -> Result<String, InputError>;
}

impl BattleInternals for World {
    fn start_again(&mut self, scenario: Arc<Scenario>, dice: Dice) {
        start::start(self, scenario, dice, PriorChanges::OnlyTurns);
    }

    fn apply(&mut self, command: &Command) -> Result<(), Refusal> {
        drive::apply(self, command, AppCode::Runs)
    }

    fn replay(&mut self, record: &Record) -> Result<(), Refusal> {
        drive::replay(self, record)
    }

    fn open_turn(&mut self, choice: Move) -> Result<(), Refusal> {
        drive::play(self, choice, AppCode::Runs, 0)
    }

    fn step_system(&mut self) -> Result<Option<&'static str>, Refusal> {
        drive::run_systems(self, 1)
    }

    fn can_play(&self, choice: Move) -> bool {
        !self.status().is_over()
            && self.uses_left(choice).is_none_or(|left| left > 0)
            && self.cooling_for(choice) == 0
    }

    fn cooling_for(&self, choice: Move) -> i32 {
        status::cooling_for(self, choice)
    }

    fn uses_left(&self, choice: Move) -> Option<i32> {
        status::uses_left(self, choice)
    }

    fn intent(&self) -> Move {
        status::in_situation(self, |situation, _| Move(situation.intent as u16))
    }

    fn ledger(&self) -> &Ledger {
        &schedule::turn(self).ledger
    }

    fn cast(&self) -> &Cast {
        self.resource()
    }

    fn happenings(&self) -> &[Happening] {
        &schedule::turn(self).happenings
    }

    fn dead_foes_and_hero_life(&self) -> (usize, i32) {
        let turn = schedule::turn(self);
        let fallen = turn.foe_index as usize - 1;
        // A hero whose component an app has taken counts as dead.
        let life = self.get::<Life>(turn.hero().entity);
        (fallen, life.map_or(0, |life| life.0))
    }

    fn state(&self) -> State {
        status::state(self)
    }

    fn meets(&self, trigger: &Trigger) -> bool {
        status::in_situation(self, |situation, _| trigger.holds(situation))
    }

    fn near_lineup(&self) -> Lineup {
        lineup::lineup(self, FOES_IN_A_FORECAST)
    }

    fn to_toml(&self) -> Result<String, InputError> {
        lineup::to_toml(self)
    }
}
