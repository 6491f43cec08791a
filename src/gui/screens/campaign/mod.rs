//! The trials: the campaign's levels, and the scenarios that are open from the start.

mod screen;
mod tile;

pub use screen::plugin;
