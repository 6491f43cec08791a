//! A scenario's `[war]` table: regiments, and the ground that they start on.

use super::creature::CreatureGroup;
use super::key::Key;
use super::limits::{self, MAX_CELLS, MAX_FIELD_SIDE};
use super::terrain::{Area, Terrain};

use crate::input::InputError;
use crate::rules::Side;
use crate::text::{grouped, plural, quoted};

/// Of all regiments' rectangles together, since placing creatures rolls a die for each cell.
const MAX_STARTING_CELLS: u64 = 4 * MAX_CELLS;

/// The zoom that leaves a field as it is.
const UNIT_ZOOM: u64 = 256;

/// `T` is an [`Entry`](super::Entry) as declared, and a [`CreatureGroup`] once resolved.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Regiment<T = CreatureGroup> {
    /// Until it is resolved, it may be empty.
    pub name: Key,
    /// Of heroes, or of arrays.
    pub count: u64,
    pub area: Area,
    /// The one hero, or the array. Until it is resolved, none means the scenario's own.
    pub groups: Vec<T>,
    pub strategy: Option<Key>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Armies<T = CreatureGroup> {
    pub terrain: Terrain,
    /// Whether regiments may share ground.
    pub mingle: bool,
    /// By [`Side`].
    pub regiments: [Vec<Regiment<T>>; 2],
}

impl<T> Armies<T> {
    pub fn all(&self) -> impl Iterator<Item = (Side, &Regiment<T>)> + Clone {
        Side::BOTH.into_iter().flat_map(|side| {
            self.regiments[side as usize]
                .iter()
                .map(move |regiment| (side, regiment))
        })
    }

    /// By [`Side`].
    pub fn counts(&self) -> [u64; 2] {
        self.regiments
            .each_ref()
            .map(|side| side.iter().map(|regiment| regiment.count).sum())
    }
}

impl Armies {
    /// Checks that every regiment finds its cells, wherever the dice put those before it.
    pub(super) fn check_room(&self) -> Result<(), InputError> {
        let mut cells = 0;
        for (index, (_, regiment)) in self.all().enumerate() {
            self.check_room_of(regiment, index)?;
            cells += regiment.area.cells();
            if cells > MAX_STARTING_CELLS {
                return Err(regiment.name.fault(format!(
                    "the rectangles together pass the limit of {} cells",
                    grouped(MAX_STARTING_CELLS)
                )));
            }
        }
        Ok(())
    }

    /// `index` is how many regiments are placed before this one.
    fn check_room_of(&self, regiment: &Regiment, index: usize) -> Result<(), InputError> {
        let name = &regiment.name;
        let mut room: u64 = self
            .terrain
            .open_within(&regiment.area)
            .map(|(_, cells)| cells)
            .sum();
        let mut beside = "";
        for (_, earlier) in self.all().take(index) {
            let shared = regiment.area.overlap(&earlier.area).cells();
            if shared == 0 {
                continue;
            }
            if !self.mingle {
                return Err(name.fault(format!(
                    "the regiments {} and {} overlap in {}; move one, or put mingle = true under [war] to mix them",
                    quoted(&earlier.name.text),
                    quoted(&name.text),
                    plural(shared, "cell")
                )));
            }
            room = room.saturating_sub(shared.min(earlier.count));
            beside = " beside those that it mingles with";
        }
        if regiment.count > room {
            return Err(name.fault(format!(
                "the regiment {} doesn't fit: it counts {}, and its rectangle has {}{beside}",
                quoted(&name.text),
                grouped(regiment.count),
                plural(room, "open cell")
            )));
        }
        Ok(())
    }

    /// The regiments that can't walk to any enemy's rectangle.
    pub fn stranded(&self) -> impl Iterator<Item = &Regiment> {
        let islands = self.terrain.islands();
        let regiments = self.all().filter(|(_, regiment)| regiment.count > 0);
        // For each island, by side.
        let mut is_occupied = vec![[false; 2]; islands.len()];
        for (side, regiment) in regiments.clone() {
            for (tile, _) in self.terrain.open_within(&regiment.area) {
                is_occupied[islands[tile]][side as usize] = true;
            }
        }
        let is_stranded = move |regiment: &&Regiment| {
            let mut tiles = self.terrain.open_within(&regiment.area);
            tiles.all(|(tile, _)| is_occupied[islands[tile]] != [true; 2])
        };
        regiments.map(|(_, regiment)| regiment).filter(is_stranded)
    }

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

        let growth = |side: usize| (UNIT_ZOOM * UNIT_ZOOM * counts[side] / before[side]).isqrt();
        let mut zoom = growth(0).max(growth(1)).max(UNIT_ZOOM);
        loop {
            let grown = recounted.zoomed(zoom)?;
            if grown.check_room().is_ok() {
                return Ok(grown);
            }
            // Rounding has left a regiment short of cells.
            zoom += zoom / 32;
        }
    }

    /// The same armies with every length times `zoom / UNIT_ZOOM`.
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
        for regiment in grown.regiments.iter_mut().flatten() {
            for span in &mut regiment.area.0 {
                *span = zoomed(span.start) as u32..zoomed(span.end) as u32;
            }
        }
        for edge in grown.terrain.edges.iter_mut().flatten() {
            *edge = zoomed(*edge) as u32;
        }
        Ok(grown)
    }
}
