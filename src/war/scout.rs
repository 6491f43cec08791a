//! Which ways lead towards the enemy.
//!
//! Within [`SIGHT`] a creature takes a shortest path to the nearest enemy. No friend can block the
//! closest pair, since that friend would be closer, so they always meet. Further off, it heads for
//! the nearest block of the coarse map that holds an enemy.

use rayon::prelude::*;

use super::field::{BLOCK, Direction, Grid, MARGIN, SIGHT};
use crate::rules::lanes::{Kernel, Lanes, VectorKind};

/// The rows that one task scouts and moves.
pub(super) const BAND: usize = 96;

/// For each [`Direction`], the words that hold creatures who want to go that way, with those creatures.
pub(super) type Wishes = [Vec<(usize, u64)>; 4];

#[inline(always)]
fn wish(wishes: &mut Wishes, direction: Direction, word: usize, creatures: u64) {
    if creatures != 0 {
        wishes[direction as usize].push((word, creatures));
    }
}

/// Finds, band by band, the wishes of every creature in `own` that is out of contact.
pub(super) fn scout(grid: Grid, own: &[u64], enemy: &[u64], bands: &mut Vec<Wishes>, vectors: VectorKind) {
    let map = &CoarseMap::new(grid, enemy);
    bands.resize_with(grid.height.div_ceil(BAND), Wishes::default);
    own[grid.span()].par_chunks(BAND * grid.stride).zip(bands).enumerate().for_each(|(band, (own, wishes))| {
        vectors.run(Band { grid, map, top: MARGIN + band * BAND, own, enemy, wishes });
    });
}

struct Band<'a> {
    grid: Grid,
    map: &'a CoarseMap,
    /// The row of the planes at which `own` starts.
    top: usize,
    own: &'a [u64],
    enemy: &'a [u64],
    wishes: &'a mut Wishes,
}

impl Kernel for Band<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        let Self { grid, map, top, own, enemy, wishes } = self;
        let stride = grid.stride;
        wishes.iter_mut().for_each(Vec::clear);
        let mut lost = own.to_vec();
        if own.chunks(BLOCK * stride).zip(top / BLOCK..).any(|(own, row)| map.may_see(row, own)) {
            look_near(grid, top * stride, enemy, &mut lost, wishes);
        }
        for (lost, row) in lost.chunks(BLOCK * stride).zip(top / BLOCK..) {
            for column in (0..stride).filter(|&column| held(lost, stride, column) != 0) {
                for (direction, way) in Direction::ALL.into_iter().zip(map.ways(row, column)) {
                    for word in (column..if way == 0 { 0 } else { lost.len() }).step_by(stride) {
                        wish(wishes, direction, row * BLOCK * stride + word, lost[word] & way);
                    }
                }
            }
        }
    }
}

/// One word of each of some rows, laid over each other.
#[inline(always)]
fn held(rows: &[u64], stride: usize, column: usize) -> u64 {
    let (mut held, mut word) = (0, column);
    while word < rows.len() {
        (held, word) = (held | rows[word], word + stride);
    }
    held
}

/// Grows the enemy's cells a step at a time. A creature that is reached wishes for the way it was reached from.
/// `lost` starts at the word `first`. Those who are never reached stay in it.
#[inline(always)]
fn look_near(grid: Grid, first: usize, enemy: &[u64], lost: &mut [u64], wishes: &mut Wishes) {
    let (stride, halo) = (grid.stride, (SIGHT + 1) * grid.stride);
    let enemy = &enemy[first - halo..first + lost.len() + halo];
    let (mut near, mut grown) = (enemy.to_vec(), vec![0; enemy.len()]);
    for distance in 1..=SIGHT {
        let (from, count) = (distance * stride, enemy.len() - 2 * distance * stride);
        let around = |offset: usize| &near[offset..][..count];
        let (own, east, west, south, north) =
            (around(from), around(from + 1), around(from - 1), around(from + stride), around(from - stride));
        for (i, grown) in grown[from..][..count].iter_mut().enumerate() {
            *grown = own[i] | own[i] >> 1 | east[i] << 63 | own[i] << 1 | west[i] >> 63 | south[i] | north[i];
        }
        let mut any_lost = 0;
        for (word, (lost, reach)) in lost.iter_mut().zip(&grown[halo..]).enumerate() {
            let reached = *lost & reach;
            if reached != 0 {
                *lost ^= reached;
                if distance > 1 {
                    for direction in Direction::ALL {
                        wish(wishes, direction, first + word, reached & grid.look(&near, halo + word, direction));
                    }
                }
            }
            any_lost |= *lost;
        }
        if any_lost == 0 {
            return;
        }
        std::mem::swap(&mut near, &mut grown);
    }
}

/// Each block's distance in blocks from the nearest that holds an enemy.
struct CoarseMap {
    columns: usize,
    distances: Vec<u16>,
}

impl CoarseMap {
    const FAR: u16 = u16::MAX / 2;

    fn new(grid: Grid, enemy: &[u64]) -> Self {
        let columns = grid.stride * 64 / BLOCK;
        let mut distances = vec![Self::FAR; enemy.len() / grid.stride / BLOCK * columns];
        distances.par_chunks_mut(columns).zip(enemy.par_chunks(BLOCK * grid.stride)).with_min_len(16).for_each(
            |(row, words)| {
                let mut distance = Self::FAR;
                for (word, blocks) in row.chunks_exact_mut(8).enumerate() {
                    for (block, byte) in blocks.iter_mut().zip(held(words, grid.stride, word).to_le_bytes()) {
                        distance = if byte == 0 { distance + 1 } else { 0 };
                        *block = distance;
                    }
                }
                for block in row.iter_mut().rev() {
                    distance = (*block).min(distance + 1);
                    *block = distance;
                }
            },
        );
        let relax = |(from, to): (&u16, &mut u16)| *to = (*to).min(from + 1);
        for row in (columns..distances.len()).step_by(columns) {
            let (above, below) = distances.split_at_mut(row);
            above[row - columns..].iter().zip(below).for_each(relax);
        }
        for row in (columns..distances.len()).step_by(columns).rev() {
            let (above, below) = distances.split_at_mut(row);
            below.iter().zip(&mut above[row - columns..]).for_each(relax);
        }
        Self { columns, distances }
    }

    /// Whether any of the creatures in a row of blocks may have an enemy within [`SIGHT`].
    fn may_see(&self, row: usize, creatures: &[u64]) -> bool {
        // Blocks that are this far apart have no cells within sight of each other.
        const OUT_OF_SIGHT: u16 = (SIGHT / BLOCK + 3) as u16;
        let (words, _) = self.distances[row * self.columns..][..self.columns].as_chunks::<8>();
        let is_near = |blocks: &[u16; 8]| blocks.iter().fold(false, |near, &block| near | (block < OUT_OF_SIGHT));
        words.iter().enumerate().any(|(column, blocks)| is_near(blocks) && held(creatures, words.len(), column) != 0)
    }

    /// For one word across a row of blocks, the cells from which each direction leads closer.
    #[inline(always)]
    fn ways(&self, row: usize, column: usize) -> [u64; 4] {
        let block = row * self.columns + 8 * column;
        // Nothing lies west of the first block.
        let west = self.closer(block, block - 1) & if column == 0 { !0xFF } else { !0 };
        let (south, north) = (self.closer(block, block + self.columns), self.closer(block, block - self.columns));
        [self.closer(block, block + 1), west, south, north]
    }

    #[inline(always)]
    fn closer(&self, block: usize, neighbour: usize) -> u64 {
        let (own, neighbours, mut cells) = (&self.distances[block..][..8], &self.distances[neighbour..][..8], [0; 8]);
        for i in 0..8 {
            cells[i] = if neighbours[i] < own[i] { 0xFF } else { 0 };
        }
        u64::from_le_bytes(cells)
    }
}
