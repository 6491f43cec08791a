//! What a saved war's numbers must keep to, so that no file can make a tick panic.

use std::fmt::Display;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::census::Census;
use super::components::{CreatureRef, Position};
use super::editing::check_orders;
use super::lives::{CreatureArrival, CreatureDeparture};
use super::regiments::{Duty, Quarry, RegimentState};
use super::war_tables::WarTables;
use crate::input::InputError;
use crate::rules::Side;
use crate::scenario::{Armies, Order};

/// No war counts so far, and sums of such counts don't overflow.
const MAX_COUNT: u64 = 1 << 52;

pub(super) fn damaged(cause: impl Display) -> InputError {
    InputError::new(format!("the saved war is damaged: {cause}"))
}

pub(super) fn are_counts(numbers: &[u64]) -> bool {
    numbers.iter().all(|&number| number <= MAX_COUNT)
}

pub(super) fn check_regiment(
    armies: &Armies,
    number: usize,
    state: &RegimentState,
    orders: &[Order],
    tick: u64,
) -> bool {
    let (side, plan) = armies.all().nth(number).expect("the war has so many");
    let census = &state.census;
    let field = IRect::from_corners(
        IVec2::ZERO,
        UVec2::from(armies.terrain.size()).as_ivec2() - 1,
    );
    let is_ground = |ground: IRect| {
        ground.min.cmple(ground.max).all()
            && field.contains(ground.min)
            && field.contains(ground.max)
    };
    let is_duty = || match state.duty {
        Duty::Wait => census.standing() == 0,
        Duty::Attack(Quarry::AnyEnemy) | Duty::Flee => true,
        Duty::Attack(Quarry::Regiment(quarry)) => armies
            .all()
            .nth(quarry)
            .is_some_and(|(its_side, _)| its_side != side),
        Duty::Go(gathering) => {
            let mut cells = gathering.aim.into_iter().chain([gathering.cell]);
            is_ground(gathering.ground) && cells.all(|cell| field.contains(cell))
        }
        Duty::Hold(ground) => is_ground(ground),
    };

    (&census.name, census.side, census.mustered) == (&plan.name.text, side, plan.count)
        && are_counts(&[
            census.lost,
            census.fled,
            census.waiting,
            census.creatures_lost,
            state.shock,
        ])
        && are_counts(&state.blows_taken)
        && are_counts(&state.marched.to_array().map(i64::unsigned_abs))
        && census.lost + census.fled + census.waiting <= census.mustered
        && census.routed_at <= Some(tick)
        && census.is_routed() == (state.duty == Duty::Flee)
        && state.heading.is_none_or(|way| {
            way.to_array()
                .iter()
                .all(|&part| i8::try_from(part).is_ok())
        })
        && state.order <= orders.len()
        && is_duty()
        && check_orders(armies, number, orders).is_ok()
}

/// Each regiment must have been checked.
pub(super) fn do_counts_agree(
    census: &Census,
    regiments: &[RegimentState],
    ids_given: u32,
) -> bool {
    let all = regiments.iter().map(|regiment| &regiment.census);
    let standing = |side| -> u64 {
        let of_side = all.clone().filter(|regiment| regiment.side == side);
        of_side.map(|regiment| regiment.standing()).sum()
    };
    let not_waiting: u64 = all
        .clone()
        .map(|regiment| regiment.mustered - regiment.waiting)
        .sum();
    Side::BOTH.map(standing) == [census.heroes, census.arrays]
        && u64::from(ids_given) <= not_waiting
}

/// Whether each names only creatures and cells that the war has.
pub(super) fn are_lives(
    war_tables: &WarTables,
    field_size: [usize; 2],
    arrivals: &[CreatureArrival],
    departures: &[CreatureDeparture],
) -> bool {
    let regiments = 0..war_tables.regiments.len();
    let first_cast_ids: HashSet<u32> = regiments
        .clone()
        .map(|number| war_tables.first_cast_id(number))
        .collect();
    let places: Vec<_> = regiments
        .map(|number| war_tables.places_in(number))
        .collect();
    let is_cell = |position: Position| {
        usize::from(position.x) < field_size[0] && usize::from(position.y) < field_size[1]
    };
    let is_creature = |who: CreatureRef| {
        let arrival = arrivals.get(who.id.0 as usize);
        arrival.is_some_and(|arrival| {
            places[war_tables.regiment_of(arrival.cast_id)].contains(&who.place)
        })
    };

    arrivals
        .iter()
        .all(|arrival| first_cast_ids.contains(&arrival.cast_id) && is_cell(arrival.position))
        && departures.iter().all(|departure| {
            is_creature(departure.who)
                && departure.killer().is_none_or(is_creature)
                && is_cell(departure.position)
        })
}
