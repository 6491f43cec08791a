//! The window. It shows state and sends commands, and holds no rule.
//!
//! [`shell::Shell`] is the whole interface, over any egui context and any world. [`app`] gives it
//! Bevy's window, and [`sprites`] draws its scenery.

mod action;
mod app;
mod fight;
mod files;
mod inspector;
mod lab;
mod look;
mod menus;
mod notices;
mod profile;
mod shell;
mod sprites;
mod store;
mod task;
#[cfg(test)]
mod tests;
mod war;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use app::run;
pub use inspector::InspectorBench;

use crate::battle::Dice;
use crate::odds::Pilot;
use crate::progress::Progress;
use crate::rules::dice::fresh_seed;
use crate::save::Save;
use crate::scenario::Scenario;

/// A fight to show.
#[derive(Clone)]
pub(crate) enum Opening {
    Fresh(Arc<Scenario>, Dice),
    Save(Save),
}

impl Opening {
    fn on_new_dice(scenario: impl Into<Arc<Scenario>>) -> Self {
        Self::Fresh(scenario.into(), Dice::Seeded { seed: fresh_seed(), run: 0 })
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        match self {
            Self::Fresh(scenario, _) | Self::Save(Save { scenario, .. }) => scenario,
        }
    }
}

pub(crate) struct Launch {
    pub fight: Option<Opening>,
    pub pilot: Option<Pilot>,
    pub screenshot: Option<PathBuf>,
    /// Cancelling it closes the window.
    pub interrupt: Progress,
}

pub(crate) enum Fault {
    /// Why, and how to mend it.
    NoWindow(String),
    Other(String),
}
