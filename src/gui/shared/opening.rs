//! Opens a user's scenario, expedition, table or save.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::battles::StartBattle;
use super::file_dialog::{FileChosen, FilePurpose};
use super::navigation::{FightSource, Screen, StartFight};
use super::notices::Notices;
use super::runs::OfferExpedition;
use super::scenarios::ScenarioLoaded;
use super::writing::FileWriter;
use crate::expedition::Expedition;
use crate::gui::pace::Pace;
use crate::gui::platform::threads::Task;
use crate::input::{FileKind, InputError, kind_at};
use crate::progress::Progress;
use crate::save::Save;
use crate::scenario::Scenario;
use crate::war::stored::{SavedWar, is_saved_war};

pub fn plugin(app: &mut App) {
    app.init_resource::<FileOpening>()
        .add_message::<ScenarioChosen>()
        .add_message::<OpenWar>()
        .add_systems(Update, (begin_opening, finish_opening).chain());
}

/// A file was opened on a screen that studies a scenario, and doesn't fight it.
#[derive(Message)]
pub struct ScenarioChosen(pub Arc<Scenario>);

/// Shows a war on the war screen.
#[derive(Message)]
pub enum OpenWar {
    /// What is not given stays as the screen has it.
    Fresh {
        scenario: Arc<Scenario>,
        seed: Option<u64>,
        strategy: Option<String>,
    },
    Saved(Box<SavedWar>),
}

#[derive(Resource, Default)]
struct FileOpening(Task<OpenedFile>);

enum OpenedFile {
    Fight(FightSource),
    Expedition(Arc<Expedition>),
    War(Box<SavedWar>),
    Table(PathBuf),
}

fn read(path: &Path, progress: &Progress) -> Result<OpenedFile, InputError> {
    if is_saved_war(path) {
        Ok(OpenedFile::War(SavedWar::open(path)?.into()))
    } else if Save::is_at(path) {
        let save = Save::read(path, progress)?;
        Ok(OpenedFile::Fight(FightSource::Save(save)))
    } else if Expedition::is_at(path) {
        let expedition = Expedition::open(path, progress.warnings())?;
        Ok(OpenedFile::Expedition(expedition.into()))
    } else if kind_at(path) == Some(FileKind::Bestiary) {
        Ok(OpenedFile::Table(path.to_owned()))
    } else {
        let scenario = Scenario::open(path)?;
        Ok(OpenedFile::Fight(FightSource::on_new_dice(scenario)))
    }
}

fn begin_opening(
    mut chosen: MessageReader<FileChosen>,
    mut opening: ResMut<FileOpening>,
    mut writer: ResMut<FileWriter>,
) {
    let paths = chosen
        .read()
        .filter_map(|chosen| chosen.path_for(FilePurpose::Open));
    if let Some(path) = paths.last() {
        writer.protect([path.clone()]);
        opening.0 = Task::start(move |progress| read(&path, progress));
    }
}

fn finish_opening(
    mut commands: Commands,
    mut opening: ResMut<FileOpening>,
    screen: Res<State<Screen>>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    pace.poll_if(opening.0.is_busy());
    let Some(opened) = opening.0.poll() else {
        return;
    };
    pace.at_once();

    let is_studying = matches!(**screen, Screen::Lab | Screen::War);
    match opened {
        Ok(OpenedFile::Expedition(expedition)) => {
            commands.write_message(OfferExpedition(expedition, None));
        }
        Ok(OpenedFile::Table(path)) => {
            commands.write_message(FileChosen(FilePurpose::OpenTable, path));
        }
        Ok(OpenedFile::War(saved)) => {
            commands.write_message(OpenWar::Saved(saved));
        }
        Ok(OpenedFile::Fight(FightSource::Fresh(scenario, _))) if **screen == Screen::Battles => {
            commands.write_message(StartBattle(scenario));
        }
        Ok(OpenedFile::Fight(source)) if is_studying => {
            commands.trigger(ScenarioLoaded(source.scenario().clone()));
            commands.write_message(ScenarioChosen(source.scenario().clone()));
        }
        Ok(OpenedFile::Fight(FightSource::Fresh(scenario, _))) if scenario.armies.is_some() => {
            commands.write_message(OpenWar::Fresh {
                scenario,
                seed: None,
                strategy: None,
            });
        }
        Ok(OpenedFile::Fight(source)) => {
            commands.write_message(StartFight::new(source, None));
        }
        Err(error) => notices.error(error),
    }
}
