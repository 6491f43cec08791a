//! Keeps two processes from each looking at a save, and then each writing it.

use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;
use web_time::Instant;

use crate::platform::files::link_target;

/// Saving matters more than the lock, which a suspended process may hold for good.
const PATIENCE: Duration = Duration::from_secs(5);
const RETRY_AFTER: Duration = Duration::from_millis(10);

/// A lock on `.NAME.lock` beside the save, which is there only while it is held. The save itself
/// is replaced, so it can't hold the lock, and Windows can't lock its folder.
pub(super) struct SaveLock {
    path: PathBuf,
    /// Closing it releases the lock.
    _locked: Handle,
}

impl SaveLock {
    /// `None` if the lock can't be had. Where that is the folder's fault, writing the save will say so.
    pub fn acquire(save: &Path) -> Option<Self> {
        let path = lock_path(save)?;
        let started = Instant::now();
        while started.elapsed() < PATIENCE {
            match Self::try_acquire(&path) {
                Ok(Some(lock)) => return Some(lock),
                Ok(None) => {}
                // So Windows refuses to open a file that is being deleted.
                Err(error) if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied => {}
                Err(_) => return None,
            }
            std::thread::sleep(RETRY_AFTER);
        }
        None
    }

    fn try_acquire(path: &Path) -> io::Result<Option<Self>> {
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            // A file system without locks must still be saved to, and left tidy.
            Ok(()) | Err(TryLockError::Error(_)) => {}
        }

        // The last holder may have deleted the file since it was opened here.
        let locked = Handle::from_file(file)?;
        if !Handle::from_path(path).is_ok_and(|current| current == locked) {
            return Ok(None);
        }
        Ok(Some(Self {
            path: path.into(),
            _locked: locked,
        }))
    }
}

impl Drop for SaveLock {
    fn drop(&mut self) {
        // A file that stays is empty, and the next save takes it over.
        let _ = std::fs::remove_file(&self.path);
    }
}

fn lock_path(save: &Path) -> Option<PathBuf> {
    let save = link_target(save).ok()?;
    let mut name = OsString::from(".");
    name.push(save.file_name()?);
    name.push(".lock");
    Some(save.with_file_name(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_holder_at_a_time_and_no_file_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let save = folder.path().join("fight.json");
        let path = lock_path(&save).unwrap();
        // As a process that was killed leaves it.
        std::fs::write(&path, "").unwrap();

        let first = SaveLock::acquire(&save).unwrap();
        assert!(SaveLock::try_acquire(&path).unwrap().is_none());
        drop(first);

        assert!(SaveLock::acquire(&save).is_some());
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
