//! The steps that the creatures of one chunk want to take.

use bevy::math::IVec2;

use crate::war::field::{Block, BlockCells};

/// Steps are granted in rounds, to those who haven't moved in an earlier one.
#[derive(Clone, Copy)]
pub(super) enum Round {
    FirstChoice,
    SecondChoice,
    /// A step to one side, from where there is room to go on.
    Aside,
}

/// It keeps its memory from one step to the next. Each list is in the order of the chunk's blocks.
#[derive(Default)]
pub(super) struct WishLists {
    /// By [`Round`] and direction. Those who are sure to be blocked are left out.
    pub steps: [[Vec<BlockCells>; 4]; 3],
    /// Empty unless the side's regiments differ in their purposes.
    pub passing: Vec<Passing>,
    pub marching: Vec<Marching>,
    /// Whether any of those wants to step along a row, and along a column.
    pub marches_along: [bool; 2],
    /// Those who go by a map, in groups that lie one after another in `marcher_cells`.
    marchers: Vec<Marchers>,
    marcher_cells: Vec<BlockCells>,
}

impl WishLists {
    pub fn clear(&mut self) {
        self.steps.iter_mut().flatten().for_each(Vec::clear);
        self.passing.clear();
        self.marching.clear();
        self.marchers.clear();
        self.marcher_cells.clear();
    }

    #[inline(always)]
    pub fn add_marchers(
        &mut self,
        regiment: usize,
        patch: usize,
        way: IVec2,
        creatures: BlockCells,
    ) {
        self.marcher_cells.push(creatures);
        match self.marchers.last_mut() {
            Some(last) if (last.regiment, last.patch, last.way) == (regiment, patch, way) => {
                last.blocks += 1
            }
            _ => self.marchers.push(Marchers {
                regiment,
                patch,
                way,
                blocks: 1,
            }),
        }
    }

    #[inline(always)]
    pub fn marchers(&self) -> impl Iterator<Item = (&Marchers, &[BlockCells])> {
        let mut rest = &self.marcher_cells[..];
        self.marchers.iter().map(move |marchers| {
            (
                marchers,
                rest.split_off(..marchers.blocks)
                    .expect("each has its cells"),
            )
        })
    }
}

/// Those in a block who press on with no enemy in sight, by the direction of their first choice.
pub(super) struct Marching {
    pub block: Block,
    pub first: [u64; 4],
}

/// Who in a block would pass through a friend, and who would let one through. Both are by the
/// direction in which that one goes.
pub(super) struct Passing {
    pub block: Block,
    pub passers: [u64; 4],
    pub yielders: [u64; 4],
    /// They also let through all who are no shooters themselves.
    pub shooters: u64,
}

/// Some of one regiment, in one patch, who press on by the map.
pub(super) struct Marchers {
    pub regiment: usize,
    pub patch: usize,
    pub way: IVec2,
    blocks: usize,
}
