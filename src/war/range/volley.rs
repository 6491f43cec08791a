//! The enemies that the shooters of one block may be able to hit.
//!
//! They are listed once for the block, a block of them at a time. Each shooter then draws from the
//! list until it gets one in its own range, so a pick doesn't grow with the range.

use bevy::math::IVec2;

use super::disc::Disc;
use super::sight_lines::View;
use crate::rules::Side;
use crate::rules::lanes::set_lanes;
use crate::war::dice::CellWords;
use crate::war::field::{Battlefield, Block, cells};

/// Draws that may miss, before those in range are counted instead.
const MAX_DRAWS: usize = 4;
/// With no more blocks of enemies than this, counting is quicker than drawing.
const MAX_BLOCKS_COUNTED_AT_ONCE: usize = 6;

/// It keeps its memory from one block to the next.
#[derive(Default)]
pub struct Volley {
    blocks: Vec<EnemyBlock>,
    /// For each of those, the enemies in it and in all before it.
    running_totals: Vec<u32>,
}

#[derive(Clone, Copy)]
struct EnemyBlock {
    /// From the corner of the shooters' block to this one's.
    corner: IVec2,
    enemies: u64,
}

impl Volley {
    #[inline(always)]
    pub(super) fn gather(
        &mut self,
        field: &Battlefield,
        enemy: Side,
        from: Block,
        range: u32,
        view: Option<&View>,
    ) {
        self.blocks.clear();
        self.running_totals.clear();
        let range = range as i32;
        let blocks_across = |gap: i32| (gap + cells::SIDE - 1) / cells::SIDE;
        let mut total = 0;

        let rows = blocks_across(range);
        for y in -rows..=rows {
            let gap = (cells::SIDE * y.abs() - (cells::SIDE - 1)).max(0);
            let columns = blocks_across(((range * range - gap * gap) as f32).sqrt() as i32);
            let first_word = field.grid.word(Block(from.0 + IVec2::new(-columns, y)));
            let words = &field.plane(enemy)[first_word..][..2 * columns as usize + 1];
            for (&(mut enemies), x) in words.iter().zip(-columns..) {
                let offset = IVec2::new(x, y);
                if let Some(view) = view {
                    enemies &= view.cells(Block(from.0 + offset));
                }
                if enemies != 0 {
                    total += enemies.count_ones();
                    let corner = offset * cells::SIDE;
                    self.blocks.push(EnemyBlock { corner, enemies });
                    self.running_totals.push(total);
                }
            }
        }
    }

    /// Those of some shooters who have an enemy within a range.
    #[inline(always)]
    pub(super) fn within(&self, shooters: u64, range: u32) -> u64 {
        let limit = (range * range) as i32;
        let farthest = |block: &EnemyBlock| (block.corner.abs() + cells::SIDE - 1).length_squared();
        if self.blocks.iter().any(|block| farthest(block) <= limit) {
            return shooters;
        }

        let disc = Disc::of(range);
        let mut without = shooters;
        for block in &self.blocks {
            let gap = (block.corner.abs() - (cells::SIDE - 1)).max(IVec2::ZERO);
            if gap.length_squared() > limit {
                continue;
            }
            for bit in set_lanes(without) {
                let in_range = disc.cells_at(block.corner - cells::offset_of(bit));
                without ^= u64::from(in_range & block.enemies != 0) << bit;
            }
        }
        shooters ^ without
    }

    /// The offset from a shooter to one of the enemies in its range, each as likely as the next.
    #[inline(always)]
    pub(in crate::war) fn pick(
        &self,
        shooter_bit: usize,
        range: u32,
        mut dice: CellWords,
    ) -> IVec2 {
        let shooter = cells::offset_of(shooter_bit);
        if self.blocks.len() > MAX_BLOCKS_COUNTED_AT_ONCE {
            let total = self.running_totals[self.blocks.len() - 1];
            for _ in 0..MAX_DRAWS {
                let rank = dice.roll(total);
                let index = self.running_totals.partition_point(|&total| total <= rank);
                let block = self.blocks[index];
                let bit = cells::nth(block.enemies, self.running_totals[index] - 1 - rank);
                let offset = block.corner + cells::offset_of(bit) - shooter;
                if offset.length_squared() <= (range * range) as i32 {
                    return offset;
                }
            }
        }

        let disc = Disc::of(range);
        let in_range = |block: &EnemyBlock| disc.cells_at(block.corner - shooter) & block.enemies;
        let mut count = 0;
        for block in &self.blocks {
            count += in_range(block).count_ones();
        }
        let mut rank = dice.roll(count);
        for block in &self.blocks {
            let enemies = in_range(block);
            if rank < enemies.count_ones() {
                return block.corner + cells::offset_of(cells::nth(enemies, rank)) - shooter;
            }
            rank -= enemies.count_ones();
        }
        unreachable!("only those who have an enemy in range pick one")
    }
}
