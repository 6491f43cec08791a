//! From which side a blow comes, and what that is to a regiment that faces one way.

use bevy::math::IVec2;

use crate::scenario::terrain::Direction;

/// The way from one cell to another by the longer axis: one [`Direction`], or two on a tie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Bearing(u8);

impl Bearing {
    /// Every [`Self::index`] is below this.
    pub const COUNT: usize = 16;

    #[inline(always)]
    pub fn of(offset: IVec2) -> Self {
        let IVec2 { x, y } = offset;
        let east = u8::from(x >= y.abs()) << Direction::East as u8;
        let west = u8::from(-x >= y.abs()) << Direction::West as u8;
        let south = u8::from(y >= x.abs()) << Direction::South as u8;
        let north = u8::from(-y >= x.abs()) << Direction::North as u8;
        Self(east | west | south | north)
    }

    pub const fn along(direction: Direction) -> Self {
        Self(1 << direction as u8)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    #[inline(always)]
    pub fn from_index(index: usize) -> Self {
        Self(index as u8)
    }

    fn directions(self) -> impl Iterator<Item = Direction> {
        let all = Direction::ALL.into_iter();
        all.filter(move |&direction| self.has(direction))
    }

    #[inline(always)]
    fn has(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }

    /// 0 for a blow from here at the front, 1 at a side and 2 from behind. A tie gives the lower.
    #[inline(always)]
    pub fn flank(self, facing: Direction) -> i32 {
        let is_behind = self == Self::along(facing.opposite());
        i32::from(!self.has(facing)) + i32::from(is_behind)
    }

    /// The side that a blow from here counts as coming from.
    pub fn side_struck(self, facing: Direction) -> Direction {
        let flank_of = |&side: &Direction| Self::along(side).flank(facing);
        let side = self.directions().min_by_key(flank_of);
        side.expect("a blow comes from another cell")
    }
}
