//! What is kept of a fight: the autosave, a win, and the files that the player asks for.

use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;

use crate::battle::{Battle, BattleInternals};
use crate::gui::screens::fight::state::{CurrentDuel, FightStep};
use crate::gui::shared::autosave::Autosave;
use crate::gui::shared::file_dialog::{FileChosen, FilePurpose};
use crate::gui::shared::navigation::{CurrentSetting, FightMarks, FightUnderWay};
use crate::gui::shared::scenarios::Scenarios;
use crate::gui::shared::writing::FileWriter;
use crate::profile::{PlayerProfile, Win};
use crate::save::{Marks, Snapshot};

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            publish_marks,
            offer_to_continue,
            save_changes,
            write_chosen_files,
        )
            .in_set(FightStep::Save),
    );
}

/// A fight that is only watched isn't kept, and a lesson or an expedition keeps its own.
fn is_autosaved(world: &World) -> bool {
    !world.resource::<CurrentDuel>().is_only_watched
        && world.resource::<CurrentSetting>().0.is_none()
}

fn publish_marks(duel: Res<CurrentDuel>, mut marks: ResMut<FightMarks>) {
    marks.0 = duel.marks;
}

fn offer_to_continue(world: &mut World) {
    let record = &world.ledger().record;
    let is_under_way = record.len() > 0 && !world.status().is_over();
    let fight = if is_under_way && is_autosaved(world) {
        Some((world.cast().scenario.clone(), record.turns()))
    } else {
        None
    };
    world.resource_mut::<FightUnderWay>().0 = fight;
}

fn save_changes(world: &mut World) {
    if !is_autosaved(world) || !world.resource_mut::<CurrentDuel>().take_unsaved() {
        return;
    }

    let marks = world.resource::<CurrentDuel>().marks;
    let snapshot = Snapshot::of(world, marks);
    world.resource_mut::<Autosave>().keep(snapshot);
    record_any_win(world, marks);
}

fn record_any_win(world: &mut World, marks: Marks) {
    if let Some(win) = Win::of(world, marks)
        && let Some(level) = world
            .resource::<Scenarios>()
            .name_of(&world.cast().scenario)
    {
        world.resource_mut::<PlayerProfile>().record(level, win);
    }
}

fn write_chosen_files(world: &mut World, mut cursor: Local<MessageCursor<FileChosen>>) {
    let chosen: Vec<FileChosen> = cursor.read(world.resource()).cloned().collect();
    for FileChosen(purpose, path) in chosen {
        match purpose {
            FilePurpose::SaveFight => {
                let snapshot = Snapshot::of(world, world.resource::<CurrentDuel>().marks);
                world.resource_mut::<FileWriter>().save(path, snapshot);
            }
            FilePurpose::ExportScenario => {
                let text = world.to_toml();
                world
                    .resource_mut::<FileWriter>()
                    .export(path, move || text);
            }
            _ => {}
        }
    }
}
