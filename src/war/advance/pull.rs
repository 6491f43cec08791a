//! Which steps take some creatures of one block closer to where they are going.

use bevy::math::{IRect, IVec2, Vec2};

use crate::scenario::terrain::Direction;
use crate::war::field::{BlockCells, Grid};

/// The length of a way, which is a direction in whole numbers.
pub(super) const WAY_LENGTH: i32 = 127;
/// Those who are closer to their aim than this go straight to it, wherever their regiment heads.
const CLOSE: i32 = 12;
/// A blocked creature takes no step along an axis that is so many times less of its way than the
/// other. Without that a crowd would drift into a single file.
const SLIGHT_IF_PRESSING: i32 = 8;
const SLIGHT_IF_NOT: i32 = 2;

pub(super) fn way_along(vector: Vec2) -> IVec2 {
    let length = (vector.x * vector.x + vector.y * vector.y).sqrt();
    if length == 0.0 {
        return IVec2::ZERO;
    }
    (vector * (WAY_LENGTH as f32 / length)).as_ivec2()
}

#[derive(Clone, Copy)]
pub(super) struct Pull {
    pub way: IVec2,
    /// By [`Direction`], those for whom a step that way leads closer.
    closer: [u64; 4],
    is_close: bool,
}

/// By [`Direction`], the creatures who want to step that way.
#[derive(Clone, Copy, Default)]
pub(super) struct Choices {
    pub first: [u64; 4],
    /// If their first choice is blocked.
    pub second: [u64; 4],
}

impl Pull {
    #[inline(always)]
    pub fn along(way: IVec2, cells: u64) -> Self {
        let all_if = |condition: bool| if condition { cells } else { 0 };
        Self {
            way,
            closer: [
                all_if(way.x > 0),
                all_if(way.x < 0),
                all_if(way.y > 0),
                all_if(way.y < 0),
            ],
            is_close: false,
        }
    }

    /// Straight to the nearest cell of a rectangle.
    #[inline(always)]
    pub fn towards(aim: IRect, grid: Grid, movers: BlockCells) -> Self {
        let bounds = grid.bounds(movers);
        let outside = |part: IRect| movers.cells & !grid.cells_within(movers.block, part);
        let IRect { min, max } = bounds;
        let closer = [
            outside(IRect {
                min: min.with_x(aim.min.x),
                max,
            }),
            outside(IRect {
                min,
                max: max.with_x(aim.max.x),
            }),
            outside(IRect {
                min: min.with_y(aim.min.y),
                max,
            }),
            outside(IRect {
                min,
                max: max.with_y(aim.max.y),
            }),
        ];

        // In half cells, so that the centre isn't rounded towards a corner of the field.
        let centre = min + max;
        let offset = centre.clamp(2 * aim.min, 2 * aim.max) - centre;
        Self {
            way: way_along(offset.as_vec2()),
            closer,
            is_close: offset.abs().max_element() < 2 * CLOSE,
        }
    }

    /// For those who stop where they are blocked.
    #[inline(always)]
    pub fn calm_choices(self) -> Choices {
        Choices {
            first: self.without_slight_axis(SLIGHT_IF_NOT),
            second: [0; 4],
        }
    }

    /// For those who press on. `axis_phase` is the same for all in one step, and is spread evenly
    /// over the steps, so a body keeps its shape and follows a straight line at any angle.
    ///
    /// They keep to their regiment's heading while it is within 60 degrees of their own way. That is
    /// what keeps its frontage, where each would else make for the same spot.
    #[inline(always)]
    pub fn pressing_choices(self, heading: Option<IVec2>, axis_phase: u16) -> Choices {
        let goes_across = |way: IVec2| {
            let size = way.abs();
            i32::from(axis_phase) * (size.x + size.y) < size.x << u16::BITS
        };
        let [east, west, south, north] = self.closer;
        let first = match heading {
            Some(heading) if !self.is_close && 2 * heading.dot(self.way) >= WAY_LENGTH.pow(2) => {
                let direction = match (goes_across(heading), heading.x > 0, heading.y > 0) {
                    (true, true, _) => Direction::East,
                    (true, false, _) => Direction::West,
                    (false, _, true) => Direction::South,
                    (false, _, false) => Direction::North,
                };
                let mut first = [0; 4];
                first[direction as usize] = east | west | south | north;
                first
            }
            _ if goes_across(self.way) => self.across_if_possible(),
            _ => self.down_if_possible(),
        };
        Choices {
            first,
            second: self.without_slight_axis(SLIGHT_IF_PRESSING),
        }
    }

    #[inline(always)]
    fn without_slight_axis(self, slight: i32) -> [u64; 4] {
        let size = self.way.abs();
        if size.y * slight < size.x {
            self.across_if_possible()
        } else if size.x * slight < size.y {
            self.down_if_possible()
        } else {
            self.closer
        }
    }

    /// Along a row, for all whom that takes closer.
    #[inline(always)]
    fn across_if_possible(self) -> [u64; 4] {
        let [east, west, south, north] = self.closer;
        [east, west, south & !(east | west), north & !(east | west)]
    }

    /// Likewise along a column.
    #[inline(always)]
    fn down_if_possible(self) -> [u64; 4] {
        let [east, west, south, north] = self.closer;
        [
            east & !(south | north),
            west & !(south | north),
            south,
            north,
        ]
    }
}
