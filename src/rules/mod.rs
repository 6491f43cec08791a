//! Dice, moves, stats and the steps of a turn. Every engine plays by these.

pub(crate) mod dice;
pub(crate) mod lanes;
mod moves;
mod stats;
pub(crate) mod turn;

pub use moves::Move;
pub(crate) use moves::MoveSet;
pub(crate) use stats::{Bonus, LIFE_CAP, Side};
pub use stats::{Stat, Stats};
