//! The player's folder, which holds their progress and all of their unfinished work.

use std::path::PathBuf;

use bevy::prelude::*;

#[derive(Resource)]
pub struct DataFolder {
    pub path: Option<PathBuf>,
    pub may_write: bool,
}

impl DataFolder {
    pub fn files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let files = [
            self.profile(),
            self.battles(),
            self.autosave(),
            self.run(),
            self.history(),
            self.lab(),
            self.sandbox(),
        ];
        files.into_iter().flatten()
    }

    pub fn profile(&self) -> Option<PathBuf> {
        self.file("progress.json")
    }

    pub fn battles(&self) -> Option<PathBuf> {
        self.file("battles.json")
    }

    pub fn autosave(&self) -> Option<PathBuf> {
        self.file("autosave.json")
    }

    pub fn run(&self) -> Option<PathBuf> {
        self.file("expedition.json")
    }

    pub fn history(&self) -> Option<PathBuf> {
        self.file("history.json")
    }

    pub fn lab(&self) -> Option<PathBuf> {
        self.file("lab.json")
    }

    pub fn sandbox(&self) -> Option<PathBuf> {
        self.file("sandbox.json")
    }

    /// One of its files, unless this window may write none.
    pub fn if_writable(&self, file: Option<PathBuf>) -> Option<PathBuf> {
        if self.may_write { file } else { None }
    }

    fn file(&self, name: &str) -> Option<PathBuf> {
        Some(self.path.as_ref()?.join(name))
    }
}
