//! Keeps the [`PlayerProfile`] resource in `progress.json`.

use std::path::PathBuf;

use bevy::prelude::*;

use super::data_folder::DataFolder;
use super::notices::Notices;
use crate::gui::pace::Pace;
use crate::gui::platform::files;
use crate::profile::PlayerProfile;

pub fn plugin(app: &mut App) {
    app.init_resource::<PlayerProfile>()
        .add_systems(Startup, read_profile)
        .add_systems(
            PostUpdate,
            write_profile.run_if(resource_exists::<ProfileFile>),
        );
}

/// Absent where the file can't be read, so that it is never written over.
#[derive(Resource)]
struct ProfileFile {
    path: PathBuf,
    holds: PlayerProfile,
}

fn read_profile(
    mut commands: Commands,
    folder: Res<DataFolder>,
    mut profile: ResMut<PlayerProfile>,
    mut notices: ResMut<Notices>,
) {
    let Some(path) = folder.profile() else { return };
    if files::exists(&path) {
        match PlayerProfile::read(&path) {
            Ok(stored) => *profile = stored,
            Err(error) => {
                notices.error(format!(
                    "{error}. It is left as it was, and no progress is kept until it is moved away."
                ));
                return;
            }
        }
    }
    if folder.may_write {
        let holds = profile.clone();
        commands.insert_resource(ProfileFile { path, holds });
    }
}

fn write_profile(
    profile: Res<PlayerProfile>,
    mut file: ResMut<ProfileFile>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    if file.holds == *profile {
        return;
    }
    file.holds = profile.clone();
    let written = files::make_folder_for(&file.path).and_then(|()| profile.write(&file.path));
    if let Err(error) = written {
        notices.error(format!("Progress isn't being kept: {error}"));
        pace.at_once();
    }
}
