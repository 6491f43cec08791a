//! Reads a scenario's TOML, keeping the place of every key for messages.

mod armies;
mod creatures;
mod expectations;
mod keys;
mod own_rules;
mod reader;
mod sources;
mod top;

pub(super) use keys::TOP_KEYS;
pub(crate) use reader::{Reader, TomlValue};
