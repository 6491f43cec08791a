//! A file in the player's folder, which this window replaces only while it holds this window's work.

use std::path::{Path, PathBuf};

use crate::gui::platform::files::{self, Version};
use crate::output::WriteError;

pub struct OwnFile {
    path: PathBuf,
    /// As this window last read or wrote it. Any other version is damaged or another window's.
    own_version: Option<Version>,
}

impl OwnFile {
    /// Call it before the file is read, so that a write in between is not taken for what was read.
    pub fn at(path: PathBuf) -> Self {
        Self {
            own_version: Some(files::version(&path)),
            path,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// For a file that couldn't be read, and so must not be written over.
    pub fn disown(&mut self) {
        self.own_version = None;
    }

    pub fn is_own(&self) -> bool {
        self.own_version == Some(files::version(&self.path))
    }

    /// Call it before each write. It renames a file that is not this window's, and returns its new path.
    pub fn make_room(&self) -> Result<Option<PathBuf>, WriteError> {
        files::make_folder_for(&self.path)?;
        if self.is_own() || !files::exists(&self.path) {
            return Ok(None);
        }
        files::set_aside(&self.path).map(Some)
    }

    /// Call it after each write.
    pub fn claim(&mut self) {
        self.own_version = Some(files::version(&self.path));
    }
}
