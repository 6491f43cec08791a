//! Reads a scenario's TOML, keeping the place of every key for messages.

mod cells;
mod creatures;
mod expectations;
mod ground;
mod keys;
mod own_rules;
mod reader;
mod regiments;
mod sources;
mod top;
mod war;

pub(super) use keys::TOP_KEYS;
pub(crate) use reader::{Reader, TomlValue};
