//! A path that a user has given for output.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use super::closed_pipe::IgnoreClosedPipe;
use super::destination::Destination;
use super::error::WriteError;
use crate::input::InputError;
use crate::platform::buffer::buffered;
use crate::platform::files::{self, is_same_file, link_target, real_folder, replace};
use crate::text::shortened;

/// Where a user has asked for something to be written. Every such path goes through here.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    path: PathBuf,
    destination: Destination,
}

impl Output {
    /// Refuses a path that is one of `inputs`, by any name or link. `-` is standard output.
    pub fn guarded(
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, InputError> {
        let mut inputs = inputs.into_iter();
        if path.as_os_str() != "-"
            && let Some(input) = inputs.find(|input| is_same_file(input.as_ref(), path))
        {
            let input = shortened(&input.as_ref().to_string_lossy(), 120);
            let cause = format!(
                "this would overwrite the input {input}, which is left as it was; choose another name"
            );
            return Err(InputError::new(cause).within(path.display()));
        }
        Ok(Self {
            path: path.into(),
            destination: Destination::of(path),
        })
    }

    /// Likewise before long work, whose result a missing folder would lose.
    pub fn guarded_early(
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, InputError> {
        let output = Self::guarded(path, inputs)?;
        let has_folder = files::absolute(path)
            .is_ok_and(|absolute| absolute.parent().is_some_and(files::is_folder));
        if output.is_file() && !has_folder {
            return Err(InputError::new("its folder doesn't exist").within(path.display()));
        }
        Ok(output)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is standard output, by any name.
    pub fn is_stdout(&self) -> bool {
        self.destination == Destination::Stdout
    }

    /// Whether it is an ordinary file, which can be read back and written again.
    pub fn is_file(&self) -> bool {
        self.destination == Destination::File
    }

    /// Whether writing both would lose or mix them. Neither need exist yet.
    pub fn is_same_as(&self, other: &Self) -> bool {
        if self.destination != other.destination {
            return false;
        }
        match self.destination {
            Destination::Stdout | Destination::Stderr => true,
            Destination::Stream | Destination::File => {
                let path = real_path(&self.path);
                path.is_some() && path == real_path(&other.path)
            }
        }
    }

    /// Replaces a file whole, or leaves it as it was. Anything else is added to.
    pub fn write(&self, bytes: &[u8]) -> Result<(), WriteError> {
        self.stream(|out| out.write_all(bytes))
    }

    /// As [`Self::write`], for what is made piece by piece. `fill` never hears of a closed pipe.
    pub fn stream<T>(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> Result<T, WriteError> {
        let is_closed = &AtomicBool::new(false);
        let written = match self.open_stream() {
            Ok(Some(writer)) => buffered(IgnoreClosedPipe { writer, is_closed }, fill),
            Ok(None) => replace(&self.path, fill),
            Err(error) => Err(error),
        };
        written.map_err(|cause| WriteError::new(&self.path, cause))
    }

    /// As [`Self::stream`], for work that only the reader wants. A closed pipe stops it, and gives `None`.
    pub fn stream_while_read<T>(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> Result<Option<T>, WriteError> {
        let written = match self.open_stream() {
            Ok(Some(writer)) => buffered(writer, fill),
            Ok(None) => replace(&self.path, fill),
            Err(error) => Err(error),
        };
        match written {
            Ok(result) => Ok(Some(result)),
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(None),
            Err(cause) => Err(WriteError::new(&self.path, cause)),
        }
    }

    /// `None` for an ordinary file.
    fn open_stream(&self) -> io::Result<Option<Box<dyn Write>>> {
        Ok(match self.destination {
            Destination::Stdout => Some(Box::new(io::stdout())),
            Destination::Stderr => Some(Box::new(io::stderr())),
            Destination::Stream => Some(Box::new(File::options().append(true).open(&self.path)?)),
            Destination::File => None,
        })
    }
}

/// The path with every link followed, if its folder exists.
fn real_path(path: &Path) -> Option<PathBuf> {
    let target = link_target(path).ok()?;
    Some(real_folder(&target)?.join(target.file_name()?))
}
