//! Where one creature went, and whom it fought.
//!
//! Keeping that for everyone would cost more than the war. So the war is played again, with an eye on one.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use super::components::{ArrayPlace, CreatureRef, Position};
use super::field::{Battlefield, Chunk, Occupants, cells};
use super::fight::Contacts;
use super::moment::WarMoment;
use super::together::Pending;
use crate::battle::{CreatureId, Identity, Roster};
use crate::input::InputError;
use crate::progress::Progress;
use crate::rules::Side;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LifeStory {
    /// Each cell that it came to, with the tick.
    pub trail: Vec<(u64, Position)>,
    /// One for each enemy, in the order in which they met.
    pub bouts: Vec<Bout>,
}

/// Blows are those that hit. In a melee in turns, each turn is one blow each way.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bout {
    pub other: CreatureRef,
    /// From the first blow to the last.
    pub ticks: RangeInclusive<u64>,
    pub blows_given: u32,
    pub blows_taken: u32,
}

impl WarMoment {
    /// That of a hero or a whole array, up to this moment. `progress` counts the ticks, and a
    /// cancellation gives the story so far.
    pub fn story_of(&self, id: CreatureId, progress: &Progress) -> Result<LifeStory, InputError> {
        let start = if self.plan.is_replayable {
            None
        } else {
            self.keyframes.first()
        };
        let mut war = self.war_from(start)?;
        let mut story = LifeStory::default();
        story.note_cell(war.world(), id, war.census().tick);

        progress.restart(self.tick);
        while war.census().tick < self.tick && !war.is_over() && !progress.is_cancelled() {
            let has_left = !story.trail.is_empty() && Roster::find(war.world(), id).is_none();
            if has_left {
                break;
            }
            let tick = war.census().tick + 1;
            war.tick_watching(self.tick, |system, world| match system {
                "orders" | "advance" => story.note_cell(world, id, tick),
                "strike" | "engage" => story.note_blows(world, id, tick),
                _ => {}
            });
            progress.advance(war.census().tick + 1 - tick);
        }
        Ok(story)
    }
}

impl LifeStory {
    fn note_cell(&mut self, world: &World, id: CreatureId, tick: u64) {
        let position = Roster::find(world, id).and_then(|creature| creature.get::<Position>());
        if let Some(&position) = position
            && self.trail.last().is_none_or(|&(_, last)| last != position)
        {
            self.trail.push((tick, position));
        }
    }

    fn note_blows(&mut self, world: &World, id: CreatureId, tick: u64) {
        let Some(creature) = Roster::find(world, id) else {
            return;
        };
        let (who, position) = creature.components::<(&Identity, &Position)>();
        let side = who.side();
        let row = creature.location().table_row.index_u32();
        let cell = position.cell();
        let grid = world.resource::<Battlefield>().grid;
        let mut note = |enemy_row: u32, given: u32, taken: u32| {
            let bout = self.bout_with(creature_in(world, side.other(), enemy_row), tick);
            bout.blows_given += given;
            bout.blows_taken += taken;
        };

        if let Some(pending) = world.get_resource::<Pending>() {
            // The longest range and the widest blast reach less far than two chunks.
            let own_chunk = grid.block_of(cell).chunk();
            let is_near = |chunk: Chunk| (chunk.0 - own_chunk.0).abs().max_element() <= 2;
            for (attacking_side, attacker, victim) in pending.hits(is_near) {
                if attacking_side == side && attacker == row {
                    note(victim, 1, 0);
                } else if attacking_side != side && victim == row {
                    note(attacker, 0, 1);
                }
            }
        }
        if let Some(contacts) = world.get_resource::<Contacts>() {
            let occupants = world.resource::<Occupants>();
            for (arrays, facing) in contacts.attacked() {
                let step = cells::unit_step(facing);
                let [array, enemy] = match side {
                    Side::Hero => [cell + step, cell + step],
                    Side::Array => [cell, cell - step],
                };
                let array = grid.locate(array);
                if array.block == arrays.block && array.cells & arrays.cells != 0 {
                    note(occupants.at(grid, enemy), 1, 1);
                }
            }
        }
    }

    fn bout_with(&mut self, other: CreatureRef, tick: u64) -> &mut Bout {
        let known = self.bouts.iter().rposition(|bout| bout.other == other);
        let place = known.unwrap_or_else(|| {
            self.bouts.push(Bout {
                other,
                ticks: tick..=tick,
                blows_given: 0,
                blows_taken: 0,
            });
            self.bouts.len() - 1
        });
        let bout = &mut self.bouts[place];
        bout.ticks = *bout.ticks.start()..=tick;
        bout
    }
}

fn creature_in(world: &World, side: Side, row: u32) -> CreatureRef {
    let query = world.try_query::<(&Identity, Option<&ArrayPlace>)>();
    let mut query = query.expect("a war registers every component");
    let mut tables = query
        .contiguous_iter(world)
        .expect("all is stored in tables");
    let table = tables.find(|(_, places)| places.is_some() == (side == Side::Array));
    let (identities, places) = table.expect("an enemy is on the field");
    CreatureRef {
        id: identities[row as usize].id,
        place: places.map_or(0, |places| places[row as usize].0),
    }
}
