//! Writing one of the program's own files.

use std::path::Path;

use super::error::WriteError;
use crate::platform::files;

/// Replaces it whole, or leaves it as it was.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    files::replace(path, |out| out.write_all(bytes)).map_err(|cause| WriteError::new(path, cause))
}
