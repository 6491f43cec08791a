//! The list of battles to command.

mod map;
mod screen;
mod tile;

pub use screen::plugin;
