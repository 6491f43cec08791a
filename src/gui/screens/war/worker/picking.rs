//! Whom a click on the field means.

use egui::{Rect, Vec2};

use super::super::lens::{area_under, cell_centre};
use super::mailbox::{ClickedCreature, FieldClick};
use super::overlays::FieldOverlay;
use crate::battle::{CreatureId, Roster};
use crate::survey::CreatureTable;
use crate::war::War;
use crate::war::lives::Leaving;

/// The living come first, unless the field shows where deaths fell.
pub fn pick_creature(
    war: &War,
    click: FieldClick,
    overlay: FieldOverlay,
) -> Option<ClickedCreature> {
    let living = || nearest_living(war, click);
    let dead = || nearest_death(war, click);
    let id = if overlay == FieldOverlay::Deaths {
        dead().or_else(living)?
    } else {
        living().or_else(dead)?
    };
    let is_dead = Roster::find(war.world(), id).is_none();
    Some(ClickedCreature { id, is_dead })
}

fn nearest_living(war: &War, click: FieldClick) -> Option<CreatureId> {
    let tables = CreatureTable::by_side(war.world());
    let within_reach = Rect::from_center_size(click.point, Vec2::splat(2.0 * click.reach));
    let area = area_under(within_reach, war.terrain().size());

    let mut nearest = None;
    let mut shortest_distance = click.reach;
    war.each_within(&area, |position, side, row| {
        let distance = cell_centre(position).distance(click.point);
        if distance < shortest_distance {
            shortest_distance = distance;
            nearest = Some(tables[side as usize].identity[row].id);
        }
    });
    nearest
}

/// Of those in one cell, it is the latest.
fn nearest_death(war: &War, click: FieldClick) -> Option<CreatureId> {
    let mut nearest = None;
    let mut shortest_distance = click.reach;
    for departure in &war.kept_lives().departures {
        let distance = cell_centre(departure.position).distance(click.point);
        if distance <= shortest_distance && departure.cause != Leaving::Fled {
            shortest_distance = distance;
            nearest = Some(departure.who.id);
        }
    }
    nearest
}
