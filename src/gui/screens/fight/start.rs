//! Opening a fight, and starting it again when its scenario changes.

use bevy::prelude::*;

use super::command::{FightCommand, FightOpened};
use super::duel::{Duel, FightSummary};
use super::sets::FightStep;
use crate::battle::BattleInternals;
use crate::gui::shared::navigation::{CurrentSetting, FightMarks, FightSource, Screen, StartFight};
use crate::gui::shared::notices::Notices;
use crate::gui::shared::scenarios::ScenarioLoaded;
use crate::gui::shared::watcher::{ScenarioReloaded, Watcher};
use crate::save::Snapshot;

pub fn plugin(app: &mut App) {
    // Before the state changes, so that the fight shows in this very frame.
    app.init_resource::<ReturnTo>()
        .add_systems(PreUpdate, open)
        .add_systems(
            Update,
            restart_when_reloaded
                .before(FightStep::Obey)
                .run_if(resource_exists::<Duel>),
        );
}

/// The screen from which the fight was opened.
#[derive(Resource, Default)]
pub struct ReturnTo(pub Screen);

fn open(world: &mut World) {
    let asked = world.resource_mut::<Messages<StartFight>>().drain().last();
    let Some(StartFight {
        source,
        pilot,
        is_demo,
    }) = asked
    else {
        return;
    };
    let mut duel = match &source {
        FightSource::Fresh(scenario, dice) => Duel::start(world, scenario.clone(), dice.clone()),
        FightSource::Part(scenario, dice, record, _) => {
            Duel::go_on(world, scenario.clone(), dice.clone(), record)
        }
        FightSource::Save(save) => {
            let live = world
                .get_resource::<Duel>()
                .map(|duel| Snapshot::of(world, duel.marks));
            Duel::resume(
                world,
                save,
                live.map_or(save.marks, |live| live.marks_on_opening(save)),
            )
        }
    };
    let setting = if let FightSource::Part(.., setting) = &source {
        Some(setting.clone())
    } else {
        None
    };
    world.insert_resource(CurrentSetting(setting));
    world.insert_resource(FightMarks(duel.marks));
    duel.is_only_watched = pilot.is_some();
    world.insert_resource(FightSummary::of(world));
    world.insert_resource(duel);
    // These were meant for the last fight.
    world.resource_mut::<Messages<FightCommand>>().clear();
    world.resource_mut::<Messages<ScenarioReloaded>>().clear();
    world.resource_mut::<Watcher>().watch(source.scenario());
    world.trigger(ScenarioLoaded(source.scenario().clone()));
    world.trigger(FightOpened { pilot, is_demo });

    let screen = **world.resource::<State<Screen>>();
    if screen != Screen::Fight {
        world.insert_resource(ReturnTo(screen));
        world.resource_mut::<NextState<Screen>>().set(Screen::Fight);
    }
}

fn restart_when_reloaded(world: &mut World) {
    let reloaded = world
        .resource_mut::<Messages<ScenarioReloaded>>()
        .drain()
        .last();
    if let Some(ScenarioReloaded(scenario)) =
        reloaded.filter(|_| world.resource::<CurrentSetting>().0.is_none())
    {
        world.resource_scope(|world, mut duel: Mut<Duel>| {
            duel.restart(world, scenario, world.ledger().dice.clone())
        });
        world
            .resource_mut::<Notices>()
            .info("The scenario was reloaded. The fight starts again on the same dice.");
    }
}
