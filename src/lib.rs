//! Dwemthy's Array: a small rabbit against a queue of absurd monsters.
//!
//! Open a [`Scenario`], then play it in Bevy's ECS with [`battle`], run it by the billion with
//! [`sim`], solve it with [`odds`], or send it to [`war`].

#![cfg_attr(
    any(not(feature = "gui"), target_family = "wasm"),
    allow(
        dead_code,
        unused_imports,
        unused_macros,
        reason = "some code serves only the window or the command line; the full build finds what is really dead"
    )
)]

mod allocator;
pub mod battle;
#[cfg(any(test, target_family = "wasm"))]
mod checksums;
#[cfg(not(target_family = "wasm"))]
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
mod platform;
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
#[cfg(not(target_family = "wasm"))]
pub use cli::run_command_line;
#[cfg(all(feature = "gui", target_family = "wasm"))]
#[doc(hidden)]
pub use gui::run_in_browser;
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
