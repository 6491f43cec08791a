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
use super::lives::Lives;
use super::plan::Plan;
use super::range::{Reaches, SightLines};
use super::regiments::{Activity, RegimentState, Regiments};
use super::spawning::spawn_placed;
use super::together::{Conditions, Matchups, Pending, Poisoners};
use super::war_tables::WarTables;
use crate::allocator;
use crate::battle::{
    Body, Cast, OwnBody, PatternPlace, ReactingBody, Roster, Uses, register_components,
};
use crate::rules::Side;
use crate::scenario::{Armies, Melee};

/// To spawn fewer takes hardly longer than to start a thread.
const MIN_CREATURES_FOR_TWO_THREADS: u64 = 100_000;

/// Gives a world a war's resources, with nobody on the field.
pub(super) fn prepare_world(world: &mut World, plan: &Plan, armies: &Armies) {
    register_components(world);
    let registry = world.resource::<AppTypeRegistry>();
    registry
        .write()
        .register::<(Position, ArrayPlace, Census)>();
    // A query can name only what is registered, and a war may spawn none of some of these.
    world.register_bundle::<(
        Body,
        OwnBody,
        ReactingBody,
        Uses,
        PatternPlace,
        Position,
        ArrayPlace,
    )>();

    // Resources come first: Bevy spends four bytes on each for every entity spawned before it.
    insert_resources(world, plan, armies, empty_field(plan, armies));
}

/// Puts on the field those who are there from the start.
pub(super) fn muster(world: &mut World, plan: &Plan, armies: &Armies) {
    let mut field = world.resource_mut::<Battlefield>();
    if !plan.has_regiments() && plan.formation == Formation::Lines {
        place_lines(armies.counts().map(|count| count as usize), &mut field);
    } else {
        place_regiments(armies, plan.seed, &mut field);
    }

    let mut spawn_all = || {
        for side in Side::BOTH {
            let placed: Vec<_> = world.resource::<Battlefield>().creatures(side).collect();
            spawn_placed(world, side, &placed, 0);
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
}

fn empty_field(plan: &Plan, armies: &Armies) -> Battlefield {
    let mut dice = dice::stream(plan.seed, 2, TickUse::Field);
    let shift = IVec2::new(dice.roll(cells::SIDE), dice.roll(cells::SIDE));
    let grid = Grid::new(armies.terrain.size(), shift);
    let regiments = armies.regiments.each_ref().map(Vec::len);
    Battlefield::new(grid, armies.terrain.clone(), regiments)
}

fn insert_resources(world: &mut World, plan: &Plan, armies: &Armies, field: Battlefield) {
    let war_tables = WarTables::new(plan, armies);
    let reaches = Reaches::new(&war_tables);
    match armies.melee {
        Melee::Together => {
            let poisoners = Poisoners::new(&war_tables, plan.detail);
            world.insert_resource(Conditions::new(poisoners));
            world.insert_resource(Pending::new(plan.is_watched));
        }
        Melee::Turns => {
            world.init_resource::<Contacts>();
            world.init_resource::<Reports>();
        }
    }
    if plan.detail {
        world.init_resource::<DamageLedger>();
    }
    if plan.lives {
        world.init_resource::<Lives>();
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
    world.insert_resource(Census::default());
    world.insert_resource(Roster::default());
    world.init_resource::<Casualties>();
    world.init_resource::<Deaths>();
    world.init_resource::<Activity>();
    world.init_resource::<WarVerdict>();
    choose_engine(world);
}

/// Gives the world what plays its blows, as its [`WarTables`] now are.
pub(super) fn choose_engine(world: &mut World) {
    let war_tables = world.resource::<WarTables>();
    let terrain = &world.resource::<Battlefield>().terrain;
    let has_detail = world.contains_resource::<DamageLedger>();
    match war_tables.melee {
        Melee::Together => {
            let scenario = &world.resource::<Cast>().scenario;
            let reaches = world.resource::<Reaches>();
            let matchups = Matchups::new(scenario, war_tables, reaches, terrain, has_detail);
            world.insert_resource(matchups);
        }
        Melee::Turns => {
            let engine = FightEngine::new(war_tables, terrain, has_detail);
            world.insert_resource(engine);
        }
    }
}

/// Takes from a world the resources that only the playing of a war needs.
pub(super) fn remove_engine(world: &mut World) {
    world.remove_resource::<Activity>();
    world.remove_resource::<Battlefield>();
    world.remove_resource::<Casualties>();
    world.remove_resource::<Conditions>();
    world.remove_resource::<Contacts>();
    world.remove_resource::<DamageLedger>();
    world.remove_resource::<Deaths>();
    world.remove_resource::<FightEngine>();
    world.remove_resource::<Guides>();
    world.remove_resource::<Lives>();
    world.remove_resource::<Matchups>();
    world.remove_resource::<Occupants>();
    world.remove_resource::<Pending>();
    world.remove_resource::<Reaches>();
    world.remove_resource::<Regiments>();
    world.remove_resource::<Reports>();
    world.remove_resource::<SightLines>();
    world.remove_resource::<StepBuffers>();
    world.remove_resource::<WarVerdict>();
}
