//! Dice, moves, stats and the steps of a turn. Every engine plays by these.

pub(crate) mod action;
mod approach;
mod chances;
pub(crate) mod classic;
mod damage_source;
pub(crate) mod dice;
mod effect_chances;
mod effects;
pub(crate) mod exchange;
pub(crate) mod foe_strategy;
pub(crate) mod formula;
mod icon;
pub(crate) mod intent;
pub(crate) mod lanes;
mod moves;
mod number;
pub(crate) mod outcomes;
mod profile;
pub(crate) mod program;
mod rule_set;
mod rulebook;
pub(crate) mod rulebook_moves;
mod stats;
mod trait_gain;
mod trigger;
pub(crate) mod turn;
mod vital;
mod vital_set;
mod vitals;

pub(crate) use approach::Approach;
pub(crate) use chances::{Chances, Effort, TooMany};
pub(crate) use damage_source::DamageSource;
pub(crate) use effects::{Effect, Effects};
pub(crate) use formula::TraitValue;
pub(crate) use icon::Icon;
pub use moves::Move;
pub(crate) use moves::MoveSet;
pub(crate) use number::Number;
pub(crate) use profile::Profile;
pub(crate) use rule_set::{KernelKind, RuleSet, SaveFormat};
pub(crate) use rulebook::{Counter, MoveRule, Rulebook};
pub(crate) use stats::{Bonus, LIFE_CAP, Side};
pub use stats::{Stat, Stats};
pub(crate) use trait_gain::TraitGain;
pub(crate) use trigger::{
    DueTrigger, MAX_TRIGGERS, TriggerCue, TriggerEvent, TriggerId, TriggerList, TriggerRule,
};
pub(crate) use vital::Vital;
pub(crate) use vital_set::VitalSet;
pub(crate) use vitals::{
    MAX_BLOWS, MAX_CONDITION, MAX_COOLDOWN, MAX_COUNTERS, MAX_HERO_MOVES, MAX_TRAIT, MAX_USES,
    MoveCounters, Vitals,
};
