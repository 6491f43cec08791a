//! A war in an app's own world.

mod hosted;
mod layout;
mod messages;
mod plugin;
mod understudy;

pub use messages::{Fell, Fled, Routed, WarEnded, WarOutcome};
pub use plugin::{WarPhase, WarPlugin, WarWorld};
