//! Gives an entity to each creature that has been put on the field.

use bevy::prelude::*;

use super::census::Census;
use super::components::{ArrayPlace, Position};
use super::field::{Battlefield, BlockCells, Occupants, cells};
use super::lives::Lives;
use super::regiments::Regiments;
use super::war_tables::{WarTables, starting_uses};
use crate::battle::{Cast, CreatureId, Identity, Roster, Uses};
use crate::rules::Side;
use crate::rules::lanes::set_lanes;

/// Ids and table rows are given out in the order of `placed`, so that neighbours on the field are
/// neighbours in memory. They are there once `tick` ticks have been played.
pub(super) fn spawn_placed(world: &mut World, side: Side, placed: &[BlockCells], tick: u64) {
    let newcomers = count_in(world, side, placed);
    if let Some(mut lives) = world.get_resource_mut::<Lives>() {
        lives.note_arrivals(tick, &newcomers);
    }

    let ids = world.resource::<Roster>().0.len() as u32..u32::MAX;
    let creatures = newcomers.into_iter().zip(ids);
    let creatures = creatures.map(|((position, cast_id), id)| {
        let id = CreatureId(id);
        (Identity { id, cast_id }, position)
    });
    let entities = spawn_creatures(world, side, creatures);
    world.resource_mut::<Roster>().0.extend(entities);
}

/// Each is as its cast id has it, and a head is the first of its array.
fn spawn_creatures(
    world: &mut World,
    side: Side,
    creatures: impl ExactSizeIterator<Item = (Identity, Position)>,
) -> Vec<Entity> {
    let mut entities = Vec::with_capacity(creatures.len());
    let cast = world.resource::<Cast>().clone();
    let heads = |(identity, position)| (identity, (position, ArrayPlace(1)));
    match side {
        Side::Hero => cast.spawn(world, side, creatures, &mut entities),
        Side::Array if world.resource::<WarTables>().foes_have_uses() => {
            let with_uses = |(identity, parts): (Identity, _)| {
                let profile = &cast.creature(identity.cast_id).profile;
                let uses = Uses(starting_uses(cast.rulebook(), profile, side));
                (identity, (parts, uses))
            };
            let creatures = creatures.map(heads).map(with_uses);
            cast.spawn(world, side, creatures, &mut entities);
        }
        Side::Array => cast.spawn(world, side, creatures.map(heads), &mut entities),
    }
    entities
}

/// For creatures that have had their ids before.
pub(super) fn spawn_known(world: &mut World, side: Side, creatures: &[(Identity, Position)]) {
    let entities = spawn_creatures(world, side, creatures.iter().copied());
    let mut roster = world.resource_mut::<Roster>();
    for ((identity, _), entity) in creatures.iter().zip(entities) {
        roster.0[identity.id.0 as usize] = entity;
    }
}

/// Enters the newcomers in every count and in [`Occupants`], and lists their cells and cast ids.
fn count_in(world: &mut World, side: Side, placed: &[BlockCells]) -> Vec<(Position, u32)> {
    let mut census = *world.resource::<Census>();
    let mut occupants = std::mem::take(&mut world.resource_mut::<Occupants>().0);
    let mut regiments = std::mem::take(&mut world.resource_mut::<Regiments>().0);
    let field = world.resource::<Battlefield>();
    let war_tables = world.resource::<WarTables>();

    let total = placed
        .iter()
        .map(|some| some.cells.count_ones() as usize)
        .sum();
    let mut newcomers = Vec::with_capacity(total);
    let first_row = *census.standing_mut(side) as usize;
    for (regiment, members) in placed
        .iter()
        .flat_map(|&some| field.by_regiment(side, some))
    {
        let count = u64::from(members.cells.count_ones());
        regiments[regiment].census.waiting -= count;
        *census.standing_mut(side) += count;
        if side == Side::Array {
            census.foes += count * u64::from(war_tables.array_length(regiment));
        }

        let cast_id = war_tables.first_cast_id(regiment);
        let corner = field.grid.corner(members.block);
        let rows = &mut occupants[cells::COUNT * field.grid.word(members.block)..][..cells::COUNT];
        for bit in set_lanes(members.cells) {
            rows[bit] = (first_row + newcomers.len()) as i32;
            newcomers.push((Position::of(corner + cells::offset_of(bit)), cast_id));
        }
    }

    *world.resource_mut::<Census>() = census;
    world.resource_mut::<Occupants>().0 = occupants;
    world.resource_mut::<Regiments>().0 = regiments;
    newcomers
}
