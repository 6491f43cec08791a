//! A page in a browser. `host.rs` has the same names for a desktop.

use std::path::PathBuf;

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::window::WindowResizeConstraints;

use crate::platform::{files, page};

pub const IS_PAGE: bool = true;
/// A tab may close without warning.
pub const SECONDS_BETWEEN_SAVES: f64 = 0.0;

pub fn window() -> Window {
    Window {
        canvas: Some("#game".into()),
        fit_canvas_to_parent: true,
        // Or else there would be no copying, pasting or reloading. The page stops what would do harm.
        prevent_default_event_handling: false,
        resize_constraints: WindowResizeConstraints {
            min_width: 1.0,
            min_height: 1.0,
            ..default()
        },
        ..default()
    }
}

pub fn adapt(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    // It would take the place of the hook that tells the player.
    plugins.disable::<bevy::app::PanicHandlerPlugin>()
}

pub fn data_folder() -> Option<PathBuf> {
    Some(files::STORAGE.into())
}

pub fn path_label() -> String {
    "Name of the download".into()
}

/// Only a file that exists can be picked.
pub fn pick_file(_: &str, _: &str, _: bool) -> Option<PathBuf> {
    first_to_open(files::receive(&page::pick_files()))
}

pub fn wait_for_drop() -> Option<PathBuf> {
    first_to_open(files::receive(&page::next_drop()))
}

/// A scenario may come together with its table.
fn first_to_open(paths: Vec<PathBuf>) -> Option<PathBuf> {
    let is_toml = |path: &PathBuf| {
        path.extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
    };
    paths.into_iter().min_by_key(|path| !is_toml(path))
}

pub fn takes_drops() -> bool {
    true
}

pub fn address() -> Option<String> {
    Some(page::address())
}

pub(crate) use page::{show_crash, show_game, show_saves, take_fragment};
