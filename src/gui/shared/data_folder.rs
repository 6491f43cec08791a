//! The player's folder, which holds their progress and the fight in progress.

use std::path::PathBuf;

use bevy::prelude::*;

#[derive(Resource)]
pub struct DataFolder {
    pub path: Option<PathBuf>,
    pub may_write: bool,
}

impl DataFolder {
    pub fn files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        self.profile().into_iter().chain(self.autosave())
    }

    pub fn profile(&self) -> Option<PathBuf> {
        Some(self.path.as_ref()?.join("progress.json"))
    }

    pub fn autosave(&self) -> Option<PathBuf> {
        Some(self.path.as_ref()?.join("autosave.json"))
    }
}
