//! Creatures out of contact take a step. Heroes go first, so that two never circle each other.

use bevy::prelude::*;
use rayon::prelude::*;

use super::field::{Arrows, Direction, Field, Grid, Position, add_arrows, read_arrows};
use super::scout::{BAND, Wishes, scout};
use super::{CHUNK, Census, Orders};
use crate::rules::Side;
use crate::rules::lanes::{Kernel, Lanes};

/// This tick's steps, by the cell that each leaves.
#[derive(Resource)]
pub(super) struct Steps {
    left: Vec<u64>,
    ways: Vec<Arrows>,
    any: bool,
    bands: Vec<Wishes>,
}

impl Steps {
    pub fn new(grid: Grid) -> Self {
        Self { left: vec![0; grid.words()], ways: vec![Arrows::default(); grid.words()], any: false, bands: Vec::new() }
    }
}

pub(super) fn plan_steps(mut field: ResMut<Field>, mut steps: ResMut<Steps>, census: Res<Census>, orders: Res<Orders>) {
    let (Field { grid, sides: [heroes, arrays], free }, steps) = (&mut *field, &mut *steps);
    if std::mem::take(&mut steps.any) {
        steps.left.par_chunks_mut(CHUNK).zip(steps.ways.par_chunks_mut(CHUNK)).for_each(|(left, ways)| {
            left.fill(0);
            ways.fill(Arrows::default());
        });
    }
    // The axes take turns to go first, which makes a diagonal march straight.
    let mut order = Direction::ALL;
    order.rotate_left(2 * (census.tick % 2) as usize);
    for side in [Side::Hero, Side::Array] {
        let (own, enemy) = if side == Side::Hero { (&mut *heroes, &*arrays) } else { (&mut *arrays, &*heroes) };
        scout(*grid, own, enemy, &mut steps.bands, orders.vectors);
        for direction in order {
            steps.take(*grid, direction, own, free);
        }
    }
}

impl Steps {
    /// Steps in one direction can't collide.
    fn take(&mut self, grid: Grid, direction: Direction, own: &mut [u64], free: &mut [u64]) {
        let Self { left, ways, bands, any } = self;
        if bands.iter().all(|wishes| wishes[direction as usize].is_empty()) {
            return;
        }
        bands.par_iter_mut().for_each(|wishes| {
            wishes[direction as usize].retain_mut(|(word, movers)| {
                *movers &= !left[*word] & grid.look(free, *word, direction);
                *movers != 0
            });
        });
        let (span, size) = (grid.span(), BAND * grid.stride);
        let planes = (
            left[span.clone()].par_chunks_mut(size),
            ways[span.clone()].par_chunks_mut(size),
            own[span.clone()].par_chunks_mut(size),
            free[span.clone()].par_chunks_mut(size),
            bands.par_iter(),
        );
        let stepped = planes.into_par_iter().enumerate().map(|(band, (left, ways, own, free, wishes))| {
            let (first, mut crossings) = (span.start + band * size, Vec::new());
            for &(word, movers) in &wishes[direction as usize] {
                left[word - first] |= movers;
                add_arrows(&mut ways[word - first], direction, movers);
                for (word, changed) in grid.stepped(word, movers, direction) {
                    let within = word.wrapping_sub(first);
                    match own.get_mut(within).zip(free.get_mut(within)) {
                        Some((own, free)) => (*own, *free) = (*own ^ changed, *free ^ changed),
                        None => crossings.push((word, changed)),
                    }
                }
            }
            crossings
        });
        // A step over the edge of a band is finished here.
        for (word, changed) in stepped.collect::<Vec<_>>().into_iter().flatten() {
            own[word] ^= changed;
            free[word] ^= changed;
        }
        *any |= bands.iter().any(|wishes| !wishes[direction as usize].is_empty());
    }
}

pub(super) fn march(
    field: Res<Field>,
    steps: Res<Steps>,
    orders: Res<Orders>,
    mut positions: Query<&mut Position>,
) -> Result {
    if !steps.any {
        return Ok(());
    }
    for mut positions in positions.contiguous_iter_mut()? {
        let chunks = positions.bypass_change_detection().par_chunks_mut(4 * CHUNK);
        chunks.for_each(|positions| orders.vectors.run(March { grid: field.grid, ways: &steps.ways, positions }));
    }
    Ok(())
}

struct March<'a> {
    grid: Grid,
    ways: &'a [Arrows],
    positions: &'a mut [Position],
}

impl Kernel for March<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        let mut ways = [0; 512];
        for positions in self.positions.chunks_mut(ways.len()) {
            read_arrows(self.ways, self.grid, positions, &mut ways[..positions.len()]);
            for (at, way) in positions.iter_mut().zip(&ways) {
                let [east, west, south, north] = way.to_le_bytes().map(u16::from);
                *at = Position { x: at.x + east - west, y: at.y + south - north };
            }
        }
    }
}
