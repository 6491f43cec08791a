//! The field as bits, so that contact and movement handle 64 cells at a time.
//!
//! A *block* is 8 by 8 cells, and fits a word. A *plane* has a word for every block. A *chunk* is
//! 8 by 8 blocks, and is what one task works on. A tick visits only the chunks where someone stands.

mod battlefield;
mod board;
pub(super) mod cells;
mod grid;
mod partition;
mod whereabouts;

pub(super) use battlefield::{Battlefield, Occupants};
pub(super) use board::Board;
pub(super) use grid::{Block, BlockCells, Chunk, Grid, rectangle_of};
pub(super) use partition::Partition;
pub(super) use whereabouts::Whereabouts;
