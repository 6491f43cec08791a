//! Writing files so that a failure loses nothing.

use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::text::shortened;

#[derive(Debug, thiserror::Error)]
#[error("can't write {path}: {cause}")]
pub(crate) struct WriteError {
    path: String,
    cause: io::Error,
}

impl WriteError {
    pub fn new(path: &Path, cause: io::Error) -> Self {
        Self { path: shortened(&path.to_string_lossy(), 240), cause }
    }
}

/// Replaces a file whole, or leaves it as it was.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    let write = || match std::fs::metadata(path) {
        // A device or a pipe must be written to, not replaced.
        Ok(found) if !found.is_file() => std::fs::write(path, bytes),
        Ok(found) if found.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
        }
        _ => {
            let mut file = AtomicWriteFile::open(std::fs::canonicalize(path).as_deref().unwrap_or(path))?;
            file.write_all(bytes)?;
            file.commit()
        }
    };
    write().map_err(|cause| WriteError::new(path, cause))
}
