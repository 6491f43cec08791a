//! A failure to write, with the name of the file.

use std::io;
use std::path::Path;

use crate::text::shortened;

#[derive(Debug, thiserror::Error)]
#[error("can't write {path}: {cause}")]
pub(crate) struct WriteError {
    path: String,
    cause: io::Error,
}

impl WriteError {
    pub fn new(path: &Path, cause: io::Error) -> Self {
        Self {
            path: shortened(&path.to_string_lossy(), 240),
            cause,
        }
    }
}
