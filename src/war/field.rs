//! The field as planes of bits, one to a cell, so that contact and movement handle 64 cells at a time.

use std::ops::Range;

use bevy::prelude::*;

use crate::rules::Side;
use crate::scenario::terrain::{Area, Terrain};

/// How far a creature sees exactly. It covers a whole block of the coarse map, which guides the rest.
pub(super) const SIGHT: usize = 14;
/// Empty rows above and below, so that no look needs a bounds test. A whole number of blocks.
pub(super) const MARGIN: usize = 16;
/// The side of a block of the coarse map: a byte of each of eight rows.
pub(super) const BLOCK: usize = 8;

/// A creature's cell on the field.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(4))]
pub struct Position {
    /// From the west edge.
    pub x: u16,
    /// From the north edge.
    pub y: u16,
}

impl Position {
    /// The word that holds it in a column.
    #[inline(always)]
    fn word(self) -> i32 {
        let ([a, b], [c, d]) = (self.x.to_ne_bytes(), self.y.to_ne_bytes());
        i32::from_ne_bytes([a, b, c, d])
    }
}

/// Also the order in which a hero picks its target, and in which an array takes its attackers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    East,
    West,
    South,
    North,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::East, Self::West, Self::South, Self::North];

    /// What a step adds to the word of a [`Position`].
    pub fn stride(self) -> i32 {
        let [east, south] = [Position { x: 1, y: 0 }, Position { x: 0, y: 1 }].map(Position::word);
        [east, -east, south, -south][self as usize]
    }

    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}

/// How cells map to bits. Each row ends in an empty word, which keeps its ends apart.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub width: usize,
    pub height: usize,
    pub stride: usize,
}

impl Grid {
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            stride: width.div_ceil(64) + 1,
        }
    }

    pub fn words(self) -> usize {
        (self.height.next_multiple_of(BLOCK) + 2 * MARGIN) * self.stride
    }

    /// The words that hold cells.
    pub fn span(self) -> Range<usize> {
        MARGIN * self.stride..(MARGIN + self.height) * self.stride
    }

    /// A cell's word times 64, plus its bit.
    #[inline(always)]
    pub fn cell(self, at: Position) -> usize {
        (usize::from(at.y) + MARGIN) * self.stride * 64 + usize::from(at.x)
    }

    /// What a step adds to a cell.
    pub fn offset(self, direction: Direction) -> i32 {
        match direction {
            Direction::East => 1,
            Direction::West => -1,
            Direction::South => self.stride as i32 * 64,
            Direction::North => self.stride as i32 * -64,
        }
    }

    /// The bits that flip, in two words, when some cells of a word step in `direction`.
    #[inline(always)]
    pub fn stepped(self, word: usize, movers: u64, direction: Direction) -> [(usize, u64); 2] {
        match direction {
            Direction::East => [(word, movers ^ movers << 1), (word + 1, movers >> 63)],
            Direction::West => [(word, movers ^ movers >> 1), (word - 1, movers << 63)],
            Direction::South => [(word, movers), (word + self.stride, movers)],
            Direction::North => [(word, movers), (word - self.stride, movers)],
        }
    }

    /// The cells of a word whose neighbour in `direction` is set.
    #[inline(always)]
    pub fn look(self, plane: &[u64], word: usize, direction: Direction) -> u64 {
        self.look_by(|word| plane[word], word, direction)
    }

    #[inline(always)]
    pub fn look_by(self, plane: impl Fn(usize) -> u64, word: usize, direction: Direction) -> u64 {
        match direction {
            Direction::East => plane(word) >> 1 | plane(word + 1) << 63,
            Direction::West => plane(word) << 1 | plane(word - 1) >> 63,
            Direction::South => plane(word + self.stride),
            Direction::North => plane(word - self.stride),
        }
    }
}

#[derive(Resource)]
pub(super) struct Field {
    pub grid: Grid,
    pub terrain: Terrain,
    /// The cells inside the field that are neither wall nor water.
    pub open: Vec<u64>,
    /// Those of them that nobody holds.
    pub free: Vec<u64>,
    /// Where each [`Side`] stands.
    pub sides: [Vec<u64>; 2],
}

/// By cell, the occupant's row in its side's table. That of a free cell is stale.
///
/// By this a tick goes from the cells where something happens to the creatures there, and visits no others.
#[derive(Resource)]
pub(super) struct Occupants(pub Vec<i32>);

/// The words of a row that hold some of these columns, each with their bits.
pub(super) fn words_across(columns: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    (columns.start / 64..columns.end.div_ceil(64)).map(move |word| {
        let (first, end) = (
            columns.start.saturating_sub(64 * word),
            (columns.end - 64 * word).min(64),
        );
        (word, u64::MAX << first & u64::MAX >> (64 - end))
    })
}

impl Field {
    pub fn new(terrain: Terrain) -> Self {
        let [width, height] = terrain.size().map(|length| length as usize);
        let grid = Grid::new(width, height);
        let mut open = vec![0; grid.words()];
        for tile in (0..terrain.tiles.len()).filter(|&tile| terrain.tiles[tile].is_open()) {
            let Area([columns, rows]) = terrain.area_of(tile);
            for row in rows.map(|y| (MARGIN + y as usize) * grid.stride) {
                words_across(columns.start as usize..columns.end as usize)
                    .for_each(|(word, cells)| open[row + word] |= cells);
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

    pub fn is_free(&self, at: Position) -> bool {
        let cell = self.grid.cell(at);
        self.free[cell / 64] >> (cell % 64) & 1 == 1
    }

    /// Puts a creature on a free cell, or takes it off again.
    pub fn toggle(&mut self, side: Side, at: Position) {
        let cell = self.grid.cell(at);
        self.sides[side as usize][cell / 64] ^= 1 << (cell % 64);
        self.free[cell / 64] ^= 1 << (cell % 64);
    }
}
