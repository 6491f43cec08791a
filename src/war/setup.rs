//! A war's world as it is before the first tick.

use bevy::prelude::*;

use super::advance::Steps;
use super::census::{Census, Islands, Regiments};
use super::components::{ArrayPlace, Position};
use super::deaths::Deaths;
use super::engage::Contacts;
use super::field::{Battlefield, Occupants, WORD_CELLS};
use super::fight::{FightEngine, Reports};
use super::formation::{Placements, place_regiments};
use super::ledger::DamageLedger;
use super::plan::Plan;
use super::war_tables::WarTables;
use crate::battle::{Cast, CreatureId, Identity, Roster, register_components};
use crate::rules::Side;
use crate::scenario::Armies;

pub(super) fn create_world(plan: &Plan, armies: &Armies) -> World {
    let mut field = Battlefield::new(armies.terrain.clone());
    let placements = if plan.has_regiments() {
        place_regiments(armies, plan.seed, &mut field)
    } else {
        let counts = armies.counts().map(|count| count as usize);
        plan.formation.place(counts, plan.seed, &mut field)
    };
    let war_tables = WarTables::new(plan, armies);

    let mut world = World::new();
    register_components(&mut world);
    let registry = world.resource::<AppTypeRegistry>();
    registry.write().register::<(Position, ArrayPlace)>();

    // Resources come first: Bevy spends four bytes on each for every entity spawned before it.
    let islands = count_on_islands(&field, &placements);
    world.insert_resource(Census::at_start(armies));
    world.insert_resource(Regiments::new(armies));
    world.insert_resource(occupants_of(&field, &placements));
    world.insert_resource(Steps::new(&field));
    world.insert_resource(Contacts::new(field.grid));
    world.insert_resource(FightEngine::new(&war_tables, plan.detail));
    world.insert_resource(plan.cast());
    world.insert_resource(war_tables);
    world.insert_resource(field);
    world.init_resource::<Roster>();
    world.init_resource::<Reports>();
    world.init_resource::<Deaths>();
    if let Some(islands) = islands {
        world.insert_resource(islands);
    }
    if plan.detail {
        world.init_resource::<DamageLedger>();
    }

    spawn_creatures(&mut world, armies, placements);
    world
}

/// Creatures are spawned in the order of their placements, which is so that of their table rows.
fn occupants_of(field: &Battlefield, placements: &Placements) -> Occupants {
    let mut occupants = vec![0; field.grid.words() * WORD_CELLS];
    for side_placements in placements {
        for (placement, row) in side_placements.iter().zip(0..) {
            occupants[field.grid.cell(placement.position)] = row;
        }
    }
    Occupants(occupants)
}

fn count_on_islands(field: &Battlefield, placements: &Placements) -> Option<Islands> {
    let mut islands = Islands::new(&field.terrain)?;
    for side in Side::BOTH {
        for placement in &placements[side as usize] {
            islands.add(&field.terrain, side, placement.position, 1);
        }
    }
    Some(islands)
}

fn spawn_creatures(world: &mut World, armies: &Armies, placements: Placements) {
    let cast = world.resource::<Cast>().clone();
    let first_foe_cast_ids = first_foe_cast_ids(armies);
    let [heroes, arrays] = placements;
    let hero_count = heroes.len();
    let mut roster = Vec::with_capacity(hero_count + arrays.len());

    let heroes = heroes.into_iter().enumerate().map(|(index, placement)| {
        let identity = Identity {
            id: CreatureId(index as u32),
            cast_id: Identity::hero_cast_id(placement.regiment.into()),
        };
        (identity, placement.position)
    });
    cast.spawn(world, Side::Hero, heroes, &mut roster);

    let heads = arrays.into_iter().enumerate().map(|(index, placement)| {
        let identity = Identity {
            id: CreatureId((hero_count + index) as u32),
            cast_id: first_foe_cast_ids[usize::from(placement.regiment)],
        };
        (identity, (placement.position, ArrayPlace(1)))
    });
    cast.spawn(world, Side::Array, heads, &mut roster);

    world.insert_resource(Roster(roster));
}

/// For each regiment of arrays. The cast numbers the groups of foes from 1, through all regiments.
fn first_foe_cast_ids(armies: &Armies) -> Vec<u32> {
    let mut cast_ids = Vec::new();
    let mut next_cast_id = 1;
    for regiment in &armies.regiments[Side::Array as usize] {
        cast_ids.push(next_cast_id);
        next_cast_id += regiment.groups.len() as u32;
    }
    cast_ids
}
