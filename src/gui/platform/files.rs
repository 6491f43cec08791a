//! Files, as the window uses them, and the system's fonts.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::input::MAX_FILE_BYTES;
use crate::output::WriteError;
use crate::platform::files;
pub(crate) use crate::platform::files::{exists, is_file, remove_file as remove};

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

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    if files::exists(path)
        && files::length_and_stamp(path).is_none_or(|(length, _)| length > MAX_FILE_BYTES)
    {
        let limit = MAX_FILE_BYTES >> 20;
        let cause = format!("it must be a file of at most {limit} MiB");
        return Err(io::Error::other(cause));
    }
    let mut bytes = Vec::new();
    files::open(path)?.0.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn make_folder_for(file: &Path) -> Result<(), WriteError> {
    match file.parent() {
        Some(folder) => files::create_dir_all(folder).map_err(|error| WriteError::new(file, error)),
        None => Ok(()),
    }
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
        .find(|name| !files::is_taken(name))
        .expect("a folder holds fewer files than there are numbers");
    files::rename(path, &free).map_err(|error| WriteError::new(path, error))?;
    Ok(free)
}

/// Differs once a file has been written again. It holds nothing for one that is absent or out of
/// reach, and whoever then reads it learns which.
#[derive(Clone, Copy, PartialEq)]
pub struct Version(Option<(u64, u128)>);

pub fn version(path: &Path) -> Version {
    Version(files::length_and_stamp(path))
}

pub fn system_fonts() -> fontdb::Database {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    database
}
