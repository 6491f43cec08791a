//! The enemies that the shooters of one block may be able to hit.
//!
//! They are listed once for the block, a block of them at a time. Each shooter then draws from the
//! list until it gets one in its own range, so a pick doesn't grow with the range.

use bevy::math::{I8Vec2, IVec2};

use super::disc::Disc;
use super::sight_lines::TileView;
use crate::rules::Side;
use crate::rules::lanes::set_lanes;
use crate::scenario::limits::MAX_RANGE;
use crate::war::dice::CellDice;
use crate::war::field::{Battlefield, Block, cells};

/// Draws that may miss, before those in range are counted instead.
const MAX_DRAWS: u32 = 6;
/// With no more blocks of enemies than this, counting is quicker than drawing.
const MAX_BLOCKS_COUNTED_AT_ONCE: usize = 6;
/// Running totals are searched this many at a time.
const SEARCH_WIDTH: usize = 32;
const MAX_BLOCKS: usize = ((2 * MAX_RANGE / cells::SIDE + 1).pow(2) as usize)
    .next_multiple_of(SEARCH_WIDTH)
    + SEARCH_WIDTH;

/// It keeps its memory from one block to the next.
pub struct Volley {
    /// The north-west cell of the shooters' block.
    corner: IVec2,
    count: usize,
    /// For each block: the offset from that corner to its own, its enemies, and the number of
    /// enemies in it and in all before it.
    corners: [I8Vec2; MAX_BLOCKS],
    enemies: [u64; MAX_BLOCKS],
    running_totals: [u16; MAX_BLOCKS],
}

impl Default for Volley {
    fn default() -> Self {
        Self {
            corner: IVec2::ZERO,
            count: 0,
            corners: [I8Vec2::ZERO; _],
            enemies: [0; _],
            running_totals: [0; _],
        }
    }
}

impl Volley {
    #[inline(always)]
    pub(super) fn gather(
        &mut self,
        field: &Battlefield,
        enemy: Side,
        from: Block,
        range: u32,
        view: Option<&TileView>,
    ) {
        let plane = field.plane(enemy);
        let own_word = field.grid.word(from);
        let stride = field.grid.stride() as isize;
        let mut count = 0;
        let mut total = 0;
        for &offset in &Disc::of(range).blocks {
            let mut enemies = plane[own_word
                .wrapping_add_signed(isize::from(offset.y) * stride + isize::from(offset.x))];
            if let Some(view) = view {
                enemies &= view.cells(Block(from.0 + offset.as_ivec2()));
            }
            total += enemies.count_ones() as u16;
            self.corners[count] = offset * cells::SIDE as i8;
            self.enemies[count] = enemies;
            self.running_totals[count] = total;
            count += usize::from(enemies != 0);
        }
        self.running_totals[count..][..SEARCH_WIDTH].fill(u16::MAX);
        self.count = count;
        self.corner = field.grid.corner(from);
    }

    /// Each with the offset to its corner. The nearest come first.
    #[inline(always)]
    fn blocks(&self) -> impl Iterator<Item = (IVec2, u64)> {
        let corners = self.corners[..self.count]
            .iter()
            .map(|corner| corner.as_ivec2());
        corners.zip(self.enemies.iter().copied())
    }

    /// Those of some shooters who have an enemy within a range.
    #[inline(always)]
    pub(super) fn within(&self, shooters: u64, range: u32) -> u64 {
        let limit = (range * range) as i32;
        let disc = Disc::of(range);
        let mut without = shooters;
        for (corner, enemies) in self.blocks() {
            if without == 0 || (corner.abs() + cells::SIDE - 1).length_squared() <= limit {
                return shooters;
            }
            let gap = (corner.abs() - (cells::SIDE - 1)).max(IVec2::ZERO);
            if gap.length_squared() > limit {
                break;
            }
            for bit in set_lanes(without) {
                let in_range = disc.cells_at(corner - cells::offset_of(bit));
                without ^= u64::from(in_range & enemies != 0) << bit;
            }
        }
        shooters ^ without
    }

    /// Gives each shooter, by its bit, the offset to one of the enemies in its range, each as
    /// likely as the next.
    #[inline(always)]
    pub(in crate::war) fn pick(
        &self,
        mut shooters: u64,
        range: u32,
        dice: CellDice,
        offsets: &mut [IVec2; cells::COUNT],
    ) {
        let roll = |bit: usize, draw: u32, sides: u32| {
            dice.words_at(self.corner + cells::offset_of(bit))
                .skip(draw)
                .roll(sides)
        };

        // All draw once before any draws again, so that none waits to see how another's went.
        let mut draw = 0;
        while self.count > MAX_BLOCKS_COUNTED_AT_ONCE && shooters != 0 && draw < MAX_DRAWS {
            let total = self.running_totals[self.count - 1];
            for bit in set_lanes(shooters) {
                let offset = self.nth(roll(bit, draw, total.into()) as u16) - cells::offset_of(bit);
                offsets[bit] = offset;
                shooters ^= u64::from(offset.length_squared() <= (range * range) as i32) << bit;
            }
            draw += 1;
        }

        for bit in set_lanes(shooters) {
            offsets[bit] =
                self.pick_by_counting(cells::offset_of(bit), range, |count| roll(bit, draw, count));
        }
    }

    /// The offset from the block's corner to the enemy that has so many before it in the list.
    #[inline(always)]
    fn nth(&self, rank: u16) -> IVec2 {
        let mut index = 0;
        for totals in
            &self.running_totals.as_chunks::<SEARCH_WIDTH>().0[..self.count.div_ceil(SEARCH_WIDTH)]
        {
            let mut passed = 0_u32;
            for (place, &total) in totals.iter().enumerate() {
                passed |= u32::from(total <= rank) << place;
            }
            index += passed.count_ones() as usize;
        }
        let bit = cells::nth(
            self.enemies[index],
            (self.running_totals[index] - 1 - rank).into(),
        );
        self.corners[index].as_ivec2() + cells::offset_of(bit)
    }

    #[inline(always)]
    fn pick_by_counting(&self, shooter: IVec2, range: u32, roll: impl FnOnce(u32) -> u32) -> IVec2 {
        let disc = Disc::of(range);
        let mut count = 0;
        for (corner, enemies) in self.blocks() {
            count += (disc.cells_at(corner - shooter) & enemies).count_ones();
        }
        let mut rank = roll(count);
        for (corner, enemies) in self.blocks() {
            let in_range = disc.cells_at(corner - shooter) & enemies;
            if rank < in_range.count_ones() {
                return corner + cells::offset_of(cells::nth(in_range, rank)) - shooter;
            }
            rank -= in_range.count_ones();
        }
        unreachable!("only those who have an enemy in range pick one")
    }
}
