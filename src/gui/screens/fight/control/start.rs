//! Opening a fight, and starting it again when its scenario changes.

use bevy::prelude::*;

use crate::battle::BattleInternals;
use crate::gui::screens::fight::state::{
    CurrentDuel, FightCommand, FightOpened, FightStep, FightSummary,
};
use crate::gui::shared::navigation::{CurrentSetting, FightMarks, FightSource, Screen, StartFight};
use crate::gui::shared::notices::Notices;
use crate::gui::shared::scenarios::ScenarioLoaded;
use crate::gui::shared::watcher::{ScenarioReloaded, Watcher};
use crate::save::Snapshot;

pub fn plugin(app: &mut App) {
    app.init_resource::<ReturnTo>()
        // Before the state changes, so that the fight shows in this very frame.
        .add_systems(PreUpdate, open_fight)
        .add_systems(
            Update,
            restart_when_reloaded
                .before(FightStep::Commands)
                .run_if(resource_exists::<CurrentDuel>),
        );
}

/// The screen from which the fight was opened.
#[derive(Resource, Default)]
pub struct ReturnTo(pub Screen);

fn open_fight(world: &mut World) {
    let Some(request) = take_last::<StartFight>(world) else {
        return;
    };

    let mut duel = start_duel(world, &request.source);
    duel.is_only_watched = request.pilot.is_some();
    let setting = match &request.source {
        FightSource::Part(.., setting) => Some(setting.clone()),
        FightSource::Fresh(..) | FightSource::Save(_) => None,
    };
    world.insert_resource(CurrentSetting(setting));
    world.insert_resource(FightMarks(duel.marks));
    world.insert_resource(FightSummary::of(world));
    world.insert_resource(duel);

    // These were meant for the last fight.
    world.resource_mut::<Messages<FightCommand>>().clear();
    world.resource_mut::<Messages<ScenarioReloaded>>().clear();

    let scenario = request.source.scenario();
    world.resource_mut::<Watcher>().watch(scenario);
    world.trigger(ScenarioLoaded(scenario.clone()));
    world.trigger(FightOpened {
        pilot: request.pilot,
        is_demo: request.is_demo,
    });

    let screen = *world.resource::<State<Screen>>().get();
    if screen != Screen::Fight {
        world.insert_resource(ReturnTo(screen));
        world.resource_mut::<NextState<Screen>>().set(Screen::Fight);
    }
}

fn start_duel(world: &mut World, source: &FightSource) -> CurrentDuel {
    match source {
        FightSource::Fresh(scenario, dice) => {
            CurrentDuel::start(world, scenario.clone(), dice.clone())
        }
        FightSource::Part(scenario, dice, record, _) => {
            CurrentDuel::from_record(world, scenario.clone(), dice.clone(), record)
        }
        FightSource::Save(save) => {
            // Going back to an earlier save of the live fight doesn't undo the help had since.
            let marks = match world.get_resource::<CurrentDuel>() {
                Some(live) => Snapshot::of(world, live.marks).marks_on_opening(save),
                None => save.marks,
            };
            CurrentDuel::from_save(world, save, marks)
        }
    }
}

fn restart_when_reloaded(world: &mut World) {
    let Some(ScenarioReloaded(scenario)) = take_last(world) else {
        return;
    };
    // A lesson or an expedition starts its own fights.
    if world.resource::<CurrentSetting>().0.is_some() {
        return;
    }

    let dice = world.ledger().dice.clone();
    world.resource_scope(|world, mut duel: Mut<CurrentDuel>| duel.restart(world, scenario, dice));
    world
        .resource_mut::<Notices>()
        .info("The scenario was reloaded. The fight starts again on the same dice.");
}

/// Takes every message of a kind, of which only the last counts.
fn take_last<M: Message>(world: &mut World) -> Option<M> {
    world.resource_mut::<Messages<M>>().drain().last()
}
