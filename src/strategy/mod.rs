//! A strategy is a priority list: each turn plays the first rule whose conditions all hold.
//!
//! `reading` and `parse` make a `list` of `rule`s from text, and `default_rules` makes one for a
//! hero with moves of its own. A rule's `condition`s test the `situation`. `priorities` is the same
//! list compiled for classic fights, `dead_rules` finds the rules that can never fire, and
//! `variation` changes lists for a search to try.

mod built_in;
mod condition;
mod dead_rules;
mod default_rules;
mod list;
mod mean_effect;
mod parse;
mod pilot;
mod priorities;
mod reading;
mod region;
mod rule;
mod situation;
mod trigger;
mod variation;
mod vocabulary;

pub(crate) use built_in::{BUILT_IN, DEFAULT};
pub use list::Strategy;
pub(crate) use mean_effect::MeanEffect;
pub(crate) use pilot::MoveTable;
pub use pilot::{Pilot, Policy};
pub(crate) use priorities::{Priorities, Seen};
pub(crate) use situation::Situation;
pub(crate) use trigger::Trigger;
pub(crate) use variation::StrategyVariations;
