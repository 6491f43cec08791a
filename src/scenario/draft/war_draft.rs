//! The draft of a war, and the edits that the sandbox's tools make to it.

use std::collections::HashSet;
use std::sync::Arc;

use crate::rules::Side;
use crate::scenario::limits::{self, MAX_CREATURES};
use crate::scenario::resolve_war::take_free_name;
use crate::scenario::terrain::{Area, MAX_TILES, Terrain, Tile};
use crate::scenario::{Armies, Entry, Goal, Key, Overrides, Regiment, Scenario};

/// The percentage of its open cells that a new regiment fills.
pub(super) const DENSITY: u64 = 60;
/// A coarser map is cut into about so many columns before it is painted on.
const PAINTED_COLUMNS: usize = 64;
const CLEARED_NAME: &str = "Untitled";
/// A new goal asks for one in so many of its side, or of its cells if they are fewer.
const GOAL_SHARE: u64 = 4;

#[derive(Clone)]
pub(crate) struct WarDraft {
    /// Its creatures, items and rules. It has no `[war]` table, story or tip.
    pub library: Arc<Scenario>,
    pub name: String,
    /// The briefing. Like the tip, it may be blank.
    pub story: String,
    pub tip: String,
    /// Whether its file's duel is between its first regiments, and no longer the library's.
    pub is_cleared: bool,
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
            && self.story == other.story
            && self.tip == other.tip
            && self.is_cleared == other.is_cleared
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
        self.armies.terrain.open_cells(area)
    }

    /// Adds a regiment of one of the library's creatures.
    pub fn enlist(&mut self, side: Side, key: &str, area: Area) -> RegimentPlace {
        let name = self.free_regiment_name(key, &mut self.regiment_names());
        let count = (self.room(&area) * DENSITY / 100).clamp(1, MAX_CREATURES);
        let regiment = Regiment::new(Key::new(&name), count, area, vec![one_of(Key::new(key))]);

        let regiments = &mut self.armies.regiments[side as usize];
        let index = regiments.len();
        regiments.push(regiment);
        if side == Side::Hero {
            // It comes before every regiment of arrays.
            self.armies
                .renumber_orders(|place| Some(place + usize::from(place >= index)));
        }
        RegimentPlace { side, index }
    }

    pub(super) fn regiment_names(&self) -> HashSet<String> {
        let regiments = self.armies.all();
        regiments
            .map(|(_, regiment)| regiment.name.text.clone())
            .collect()
    }

    /// Its creature's name, with a number if that is taken.
    pub(super) fn free_regiment_name(&self, key: &str, taken: &mut HashSet<String>) -> String {
        let catalogue = &self.library.catalogue;
        match catalogue.find(key) {
            Some(template) => take_free_name(&catalogue.template(template).name, taken),
            None => take_free_name(key, taken),
        }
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

    /// Orders to attack it go with it, and so does any `until` that waits for it.
    pub fn remove(&mut self, place: RegimentPlace) {
        let is_kept: Vec<bool> = self.places().map(|other| other != place).collect();
        self.armies.keep_regiments(&is_kept);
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
        let refined = Terrain::stretched(tiles, [columns, rows], [width, height]);
        self.armies.terrain = refined.with_kinds(terrain.kinds.clone());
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

        for area in self.armies.areas_mut() {
            for (axis, span) in area.0.iter_mut().enumerate() {
                let start = span.start * size[axis] / old_size[axis];
                let end = span.end * size[axis] / old_size[axis];
                *span = start..end.max(start + 1);
            }
        }
        self.armies
            .resize_terrain(spread_over(&self.armies.terrain, size));
    }

    /// Puts the goal on an area. It keeps its side, and its count if that many fit.
    pub fn place_goal(&mut self, area: Area) {
        let room = self.room(&area);
        let (side, count) = match &self.armies.goal {
            Some(goal) => (goal.side, goal.count.min(room)),
            None => {
                let heroes = self.armies.counts()[Side::Hero as usize];
                (Side::Hero, heroes.min(room) / GOAL_SHARE)
            }
        };
        let count = count.max(1);
        self.armies.goal = Some(Goal { side, area, count });
    }

    /// Bare ground, with nobody on it and no story. The melee stays, and so do the creatures and
    /// the kinds of ground to choose from.
    pub fn clear(&mut self) {
        self.name = CLEARED_NAME.into();
        self.story.clear();
        self.tip.clear();
        self.is_cleared = true;

        let terrain = &self.armies.terrain;
        let bare = Terrain::bare(terrain.size()).with_kinds(terrain.kinds.clone());
        self.armies = Armies {
            melee: self.armies.melee,
            ..Armies::new(bare, Default::default())
        };
    }
}

/// The same tiles, spread evenly over a field of this size.
pub(super) fn spread_over(terrain: &Terrain, size: [u32; 2]) -> Terrain {
    let spread = Terrain::stretched(terrain.tiles.clone(), terrain.counts(), size);
    spread.with_kinds(terrain.kinds.clone())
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
