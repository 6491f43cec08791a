//! A regiment routs, and its creatures leave the field.

use bevy::prelude::*;

use crate::rules::action::is_dead;
use crate::rules::lanes::set_lanes;
use crate::rules::{Side, Vital};
use crate::war::casualties::{Casualties, Fate, Leaver};
use crate::war::census::Census;
use crate::war::field::{Battlefield, Occupants, Whereabouts};
use crate::war::queries::CreatureQueries;
use crate::war::regiments::{Activity, Duty, Regiments};
use crate::war::war_tables::WarTables;

/// Those who haven't got to the field's edge by then leave from where they are.
const TICKS_OF_FLIGHT: u64 = 100;

/// Routs each regiment whose shock has reached its morale, unless none of it is left.
pub(in crate::war) fn rout(
    In(()): In<()>,
    war_tables: Res<WarTables>,
    census: Res<Census>,
    mut regiments: ResMut<Regiments>,
) {
    for (regiment, plan) in regiments.iter_mut().zip(&war_tables.regiments) {
        let is_shaken = |morale| 100 * regiment.shock >= u64::from(morale) * plan.count;
        if plan.morale.is_some_and(is_shaken) && !regiment.census.is_beaten() {
            regiment.census.routed_at = Some(census.tick);
            regiment.census.fled += std::mem::take(&mut regiment.census.waiting);
            regiment.take_up(Duty::Flee);
        }
    }
}

/// Adds to the casualties those of the routed who have got away.
#[expect(clippy::too_many_arguments, reason = "a system")]
pub(in crate::war) fn flee(
    field: Res<Battlefield>,
    occupants: Res<Occupants>,
    war_tables: Res<WarTables>,
    census: Res<Census>,
    regiments: Res<Regiments>,
    mut casualties: ResMut<Casualties>,
    mut activity: ResMut<Activity>,
    mut creatures: CreatureQueries,
) {
    let whereabouts = Whereabouts::new(&field);
    let columns = creatures.columns();
    let inland = IRect {
        min: IVec2::ONE,
        max: field.grid.size - 2,
    };

    for (number, regiment) in regiments.iter().enumerate() {
        let Some(routed_at) = regiment.census.routed_at else {
            continue;
        };
        if regiment.census.standing() == 0 {
            continue;
        }
        activity.has_changed = true;

        let side = regiment.census.side;
        let is_time_up = census.tick + 1 >= routed_at + TICKS_OF_FLIGHT;
        let lives = columns.of(side).column(Vital::Life);
        for members in whereabouts.members(side, number) {
            let staying = if is_time_up {
                0
            } else {
                field.grid.cells_within(members.block, inland)
            };
            let rows = occupants.in_block(field.grid, members.block);
            let leaving = set_lanes(members.cells & !staying).map(|bit| rows[bit] as u32);
            for row in leaving.filter(|&row| !is_dead(lives.get(row))) {
                let foes = match side {
                    Side::Hero => 0,
                    Side::Array => war_tables.array_length(number) + 1 - columns.array_place(row),
                };
                let fate = Fate::Fled { foes };
                casualties.leavers[side as usize].push(Leaver { row, fate });
            }
        }
    }
}
