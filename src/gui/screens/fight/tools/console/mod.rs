//! The console: Rhai over the live fight.

mod output;
mod panel;
mod prompt;
mod script;
mod session;

pub use panel::plugin;
