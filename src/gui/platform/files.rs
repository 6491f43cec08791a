//! Files and folders.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::input::MAX_FILE_BYTES;
use crate::output::WriteError;

fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// Where progress and the autosave go.
pub fn data_folder() -> Option<PathBuf> {
    let usual = || {
        Some(
            directories::ProjectDirs::from("", "", "dwemthy")?
                .data_dir()
                .to_owned(),
        )
    };
    variable("DWEMTHY_HOME").map(PathBuf::from).or_else(usual)
}

pub fn working_folder() -> PathBuf {
    std::env::current_dir().unwrap_or_default()
}

/// The last part of a typed path, which is empty if it has none.
pub fn file_name(path: &str) -> String {
    let name = Path::new(path).file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let found = std::fs::metadata(path)?;
    if !found.is_file() || found.len() > MAX_FILE_BYTES {
        return Err(io::Error::other(format!(
            "it must be a file of at most {} MiB",
            MAX_FILE_BYTES >> 20
        )));
    }
    std::fs::read(path)
}

pub fn make_folder_for(file: &Path) -> Result<(), WriteError> {
    file.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .map_err(|error| WriteError::new(file, error))
}

pub fn remove(path: &Path) -> io::Result<()> {
    std::fs::remove_file(path)
}

/// Renames a file to the first of `NAME.1.bak`, `NAME.2.bak` and so on that is free.
pub fn set_aside(path: &Path) -> Result<PathBuf, WriteError> {
    let named = |number: u64| {
        let mut name = path.as_os_str().to_owned();
        name.push(format!(".{number}.bak"));
        PathBuf::from(name)
    };
    let free = (1..u64::MAX)
        .map(named)
        .find(|name| name.symlink_metadata().is_err())
        .unwrap_or_default();
    std::fs::rename(path, &free)
        .map(|()| free)
        .map_err(|error| WriteError::new(path, error))
}

/// Differs once a file has been written again.
#[derive(Clone, Copy, PartialEq)]
pub struct Version(Option<(SystemTime, u64)>);

pub fn version(path: &Path) -> Version {
    Version(
        std::fs::metadata(path)
            .and_then(|found| Ok((found.modified()?, found.len())))
            .ok(),
    )
}

/// Shows the desktop's file picker, and waits for it.
pub fn pick(title: &str, suggested: &str, must_exist: bool) -> Option<PathBuf> {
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
pub fn can_be_dropped() -> bool {
    variable("WAYLAND_DISPLAY")
        .or_else(|| variable("WAYLAND_SOCKET"))
        .is_none()
}

pub fn system_fonts() -> fontdb::Database {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    database
}
