//! Files and folders, the desktop's file picker, and the system's fonts.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::input::MAX_FILE_BYTES;
use crate::output::WriteError;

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

/// For showing. One that has been deleted has no name but `.`.
pub fn working_folder() -> PathBuf {
    std::env::current_dir().unwrap_or_else(|_| ".".into())
}

/// The last part of a typed path, which is empty if it has none.
pub fn file_name(path: &str) -> String {
    let name = Path::new(path).file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// For a notice about a file in the data folder, whose path would tell a player nothing.
pub fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    format!("{}, in the data folder", name.display())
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
        let limit = MAX_FILE_BYTES >> 20;
        let cause = format!("it must be a file of at most {limit} MiB");
        return Err(io::Error::other(cause));
    }
    std::fs::read(path)
}

pub fn make_folder_for(file: &Path) -> Result<(), WriteError> {
    match file.parent() {
        Some(folder) => {
            std::fs::create_dir_all(folder).map_err(|error| WriteError::new(file, error))
        }
        None => Ok(()),
    }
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
        .expect("a folder holds fewer files than there are numbers");
    std::fs::rename(path, &free).map_err(|error| WriteError::new(path, error))?;
    Ok(free)
}

/// Differs once a file has been written again.
#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    /// Or out of reach. Whoever then reads it learns which.
    Absent,
    Present {
        modified: SystemTime,
        bytes: u64,
    },
}

pub fn version(path: &Path) -> Version {
    if let Ok(found) = std::fs::metadata(path)
        && let Ok(modified) = found.modified()
    {
        let bytes = found.len();
        Version::Present { modified, bytes }
    } else {
        Version::Absent
    }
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
    ["WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
        .into_iter()
        .all(|name| environment_variable(name).is_none())
}

pub fn system_fonts() -> fontdb::Database {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    database
}
