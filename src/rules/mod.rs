//! Dice, moves, stats and the steps of a turn. Every engine plays by these.

pub(crate) mod action;
mod book;
pub(crate) mod by_book;
mod chances;
pub(crate) mod classic;
pub(crate) mod dice;
mod fighter;
pub(crate) mod formula;
mod icon;
pub(crate) mod lanes;
mod moves;
mod number;
pub(crate) mod outcomes;
pub(crate) mod program;
mod stats;
pub(crate) mod turn;

pub(crate) use book::{Counter, Effects, MoveRule, Profile, Rulebook, TraitGain, TraitValue};
pub(crate) use chances::{Chances, Effort, TooMany};
pub(crate) use fighter::{
    CHANGING, Fighter, MAX_CONDITION, MAX_COUNTERS, MAX_HERO_MOVES, MAX_TRAIT, Tallies,
};
pub(crate) use icon::Icon;
pub(crate) use moves::MoveSet;
pub use moves::{Move, MoveId};
pub(crate) use number::Number;
pub(crate) use stats::{Bonus, LIFE_CAP, Side};
pub use stats::{Stat, Stats};
