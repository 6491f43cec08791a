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

mod array;
mod components;
mod dice;
mod drive;
mod edit;
mod happening;
mod record;
mod schedule;
mod status;
mod systems;

use std::sync::Arc;

pub use array::DwemthysArray;
use bevy::prelude::*;
pub use components::{Bombs, Cargo, Cast, Charisma, CreatureId, Identity, Life, Strength, Weapon};
pub(crate) use components::{Roster, read_stats, register_components};
pub use dice::Dice;
pub(crate) use drive::MAX_EDITS;
pub(crate) use edit::Edit;
pub use happening::{Happening, Loot};
pub(crate) use record::{Command, Record};
pub(crate) use schedule::ready;
pub use status::{Outcome, Status};

use crate::input::InputError;
use crate::odds::Pilot;
use crate::rules::Move;
use crate::scenario::{Lineup, Scenario, State};
use crate::strategy::Situation;

/// Lets an app's systems play by [`PlayMove`] messages, and hear the [`Happening`]s of those turns.
pub struct BattlePlugin;

impl Plugin for BattlePlugin {
    fn build(&self, app: &mut App) {
        app.add_message::<PlayMove>()
            .add_message::<Happening>()
            .add_systems(Update, play_moves.in_set(BattleSystems).run_if(resource_exists::<schedule::Stored>));
    }
}

/// The place in [`Update`] where [`PlayMove`] messages are played.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BattleSystems;

/// Asks for a turn. One that is refused does nothing.
#[derive(Message, Clone, Copy, Debug)]
pub struct PlayMove(pub Move);

fn play_moves(world: &mut World) {
    let asked: Vec<PlayMove> = world.resource_mut::<Messages<PlayMove>>().drain().collect();
    for PlayMove(choice) in asked {
        if let Ok(happenings) = world.play(choice).map(<[Happening]>::to_vec) {
            world.write_message_batch(happenings);
        }
    }
}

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
    /// A running hash of the life that each hit left its victim with.
    pub trace: u64,
    pub outcome: Option<Outcome>,
    /// While a turn is being stepped through, the system that runs next.
    pub next_system: Option<usize>,
}

impl Ledger {
    fn fold_in(&mut self, life: i32) {
        self.trace = (self.trace.rotate_left(23) ^ u64::from(life.cast_unsigned())).wrapping_mul(0x9E37_79B9_7F4A_7C15);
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
        drive::start(self, scenario.into(), dice);
    }

    fn play(&mut self, choice: Move) -> Result<&[Happening], Refusal> {
        drive::apply(self, &Command::Play(choice))?;
        Ok(self.happenings())
    }

    fn choose(&self, pilot: &Pilot) -> Move {
        status::choose(self, pilot)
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
    fn apply(&mut self, command: &Command) -> Result<(), Refusal>;
    /// Starts again on the same dice, and applies `record`.
    fn replay(&mut self, record: &Record) -> Result<(), Refusal>;
    /// Opens a turn without running it. Any later command finishes it first.
    fn open_turn(&mut self, choice: Move) -> Result<(), Refusal>;
    /// Runs the open turn's next system, and returns its name.
    fn step_system(&mut self) -> Result<Option<&'static str>, Refusal>;
    /// Whether a player who keeps score may make this move: the fight is on, and the move can be paid for.
    fn can_play(&self, choice: Move) -> bool;
    fn ledger(&self) -> &Ledger;
    fn cast(&self) -> &Cast;
    /// What the last turn did, or the open one has so far.
    fn happenings(&self) -> &[Happening];
    fn state(&self) -> State;
    fn situation(&self) -> Situation<i32>;
    /// The foe and the one behind it, which is all that a forecast needs.
    fn near_lineup(&self) -> Lineup;
    fn to_toml(&self) -> Result<String, InputError>;
}

impl BattleInternals for World {
    fn apply(&mut self, command: &Command) -> Result<(), Refusal> {
        drive::apply(self, command)
    }

    fn replay(&mut self, record: &Record) -> Result<(), Refusal> {
        drive::replay(self, record)
    }

    fn open_turn(&mut self, choice: Move) -> Result<(), Refusal> {
        drive::open_turn(self, choice)
    }

    fn step_system(&mut self) -> Result<Option<&'static str>, Refusal> {
        drive::run_systems(self, 1)
    }

    fn can_play(&self, choice: Move) -> bool {
        let status = self.status();
        !status.is_over() && (choice != Move::Bomb || status.hero_stats.bombs > 0)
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

    fn state(&self) -> State {
        status::state(self)
    }

    fn situation(&self) -> Situation<i32> {
        status::situation(self)
    }

    fn near_lineup(&self) -> Lineup {
        status::lineup(self, 2)
    }

    fn to_toml(&self) -> Result<String, InputError> {
        status::to_toml(self)
    }
}
