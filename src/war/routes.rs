//! The way to the enemy round walls and water, from too far off to see it.
//!
//! Each tile is cut into patches no larger than a block, so a patch is all open or all closed.

use std::ops::Range;

use super::field::{BLOCK, BitGrid, MARGIN, set_in_any_row, words_across};
use crate::scenario::terrain::Terrain;

const CLOSED: u32 = u32::MAX;
const UNREACHED: u32 = CLOSED - 1;

/// A map of patches, with a closed border all round.
pub(super) struct Routes {
    /// The row of the planes at which each row of patches starts, and last where they end.
    patch_tops: Vec<usize>,
    /// For each word across the field, the patches in it.
    patches_by_word: Vec<Vec<PatchInWord>>,
    /// The width of the map, with its border.
    columns: usize,
    /// What `distances` are before a search: [`CLOSED`] or [`UNREACHED`].
    unsearched: Vec<u32>,
    /// In patches, from the nearest that holds an enemy.
    distances: Vec<u32>,
    queue: Vec<usize>,
}

/// The part of a column of patches that lies in one word.
#[derive(Clone, Copy)]
struct PatchInWord {
    column: usize,
    cells: u64,
}

/// Along one axis: the cell at which each patch starts, and last where they end.
pub(super) fn patch_edges(tile_edges: &[u32]) -> Vec<usize> {
    let mut edges = vec![0];
    for tile in tile_edges.windows(2) {
        let start = tile[0] as usize;
        let length = (tile[1] - tile[0]) as usize;
        let patches = length.div_ceil(BLOCK);
        edges.extend((1..=patches).map(|patch| start + patch * length / patches));
    }
    edges
}

/// `row` and `column` don't count the border.
fn patch_index(columns: usize, row: usize, column: usize) -> usize {
    (row + 1) * columns + column + 1
}

/// East, west, south and north.
fn neighbours(columns: usize, patch: usize) -> [usize; 4] {
    [patch + 1, patch - 1, patch + columns, patch - columns]
}

impl Routes {
    pub fn new(grid: BitGrid, terrain: &Terrain) -> Self {
        let lefts = patch_edges(&terrain.edges[0]);
        let tops = patch_edges(&terrain.edges[1]);
        let columns = lefts.len() + 1;
        let rows = tops.len() + 1;

        let mut patches_by_word = vec![Vec::new(); grid.stride];
        let mut unsearched = vec![CLOSED; columns * rows];
        for (column, across) in lefts.windows(2).enumerate() {
            for part in words_across(across[0]..across[1]) {
                let cells = part.cells;
                patches_by_word[part.word].push(PatchInWord { column, cells });
            }
            for (row, down) in tops.windows(2).enumerate() {
                let tile = terrain.index_at([across[0] as u32, down[0] as u32]);
                if terrain.tiles[tile].is_open() {
                    unsearched[patch_index(columns, row, column)] = UNREACHED;
                }
            }
        }

        Self {
            patch_tops: tops.into_iter().map(|top| MARGIN + top).collect(),
            patches_by_word,
            columns,
            distances: unsearched.clone(),
            unsearched,
            queue: Vec::new(),
        }
    }

    /// Searches outwards from every patch that holds an enemy.
    pub fn lead_to(&mut self, grid: BitGrid, enemy: &[u64]) {
        self.distances.copy_from_slice(&self.unsearched);
        self.queue.clear();
        self.queue_enemy_patches(grid, enemy);

        let distances = &mut self.distances[..];
        let mut next = 0;
        while let Some(&patch) = self.queue.get(next) {
            for neighbour in neighbours(self.columns, patch) {
                if distances[neighbour] == UNREACHED {
                    distances[neighbour] = distances[patch] + 1;
                    self.queue.push(neighbour);
                }
            }
            next += 1;
        }
    }

    fn queue_enemy_patches(&mut self, grid: BitGrid, enemy: &[u64]) {
        for (row, down) in self.patch_tops.windows(2).enumerate() {
            let enemy_rows = &enemy[down[0] * grid.stride..down[1] * grid.stride];
            for (word, patches) in self.patches_by_word.iter().enumerate() {
                let enemy_cells = set_in_any_row(enemy_rows, grid.stride, word);
                if enemy_cells == 0 {
                    continue;
                }
                for patch in patches {
                    if enemy_cells & patch.cells != 0 {
                        let index = patch_index(self.columns, row, patch.column);
                        self.distances[index] = 0;
                        self.queue.push(index);
                    }
                }
            }
        }
    }

    /// Cuts some rows of the planes by rows of patches, and gives each part with that row's number.
    pub fn rows_within(&self, rows: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
        let first = self.patch_tops.partition_point(|&top| top <= rows.start) - 1;
        let patch_rows = self.patch_tops[first..].windows(2);
        let parts = patch_rows.map(move |down| down[0].max(rows.start)..down[1].min(rows.end));
        (first..).zip(parts.take_while(|part| !part.is_empty()))
    }

    /// For one word across a row of patches, the cells from which each direction leads closer.
    pub fn ways(&self, row: usize, word: usize) -> [u64; 4] {
        let mut ways = [0; 4];
        for patch in &self.patches_by_word[word] {
            let index = patch_index(self.columns, row, patch.column);
            for (way, neighbour) in ways.iter_mut().zip(neighbours(self.columns, index)) {
                let is_closer = self.distances[neighbour] < self.distances[index];
                *way |= if is_closer { patch.cells } else { 0 };
            }
        }
        ways
    }
}
