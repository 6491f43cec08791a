//! What is kept of a fight: the autosave, a win, and the files that the player asks for.

use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;

use super::duel::Duel;
use super::sets::FightStep;
use crate::battle::{Battle, BattleInternals};
use crate::gui::shared::autosave::Autosave;
use crate::gui::shared::file_dialog::{FileChosen, FilePurpose};
use crate::gui::shared::navigation::{CurrentSetting, FightMarks, FightUnderWay};
use crate::gui::shared::scenarios::Scenarios;
use crate::gui::shared::writing::FileWriter;
use crate::profile::{Profile, Win};
use crate::save::Snapshot;

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (offer_to_continue, keep_changes, write_chosen_files).in_set(FightStep::Save),
    );
}

fn offer_to_continue(world: &mut World) {
    let (record, is_players) = (
        &world.ledger().record,
        !world.resource::<Duel>().is_only_watched,
    );
    let is_alone = world.resource::<CurrentSetting>().0.is_none();
    let is_under_way = is_players && is_alone && record.len() > 0 && !world.status().is_over();
    let fight = is_under_way.then(|| (world.cast().scenario.clone(), record.turns()));
    world.resource_mut::<FightUnderWay>().0 = fight;
}

fn keep_changes(world: &mut World) {
    world.resource_mut::<FightMarks>().0 = world.resource::<Duel>().marks;
    if world.resource::<CurrentSetting>().0.is_some() {
        return;
    }
    let mut duel = world.resource_mut::<Duel>();
    if duel.is_only_watched || !duel.take_unsaved() {
        return;
    }
    let marks = duel.marks;
    let snapshot = Snapshot::of(world, marks);
    world.resource_mut::<Autosave>().keep(snapshot);
    if let Some(win) = Win::of(world, marks)
        && let Some(level) = world
            .resource::<Scenarios>()
            .name_of(&world.cast().scenario)
    {
        world.resource_mut::<Profile>().record(level, win);
    }
}

fn write_chosen_files(world: &mut World, mut cursor: Local<MessageCursor<FileChosen>>) {
    let chosen: Vec<FileChosen> = cursor.read(world.resource()).cloned().collect();
    for FileChosen(purpose, path) in chosen {
        if purpose == FilePurpose::SaveFight {
            let snapshot = Snapshot::of(world, world.resource::<Duel>().marks);
            world.resource_mut::<FileWriter>().save(path, snapshot);
        } else if purpose == FilePurpose::ExportScenario {
            let text = world.to_toml();
            world
                .resource_mut::<FileWriter>()
                .export(path, move || text);
        }
    }
}
