//! A war's world as it is before the first tick.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;

use super::advance::{Guides, StepBuffers};
use super::casualties::Casualties;
use super::census::{Census, RegimentCensus};
use super::command::{self, WarVerdict};
use super::components::{ArrayPlace, Position};
use super::deaths::Deaths;
use super::dice::{self, TickUse};
use super::field::{Battlefield, Grid, Occupants, cells};
use super::fight::{Contacts, FightEngine, Reports};
use super::formation::{Formation, place_lines, place_regiments};
use super::ledger::DamageLedger;
use super::plan::Plan;
use super::range::{Reaches, SightLines};
use super::regiments::{Activity, RegimentState, Regiments};
use super::spawning::spawn_placed;
use super::together::{Conditions, Matchups, Pending};
use super::war_tables::WarTables;
use crate::allocator;
use crate::battle::{Body, OwnBody, PatternPlace, Roster, Uses, register_components};
use crate::rules::Side;
use crate::scenario::{Armies, Melee};

/// To spawn fewer takes hardly longer than to start a thread.
const MIN_CREATURES_FOR_TWO_THREADS: u64 = 100_000;

pub(super) fn create_world(plan: &Plan, armies: &Armies) -> World {
    let mut world = World::new();
    register_components(&mut world);
    let registry = world.resource::<AppTypeRegistry>();
    registry.write().register::<(Position, ArrayPlace)>();
    // A query can name only what is registered, and a war may spawn none of some of these.
    world.register_bundle::<(Body, OwnBody, Uses, PatternPlace, Position, ArrayPlace)>();

    // Resources come first: Bevy spends four bytes on each for every entity spawned before it.
    insert_resources(&mut world, plan, armies, occupied_field(plan, armies));
    let mut spawn_all = || {
        for side in Side::BOTH {
            let placed: Vec<_> = world.resource::<Battlefield>().creatures(side).collect();
            spawn_placed(&mut world, side, &placed);
        }
    };
    if plan.threads > 1 && plan.heroes + plan.arrays >= MIN_CREATURES_FOR_TWO_THREADS {
        allocator::while_filling(spawn_all);
    } else {
        spawn_all();
    }

    let first_orders = command::face_nearest_enemies
        .pipe(command::follow_orders)
        .pipe(command::judge);
    world
        .run_system_once(first_orders)
        .expect("the world has every resource of a war");
    world
}

fn occupied_field(plan: &Plan, armies: &Armies) -> Battlefield {
    let mut dice = dice::stream(plan.seed, 2, TickUse::Field);
    let shift = IVec2::new(dice.roll(cells::SIDE), dice.roll(cells::SIDE));
    let grid = Grid::new(armies.terrain.size(), shift);
    let mut field = Battlefield::new(
        grid,
        armies.terrain.clone(),
        armies.regiments.each_ref().map(Vec::len),
    );
    if !plan.has_regiments() && plan.formation == Formation::Lines {
        place_lines(armies.counts().map(|count| count as usize), &mut field);
    } else {
        place_regiments(armies, plan.seed, &mut field);
    }
    field
}

fn insert_resources(world: &mut World, plan: &Plan, armies: &Armies, field: Battlefield) {
    let war_tables = WarTables::new(plan, armies);
    let reaches = Reaches::new(&war_tables);
    match armies.melee {
        Melee::Together => {
            world.insert_resource(Matchups::new(
                &plan.scenario,
                &war_tables,
                &reaches,
                &armies.terrain,
                plan.detail,
            ));
            world.insert_resource(Conditions::new(armies.counts(), plan.detail));
            world.insert_resource(Pending::new(plan.is_watched));
        }
        Melee::Turns => {
            world.insert_resource(FightEngine::new(&war_tables, &armies.terrain, plan.detail));
            world.init_resource::<Contacts>();
            world.init_resource::<Reports>();
        }
    }
    if plan.detail {
        world.init_resource::<DamageLedger>();
    }

    let censuses = armies
        .all()
        .map(|(side, regiment)| RegimentCensus::new(&regiment.name.text, side, regiment.count));
    world.insert_resource(Regiments(censuses.map(RegimentState::new).collect()));
    world.insert_resource(Occupants(vec![0; field.grid.words() * cells::COUNT]));
    world.insert_resource(SightLines::new(
        &field,
        reaches.longest[0].max(reaches.longest[1]),
    ));
    world.insert_resource(Guides::new(&field, &war_tables));
    world.insert_resource(StepBuffers::new(field.grid));
    world.insert_resource(plan.cast());
    world.insert_resource(reaches);
    world.insert_resource(war_tables);
    world.insert_resource(field);
    world.init_resource::<Census>();
    world.init_resource::<Roster>();
    world.init_resource::<Casualties>();
    world.init_resource::<Deaths>();
    world.init_resource::<Activity>();
    world.init_resource::<WarVerdict>();
}
