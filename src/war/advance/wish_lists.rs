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
    pub marchers: Vec<Marchers>,
    /// Regiments, with the sums of the steps that some of them want.
    pub marched: Vec<(usize, IVec2)>,
}

impl WishLists {
    pub fn clear(&mut self) {
        self.steps.iter_mut().flatten().for_each(Vec::clear);
        self.passing.clear();
        self.marchers.clear();
        self.marched.clear();
    }
}

/// Who in a block would pass through a friend, and who would let one through. Both are by the
/// direction in which that one goes.
pub(super) struct Passing {
    pub block: Block,
    pub passers: [u64; 4],
    pub yielders: [u64; 4],
}

/// Some of one regiment, in one patch, who press on by the map.
pub(super) struct Marchers {
    pub creatures: BlockCells,
    pub way: IVec2,
    pub regiment: u32,
    pub patch: u32,
}
