//! The field as planes of bits, one to a cell, so that contact and movement handle 64 cells at a time.

use bevy::prelude::*;

use crate::rules::Side;

/// How far a creature sees exactly. It covers a whole block of the coarse map, which guides the rest.
pub(super) const SIGHT: usize = 14;
/// Empty rows above and below, so that no look needs a bounds test. A whole number of blocks.
pub(super) const MARGIN: usize = 16;
/// The side of a block of the coarse map: a byte of each of eight rows.
pub(super) const BLOCK: usize = 8;

/// A creature's cell on the field.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// From the west edge.
    pub x: u16,
    /// From the north edge.
    pub y: u16,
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

    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}

/// A word's cells, each with any of the four directions. Eight cells take a byte for each direction,
/// so that one load reads a cell.
pub(super) type Arrows = [[u8; 4]; 8];

#[inline(always)]
pub(super) fn add_arrows(arrows: &mut Arrows, direction: Direction, cells: u64) {
    for (arrows, cells) in arrows.iter_mut().zip(cells.to_le_bytes()) {
        arrows[direction as usize] |= cells;
    }
}

/// Reads the arrows at some positions, each as a byte of 0 or 1 for each direction, from the lowest.
/// In three loops, the first and the last get vector instructions.
#[inline(always)]
pub(super) fn read_arrows(plane: &[Arrows], grid: Grid, positions: &[Position], found: &mut [i32]) {
    for (found, &at) in found.iter_mut().zip(positions) {
        *found = (grid.cell(at) as u32 / 8) as i32;
    }
    for found in &mut *found {
        *found = i32::from_le_bytes(plane.as_flattened()[*found as u32 as usize]);
    }
    for (found, at) in found.iter_mut().zip(positions) {
        *found = *found >> (at.x % 8) & 0x0101_0101;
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
        Self { width, height, stride: width.div_ceil(64) + 1 }
    }

    pub fn words(self) -> usize {
        (self.height.next_multiple_of(BLOCK) + 2 * MARGIN) * self.stride
    }

    /// The words that hold cells.
    pub fn span(self) -> std::ops::Range<usize> {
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
    /// Where each [`Side`] stands.
    pub sides: [Vec<u64>; 2],
    /// The cells inside the field that nobody holds.
    pub free: Vec<u64>,
}

impl Field {
    pub fn new(grid: Grid) -> Self {
        let mut free = vec![0; grid.words()];
        for row in free[grid.span()].chunks_mut(grid.stride) {
            for (index, word) in row[..grid.stride - 1].iter_mut().enumerate() {
                *word = u64::MAX >> (64 - (grid.width - 64 * index).min(64));
            }
        }
        Self { grid, sides: [vec![0; grid.words()], vec![0; grid.words()]], free }
    }

    /// Puts a creature on a free cell, or takes it off again.
    pub fn toggle(&mut self, side: Side, at: Position) {
        let cell = self.grid.cell(at);
        self.sides[side as usize][cell / 64] ^= 1 << (cell % 64);
        self.free[cell / 64] ^= 1 << (cell % 64);
    }
}
