//! Keeps the player's progress in its files: the [`PlayerProfile`] and the battles' [`BestResults`].

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::data_folder::DataFolder;
use super::notices::Notices;
use crate::gui::pace::Pace;
use crate::gui::platform::files;
use crate::input::InputError;
use crate::output::WriteError;
use crate::profile::PlayerProfile;
use crate::war::generalship::BestResults;

pub fn plugin(app: &mut App) {
    keep(
        app,
        DataFolder::profile,
        PlayerProfile::read,
        PlayerProfile::write,
    );
    keep(
        app,
        DataFolder::battles,
        BestResults::read,
        BestResults::write,
    );
}

type WriteProgress<T> = fn(&T, &Path) -> Result<(), WriteError>;

/// Absent where the file can't be read, so that it is never written over.
#[derive(Resource)]
struct ProgressFile<T: Resource> {
    path: PathBuf,
    holds: T,
    write: WriteProgress<T>,
}

/// Reads a resource as the window starts, and writes it whenever it has changed.
fn keep<T: Resource + Clone + Default + PartialEq>(
    app: &mut App,
    path_in: fn(&DataFolder) -> Option<PathBuf>,
    read: fn(&Path) -> Result<T, InputError>,
    write: WriteProgress<T>,
) {
    let read_progress =
        move |mut commands: Commands, folder: Res<DataFolder>, mut notices: ResMut<Notices>| {
            let Some(path) = path_in(&folder) else { return };
            let stored = if files::exists(&path) {
                read(&path)
            } else {
                Ok(T::default())
            };
            match stored {
                Ok(holds) => {
                    commands.insert_resource(holds.clone());
                    if folder.may_write {
                        commands.insert_resource(ProgressFile { path, holds, write });
                    }
                }
                Err(error) => notices.error(format!(
                    "{error}. It is left as it was, and no progress is kept until it is moved away."
                )),
            }
        };
    app.init_resource::<T>()
        .add_systems(Startup, read_progress)
        .add_systems(
            PostUpdate,
            write_progress::<T>.run_if(resource_exists::<ProgressFile<T>>),
        );
}

fn write_progress<T: Resource + Clone + PartialEq>(
    progress: Res<T>,
    mut file: ResMut<ProgressFile<T>>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    if file.holds == *progress {
        return;
    }
    file.holds = progress.clone();
    let written =
        files::make_folder_for(&file.path).and_then(|()| (file.write)(&progress, &file.path));
    if let Err(error) = written {
        notices.error(format!("Progress isn't being kept: {error}"));
        pace.at_once();
    }
}
