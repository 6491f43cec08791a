//! What several screens use. Screens meet only here, by resources and messages.

pub mod arrival;
pub mod autosave;
pub mod battles;
pub mod data_folder;
pub mod exit;
pub mod file_dialog;
pub mod kept_work;
pub mod life_changes;
pub mod links;
pub mod navigation;
pub mod notices;
pub mod opening;
mod own_file;
mod progress_files;
pub mod runs;
pub mod scenarios;
pub mod unfinished;
pub mod watcher;
pub mod writing;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    // A plugin's resources are made from those of the plugins before it.
    app.add_plugins((
        navigation::plugin,
        battles::plugin,
        notices::plugin,
        exit::plugin,
        scenarios::plugin,
        writing::plugin,
        file_dialog::plugin,
        opening::plugin,
        watcher::plugin,
        progress_files::plugin,
        autosave::plugin,
        kept_work::plugin,
        arrival::plugin,
        runs::plugin,
        unfinished::plugin,
    ))
    .add_plugins(links::plugin);
}
