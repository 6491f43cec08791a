//! The compiled machine, which plays a turn of any rules for many fights at once.
//!
//! It knows no rule of its own. `sim` and `war` both use it in the same three steps:
//!
//! 1. [`Premises`] say who fights, and which of their numbers are the same in every fight.
//! 2. A [`Trace`] plays the steps of `rules::turn` once, on terms that record what is done to them.
//!    Wherever a fight may stop, as at a death, it notes an [`Exit`].
//! 3. A [`Program`] is that trace as short code with no branch. It runs over a [`Host`]'s rows a
//!    block at a time: the host loads the columns that it asks for, and takes each row back at the
//!    exit that the row reaches.
//!
//! Over `sim`'s tables it runs as `native` code, where the processor has that.
//!
//! Where blows land together a tick isn't made of turns, so its parts are each a `calculation`.

mod block;
mod calculation;
mod code;
mod column;
mod counts;
mod dice;
mod execute;
mod host;
mod limit;
mod native;
mod premises;
mod program;
mod trace;
mod tracer;

pub(crate) use block::{BLOCK_LANES, LaneSet, Register};
pub(crate) use calculation::Inputs;
pub(crate) use column::StateColumn;
pub(crate) use counts::{COUNT_LIMIT, TurnCount};
pub(crate) use dice::{dice_before_first_turn, store_turn_dice};
pub(crate) use host::{ColumnLayout, ColumnTable, CompiledExit, Host};
pub(crate) use limit::{TooLargeToCompile, check_size};
pub(crate) use native::Routine;
pub(crate) use premises::{KnownVitals, Premises};
pub(crate) use program::Program;
pub(crate) use trace::{Exit, ExitKind, Trace};
