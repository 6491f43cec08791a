//! The same war with other numbers of heroes and arrays.

use super::armies::Armies;
use super::limits::{self, MAX_CELLS, MAX_FIELD_SIDE, MAX_PACE, MAX_TICKS};
use super::orders::Until;
use crate::input::InputError;
use crate::text::grouped;

/// The zoom that leaves a field as it is.
const UNIT_ZOOM: u64 = 256;

impl Armies {
    /// The same armies with each side's regiments in proportion, on a field that has grown if either side has.
    pub fn with_counts(&self, counts: [u64; 2]) -> Result<Self, InputError> {
        let before = self.counts();
        let mut recounted = self.clone();
        for (side, regiments) in recounted.regiments.iter_mut().enumerate() {
            // Rounding the running total makes the shares add up.
            let mut had = 0;
            let mut given = 0;
            for regiment in regiments {
                had += regiment.count;
                regiment.count = (had * counts[side] + before[side] / 2) / before[side] - given;
                given += regiment.count;
            }
        }

        if let Some(goal) = &mut recounted.goal {
            let side = goal.side as usize;
            goal.count = ((goal.count * counts[side] + before[side] / 2) / before[side]).max(1);
        }

        let growth = |side: usize| (UNIT_ZOOM * UNIT_ZOOM * counts[side] / before[side]).isqrt();
        let mut zoom = growth(0).max(growth(1)).max(UNIT_ZOOM);
        loop {
            let grown = recounted.zoomed(zoom)?;
            let goal = grown.goal.as_ref();
            let has_room_for_goal =
                goal.is_none_or(|goal| grown.terrain.open_cells(&goal.area) >= goal.count);
            if has_room_for_goal && grown.check_room().is_ok() {
                return Ok(grown);
            }
            // Rounding has left a regiment or the goal short of cells.
            zoom += zoom / 32;
        }
    }

    /// The same armies with every length and time multiplied by `zoom / UNIT_ZOOM`.
    fn zoomed(&self, zoom: u64) -> Result<Self, InputError> {
        let zoomed = |length: u32| u64::from(length) * zoom / UNIT_ZOOM;
        if limits::check_field(self.terrain.size().map(zoomed)).is_err() {
            return Err(InputError::new(format!(
                "in these proportions so many would need a field past the limit of {} cells, or {} a side",
                grouped(MAX_CELLS),
                grouped(MAX_FIELD_SIDE)
            )));
        }
        let mut grown = self.clone();
        for span in grown.areas_mut().flat_map(|area| &mut area.0) {
            *span = zoomed(span.start) as u32..zoomed(span.end) as u32;
        }
        let mut terrain = self.terrain.clone();
        for edge in terrain.edges.iter_mut().flatten() {
            *edge = zoomed(*edge) as u32;
        }
        grown.resize_terrain(terrain);
        grown.change_times(|ticks| (ticks * zoom / UNIT_ZOOM).min(MAX_TICKS));
        if let Some(pace) = &mut grown.pace {
            *pace = zoomed(*pace).min(MAX_PACE as u64) as u32;
        }
        Ok(grown)
    }

    fn change_times(&mut self, changed: impl Fn(u64) -> u64) {
        if let Some(limit) = &mut self.limit {
            limit.ticks = changed(limit.ticks);
        }
        for regiment in self.regiments.iter_mut().flatten() {
            regiment.arrives = changed(regiment.arrives);
            for order in &mut regiment.orders {
                if let Some(Until::Tick(tick)) = &mut order.until {
                    *tick = changed(*tick);
                }
            }
        }
    }
}
