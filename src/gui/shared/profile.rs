//! Keeps the [`Profile`] resource in `progress.json`.

use std::path::PathBuf;

use bevy::prelude::*;

use super::data_folder::DataFolder;
use super::notices::Notices;
use crate::gui::pace::Pace;
use crate::gui::platform::files;
use crate::profile::Profile;

pub fn plugin(app: &mut App) {
    app.init_resource::<Profile>()
        .add_systems(Startup, read)
        .add_systems(PostUpdate, write.run_if(resource_exists::<ProfileFile>));
}

/// Absent where the file can't be read, so that it is never written over.
#[derive(Resource)]
struct ProfileFile {
    path: PathBuf,
    holds: Profile,
}

fn read(
    mut commands: Commands,
    folder: Res<DataFolder>,
    mut profile: ResMut<Profile>,
    mut notices: ResMut<Notices>,
) {
    let Some(path) = folder.profile() else { return };
    match files::exists(&path)
        .then(|| Profile::read(&path))
        .transpose()
    {
        Ok(found) => {
            *profile = found.unwrap_or_default();
            if folder.may_write {
                commands.insert_resource(ProfileFile {
                    path,
                    holds: profile.clone(),
                });
            }
        }
        Err(error) => notices.error(format!(
            "{error}. It is left as it was, and no progress is kept until it is moved away."
        )),
    }
}

fn write(
    profile: Res<Profile>,
    mut file: ResMut<ProfileFile>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    if file.holds != *profile {
        file.holds = profile.clone();
        if let Err(error) =
            files::make_folder_for(&file.path).and_then(|()| profile.write(&file.path))
        {
            notices.error(format!("Progress isn't being kept: {error}"));
            pace.at_once();
        }
    }
}
