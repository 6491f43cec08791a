//! Where a regiment gathers when it is told to go to a cell, and when it has.

use bevy::math::{IRect, IVec2};

use crate::rules::Side;
use crate::scenario::terrain::Area;
use crate::war::field::{Battlefield, Whereabouts};
use crate::war::regiments::Gathering;

/// The open cells of the ground, for every two of the regiment.
const CELLS_FOR_TWO: u64 = 3;
/// How far beyond the cell the aim lies, in times the way that the regiment's centre still has to go.
const AIM_LEAD: f64 = 3.0;
/// A regiment that has gathered no further in so many steps has come as close as it can.
const STEPS_OF_PATIENCE: u64 = 32;

/// One regiment, as it stands in one tick.
#[derive(Clone, Copy)]
pub(super) struct Gatherers<'a> {
    pub field: &'a Battlefield,
    pub whereabouts: &'a Whereabouts<'a>,
    pub side: Side,
    pub regiment: usize,
    /// With those who are still to arrive.
    pub count: u64,
    pub tick: u64,
    /// The most ticks that one step can take.
    pub slowest_step: u64,
}

impl Gatherers<'_> {
    pub fn set_out_for(self, cell: IVec2) -> Gathering {
        let square = |radius: i32| {
            IRect::from_center_half_size(cell, IVec2::splat(radius))
                .intersect(self.field.grid.whole())
        };
        let needed = self.count * CELLS_FOR_TWO / 2;
        let mut radii = 0..self.field.grid.size.max_element();
        while !radii.is_empty() {
            let middle = radii.start.midpoint(radii.end);
            if self.open_cells(square(middle)) < needed {
                radii.start = middle + 1;
            } else {
                radii.end = middle;
            }
        }

        let ground = square(radii.start);
        let is_all_open =
            self.open_cells(ground) == (ground.size() + 1).as_u64vec2().element_product();
        Gathering {
            cell,
            ground,
            aim: is_all_open.then_some(cell),
            best_progress: 0,
            since: self.tick,
        }
    }

    /// Brings a gathering up to date, and returns whether it is done: three quarters stand on its
    /// ground, or half are close to it and no more can get on.
    pub fn have_gathered(self, gathering: &mut Gathering) -> bool {
        let Self {
            whereabouts,
            side,
            regiment,
            ..
        } = self;
        let Gathering { cell, ground, .. } = *gathering;
        if let Some(aim) = &mut gathering.aim
            && let Some(centre) = whereabouts.centre(side, regiment)
        {
            let lead = (cell.as_dvec2() - centre) * AIM_LEAD;
            *aim = (cell + lead.as_ivec2()).clamp(ground.min, ground.max);
        }

        let gathered = whereabouts.count_within(side, regiment, ground);
        let surroundings = ground.inflate(ground.size().max_element() / 2 + 1);
        let close = whereabouts.count_within(side, regiment, surroundings);
        if gathered + close > gathering.best_progress {
            gathering.best_progress = gathered + close;
            gathering.since = self.tick;
        }
        let is_stuck = !Self::is_still_patient(gathering, self.tick, self.slowest_step);
        4 * gathered >= 3 * self.count || (is_stuck && 2 * close >= self.count)
    }

    /// Whether waiting alone may still get it done.
    pub fn is_still_patient(gathering: &Gathering, tick: u64, slowest_step: u64) -> bool {
        tick.saturating_sub(gathering.since) <= STEPS_OF_PATIENCE * slowest_step
    }

    fn open_cells(self, rectangle: IRect) -> u64 {
        let area =
            Area([0, 1].map(|axis| rectangle.min[axis] as u32..rectangle.max[axis] as u32 + 1));
        self.field
            .terrain
            .open_within(&area)
            .map(|(_, cells)| cells)
            .sum()
    }
}
