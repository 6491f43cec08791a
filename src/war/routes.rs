//! The way to the enemy round walls and water, from too far off to see it.
//!
//! Each tile is cut into patches no larger than a block, so a patch is all open or all closed.

use std::ops::Range;

use super::coarse_map::held;
use super::field::{BLOCK, Grid, MARGIN, words_across};
use crate::scenario::terrain::Terrain;

const CLOSED: u32 = u32::MAX;
const UNREACHED: u32 = CLOSED - 1;

pub(super) struct Routes {
    /// The row of the planes at which each row of patches starts, and last where they end.
    tops: Vec<usize>,
    /// For each word across the field: the columns of patches in it, with their cells.
    across: Vec<Vec<(usize, u64)>>,
    /// With the closed border that goes all round.
    columns: usize,
    blank: Vec<u32>,
    /// In patches, from the nearest that holds an enemy.
    distances: Vec<u32>,
    queue: Vec<usize>,
}

/// The cell at which each patch starts, and last where they end.
pub(super) fn cuts(tile_edges: &[u32]) -> Vec<usize> {
    let cut = |tile: &[u32]| {
        let (start, length) = (tile[0] as usize, (tile[1] - tile[0]) as usize);
        (1..=length.div_ceil(BLOCK)).map(move |part| start + part * length / length.div_ceil(BLOCK))
    };
    [0].into_iter()
        .chain(tile_edges.windows(2).flat_map(cut))
        .collect()
}

impl Routes {
    pub fn new(grid: Grid, terrain: &Terrain) -> Self {
        let [lefts, tops] = terrain.edges.each_ref().map(|edges| cuts(edges));
        let (columns, mut across) = (lefts.len() + 1, vec![Vec::new(); grid.stride]);
        let mut blank = vec![CLOSED; columns * (tops.len() + 1)];
        for (column, cells) in lefts.windows(2).enumerate() {
            words_across(cells[0]..cells[1])
                .for_each(|(word, cells)| across[word].push((column + 1, cells)));
            for (row, &top) in tops[..tops.len() - 1].iter().enumerate() {
                if terrain.tiles[terrain.index_at([cells[0] as u32, top as u32])].is_open() {
                    blank[(row + 1) * columns + column + 1] = UNREACHED;
                }
            }
        }
        let tops = tops.into_iter().map(|top| MARGIN + top).collect();
        Self {
            tops,
            across,
            columns,
            distances: blank.clone(),
            blank,
            queue: Vec::new(),
        }
    }

    /// Searches outwards from every patch that holds an enemy.
    pub fn lead_to(&mut self, grid: Grid, enemy: &[u64]) {
        let Self {
            tops,
            across,
            columns,
            blank,
            distances,
            queue,
        } = self;
        distances.copy_from_slice(blank);
        queue.clear();
        for (row, rows) in tops.windows(2).enumerate() {
            for (word, patches) in across.iter().enumerate() {
                let held = held(
                    &enemy[rows[0] * grid.stride..rows[1] * grid.stride],
                    grid.stride,
                    word,
                );
                for &(column, _) in patches
                    .iter()
                    .take_while(|_| held != 0)
                    .filter(|(_, cells)| held & cells != 0)
                {
                    distances[(row + 1) * *columns + column] = 0;
                    queue.push((row + 1) * *columns + column);
                }
            }
        }
        let mut next = 0;
        while let Some(&patch) = queue.get(next) {
            for neighbour in [patch + 1, patch - 1, patch + *columns, patch - *columns] {
                if distances[neighbour] == UNREACHED {
                    distances[neighbour] = distances[patch] + 1;
                    queue.push(neighbour);
                }
            }
            next += 1;
        }
    }

    /// The rows of patches that reach into some rows of the planes, each with those of them that it holds.
    pub fn rows_within(&self, rows: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
        let first = self.tops.partition_point(|&top| top <= rows.start) - 1;
        let within = self.tops[first..]
            .windows(2)
            .map(move |tops| tops[0].max(rows.start)..tops[1].min(rows.end));
        (first..).zip(within.take_while(|rows| !rows.is_empty()))
    }

    /// For one word across a row of patches, the cells from which each direction leads closer.
    pub fn ways(&self, row: usize, word: usize) -> [u64; 4] {
        let mut ways = [0; 4];
        for &(column, cells) in &self.across[word] {
            let patch = (row + 1) * self.columns + column;
            for (way, neighbour) in ways.iter_mut().zip([
                patch + 1,
                patch - 1,
                patch + self.columns,
                patch - self.columns,
            ]) {
                *way |= if self.distances[neighbour] < self.distances[patch] {
                    cells
                } else {
                    0
                };
            }
        }
        ways
    }
}
