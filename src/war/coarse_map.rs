//! How far the enemy is as the crow flies, block by block. On bare ground that is also the way to it.

use std::ops::Range;

use rayon::prelude::*;

use super::field::{BLOCK, Grid, SIGHT};

/// One word of each of some rows, laid over each other.
#[inline(always)]
pub(super) fn held(rows: &[u64], stride: usize, column: usize) -> u64 {
    let (mut held, mut word) = (0, column);
    while word < rows.len() {
        (held, word) = (held | rows[word], word + stride);
    }
    held
}

/// Each block's distance in blocks from the nearest that holds an enemy.
pub(super) struct CoarseMap {
    columns: usize,
    distances: Vec<u16>,
}

impl CoarseMap {
    const FAR: u16 = u16::MAX / 2;

    pub fn new(grid: Grid, enemy: &[u64]) -> Self {
        let columns = grid.stride * 64 / BLOCK;
        let mut distances = vec![Self::FAR; enemy.len() / grid.stride / BLOCK * columns];
        distances
            .par_chunks_mut(columns)
            .zip(enemy.par_chunks(BLOCK * grid.stride))
            .with_min_len(16)
            .for_each(|(row, words)| {
                let mut distance = Self::FAR;
                for (word, blocks) in row.chunks_exact_mut(8).enumerate() {
                    for (block, byte) in blocks
                        .iter_mut()
                        .zip(held(words, grid.stride, word).to_le_bytes())
                    {
                        distance = if byte == 0 { distance + 1 } else { 0 };
                        *block = distance;
                    }
                }
                for block in row.iter_mut().rev() {
                    distance = (*block).min(distance + 1);
                    *block = distance;
                }
            });
        let relax = |(from, to): (&u16, &mut u16)| *to = (*to).min(from + 1);
        for row in (columns..distances.len()).step_by(columns) {
            let (above, below) = distances.split_at_mut(row);
            above[row - columns..].iter().zip(below).for_each(relax);
        }
        for row in (columns..distances.len()).step_by(columns).rev() {
            let (above, below) = distances.split_at_mut(row);
            below
                .iter()
                .zip(&mut above[row - columns..])
                .for_each(relax);
        }
        Self { columns, distances }
    }

    /// The words across a row of blocks that hold any of its creatures who may have an enemy within [`SIGHT`].
    #[inline(always)]
    pub fn may_see(&self, row: usize, creatures: &[u64]) -> Option<Range<usize>> {
        // Blocks that are this far apart have no cells within sight of each other.
        const OUT_OF_SIGHT: u16 = (SIGHT / BLOCK + 3) as u16;
        let (words, _) = self.distances[row * self.columns..][..self.columns].as_chunks::<8>();
        let is_near = |blocks: &[u16; 8]| {
            blocks
                .iter()
                .fold(false, |near, &block| near | (block < OUT_OF_SIGHT))
        };
        let sees =
            |&column: &usize| is_near(&words[column]) && held(creatures, words.len(), column) != 0;
        Some((0..words.len()).find(sees)?..(0..words.len()).rfind(sees)? + 1)
    }

    /// For one word across a row of blocks, the cells from which each direction leads closer.
    #[inline(always)]
    pub fn ways(&self, row: usize, column: usize) -> [u64; 4] {
        let block = row * self.columns + 8 * column;
        // Nothing lies west of the first block.
        let west = self.closer(block, block - 1) & if column == 0 { !0xFF } else { !0 };
        let (south, north) = (
            self.closer(block, block + self.columns),
            self.closer(block, block - self.columns),
        );
        [self.closer(block, block + 1), west, south, north]
    }

    #[inline(always)]
    fn closer(&self, block: usize, neighbour: usize) -> u64 {
        let (own, neighbours, mut cells) = (
            &self.distances[block..][..8],
            &self.distances[neighbour..][..8],
            [0; 8],
        );
        for i in 0..8 {
            cells[i] = if neighbours[i] < own[i] { 0xFF } else { 0 };
        }
        u64::from_le_bytes(cells)
    }
}
