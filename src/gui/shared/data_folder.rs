//! The player's folder, which holds their progress, their expeditions and the fight in progress.

use std::path::PathBuf;

use bevy::prelude::*;

#[derive(Resource)]
pub struct DataFolder {
    pub path: Option<PathBuf>,
    pub may_write: bool,
}

impl DataFolder {
    pub fn files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        [self.profile(), self.autosave(), self.run(), self.history()]
            .into_iter()
            .flatten()
    }

    pub fn profile(&self) -> Option<PathBuf> {
        Some(self.path.as_ref()?.join("progress.json"))
    }

    pub fn run(&self) -> Option<PathBuf> {
        Some(self.path.as_ref()?.join("expedition.json"))
    }

    pub fn history(&self) -> Option<PathBuf> {
        Some(self.path.as_ref()?.join("history.json"))
    }

    pub fn autosave(&self) -> Option<PathBuf> {
        Some(self.path.as_ref()?.join("autosave.json"))
    }
}
