//! Opens a user's scenario, expedition or save.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;

use super::file_dialog::{FileChosen, FilePurpose};
use super::navigation::{FightSource, Screen, StartFight};
use super::notices::Notices;
use super::runs::OfferExpedition;
use super::scenarios::ScenarioLoaded;
use super::writing::FileWriter;
use crate::expedition::Expedition;
use crate::gui::pace::Pace;
use crate::gui::platform::threads::Task;
use crate::input::InputError;
use crate::progress::Progress;
use crate::save::Save;
use crate::scenario::Scenario;

pub fn plugin(app: &mut App) {
    app.init_resource::<Opening>()
        .add_message::<ScenarioChosen>()
        .add_systems(Update, (begin, finish).chain());
}

/// A file was opened on a screen that studies a scenario, and doesn't fight it.
#[derive(Message)]
pub struct ScenarioChosen(pub Arc<Scenario>);

#[derive(Resource, Default)]
struct Opening(Task<Opened>);

enum Opened {
    Fight(FightSource),
    Expedition(Arc<Expedition>),
}

fn read(path: PathBuf, progress: &Progress) -> Result<Opened, InputError> {
    if Save::is_at(&path) {
        Save::read(&path, progress)
            .map(FightSource::Save)
            .map(Opened::Fight)
    } else if Expedition::is_at(&path) {
        Expedition::open(&path, progress.warnings())
            .map(Arc::new)
            .map(Opened::Expedition)
    } else {
        Scenario::open(&path)
            .map(FightSource::on_new_dice)
            .map(Opened::Fight)
    }
}

fn begin(
    mut chosen: MessageReader<FileChosen>,
    mut opening: ResMut<Opening>,
    mut writer: ResMut<FileWriter>,
) {
    if let Some(path) = chosen
        .read()
        .filter_map(|chosen| chosen.path_for(FilePurpose::Open))
        .last()
    {
        writer.protect([path.clone()]);
        opening.0 = Task::start(move |progress| read(path, progress));
    }
}

fn finish(
    mut commands: Commands,
    mut opening: ResMut<Opening>,
    screen: Res<State<Screen>>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    pace.poll_if(opening.0.is_busy());
    match opening.0.poll().inspect(|_| pace.at_once()) {
        Some(Ok(Opened::Expedition(expedition))) => {
            _ = commands.write_message(OfferExpedition(expedition, None))
        }
        Some(Ok(Opened::Fight(source))) if matches!(**screen, Screen::Lab | Screen::War) => {
            commands.trigger(ScenarioLoaded(source.scenario().clone()));
            commands.write_message(ScenarioChosen(source.scenario().clone()));
        }
        Some(Ok(Opened::Fight(source))) => {
            _ = commands.write_message(StartFight::new(source, None))
        }
        Some(Err(error)) => notices.error(error),
        None => {}
    }
}
