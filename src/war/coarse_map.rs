//! How far the enemy is, block by block, heedless of terrain. On bare ground that is the way to it.

use std::ops::Range;

use rayon::prelude::*;

use super::field::{BLOCK, BitGrid, SIGHT, WORD_CELLS, set_in_any_row};

const BLOCKS_A_WORD: usize = WORD_CELLS / BLOCK;
/// The cells of a word that lie in its first block.
const FIRST_BLOCK: u64 = 0xFF;
/// Further than any field is wide, with room to count on from it.
const FAR: u16 = u16::MAX / 2;
/// Blocks that are this far apart have no cells within sight of each other.
const OUT_OF_SIGHT: u16 = (SIGHT / BLOCK + 3) as u16;
const MIN_ROWS_A_TASK: usize = 16;

/// Each block's distance in blocks from the nearest that holds an enemy.
pub(super) struct CoarseMap {
    columns: usize,
    distances: Vec<u16>,
}

impl CoarseMap {
    /// Measures along each row, and then sweeps south and north.
    pub fn new(grid: BitGrid, enemy: &[u64]) -> Self {
        let columns = grid.stride * BLOCKS_A_WORD;
        let rows = enemy.len() / grid.stride / BLOCK;
        let mut distances = vec![FAR; rows * columns];

        distances
            .par_chunks_mut(columns)
            .zip(enemy.par_chunks(BLOCK * grid.stride))
            .with_min_len(MIN_ROWS_A_TASK)
            .for_each(|(distances, enemy)| measure_along_row(distances, enemy, grid.stride));

        let row_starts = (columns..distances.len()).step_by(columns);
        for row_start in row_starts.clone() {
            let (above, below) = distances.split_at_mut(row_start);
            shorten_by_way_of(&above[row_start - columns..], below);
        }
        for row_start in row_starts.rev() {
            let (above, below) = distances.split_at_mut(row_start);
            shorten_by_way_of(below, &mut above[row_start - columns..]);
        }
        Self { columns, distances }
    }

    /// The words across a row of blocks that hold any creature who may have an enemy within [`SIGHT`].
    #[inline(always)]
    pub fn may_see(&self, row: usize, creatures: &[u64]) -> Option<Range<usize>> {
        let distances = &self.distances[row * self.columns..][..self.columns];
        let (words, _) = distances.as_chunks::<BLOCKS_A_WORD>();
        let may_see = |&column: &usize| {
            // Without a branch, so that the blocks of a word are tested as one vector.
            let mut is_near = false;
            for distance in words[column] {
                is_near |= distance < OUT_OF_SIGHT;
            }
            is_near && set_in_any_row(creatures, words.len(), column) != 0
        };

        let first = (0..words.len()).find(may_see)?;
        let last = (0..words.len()).rfind(may_see)?;
        Some(first..last + 1)
    }

    /// For one word across a row of blocks, the cells from which each direction leads closer.
    #[inline(always)]
    pub fn ways(&self, row: usize, column: usize) -> [u64; 4] {
        let block = row * self.columns + BLOCKS_A_WORD * column;
        let has_west = if column == 0 { !FIRST_BLOCK } else { u64::MAX };

        let east = self.closer(block, block + 1);
        let west = self.closer(block, block - 1) & has_west;
        let south = self.closer(block, block + self.columns);
        let north = self.closer(block, block - self.columns);
        [east, west, south, north]
    }

    /// The cells of the word that starts at `block`, in whose blocks the neighbour is closer.
    #[inline(always)]
    fn closer(&self, block: usize, neighbour: usize) -> u64 {
        let own = &self.distances[block..][..BLOCKS_A_WORD];
        let neighbours = &self.distances[neighbour..][..BLOCKS_A_WORD];
        let mut cells = [0; BLOCKS_A_WORD];
        for index in 0..BLOCKS_A_WORD {
            let is_closer = neighbours[index] < own[index];
            cells[index] = if is_closer { u8::MAX } else { 0 };
        }
        u64::from_le_bytes(cells)
    }
}

/// Gives each block of a row its distance from the nearest enemy in that row.
#[inline(always)]
fn measure_along_row(distances: &mut [u16], enemy: &[u64], stride: usize) {
    let mut distance = FAR;
    for (word, blocks) in distances.chunks_exact_mut(BLOCKS_A_WORD).enumerate() {
        let enemies_by_block = set_in_any_row(enemy, stride, word).to_le_bytes();
        for (block, enemies) in blocks.iter_mut().zip(enemies_by_block) {
            distance = if enemies == 0 { distance + 1 } else { 0 };
            *block = distance;
        }
    }

    for block in distances.iter_mut().rev() {
        distance = (*block).min(distance + 1);
        *block = distance;
    }
}

/// A block is at most one further from the enemy than its neighbour in the next row.
#[inline(always)]
fn shorten_by_way_of(neighbours: &[u16], distances: &mut [u16]) {
    for (neighbour, distance) in neighbours.iter().zip(distances) {
        *distance = (*distance).min(neighbour + 1);
    }
}
