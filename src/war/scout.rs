//! Which ways lead towards the enemy.
//!
//! Within [`SIGHT`] a creature takes a shortest path to the nearest enemy. No friend can block the
//! closest pair, since that friend would be closer, so they always meet. Further off, it heads for
//! the nearest block of the coarse map that holds an enemy.

use rayon::prelude::*;

use super::field::{BLOCK, Direction, Grid, MARGIN, SIGHT};

/// The rows that one task scouts.
const BAND: usize = 96;

/// For each word of cells, those that want to go in each [`Direction`].
pub(super) type Wishes = [u64; 4];

/// Sets the wishes of every creature in `own` that is out of contact. `wishes` covers [`Grid::span`].
pub(super) fn scout(grid: Grid, own: &[u64], enemy: &[u64], wishes: &mut [Wishes]) {
    let map = CoarseMap::new(grid, enemy);
    wishes.par_chunks_mut(BAND * grid.stride).enumerate().for_each(|(band, wishes)| {
        let first = grid.span().start + band * BAND * grid.stride;
        wishes.fill([0; 4]);
        let mut lost = own[first..][..wishes.len()].to_vec();
        look_near(
            grid,
            &enemy[first - (SIGHT + 1) * grid.stride..first + wishes.len() + (SIGHT + 1) * grid.stride],
            &mut lost,
            wishes,
        );
        for (row, (wishes, lost)) in
            wishes.chunks_mut(BLOCK * grid.stride).zip(lost.chunks(BLOCK * grid.stride)).enumerate()
        {
            if lost.iter().any(|&word| word != 0) {
                let ways = map.ways((MARGIN + band * BAND) / BLOCK + row);
                for ((wish, lost), ways) in wishes.iter_mut().zip(lost).zip(ways.iter().cycle()) {
                    wish.iter_mut().zip(ways).for_each(|(wish, way)| *wish |= lost & way);
                }
            }
        }
    });
}

/// Grows the enemy's cells a step at a time. A creature that is reached wishes for the way it was reached from.
/// `enemy` has `SIGHT + 1` rows more on each side. Those who are never reached stay in `lost`.
fn look_near(grid: Grid, enemy: &[u64], lost: &mut [u64], wishes: &mut [Wishes]) {
    let (stride, halo) = (grid.stride, (SIGHT + 1) * grid.stride);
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
                        wishes[word][direction as usize] |= reached & grid.look(&near, halo + word, direction);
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
                    let held = words[word..].iter().step_by(grid.stride).fold(0, |held, word| held | word);
                    for (block, byte) in blocks.iter_mut().zip(held.to_le_bytes()) {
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

    /// For each word across a row of blocks, the cells from which each direction leads closer.
    fn ways(&self, row: usize) -> Vec<Wishes> {
        let mut ways = vec![[0; 4]; self.columns / 8];
        for column in 0..self.columns - 8 {
            let block = row * self.columns + column;
            let neighbours = [block + 1, block - usize::from(column > 0), block + self.columns, block - self.columns];
            for (way, neighbour) in ways[column / 8].iter_mut().zip(neighbours) {
                *way |= (u64::from(self.distances[neighbour] < self.distances[block]) * 0xFF) << (column % 8 * 8);
            }
        }
        ways
    }
}
