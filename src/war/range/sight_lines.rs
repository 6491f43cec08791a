//! Which cells a shot can get to past the walls.
//!
//! It is judged tile by tile: a wall stops a shot if it touches the line between the centres of the
//! shooter's tile and the target's. So whoever can be shot can shoot back.

use std::sync::OnceLock;

use bevy::prelude::*;

use crate::scenario::terrain::{Direction, Tile};
use crate::war::field::{Battlefield, Block, BlockCells, Partition, cells};

#[derive(Resource)]
pub struct SightLines {
    /// The longest of any move in the war.
    range: i32,
    /// By tile, from when someone first shoots from it. It is `None` if no wall is in range, and
    /// there are none at all where nothing could be hidden.
    views: Vec<OnceLock<Option<Box<TileView>>>>,
}

/// The cells in range of a tile that can be seen from it.
pub(super) struct TileView {
    first_block: IVec2,
    blocks: IVec2,
    /// By block, row by row.
    cells: Vec<u64>,
}

impl TileView {
    #[inline(always)]
    pub fn cells(&self, block: Block) -> u64 {
        let place = block.0 - self.first_block;
        if place.min_element() < 0 || place.cmpge(self.blocks).any() {
            return 0;
        }
        self.cells[(place.y * self.blocks.x + place.x) as usize]
    }
}

impl SightLines {
    pub fn new(field: &Battlefield, range: u32) -> Self {
        let tiles = &field.terrain.tiles;
        let mut views = Vec::new();
        if range > 1 && tiles.contains(&Tile::Wall) {
            views.resize_with(tiles.len(), OnceLock::new);
        }
        let range = range as i32;
        Self { range, views }
    }

    /// Whether a wall may stop any shot.
    #[inline(always)]
    pub(super) fn can_hide(&self) -> bool {
        !self.views.is_empty()
    }

    /// Takes from some shooters the first, and all who have its view. With no view they see all.
    #[inline(always)]
    pub(super) fn take_alike(
        &self,
        field: &Battlefield,
        shooters: &mut BlockCells,
    ) -> (u64, Option<&TileView>) {
        if !self.can_hide() {
            return (std::mem::take(&mut shooters.cells), None);
        }
        let first = field.tiles.split(field.grid, *shooters).next();
        let (tile, alike) = first.expect("there is a shooter");
        shooters.cells ^= alike.cells;
        let view = self.views[field.tiles.index(tile)].get_or_init(|| self.view_from(field, tile));
        (alike.cells, view.as_deref())
    }

    fn view_from(&self, field: &Battlefield, origin: IVec2) -> Option<Box<TileView>> {
        let grid = field.grid;
        let tiles = &field.tiles;
        let in_range = tiles
            .rectangle(origin)
            .inflate(self.range)
            .intersect(grid.whole());
        let mut caster = ShadowCaster::new(tiles, &field.terrain.tiles, origin, in_range);
        if !tiles
            .parts_within(in_range)
            .any(|tile| caster.is_wall(tile))
        {
            return None;
        }
        caster.cast();

        let first_block = grid.block_of(in_range.min).0;
        let blocks = grid.block_of(in_range.max).0 - first_block + 1;
        let mut cells = vec![0; blocks.element_product() as usize];
        for run in caster.runs_seen() {
            for part in grid.cut(run.intersect(in_range)) {
                let place = part.block.0 - first_block;
                cells[(place.y * blocks.x + place.x) as usize] |= part.cells;
            }
        }
        Some(Box::new(TileView {
            first_block,
            blocks,
            cells,
        }))
    }
}

/// Finds the tiles that can be seen from one, in time with their number.
struct ShadowCaster<'a> {
    partition: &'a Partition,
    tiles: &'a [Tile],
    origin: IVec2,
    /// The tiles that matter.
    window: IRect,
    /// For those, row by row.
    is_seen: Vec<bool>,
}

impl<'a> ShadowCaster<'a> {
    fn new(partition: &'a Partition, tiles: &'a [Tile], origin: IVec2, in_range: IRect) -> Self {
        let window = IRect::from_corners(
            partition.part_at(in_range.min),
            partition.part_at(in_range.max),
        );
        Self {
            partition,
            tiles,
            origin,
            window,
            is_seen: vec![false; (window.size() + 1).element_product() as usize],
        }
    }

    fn is_wall(&self, tile: IVec2) -> bool {
        self.window.contains(tile) && self.tiles[self.partition.index(tile)] == Tile::Wall
    }

    fn see(&mut self, tile: IVec2) {
        if self.window.contains(tile) {
            let place = tile - self.window.min;
            self.is_seen[(place.y * (self.window.width() + 1) + place.x) as usize] = true;
        }
    }

    fn cast(&mut self) {
        self.see(self.origin);
        for direction in Direction::ALL {
            let forward = cells::unit_step(direction);
            self.cast_between_diagonals(forward);
            self.cast_along_diagonal(forward, forward.perp());
        }
    }

    /// The line touches the corners of the two tiles that it passes between.
    fn cast_along_diagonal(&mut self, forward: IVec2, sideways: IVec2) {
        let mut tile = self.origin;
        while self.window.contains(tile) {
            let next = tile + forward + sideways;
            if [tile + forward, tile + sideways, next]
                .into_iter()
                .any(|tile| self.is_wall(tile))
            {
                return;
            }
            self.see(next);
            tile = next;
        }
    }

    /// Goes out line by line, and keeps the open ranges of slope that no wall has touched. Slopes
    /// are quotients of small whole numbers, so equal ones are equal as floats.
    fn cast_between_diagonals(&mut self, forward: IVec2) {
        let mut gaps = vec![(-1.0, 1.0)];
        let mut depth = 1;
        while !gaps.is_empty() && self.window.contains(self.origin + depth * forward) {
            let middle = f64::from(depth);
            for (mut low, high) in std::mem::take(&mut gaps) {
                let first = ((low * middle - 1.0).floor() as i32).max(-depth);
                let last = ((high * middle + 1.0).ceil() as i32).min(depth);
                let start = low;
                for column in first..=last {
                    let tile = self.origin + depth * forward + column * forward.perp();
                    let across = f64::from(column);
                    if !self.is_wall(tile) {
                        if start < across / middle && across / middle < high {
                            self.see(tile);
                        }
                        continue;
                    }
                    let slopes = |edge: f64| [edge / (middle - 0.5), edge / (middle + 0.5)];
                    let shadow_start = slopes(across - 0.5).into_iter().fold(high, f64::min);
                    if low < shadow_start {
                        gaps.push((low, shadow_start));
                    }
                    low = slopes(across + 0.5).into_iter().fold(low, f64::max);
                }
                if low < high {
                    gaps.push((low, high));
                }
            }
            depth += 1;
        }
    }

    /// The cells of each stretch of a row of tiles that is seen.
    fn runs_seen(&self) -> Vec<IRect> {
        let mut runs = Vec::new();
        let rows = self.is_seen.chunks(self.window.width() as usize + 1);
        for (row, y) in rows.zip(self.window.min.y..) {
            let mut x = self.window.min.x;
            for run in row.chunk_by(|a, b| a == b) {
                let first = self.partition.rectangle(IVec2::new(x, y));
                x += run.len() as i32;
                if run[0] {
                    runs.push(first.union(self.partition.rectangle(IVec2::new(x - 1, y))));
                }
            }
        }
        runs
    }
}
