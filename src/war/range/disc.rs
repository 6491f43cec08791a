//! The cells within a range of one cell, a block at a time.

use std::sync::OnceLock;

use bevy::math::{I8Vec2, IVec2};

use crate::scenario::limits::MAX_RANGE;
use crate::war::field::cells;

/// For each place that a block can have, its cells that are in range.
pub(super) struct Disc {
    /// The offset of the first place. That one and the last are out of range.
    first: i32,
    side: i32,
    cells: Vec<u64>,
    /// The offsets, in blocks, of those that have a cell in range of any cell of a block. The nearest come first.
    pub blocks: Vec<I8Vec2>,
}

impl Disc {
    #[inline(always)]
    pub fn of(range: u32) -> &'static Self {
        static BY_RANGE: [OnceLock<Disc>; MAX_RANGE as usize + 1] = [const { OnceLock::new() }; _];
        BY_RANGE[range as usize].get_or_init(|| Self::new(range as i32))
    }

    fn new(range: i32) -> Self {
        let first = -range - cells::SIDE;
        let last = range + 1;
        let in_range = |corner: IVec2| {
            let is_in =
                |&bit: &usize| (corner + cells::offset_of(bit)).length_squared() <= range * range;
            let bits = (0..cells::COUNT).filter(is_in);
            bits.fold(0, |cells, bit| cells | 1 << bit)
        };
        let row = |y| (first..=last).map(move |x| IVec2::new(x, y));

        let gap = |block: &IVec2| {
            (cells::SIDE * (block.abs() - 1) + 1)
                .max(IVec2::ZERO)
                .length_squared()
        };
        let most = range / cells::SIDE + 1;
        let block_row = |y| (-most..=most).map(move |x| IVec2::new(x, y));
        let mut blocks: Vec<IVec2> = (-most..=most).flat_map(block_row).collect();
        blocks.retain(|block| gap(block) <= range * range);
        blocks.sort_by_key(gap);
        Self {
            blocks: blocks.into_iter().map(IVec2::as_i8vec2).collect(),
            first,
            side: last - first + 1,
            cells: (first..=last).flat_map(row).map(in_range).collect(),
        }
    }

    /// Those of the block whose north-west cell is `corner` from the centre.
    #[inline(always)]
    pub fn cells_at(&self, corner: IVec2) -> u64 {
        let place = (corner - self.first).clamp(IVec2::ZERO, IVec2::splat(self.side - 1));
        self.cells[(place.y * self.side + place.x) as usize]
    }
}
