//! The melee in turns: every hero in contact plays a turn against the head of an array.
//!
//! A task owns the arrays of some chunks. A hero has one target, so no two tasks share a hero.
//! Attackers are taken one direction at a time, so no two lanes share an array.

mod classic;
mod classic_harm;
mod compiled;
mod engage;
mod engine;
mod host;
mod plain;
mod programs;
mod report;
mod scene;
mod system;

pub(super) use engage::{Contacts, engage};
pub(super) use engine::FightEngine;
#[cfg(test)]
pub(super) use engine::does_footing_matter;
pub(super) use report::Reports;
pub(super) use system::fight;
