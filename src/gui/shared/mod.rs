//! What several screens use. Screens meet only here, by resources and messages.

pub mod arrival;
pub mod autosave;
pub mod data_folder;
pub mod exit;
pub mod file_dialog;
pub mod life_changes;
pub mod navigation;
pub mod notices;
pub mod opening;
mod profile;
pub mod runs;
pub mod scenarios;
pub mod unfinished;
pub mod watcher;
pub mod writing;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        navigation::plugin,
        notices::plugin,
        exit::plugin,
        scenarios::plugin,
        writing::plugin,
    ));
    app.add_plugins((
        file_dialog::plugin,
        opening::plugin,
        watcher::plugin,
        profile::plugin,
        autosave::plugin,
    ));
    app.add_plugins((arrival::plugin, runs::plugin, unfinished::plugin));
}
