//! A copy of one chunk of a plane, with a block more all round it.
//!
//! Its words lie in one short array, so a loop over [`Board::ALL`] becomes vector instructions.

use std::ops::{Index, IndexMut, Range};

use bevy::math::{IRect, IVec2};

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

    /// Every cell of the chunk's own blocks.
    pub const OWN_BLOCKS: &Self = &{
        let mut words = [0; _];
        let mut bit = 0;
        while bit < cells::COUNT {
            words[Self::place(bit)] = u64::MAX;
            bit += 1;
        }
        Self(words)
    };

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

    /// Replaces each word with what `combined` makes of it and of the plane's.
    #[inline(always)]
    pub fn combine(
        &mut self,
        grid: Grid,
        plane: &[u64],
        chunk: Chunk,
        combined: impl Fn(u64, u64) -> u64,
    ) {
        let mut other = Self::default();
        other.load(grid, plane, chunk);
        for at in Self::ALL {
            self[at] = combined(self[at], other[at]);
        }
    }

    /// Sets just the cells of a rectangle of the field.
    #[inline(always)]
    pub fn fill_rectangle(&mut self, grid: Grid, chunk: Chunk, rectangle: IRect) {
        let first_block = chunk.block(0).0 - 1;
        let mut columns = [0; SIDE];
        let mut rows = [0; SIDE];
        for index in 0..SIDE {
            let corner = grid.corner(Block(first_block + index as i32));
            let min = rectangle.min - corner;
            let max = rectangle.max - corner;
            columns[index] = cells::within(IRect {
                min: min.with_y(0),
                max: max.with_y(cells::SIDE),
            });
            rows[index] = cells::within(IRect {
                min: min.with_x(0),
                max: max.with_x(cells::SIDE),
            });
        }
        for (y, row) in rows.into_iter().enumerate() {
            for (x, column) in columns.into_iter().enumerate() {
                self[PADDING + y * SIDE + x] = row & column;
            }
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0[Self::ALL].iter().fold(0, |any, word| any | word) == 0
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
        let mut own = [0; cells::COUNT];
        for (row, words) in own.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            words.copy_from_slice(&self.0[Self::place(8 * row)..][..8]);
        }
        let mut blocks = 0;
        for (bit, word) in own.into_iter().enumerate() {
            blocks |= u64::from(word != 0) << bit;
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
