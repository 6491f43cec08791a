//! Reinforcements come onto the field.

use bevy::prelude::*;

use crate::war::census::Census;
use crate::war::dice::{self, TickUse};
use crate::war::field::{Battlefield, rectangle_of};
use crate::war::formation::scatter;
use crate::war::regiments::{Activity, Regiments};
use crate::war::spawning::spawn_placed;
use crate::war::war_tables::WarTables;

/// Each regiment that is due takes as many free cells of its rectangle as it has need of.
pub(in crate::war) fn arrive(world: &mut World) {
    let tick = world.resource::<Census>().tick;
    let regiments = world.resource::<Regiments>().iter();
    let plans = &world.resource::<WarTables>().regiments;
    let due = regiments
        .zip(plans)
        .enumerate()
        .filter(|(_, (regiment, plan))| {
            // It is there once `arrives` ticks have been played.
            regiment.census.waiting > 0 && plan.arrives <= tick + 1
        });
    let due = due.map(|(number, (regiment, plan))| {
        (number, regiment.census.waiting, rectangle_of(&plan.area))
    });

    for (number, waiting, rectangle) in due.collect::<Vec<_>>() {
        let war_tables = world.resource::<WarTables>();
        let side = war_tables.side_of(number);
        let dice = dice::stream(war_tables.seed, tick, TickUse::Arrival(number));
        let mut field = world.resource_mut::<Battlefield>();
        let placed = scatter(&field, rectangle, waiting, dice);
        for &cells in &placed {
            field.put(side, number, cells);
        }
        if !placed.is_empty() {
            spawn_placed(world, side, &placed, tick + 1);
            world.resource_mut::<Activity>().note_event(tick);
        }
    }
}
