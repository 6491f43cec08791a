//! The sandbox: a draft of a war, the tools that change it, and its way back.

mod battle_fields;
mod canvas;
mod creature_fields;
mod creatures;
mod fields;
mod history;
mod panel;
mod state;
mod systems;
mod tactics;
mod tools;
mod typed_orders;

pub use state::Sandbox;
pub use systems::{commit, save};
