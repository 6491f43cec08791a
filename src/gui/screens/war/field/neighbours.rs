//! What lies round a tile, by which the edges of water, walls and hills are shaped.

use egui::emath::lerp;
use egui::{Vec2, vec2};

use crate::scenario::terrain::{Terrain, Tile};

/// Which of a tile and its eight neighbours are of some sort: a bit for each, row by row.
#[derive(Clone, Copy)]
pub struct TileNeighbours(u16);

impl TileNeighbours {
    /// Past the edge of the field, its last tiles go on.
    pub fn of(terrain: &Terrain, index: usize, is_of_sort: impl Fn(Tile) -> bool) -> Self {
        let [columns, rows] = terrain.counts();
        let mut bits = 0;
        for bit in 0..9 {
            let column = (index % columns + bit % 3).clamp(1, columns) - 1;
            let row = (index / columns + bit / 3).clamp(1, rows) - 1;
            bits |= u16::from(is_of_sort(terrain.tiles[row * columns + column])) << bit;
        }
        Self(bits)
    }

    pub fn any(self) -> bool {
        self.0 != 0
    }

    pub fn has(self, east: i32, south: i32) -> bool {
        self.0 >> (3 * (south + 1) + east + 1) & 1 == 1
    }

    /// The four tiles nearest a point of this one: itself, across, up or down, and diagonally.
    #[inline(always)]
    fn nearest(self, from_centre: Vec2) -> [bool; 4] {
        let east = from_centre.x.signum() as i32;
        let south = from_centre.y.signum() as i32;
        [
            self.has(0, 0),
            self.has(east, 0),
            self.has(0, south),
            self.has(east, south),
        ]
    }

    /// How much of the sort there is about a point of the tile, from 0 to 1.
    pub fn amount_at(self, in_tile: Vec2) -> f32 {
        let from_centre = in_tile - Vec2::splat(0.5);
        let [own, across, up_or_down, diagonal] = self.nearest(from_centre).map(f32::from);
        let in_own_row = lerp(own..=across, from_centre.x.abs());
        let in_next_row = lerp(up_or_down..=diagonal, from_centre.x.abs());
        lerp(in_own_row..=in_next_row, from_centre.y.abs())
    }

    /// Likewise, but with no crease at the middle of a tile, so that it can be lit as a slope.
    pub fn rounded_amount_at(self, in_tile: Vec2) -> f32 {
        let eased = |along: f32| {
            let from_centre = (along - 0.5).abs();
            0.5 + (from_centre * from_centre * (3.0 - 2.0 * from_centre)).copysign(along - 0.5)
        };
        self.amount_at(vec2(eased(in_tile.x), eased(in_tile.y)))
    }

    /// How far a point of the tile is from any other sort, in half tiles, up to 1.
    pub fn clearance_at(self, in_tile: Vec2) -> f32 {
        let from_centre = in_tile - Vec2::splat(0.5);
        let [_, across, up_or_down, diagonal] = self.nearest(from_centre);
        let to_corner = Vec2::splat(0.5) - from_centre.abs();

        let gap = |is_same_sort: bool, distance: f32| if is_same_sort { 0.5 } else { distance };
        let to_side = gap(across, to_corner.x).min(gap(up_or_down, to_corner.y));
        2.0 * to_side.min(gap(diagonal, to_corner.length()))
    }
}
