//! The draft of a war, and the edits that the sandbox's tools make to it.

use std::sync::Arc;

use crate::rules::Side;
use crate::scenario::limits::{self, MAX_CREATURES, MAX_NAME};
use crate::scenario::terrain::{Area, MAX_TILES, Terrain, Tile};
use crate::scenario::{Armies, Entry, Key, Overrides, Regiment, Scenario};

/// The percentage of its open cells that a new regiment fills.
pub(super) const DENSITY: u64 = 60;
/// A coarser map is cut into about so many columns before it is painted on.
const PAINTED_COLUMNS: usize = 64;
/// The letters of a name that are left for a number to follow it.
const ROOM_FOR_NUMBER: usize = 10;

#[derive(Clone)]
pub(crate) struct WarDraft {
    /// Its creatures, items and rules. It has no `[war]` table.
    pub library: Arc<Scenario>,
    pub name: String,
    pub armies: Armies<Entry>,
}

/// Which of a draft's regiments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct RegimentPlace {
    pub side: Side,
    /// Among those of its side.
    pub index: usize,
}

impl PartialEq for WarDraft {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.library, &other.library)
            && self.name == other.name
            && self.armies == other.armies
    }
}

impl WarDraft {
    /// The heroes' first.
    pub fn places(&self) -> impl Iterator<Item = RegimentPlace> {
        Side::BOTH.into_iter().flat_map(|side| {
            let count = self.armies.regiments[side as usize].len();
            (0..count).map(move |index| RegimentPlace { side, index })
        })
    }

    pub fn regiment(&self, place: RegimentPlace) -> &Regiment<Entry> {
        &self.armies.regiments[place.side as usize][place.index]
    }

    pub fn regiment_mut(&mut self, place: RegimentPlace) -> &mut Regiment<Entry> {
        &mut self.armies.regiments[place.side as usize][place.index]
    }

    /// The open cells of an area.
    pub fn room(&self, area: &Area) -> u64 {
        let open_tiles = self.armies.terrain.open_within(area);
        open_tiles.map(|(_, cells)| cells).sum()
    }

    /// Adds a regiment of one of the library's creatures.
    pub fn enlist(&mut self, side: Side, key: &str, area: Area) -> RegimentPlace {
        let regiment = Regiment {
            name: Key::new(&self.free_regiment_name(key)),
            count: (self.room(&area) * DENSITY / 100).clamp(1, MAX_CREATURES),
            area,
            groups: vec![one_of(Key::new(key))],
            strategy: None,
        };
        let regiments = &mut self.armies.regiments[side as usize];
        let index = regiments.len();
        regiments.push(regiment);
        RegimentPlace { side, index }
    }

    /// Its creature's name, with a number if a regiment has that already.
    fn free_regiment_name(&self, key: &str) -> String {
        let catalogue = &self.library.catalogue;
        let template = catalogue.find(key).expect("the library has the creature");
        let letters = catalogue.template(template).name.chars();
        let stem: String = letters.take(MAX_NAME - ROOM_FOR_NUMBER).collect();

        let is_taken = |name: &str| {
            let mut regiments = self.armies.all();
            regiments.any(|(_, regiment)| regiment.name.text == name)
        };
        let mut name = stem.clone();
        let mut number = 1;
        while is_taken(&name) {
            number += 1;
            name = format!("{stem} {number}");
        }
        name
    }

    /// Makes a creature a regiment's hero, or puts it at the end of its array.
    pub fn recruit(&mut self, place: RegimentPlace, key: &str) {
        let regiment = self.regiment_mut(place);
        if place.side == Side::Hero {
            regiment.groups.clear();
            // The new hero's moves may be others.
            regiment.strategy = None;
        }
        regiment.groups.push(one_of(Key::new(key)));
    }

    pub fn remove(&mut self, place: RegimentPlace) {
        self.armies.regiments[place.side as usize].remove(place.index);
    }

    /// Sets every tile whose middle is within `radius` cells of a point, and the one under it.
    pub fn paint(&mut self, point: [f32; 2], radius: f32, tile: Tile) {
        self.refine();
        let terrain = &mut self.armies.terrain;
        for index in 0..terrain.tiles.len() {
            if is_under_brush(&terrain.area_of(index), point, radius) {
                terrain.tiles[index] = tile;
            }
        }
    }

    /// Cuts each tile into whole parts, which moves no edge.
    pub(super) fn refine(&mut self) {
        let terrain = &self.armies.terrain;
        let [width, height] = terrain.size();
        let [old_columns, old_rows] = terrain.counts();

        let wanted_side = (width.max(height) as usize).div_ceil(PAINTED_COLUMNS);
        let parts = |cells: u32, old_tiles: usize| {
            let wanted_tiles = (cells as usize / wanted_side).min(MAX_TILES);
            (wanted_tiles / old_tiles).max(1)
        };
        let parts_across = parts(width, old_columns);
        let parts_down = parts(height, old_rows);
        let columns = old_columns * parts_across;
        let rows = old_rows * parts_down;

        let mut tiles = Vec::with_capacity(columns * rows);
        for row in 0..rows {
            let old_row = &terrain.tiles[row / parts_down * old_columns..];
            tiles.extend((0..columns).map(|column| old_row[column / parts_across]));
        }
        self.armies.terrain = Terrain::stretched(tiles, [columns, rows], [width, height]);
    }

    /// Stretches the terrain and every rectangle to a new size of field, if that is within the limits.
    pub fn stretch(&mut self, size: [u32; 2]) {
        let old_size = self.armies.terrain.size();
        let tile_counts = self.armies.terrain.counts();
        // A tile needs at least a cell.
        let size = [0, 1].map(|axis| size[axis].max(tile_counts[axis] as u32));
        if limits::check_field(size.map(u64::from)).is_err() {
            return;
        }

        for regiment in self.armies.regiments.iter_mut().flatten() {
            for (axis, span) in regiment.area.0.iter_mut().enumerate() {
                let start = span.start * size[axis] / old_size[axis];
                let end = span.end * size[axis] / old_size[axis];
                *span = start..end.max(start + 1);
            }
        }
        let tiles = std::mem::take(&mut self.armies.terrain.tiles);
        self.armies.terrain = Terrain::stretched(tiles, tile_counts, size);
    }

    /// Bare ground, with nobody on it.
    pub fn clear(&mut self) {
        self.armies = Armies {
            terrain: Terrain::bare(self.armies.terrain.size()),
            mingle: false,
            regiments: Default::default(),
        };
    }
}

pub(super) fn one_of(creature: Key) -> Entry {
    Entry {
        creature,
        count: 1,
        overrides: Overrides::default(),
    }
}

fn is_under_brush(tile: &Area, point: [f32; 2], radius: f32) -> bool {
    let Area([columns, rows]) = tile;
    let [x, y] = point;
    let holds_point =
        x >= 0.0 && y >= 0.0 && columns.contains(&(x as u32)) && rows.contains(&(y as u32));

    let across = (columns.start + columns.end) as f32 / 2.0 - x;
    let down = (rows.start + rows.end) as f32 / 2.0 - y;
    holds_point || across * across + down * down <= radius * radius
}
