//! The field as planes of bits, one to a cell, so that contact and movement handle 64 cells at a time.

use std::ops::Range;

use bevy::prelude::*;

use super::components::Position;
use crate::rules::Side;
pub(super) use crate::scenario::terrain::Direction;
use crate::scenario::terrain::{Area, Terrain};

/// The cells in one word of a plane.
pub(super) const WORD_CELLS: usize = u64::BITS as usize;
/// How far a creature sees exactly. It covers a whole block of the coarse map, which guides the rest.
pub(super) const SIGHT: usize = 14;
/// Empty rows above and below, so that no look needs a bounds test. A whole number of blocks.
pub(super) const MARGIN: usize = 16;
/// The side of a block of the coarse map: a byte of each of eight rows.
pub(super) const BLOCK: usize = 8;

/// What a step adds to [`Position::as_word`].
pub(super) fn position_change(direction: Direction) -> i32 {
    let east = Position { x: 1, y: 0 }.as_word();
    let south = Position { x: 0, y: 1 }.as_word();
    match direction {
        Direction::East => east,
        Direction::West => -east,
        Direction::South => south,
        Direction::North => -south,
    }
}

/// Some of the cells of one word of a plane.
#[derive(Clone, Copy)]
pub(super) struct WordCells {
    pub word: usize,
    /// A bit for each.
    pub cells: u64,
}

/// How cells map to bits.
#[derive(Clone, Copy)]
pub(super) struct BitGrid {
    pub width: usize,
    pub height: usize,
    /// The words of a row. The last is empty, which keeps one row's end from the next one's start.
    pub stride: usize,
}

impl BitGrid {
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            stride: width.div_ceil(WORD_CELLS) + 1,
        }
    }

    /// The length of a plane, with its margins.
    pub fn words(self) -> usize {
        (self.height.next_multiple_of(BLOCK) + 2 * MARGIN) * self.stride
    }

    /// The words that hold cells.
    pub fn span(self) -> Range<usize> {
        MARGIN * self.stride..(MARGIN + self.height) * self.stride
    }

    /// The number of a cell's bit, counted through the whole plane.
    #[inline(always)]
    pub fn cell(self, position: Position) -> usize {
        (usize::from(position.y) + MARGIN) * self.stride * WORD_CELLS + usize::from(position.x)
    }

    /// What a step adds to [`Self::cell`].
    pub fn cell_change(self, direction: Direction) -> isize {
        let row = (self.stride * WORD_CELLS) as isize;
        match direction {
            Direction::East => 1,
            Direction::West => -1,
            Direction::South => row,
            Direction::North => -row,
        }
    }

    /// The bits that flip, in two words, when some creatures step in `direction`.
    #[inline(always)]
    pub fn flipped_by_step(self, movers: WordCells, direction: Direction) -> [WordCells; 2] {
        let WordCells { word, cells } = movers;
        let flip = |word, cells| WordCells { word, cells };
        match direction {
            Direction::East => [flip(word, cells ^ cells << 1), flip(word + 1, cells >> 63)],
            Direction::West => [flip(word, cells ^ cells >> 1), flip(word - 1, cells << 63)],
            Direction::South => [movers, flip(word + self.stride, cells)],
            Direction::North => [movers, flip(word - self.stride, cells)],
        }
    }

    /// The cells of a word whose neighbour in `direction` is set.
    #[inline(always)]
    pub fn look(self, plane: &[u64], word: usize, direction: Direction) -> u64 {
        match direction {
            Direction::East => plane[word] >> 1 | plane[word + 1] << 63,
            Direction::West => plane[word] << 1 | plane[word - 1] >> 63,
            Direction::South => plane[word + self.stride],
            Direction::North => plane[word - self.stride],
        }
    }
}

/// The ground, and which cells each side holds.
#[derive(Resource)]
pub(super) struct Battlefield {
    pub grid: BitGrid,
    pub terrain: Terrain,
    /// The cells inside the field that are neither wall nor water.
    pub open: Vec<u64>,
    /// Those of them that nobody holds.
    pub free: Vec<u64>,
    /// Where each [`Side`] stands.
    pub sides: [Vec<u64>; 2],
}

impl Battlefield {
    pub fn new(terrain: Terrain) -> Self {
        let [width, height] = terrain.size();
        let grid = BitGrid::new(width as usize, height as usize);

        let mut open = vec![0; grid.words()];
        for (index, tile) in terrain.tiles.iter().enumerate() {
            if !tile.is_open() {
                continue;
            }
            let Area([columns, rows]) = terrain.area_of(index);
            for y in rows {
                let row_start = (MARGIN + y as usize) * grid.stride;
                for part in words_across(columns.start as usize..columns.end as usize) {
                    open[row_start + part.word] |= part.cells;
                }
            }
        }

        Self {
            grid,
            terrain,
            free: open.clone(),
            open,
            sides: [vec![0; grid.words()], vec![0; grid.words()]],
        }
    }

    pub fn is_free(&self, position: Position) -> bool {
        let cell = self.grid.cell(position);
        self.free[cell / WORD_CELLS] >> (cell % WORD_CELLS) & 1 == 1
    }

    /// Puts a creature on a free cell, or takes it off again.
    pub fn toggle(&mut self, side: Side, position: Position) {
        let cell = self.grid.cell(position);
        let word = cell / WORD_CELLS;
        let bit = 1 << (cell % WORD_CELLS);
        debug_assert!((self.free[word] ^ self.sides[side as usize][word]) & bit != 0);

        self.sides[side as usize][word] ^= bit;
        self.free[word] ^= bit;
    }
}

/// By cell, the occupant's row in its side's table. That of a free cell is stale.
///
/// By this a tick goes from the cells where something happens to the creatures there, and visits no others.
#[derive(Resource)]
pub(super) struct Occupants(pub Vec<i32>);

/// Cuts some columns of cells into words, which are counted from the start of a row.
pub(super) fn words_across(columns: Range<usize>) -> impl Iterator<Item = WordCells> {
    let words = columns.start / WORD_CELLS..columns.end.div_ceil(WORD_CELLS);
    words.map(move |word| {
        let first_bit = columns.start.saturating_sub(WORD_CELLS * word);
        let end_bit = (columns.end - WORD_CELLS * word).min(WORD_CELLS);
        let cells = u64::MAX << first_bit & u64::MAX >> (WORD_CELLS - end_bit);
        WordCells { word, cells }
    })
}

/// The bits that are set in any of some rows, in one column of words.
#[inline(always)]
pub(super) fn set_in_any_row(rows: &[u64], stride: usize, column: usize) -> u64 {
    let mut bits = 0;
    let mut word = column;
    while word < rows.len() {
        bits |= rows[word];
        word += stride;
    }
    bits
}
