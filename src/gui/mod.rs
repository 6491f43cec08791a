//! The window. It shows state and sends commands, and holds no rule.
//!
//! A module imports only from those above it here.

mod platform;

mod keys;
mod pace;

mod look;
mod pass;

mod shared;

mod inspector;
mod sound;
mod status_panel;

mod screens;

mod interface;

mod app;
mod bench;

#[cfg(test)]
mod tests;

#[cfg(target_family = "wasm")]
pub use app::page::run_in_browser;
pub(crate) use app::{Launch, WindowError, own_files, run};
pub use bench::WarBench;
pub use inspector::InspectorBench;
pub(crate) use shared::navigation::{FightSource, StartFight};
pub(crate) use shared::opening::OpenWar;
pub(crate) use shared::runs::OfferExpedition;
pub use status_panel::{StatusPanelArea, StatusPanelPlugin, StatusPanelSystems};
