//! Rhai over a live fight, the same in a terminal and in the window.

mod api;
mod builtins;
mod describe;
mod errors;
mod fight;
mod host;
mod interpreter;
mod nesting;
mod syntax;
mod watchdog;
mod words;

pub(crate) use describe::{moves, status};
pub(crate) use fight::{FightChange, FightListener};
pub(crate) use interpreter::Console;
pub(crate) use syntax::{complete, is_quit, is_unfinished};
