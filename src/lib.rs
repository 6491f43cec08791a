//! Dwemthy's Array: a small rabbit against a queue of absurd monsters.
//!
//! Open a [`Scenario`], then play it in Bevy's ECS with [`battle`], run it by the billion with
//! [`sim`], solve it with [`odds`], or send it to [`war`].

#![cfg_attr(
    not(feature = "gui"),
    allow(
        dead_code,
        unused_imports,
        reason = "some code serves only the window; the full build finds what is really dead"
    )
)]

mod allocator;
pub mod battle;
mod cli;
mod console;
mod expedition;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(feature = "gui")]
mod gui;
mod import;
mod input;
mod lab;
mod machine;
mod memory;
pub mod odds;
mod optimize;
mod output;
mod parallel;
mod plain_turn;
mod planner;
#[cfg(feature = "gui")]
mod profile;
mod progress;
mod rules;
mod sad;
mod save;
mod scenario;
pub mod sim;
mod strategy;
#[cfg(feature = "gui")]
mod survey;
mod text;
pub mod war;
mod warnings;

pub use allocator::StaggeredAllocator;
pub use cli::run_command_line;
#[cfg(feature = "gui")]
#[doc(hidden)]
pub use gui::{InspectorBench, WarBench};
#[cfg(feature = "gui")]
pub use gui::{StatusPanelArea, StatusPanelPlugin, StatusPanelSystems};
pub use input::InputError;
pub use progress::Progress;
pub use rules::{Move, Stat, Stats};
pub use scenario::{Lineup, Scenario};
pub use strategy::Strategy;
