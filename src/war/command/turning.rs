//! Which way each regiment faces.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::rules::dice::Stream;
use crate::scenario::Direction;
use crate::war::census::Census;
use crate::war::dice::{self, TickUse};
use crate::war::field::{Battlefield, Whereabouts, cells, rectangle_of};
use crate::war::regiments::{RegimentState, Regiments};
use crate::war::war_tables::WarTables;

const TICKS_BETWEEN_TURNS: u64 = 16;

/// Gives each regiment the facing with which it starts.
pub(in crate::war) fn face_nearest_enemies(
    field: Res<Battlefield>,
    war_tables: Res<WarTables>,
    mut regiments: ResMut<Regiments>,
) {
    let whereabouts = Whereabouts::new(&field);
    let plans = &war_tables.regiments;
    let centre_of = |number: usize| {
        let rectangle = rectangle_of(&plans[number].area);
        let standing = whereabouts.centre(war_tables.side_of(number), number);
        standing.unwrap_or((rectangle.min + rectangle.max).as_dvec2() / 2.0)
    };
    let centres: Vec<DVec2> = (0..plans.len()).map(centre_of).collect();

    for (number, regiment) in regiments.iter_mut().enumerate() {
        let is_enemy = |&other: &usize| {
            war_tables.side_of(other) != regiment.census.side && plans[other].count > 0
        };
        let offsets = (0..plans.len())
            .filter(is_enemy)
            .map(|enemy| centres[enemy] - centres[number]);
        let nearest = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let dice = dice::stream(war_tables.seed, 0, TickUse::Facing(number));
        let towards_it = along(nearest.expect("each side has somebody"), dice);
        regiment.facing = plans[number].facing.unwrap_or(towards_it);
    }
}

/// Every so often a regiment turns to the blows that it has taken, or else to where it marches.
pub(in crate::war) fn turn_regiments(
    In(()): In<()>,
    war_tables: Res<WarTables>,
    census: Res<Census>,
    mut regiments: ResMut<Regiments>,
) {
    if !census.tick.is_multiple_of(TICKS_BETWEEN_TURNS) {
        return;
    }
    for (number, regiment) in regiments.iter_mut().enumerate() {
        turn(
            regiment,
            dice::stream(war_tables.seed, census.tick, TickUse::Facing(number)),
        );
    }
}

fn turn(regiment: &mut RegimentState, dice: Stream<i32>) {
    let blows = std::mem::take(&mut regiment.blows_taken);
    let marched = std::mem::take(&mut regiment.marched).as_dvec2();
    if blows != [0; 4] && !regiment.census.is_routed() {
        // One blow at its front pins it.
        if blows[regiment.facing as usize] == 0 {
            regiment.facing = highest(blows.map(|blows| blows as f64), dice);
        }
    } else if marched != DVec2::ZERO {
        regiment.facing = along(marched, dice);
    }
}

/// The direction that is closest to a vector's.
fn along(vector: DVec2, dice: Stream<i32>) -> Direction {
    highest(
        Direction::ALL.map(|direction| cells::unit_step(direction).as_dvec2().dot(vector)),
        dice,
    )
}

/// `scores` are by [`Direction`]. The dice settle a tie.
fn highest(scores: [f64; 4], mut dice: Stream<i32>) -> Direction {
    let best = scores.into_iter().fold(f64::MIN, f64::max);
    let mut tied = Direction::ALL.to_vec();
    tied.retain(|&direction| scores[direction as usize] == best);
    tied[dice.roll(tied.len() as i32) as usize]
}
