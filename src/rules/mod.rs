//! Dice, moves, stats and the steps of a turn. Every engine plays by these.

pub(crate) mod action;
mod chances;
pub(crate) mod classic;
pub(crate) mod dice;
pub(crate) mod formula;
mod icon;
pub(crate) mod lanes;
mod moves;
mod number;
pub(crate) mod outcomes;
pub(crate) mod program;
mod rule_set;
mod rulebook;
pub(crate) mod rulebook_moves;
mod stats;
pub(crate) mod turn;
mod vitals;

pub(crate) use chances::{Chances, Effort, TooMany};
pub(crate) use icon::Icon;
pub use moves::Move;
pub(crate) use moves::MoveSet;
pub(crate) use number::Number;
pub(crate) use rule_set::{Kernel, RuleSet, SaveFormat};
pub(crate) use rulebook::{Counter, Effects, MoveRule, Profile, Rulebook, TraitGain, TraitValue};
pub(crate) use stats::{Bonus, LIFE_CAP, Side};
pub use stats::{Stat, Stats};
pub(crate) use vitals::{
    CHANGING, MAX_CONDITION, MAX_COUNTERS, MAX_HERO_MOVES, MAX_TRAIT, MoveCounters, Vitals,
};
