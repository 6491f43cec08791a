//! The ground that each regiment covers, and which regiment a point means.

use egui::{Pos2, Rect};

use super::super::lens::{Lens, rect_of};
use super::super::running::RunningWar;
use super::commander::own_count;
use crate::rules::Side;

/// So near a regiment, in points, is on it.
const POINTER_REACH: f32 = 7.0;

/// In cells. One that is beaten or yet to arrive has none.
pub fn footprint(war: &RunningWar, regiment: usize) -> Option<Rect> {
    match &war.report {
        Some(report) if report.census.tick > 0 => {
            let regiment = &report.regiments[regiment];
            if regiment.census().is_beaten() {
                return None;
            }
            Some(regiment.banner?.extent)
        }
        _ => {
            let plan = war.regiment(regiment);
            (plan.arrives == 0 && plan.count > 0).then(|| rect_of(&plan.area))
        }
    }
}

pub fn footprints(war: &RunningWar, side: Side) -> impl Iterator<Item = (usize, Rect)> {
    let regiments = match side {
        Side::Hero => 0..own_count(war),
        Side::Array => own_count(war)..war.armies.all().count(),
    };
    regiments.filter_map(|regiment| Some((regiment, footprint(war, regiment)?)))
}

/// Of those that cover a point of the field, the one whose middle is nearest.
pub fn regiment_at(war: &RunningWar, side: Side, lens: Lens, point: Pos2) -> Option<usize> {
    let reach = POINTER_REACH / lens.zoom;
    let covering = footprints(war, side).filter(|(_, cells)| cells.expand(reach).contains(point));
    nearest(covering, point).map(|(regiment, _)| regiment)
}

pub fn nearest(
    footprints: impl Iterator<Item = (usize, Rect)>,
    point: Pos2,
) -> Option<(usize, Rect)> {
    let distance = |cells: &Rect| cells.center().distance(point);
    footprints.min_by(|(_, one), (_, other)| distance(one).total_cmp(&distance(other)))
}

/// Where a regiment sets out from: its middle, or that of where it will arrive.
pub fn start_of(war: &RunningWar, regiment: usize) -> Pos2 {
    let area = rect_of(&war.regiment(regiment).area);
    footprint(war, regiment).unwrap_or(area).center()
}

/// The corner that brings a regiment's middle as near to a point as its zone allows.
pub fn corner_for(war: &RunningWar, regiment: usize, middle: Pos2) -> [u32; 2] {
    let size = rect_of(&war.regiment(regiment).area).size();
    let zone = rect_of(&war.armies.placing_zone());
    let corner = (middle - size / 2.0).min(zone.max - size).max(zone.min);
    [corner.x, corner.y].map(|coordinate| coordinate.round() as u32)
}

/// The longest attack of any creature of it, in cells.
pub fn range_of(war: &RunningWar, regiment: usize) -> u32 {
    war.regiment(regiment)
        .longest_range(war.plan.scenario.rulebook())
}
