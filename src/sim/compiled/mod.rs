//! Simulates a fight with rules of its own, on the compiled machine.
//!
//! A batch of runs meets the foes one at a time, so that a foe's numbers are constants of its
//! programs. Runs wait in tables, one for each point of a turn at which a program takes
//! them up. A pass empties a table through a
//! program, which plays a turn of each run and so sorts them into the tables again.

mod pass;
mod player;
mod stage;
mod table;
mod watcher;

pub(super) use player::CompiledPlayer;
pub(super) use table::{FOE_LIFE, HERO_LIFE, RUN_OFFSET, RunTable, RunTables, TableId};
pub(super) use watcher::BatchWatcher;
