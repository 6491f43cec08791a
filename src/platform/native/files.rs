//! The file system.

use std::fs::File;
pub(crate) use std::fs::{create_dir_all, remove_file};
use std::io::{self, Read};
pub(crate) use std::path::absolute;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(crate) use super::links::{link_chain, link_target, real_folder};
pub(crate) use super::replace::{abandon_unfinished_files, check_writable, replace};

/// Even a link that leads nowhere takes its name.
pub(crate) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub(crate) fn exists(path: &Path) -> bool {
    path.exists()
}

pub(crate) fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub(crate) fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// Whether a file that another names is there. Only a browser can ask for one that isn't.
pub(crate) fn obtain(path: &Path) -> bool {
    path.is_file()
}

pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    // Comparing opens both, and opening a pipe waits for its other end.
    let are_files = first.is_file() && second.is_file();
    are_files && same_file::is_same_file(first, second).is_ok_and(|is_same| is_same)
}

pub(crate) fn canonical(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// With the length that it states, which for a pipe or a device is 0.
pub(crate) fn open(path: &Path) -> io::Result<(impl Read + use<>, u64)> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    Ok((file, length))
}

/// Whatever can't be read is left out.
pub(crate) fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::rename(from, to)
}

/// The copy is on the disk before this returns.
pub(crate) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::copy(from, to)?;
    File::options().write(true).open(to)?.sync_all()
}

/// The length of an ordinary file, and a number that differs once it has been written again.
pub(crate) fn length_and_stamp(path: &Path) -> Option<(u64, u128)> {
    let found = std::fs::metadata(path)
        .ok()
        .filter(|found| found.is_file())?;
    let modified = found.modified().unwrap_or(SystemTime::UNIX_EPOCH);
    let age = modified.duration_since(SystemTime::UNIX_EPOCH);
    let stamp = age.unwrap_or_else(|earlier| earlier.duration());
    Some((found.len(), stamp.as_nanos()))
}
