//! Every hero in contact plays a turn against the head of an array.
//!
//! A task owns the arrays of some sectors. A hero has one target, so no two tasks share a hero.
//! Attackers are taken one direction at a time, so no two lanes share an array.

mod classic;
mod columns;
mod compiled;
mod engine;
mod host;
mod plain;
mod programs;
mod report;
mod scene;
mod sorter;
mod system;

pub(super) use engine::FightEngine;
pub(super) use report::Reports;
pub(super) use system::fight;
