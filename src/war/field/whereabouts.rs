//! Where each regiment stands, for the questions that are asked of a whole regiment.

use std::sync::OnceLock;

use bevy::math::{DVec2, I64Vec2, IRect, IVec2};
use bevy::platform::collections::HashMap;

use super::battlefield::Battlefield;
use super::cells;
use super::grid::{BlockCells, Chunk};
use crate::rules::Side;
use crate::rules::lanes::set_lanes;

/// Sorting a side by regiment takes a pass over it, which is made only if anything is asked.
pub struct Whereabouts<'a> {
    field: &'a Battlefield,
    /// By [`Side`] and regiment, chunk by chunk.
    members: [OnceLock<HashMap<usize, Vec<BlockCells>>>; 2],
}

impl<'a> Whereabouts<'a> {
    pub fn new(field: &'a Battlefield) -> Self {
        Self {
            field,
            members: Default::default(),
        }
    }

    pub fn members(&self, side: Side, regiment: usize) -> &[BlockCells] {
        let by_regiment = self.members[side as usize].get_or_init(|| {
            let mut by_regiment = HashMap::<_, Vec<_>>::new();
            for creatures in self.field.creatures(side) {
                for (regiment, members) in self.field.by_regiment(side, creatures) {
                    by_regiment.entry(regiment).or_default().push(members);
                }
            }
            by_regiment
        });
        by_regiment.get(&regiment).map_or(&[], Vec::as_slice)
    }

    pub fn count_within(&self, side: Side, regiment: usize, rectangle: IRect) -> u64 {
        let grid = self.field.grid;
        let inside = |some: &BlockCells| some.cells & grid.cells_within(some.block, rectangle);
        let members = self.members(side, regiment).iter();
        members.map(|some| inside(some).count_ones() as u64).sum()
    }

    /// `None` if none of it is on the field.
    pub fn bounds(&self, side: Side, regiment: usize) -> Option<IRect> {
        self.bounds_of(self.members(side, regiment))
    }

    /// The mean of its cells, if any of it is on the field.
    pub fn centre(&self, side: Side, regiment: usize) -> Option<DVec2> {
        let mut sum = I64Vec2::ZERO;
        let mut count = 0;
        for some in self.members(side, regiment) {
            let here = some.cells.count_ones() as i32;
            let corner = self.field.grid.corner(some.block);
            sum += (corner * here + cells::sum_of_offsets(some.cells)).as_i64vec2();
            count += here;
        }
        (count > 0).then(|| sum.as_dvec2() / f64::from(count))
    }

    /// Whether any enemy is within `distance` of any of it, as the crow flies.
    pub fn has_enemy_within(&self, side: Side, regiment: usize, distance: u32) -> bool {
        let Some(bounds) = self.bounds(side, regiment) else {
            return false;
        };
        let is_near = |a: IRect, b: IRect| {
            let gap = (a.min - b.max).max(b.min - a.max).max(IVec2::ZERO);
            gap.as_i64vec2().length_squared() <= i64::from(distance).pow(2)
        };
        let mut enemy_chunks = self.field.chunks_held(side.other());
        enemy_chunks.retain(|&chunk| is_near(self.rectangle_of(chunk), bounds));

        // From chunks down to cells, passing over whatever is too far as a whole.
        let members = self.members(side, regiment);
        let mut by_chunk = members.chunk_by(|a, b| a.block.chunk() == b.block.chunk());
        by_chunk.any(|own| {
            let own_bounds = self.bounds_of(own).expect("a chunk of it has members");
            let chunks = enemy_chunks.iter();
            let near = chunks.filter(|&&chunk| is_near(self.rectangle_of(chunk), own_bounds));
            near.flat_map(|&chunk| self.field.creatures_in(side.other(), chunk))
                .filter(|&enemies| is_near(self.field.grid.bounds(enemies), own_bounds))
                .any(|enemies| own.iter().any(|&own| self.any_pair(own, enemies, is_near)))
        })
    }

    fn any_pair(
        &self,
        a: BlockCells,
        b: BlockCells,
        is_near: impl Fn(IRect, IRect) -> bool,
    ) -> bool {
        let grid = self.field.grid;
        let each = |some: BlockCells| {
            let cells = set_lanes(some.cells).map(cells::offset_of);
            cells.map(move |offset| {
                IRect::from_center_size(grid.corner(some.block) + offset, IVec2::ZERO)
            })
        };
        let b_bounds = grid.bounds(b);
        let mut near_b = each(a).filter(|&cell| is_near(cell, b_bounds));
        is_near(grid.bounds(a), b_bounds)
            && near_b.any(|cell| each(b).any(|other| is_near(cell, other)))
    }

    fn bounds_of(&self, creatures: &[BlockCells]) -> Option<IRect> {
        let bounds = creatures.iter().map(|&some| self.field.grid.bounds(some));
        bounds.reduce(|all, more| all.union(more))
    }

    fn rectangle_of(&self, chunk: Chunk) -> IRect {
        let corner = self.field.grid.corner(chunk.block(0));
        IRect::from_corners(corner, corner + Chunk::SIDE - 1)
    }
}
