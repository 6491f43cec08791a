//! What a path given for output stands for, which decides how it is written.

use std::path::Path;

use same_file::Handle;

use crate::platform::files::{link_chain, real_folder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Destination {
    Stdout,
    Stderr,
    /// A pipe, a device, or a file that the shell has opened, such as `/dev/fd/3`. It is added to.
    Stream,
    /// An ordinary file, which is replaced whole.
    File,
}

impl Destination {
    pub fn of(path: &Path) -> Self {
        if path.as_os_str() == "-" {
            return Self::Stdout;
        }
        if let Some(descriptor) = link_chain(path).find_map(|step| Self::of_descriptor(&step)) {
            return descriptor;
        }
        match std::fs::metadata(path) {
            Ok(found) if found.is_file() => Self::of_existing_file(path),
            Ok(found) if !found.is_dir() => Self::Stream,
            // Writing it will tell what is wrong, if anything is.
            _ => Self::File,
        }
    }

    /// For a path that names an open file by its number, as `/dev/stdout` does through a link.
    fn of_descriptor(path: &Path) -> Option<Self> {
        let folder = real_folder(path)?;
        let is_own = ["/dev/fd", "/proc/self/fd"]
            .iter()
            .any(|own| std::fs::canonicalize(own).is_ok_and(|own| own == folder));
        let is_of_any_process = folder.starts_with("/proc") && folder.ends_with("fd");

        match path.file_name()?.to_str()? {
            "1" if is_own => Some(Self::Stdout),
            "2" if is_own => Some(Self::Stderr),
            _ if is_own || is_of_any_process => Some(Self::Stream),
            _ => None,
        }
    }

    /// Replacing the file that a standard stream goes to would lose what it holds, and the report.
    fn of_existing_file(path: &Path) -> Self {
        let Ok(file) = Handle::from_path(path) else {
            return Self::File;
        };
        if Handle::stdout().is_ok_and(|stdout| stdout == file) {
            Self::Stdout
        } else if Handle::stderr().is_ok_and(|stderr| stderr == file) {
            Self::Stderr
        } else {
            Self::File
        }
    }
}
