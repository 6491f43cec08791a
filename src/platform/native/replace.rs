//! Replacing a file whole or not at all, by way of a temporary file that never outlives the process.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use atomic_write_file::AtomicWriteFile;

use super::links::link_target;
use crate::platform::buffer::buffered;

/// Replaces a file whole, or leaves it as it was.
pub(crate) fn replace<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    // Renaming over a device or a pipe would remove it.
    if std::fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return buffered(File::create(path)?, fill);
    }
    check_writable(path)?;

    let replacement = Replacement::begin(&link_target(path)?)?;
    let result = buffered(&replacement.file, fill)?;
    replacement.commit()?;
    Ok(result)
}

/// Renaming over a read-only file would succeed, so its owner's wish is checked apart.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    if std::fs::metadata(path).is_ok_and(|found| found.permissions().readonly()) {
        let cause = "the file is read-only";
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, cause));
    }
    Ok(())
}

/// Deletes every temporary file, for a process that is about to die without running destructors.
/// Any thread that then tries to replace a file waits for ever.
pub(crate) fn abandon_unfinished_files() {
    let mut unfinished = unfinished_files();
    unfinished.clear();
    std::mem::forget(unfinished);
}

/// The temporary files being written, by number. Dropping one deletes it.
fn unfinished_files() -> MutexGuard<'static, BTreeMap<u64, AtomicWriteFile>> {
    static FILES: Mutex<BTreeMap<u64, AtomicWriteFile>> = Mutex::new(BTreeMap::new());
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One of the [`unfinished_files`], and a handle to write it by.
struct Replacement {
    number: u64,
    file: File,
}

impl Replacement {
    fn begin(path: &Path) -> io::Result<Self> {
        static NEXT_NUMBER: AtomicU64 = AtomicU64::new(0);

        let mut unfinished = unfinished_files();
        let temporary = AtomicWriteFile::open(path)?;
        let file = temporary.as_file().try_clone()?;
        let number = NEXT_NUMBER.fetch_add(1, Relaxed);
        unfinished.insert(number, temporary);
        Ok(Self { number, file })
    }

    fn commit(self) -> io::Result<()> {
        // The slow part comes first, so that it keeps no other thread waiting.
        self.file.sync_all()?;

        let mut unfinished = unfinished_files();
        let temporary = unfinished.remove(&self.number);
        temporary
            .expect("a file is listed until it is committed")
            .commit()
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        unfinished_files().remove(&self.number);
    }
}
