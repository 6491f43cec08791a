//! Writing files so that nothing is lost: not to a failure, and not to a slip in naming one.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::input::InputError;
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

    /// Whether the reader at the other end has had enough.
    pub fn is_closed_pipe(&self) -> bool {
        self.cause.kind() == io::ErrorKind::BrokenPipe
    }
}

/// Where a user has asked for something to be written. Every such path goes through here.
#[derive(Clone, Debug)]
pub(crate) struct Output(PathBuf);

impl Output {
    /// Refuses a path that is one of `inputs`, by any name or link. `-` is standard output.
    pub fn guarded(
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, InputError> {
        let output = Self(path.into());
        // Comparing opens both, and opening a pipe waits for its other end.
        let is_it =
            |input: &Path| input.is_file() && same_file::is_same_file(input, path).unwrap_or(false);
        if !output.is_stdout()
            && path.is_file()
            && let Some(input) = inputs.into_iter().find(|input| is_it(input.as_ref()))
        {
            let input = shortened(&input.as_ref().to_string_lossy(), 120);
            let cause = format!(
                "this would overwrite the input {input}, which is left as it was; choose another name"
            );
            return Err(InputError::new(cause).within(path.display()));
        }
        Ok(output)
    }

    /// Likewise before long work, whose result a missing folder would lose.
    pub fn guarded_early(
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, InputError> {
        let output = Self::guarded(path, inputs)?;
        let has_folder =
            || std::path::absolute(path).is_ok_and(|path| path.parent().is_some_and(Path::is_dir));
        if output.is_stdout() || has_folder() {
            Ok(output)
        } else {
            Err(InputError::new("its folder doesn't exist").within(path.display()))
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Whether writing both would lose one. Neither need exist yet.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let place = |Self(path): &Self| {
            let path = std::path::absolute(link_target(path).ok()?).ok()?;
            Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
        };
        place(self).is_some_and(|found| Some(found) == place(other))
    }

    pub fn is_stdout(&self) -> bool {
        self.0.as_os_str() == "-"
    }

    /// Replaces the file whole, or leaves it as it was.
    pub fn write(&self, bytes: &[u8]) -> Result<(), WriteError> {
        self.stream(|out| out.write_all(bytes))
    }

    /// As [`Self::write`], for what is made piece by piece.
    pub fn stream<T>(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> Result<T, WriteError> {
        let written = if self.is_stdout() {
            buffered(io::stdout(), fill)
        } else {
            replace(&self.0, fill)
        };
        written.map_err(|cause| WriteError::new(&self.0, cause))
    }
}

/// Replaces one of the program's own files whole, or leaves it as it was.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    replace(path, |out| out.write_all(bytes)).map_err(|cause| WriteError::new(path, cause))
}

fn replace<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    match std::fs::metadata(path) {
        // A device or a pipe must be written to, not replaced.
        Ok(found) if !found.is_file() => buffered(File::create(path)?, fill),
        _ => {
            check_writable(path)?;
            let mut file = AtomicWriteFile::open(link_target(path)?)?;
            let result = buffered(&mut file, fill)?;
            file.commit().map(|()| result)
        }
    }
}

/// Renaming over a read-only file would succeed, so its owner's wish is checked apart.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    match std::fs::metadata(path) {
        Ok(found) if found.permissions().readonly() => Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "the file is read-only",
        )),
        _ => Ok(()),
    }
}

fn buffered<T>(
    out: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    let mut out = BufWriter::new(out);
    let result = fill(&mut out)?;
    out.flush().map(|()| result)
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
pub(crate) fn link_target(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = std::fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}
