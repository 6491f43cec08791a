//! Writing files so that a failure loses nothing.

use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::input::{InputError, Spot, shortened};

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

/// Reads a JSON file that starts `{"dwemthy": KIND, "format": N`, refusing other kinds and newer formats.
pub(crate) fn parse_stored<T: DeserializeOwned>(text: &str, kind: &str, newest: u64) -> Result<T, InputError> {
    #[derive(Deserialize)]
    struct Header {
        dwemthy: Option<String>,
        format: Option<u64>,
    }
    let damaged = |error: serde_json::Error| {
        let cause = format!("not a {kind} file, or a damaged one: {}", shortened(&error.to_string(), 160));
        InputError::at(Spot::Line(error.line().max(1) as u32), cause)
    };
    match serde_json::from_str(text).map_err(damaged)? {
        Header { dwemthy, .. } if dwemthy.as_deref() != Some(kind) => {
            Err(InputError::new(format!("not a dwemthy {kind} file")))
        }
        Header { format: Some(format), .. } if format > newest => Err(InputError::new(format!(
            "this {kind} file is in format {format}, from a newer dwemthy; this one reads up to format {newest}"
        ))),
        Header { format: None | Some(0), .. } => {
            Err(InputError::new(format!("the {kind} file is damaged: it names no format")))
        }
        Header { .. } => serde_json::from_str(text).map_err(damaged),
    }
}
