//! The files beside a save, which keep what it would otherwise lose.

use std::io;
use std::path::{Path, PathBuf};

use crate::platform::files;

const MAX_BACKUPS: usize = 9;

/// Copies the file to `FILE.1.bak`, and moves the older copies up by one.
pub(super) fn back_up(file: &Path) -> io::Result<PathBuf> {
    files::check_writable(file)?;
    let backup = |number: usize| file.with_added_extension(format!("{number}.bak"));

    // With none free, the oldest is replaced.
    let first_free = (1..MAX_BACKUPS).find(|&number| !files::exists(&backup(number)));
    for number in (1..first_free.unwrap_or(MAX_BACKUPS)).rev() {
        files::rename(&backup(number), &backup(number + 1))?;
    }

    let newest = backup(1);
    files::copy(file, &newest)?;
    Ok(newest)
}

/// `fight.2.json` for `fight.json`, or the next number that is free.
pub(super) fn free_name_beside(file: &Path) -> PathBuf {
    let numbered = |number: u64| {
        let mut path = file.with_extension(number.to_string());
        if let Some(extension) = file.extension() {
            path.add_extension(extension);
        }
        path
    };
    (2..)
        .map(numbered)
        .find(|path| !files::is_taken(path))
        .expect("a folder doesn't hold every number")
}
