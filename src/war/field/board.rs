//! A copy of one chunk of a plane, with a block more all round it.
//!
//! Its words lie in one short array, so a loop over [`Board::ALL`] becomes vector instructions.

use std::ops::{Index, IndexMut, Range};

use bevy::math::IVec2;

use super::cells;
use super::grid::{Block, Chunk, Grid};
use crate::scenario::terrain::Direction;

/// In blocks.
const SIDE: usize = 10;
/// Empty words before the first block, for a look to the north to find.
const PADDING: usize = 16;
/// The blocks, rounded up to whole vectors.
const WORDS: usize = 104;

/// A look east or west from the outermost cells wraps to the other side, so what is worked out
/// from looks is true only within a block's width of the chunk.
#[derive(Clone)]
#[repr(align(64))]
pub struct Board([u64; PADDING + WORDS + PADDING]);

impl Default for Board {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Board {
    /// Every place.
    pub const ALL: Range<usize> = PADDING..PADDING + WORDS;

    /// The place of one of the chunk's own blocks.
    #[inline(always)]
    pub const fn place(bit: usize) -> usize {
        PADDING + (bit / 8 + 1) * SIDE + bit % 8 + 1
    }

    /// Every block of a chunk's board, with its place.
    pub fn blocks(chunk: Chunk) -> impl Iterator<Item = (usize, Block)> {
        (0..SIDE * SIDE).map(move |index| {
            let offset = IVec2::new((index % SIDE) as i32, (index / SIDE) as i32);
            (PADDING + index, Block(chunk.block(0).0 - 1 + offset))
        })
    }

    #[inline(always)]
    pub fn load(&mut self, grid: Grid, plane: &[u64], chunk: Chunk) {
        let first_word = grid.word(Block(chunk.block(0).0 - 1));
        for row in 0..SIDE {
            let words = &plane[first_word + row * grid.stride()..][..SIDE];
            self.0[PADDING + row * SIDE..][..SIDE].copy_from_slice(words);
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.0[Self::ALL].fill(0);
    }

    /// The cells whose neighbour in `direction` is set.
    #[inline(always)]
    pub fn look(&self, at: usize, direction: Direction) -> u64 {
        let beyond = match direction {
            Direction::East => at + 1,
            Direction::West => at - 1,
            Direction::South => at + SIDE,
            Direction::North => at - SIDE,
        };
        cells::look(self.0[at], self.0[beyond], direction)
    }

    /// The cells that have any neighbour set.
    #[inline(always)]
    pub fn beside(&self, at: usize) -> u64 {
        self.look(at, Direction::East)
            | self.look(at, Direction::West)
            | self.look(at, Direction::South)
            | self.look(at, Direction::North)
    }

    /// A bit for each of the chunk's own blocks in which any cell is set.
    #[inline(always)]
    pub fn blocks_set(&self) -> u64 {
        let mut blocks = 0;
        for row in 0..8 {
            let words = &self.0[Self::place(8 * row)..][..8];
            let mut row_bits = 0_u8;
            for (column, &word) in words.iter().enumerate() {
                row_bits |= u8::from(word != 0) << column;
            }
            blocks |= u64::from(row_bits) << (8 * row);
        }
        blocks
    }
}

impl Index<usize> for Board {
    type Output = u64;

    #[inline(always)]
    fn index(&self, at: usize) -> &u64 {
        &self.0[at]
    }
}

impl IndexMut<usize> for Board {
    #[inline(always)]
    fn index_mut(&mut self, at: usize) -> &mut u64 {
        &mut self.0[at]
    }
}
