//! The game, in Bevy's ECS: creatures are entities, and ordered systems play each turn.
//!
//! A turn is never tied to a frame. [`Battle::play`] runs it there and then, in a bare
//! [`World`] or in an app's:
//!
//! ```
//! use bevy::prelude::*;
//! use dwemthy::battle::{Battle, BattlePlugin, Cast, Dice, DwemthysArray, Happening, Life, PlayMove};
//! use dwemthy::{Move, Scenario};
//!
//! fn narrate(mut happenings: MessageReader<Happening>, cast: Res<Cast>) {
//!     for happening in happenings.read() {
//!         println!("{}", happening.line(&cast));
//!     }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, BattlePlugin)).add_systems(PostUpdate, narrate);
//! app.world_mut().start_battle(Scenario::open("scuba")?, Dice::Seeded { seed: 1, run: 0 });
//!
//! app.world_mut().write_message(PlayMove(Move::Bomb));
//! app.update();
//!
//! let status = app.world().status();
//! assert_eq!((status.turns, status.hero_stats.bombs), (1, 2));
//! if let Some(foe) = app.world().resource::<DwemthysArray>().head() {
//!     assert_eq!(app.world().get::<Life>(foe), Some(&Life(status.foe_stats.life)));
//! }
//! # Ok::<(), dwemthy::InputError>(())
//! ```
//!
//! An app adds rules of its own with systems in a [`TurnPhase`], and with observers of [`Struck`], [`PoweredUp`],
//! [`Died`], [`Looted`] and [`Emerged`]. The components are the truth: what it writes there, the turn goes on from.
//! Saves, [`crate::sim`] and [`crate::odds`] know only the scenario's rules.

mod array;
mod cast;
mod checkpoint;
mod components;
mod deaths;
mod dice;
mod drive;
mod edit;
mod events;
mod gauge;
mod happening;
mod parts;
mod phase;
mod plugin;
mod record;
mod rng;
mod schedule;
mod start;
mod status;
mod systems;
mod turn;

use std::sync::Arc;

pub use array::DwemthysArray;
use bevy::prelude::*;
pub use cast::Cast;
pub(crate) use cast::Roster;
pub use components::{
    Bombs, Cargo, Charisma, CreatureId, Foe, Guard, Hero, Identity, Life, MaxLife, Poison,
    Strength, Stun, Weapon,
};
pub(crate) use components::{Counters, PatternPlace, Traits, Uses, register_components};
pub use dice::Dice;
use drive::Hearing;
pub(crate) use drive::MAX_EDITS;
pub(crate) use edit::Edit;
pub use events::{Died, Emerged, Looted, PoweredUp, Struck};
pub(crate) use gauge::Gauge;
pub use happening::{Happening, Loot};
#[cfg(test)]
pub(crate) use parts::PartsReadOnly;
pub(crate) use parts::read_stats;
pub use phase::{Blow, TurnPhase};
pub use plugin::{BattlePlugin, BattleSystems, PlayMove};
pub(crate) use record::{Command, Record};
pub use rng::AppRng;
pub(crate) use schedule::ready;
use start::Trust;
pub use status::{Outcome, Status};

use crate::input::InputError;
use crate::rules::Move;
use crate::scenario::{Lineup, Scenario, State};
use crate::strategy::{Pilot, Trigger};

/// Why a command changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// A won fight takes no more moves.
    #[error("The fight is already won; the array is empty.")]
    AlreadyWon,
    /// Scripted dice ran out, or gave a roll out of range.
    #[error("{0}")]
    BadRoll(String),
    /// The command breaks a limit, or names something that isn't there.
    #[error("{0}")]
    Invalid(String),
}

/// How a fight came to be as it is.
pub(crate) struct Ledger {
    pub dice: Dice,
    pub record: Record,
    /// A running hash of the life that each hit, and each bite of poison, left its victim with.
    pub trace: u64,
    pub outcome: Option<Outcome>,
    /// While a turn is open, how far it has got.
    pub next_system: Option<usize>,
}

impl Ledger {
    fn fold_in(&mut self, life: i32) {
        self.trace = (self.trace.rotate_left(23) ^ u64::from(life.cast_unsigned()))
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }
}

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
    /// A move that the hero lacks, or that has no uses left, is refused.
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
        start::start(self, scenario.into(), dice, Trust::Anything);
    }

    fn play(&mut self, choice: Move) -> Result<&[Happening], Refusal> {
        drive::play(self, choice, Hearing::Live, usize::MAX)?;
        Ok(self.happenings())
    }

    fn choose(&self, pilot: &Pilot) -> Move {
        status::in_situation(self, |situation, place| pilot.choose(situation, place))
    }

    fn status(&self) -> Status {
        status::status(self)
    }

    fn lineup(&self) -> Lineup {
        status::lineup(self, usize::MAX)
    }
}

/// The rest of what the crate does with a fight.
pub(crate) trait BattleInternals {
    /// As [`Battle::start_battle`], in a world that nothing but turns has changed. It visits only those who fought.
    fn start_again(&mut self, scenario: Arc<Scenario>, dice: Dice);
    fn apply(&mut self, command: &Command) -> Result<(), Refusal>;
    /// Starts again on the same dice, and applies `record`.
    fn replay(&mut self, record: &Record) -> Result<(), Refusal>;
    /// Opens a turn without running it. Any later command finishes it first.
    fn open_turn(&mut self, choice: Move) -> Result<(), Refusal>;
    /// Runs the open turn's next system, and returns its name.
    fn step_system(&mut self) -> Result<Option<&'static str>, Refusal>;
    /// Whether a player who keeps score may make this move: the fight is on, and the move can be paid for.
    fn can_play(&self, choice: Move) -> bool;
    /// How many more times the hero can play a move, if there is a limit.
    fn uses_left(&self, choice: Move) -> Option<i32>;
    /// The next move in the pattern of the foe that fights, or of the last to fall.
    fn intent(&self) -> Move;
    fn ledger(&self) -> &Ledger;
    fn cast(&self) -> &Cast;
    /// What the last turn did, or the open one has so far.
    fn happenings(&self) -> &[Happening];
    fn state(&self) -> State;
    /// The foes that have died, and the hero's life. It is quicker than [`Battle::status`].
    fn fallen_and_life(&self) -> (usize, i32);
    fn meets(&self, trigger: &Trigger) -> bool;
    /// The foe and the one behind it, which is all that a forecast needs.
    fn near_lineup(&self) -> Lineup;
    fn to_toml(&self) -> Result<String, InputError>;
}

impl BattleInternals for World {
    fn start_again(&mut self, scenario: Arc<Scenario>, dice: Dice) {
        start::start(self, scenario, dice, Trust::OnlyTurns);
    }

    fn apply(&mut self, command: &Command) -> Result<(), Refusal> {
        drive::apply(self, command, Hearing::Live)
    }

    fn replay(&mut self, record: &Record) -> Result<(), Refusal> {
        drive::replay(self, record)
    }

    fn open_turn(&mut self, choice: Move) -> Result<(), Refusal> {
        drive::play(self, choice, Hearing::Live, 0)
    }

    fn step_system(&mut self) -> Result<Option<&'static str>, Refusal> {
        drive::run_systems(self, 1)
    }

    fn can_play(&self, choice: Move) -> bool {
        !self.status().is_over() && self.uses_left(choice).is_none_or(|left| left > 0)
    }

    fn uses_left(&self, choice: Move) -> Option<i32> {
        status::uses_left(self, choice)
    }

    fn intent(&self) -> Move {
        self.cast()
            .role(self.status().foe.role)
            .profile
            .intent(self.state().place)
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

    fn fallen_and_life(&self) -> (usize, i32) {
        let turn = schedule::turn(self);
        (
            turn.foe_index as usize - 1,
            self.get::<Life>(turn.hero().entity)
                .map_or(0, |life| life.0),
        )
    }

    fn state(&self) -> State {
        status::state(self)
    }

    fn meets(&self, trigger: &Trigger) -> bool {
        status::in_situation(self, |situation, _| trigger.holds(situation))
    }

    fn near_lineup(&self) -> Lineup {
        status::lineup(self, 2)
    }

    fn to_toml(&self) -> Result<String, InputError> {
        status::to_toml(self)
    }
}
