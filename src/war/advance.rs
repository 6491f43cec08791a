//! Creatures out of contact take a step. Heroes go first, so that two never circle each other.

use bevy::prelude::*;
use rayon::prelude::*;

use super::field::{Direction, Field, Grid, Position};
use super::scout::{Wishes, scout};
use super::{CHUNK, Census};
use crate::rules::Side;

/// This tick's steps, by the cell that each leaves.
#[derive(Resource)]
pub(super) struct Steps {
    /// For each word: who steps, then the low and the high bit of the [`Direction`].
    taken: Vec<[u64; 3]>,
    any: bool,
    bands: Vec<Wishes>,
}

impl Steps {
    pub fn new(grid: Grid) -> Self {
        Self { taken: vec![[0; 3]; grid.words()], any: false, bands: Vec::new() }
    }
}

pub(super) fn plan_steps(mut field: ResMut<Field>, mut steps: ResMut<Steps>, census: Res<Census>) {
    let (Field { grid, sides: [heroes, arrays], free }, steps) = (&mut *field, &mut *steps);
    if std::mem::take(&mut steps.any) {
        steps.taken.par_chunks_mut(CHUNK).for_each(|taken| taken.fill([0; 3]));
    }
    // The axes take turns to go first, which makes a diagonal march straight.
    let mut order = Direction::ALL;
    order.rotate_left(2 * (census.tick % 2) as usize);
    for side in [Side::Hero, Side::Array] {
        let (own, enemy) = if side == Side::Hero { (&mut *heroes, &*arrays) } else { (&mut *arrays, &*heroes) };
        scout(*grid, own, enemy, &mut steps.bands);
        for direction in order {
            steps.take(*grid, direction, own, free);
        }
    }
}

impl Steps {
    /// Steps in one direction can't collide.
    fn take(&mut self, grid: Grid, direction: Direction, own: &mut [u64], free: &mut [u64]) {
        let [low, high] = [1, 2].map(|bit| if direction as usize & bit == 0 { 0 } else { u64::MAX });
        let Self { taken, bands, any } = self;
        if bands.iter().all(|wishes| wishes[direction as usize].is_empty()) {
            return;
        }
        bands.par_iter_mut().for_each(|wishes| {
            wishes[direction as usize].retain_mut(|(word, movers)| {
                *movers &= !taken[*word][0] & grid.look(free, *word, direction);
                *movers != 0
            });
        });
        for &(word, movers) in bands.iter().flat_map(|wishes| &wishes[direction as usize]) {
            let [steps, backwards, vertical] = taken[word];
            (taken[word], *any) = ([steps | movers, backwards | movers & low, vertical | movers & high], true);
            for (word, changed) in grid.stepped(word, movers, direction) {
                own[word] ^= changed;
                free[word] ^= changed;
            }
        }
    }
}

pub(super) fn march(field: Res<Field>, steps: Res<Steps>, mut positions: Query<&mut Position>) -> Result {
    if !steps.any {
        return Ok(());
    }
    let (grid, taken) = (field.grid, &steps.taken[..]);
    for mut positions in positions.contiguous_iter_mut()? {
        positions.bypass_change_detection().par_chunks_mut(4 * CHUNK).for_each(|positions| {
            for at in positions {
                let cell = grid.cell(*at);
                let [steps, backwards, vertical] = taken[cell / 64].map(|bits| (bits >> (cell % 64)) as u16 & 1);
                let step = steps.wrapping_sub(2 * backwards);
                at.x = at.x.wrapping_add(step * (1 - vertical));
                at.y = at.y.wrapping_add(step * vertical);
            }
        });
    }
    Ok(())
}
