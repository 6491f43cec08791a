//! A desktop. `browser.rs` has the same names for a page.

use std::ffi::OsString;
use std::path::PathBuf;

use bevy::app::{PluginGroupBuilder, TerminalCtrlCHandlerPlugin};
use bevy::prelude::*;
use bevy::window::WindowResizeConstraints;

/// A page has no paths to type and no Quit, and has links and a store of saves.
pub const IS_PAGE: bool = false;
/// The rest is written as the window ends.
pub const SECONDS_BETWEEN_SAVES: f64 = 1.0;

pub fn window() -> Window {
    Window {
        name: Some("dwemthy".into()),
        resolution: (1280, 720).into(),
        resize_constraints: WindowResizeConstraints {
            min_width: 800.0,
            min_height: 500.0,
            ..default()
        },
        ..default()
    }
}

/// The command line has a handler of its own for signals.
pub fn adapt(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    plugins.disable::<TerminalCtrlCHandlerPlugin>()
}

/// One that is empty counts as not set.
fn environment_variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// Where progress and unfinished work go.
pub fn data_folder() -> Option<PathBuf> {
    if let Some(home) = environment_variable("DWEMTHY_HOME") {
        return Some(home.into());
    }
    let folders = directories::ProjectDirs::from("", "", "dwemthy")?;
    Some(folders.data_dir().into())
}

/// Over the field in which a file is named.
pub fn path_label() -> String {
    // A folder that has been deleted has no name but `.`.
    let folder = std::env::current_dir().unwrap_or_else(|_| ".".into());
    format!("File, whole or relative to {}", folder.display())
}

/// Shows the file picker, and waits for it.
pub fn pick_file(title: &str, suggested: &str, must_exist: bool) -> Option<PathBuf> {
    let dialog = rfd::FileDialog::new()
        .set_title(title)
        .set_file_name(suggested);
    if must_exist {
        dialog.pick_file()
    } else {
        dialog.save_file()
    }
}

/// winit 0.30 hears of no dropped file on Wayland, which it takes wherever these are set.
pub fn takes_drops() -> bool {
    ["WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
        .into_iter()
        .all(|name| environment_variable(name).is_none())
}

/// What a link to the game starts with.
pub fn address() -> Option<String> {
    None
}

pub fn show_saves() {
    unreachable!("only a page has the button");
}
