//! What all parts of the fight screen share.

mod command;
mod duel;
mod open_tools;
mod sets;
mod summary;

use bevy::prelude::*;

pub use command::{AutoplayMode, FightCommand, FightOpened, reset_on_opening};
pub use duel::{CurrentDuel, LogLine, PlayedTurn};
pub use open_tools::{Dock, OpenTools, dock_panel, is_docked};
pub use sets::{FightPanel, FightStep};
pub use summary::FightSummary;

pub fn plugin(app: &mut App) {
    app.add_plugins((sets::plugin, summary::plugin, open_tools::plugin));
}
