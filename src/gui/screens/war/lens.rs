//! Which cells show where on the screen.

use egui::{Pos2, Rect, Vec2, pos2};

use crate::scenario::terrain::{Area, Direction};
use crate::war::Position;

/// From this many points to a cell, creatures move as figures. Further off they are part of one texture.
const FIGURE_ZOOM: f32 = 24.0;
/// A texture of the view has no more texels than this, however large the window.
const MAX_TEXELS: f32 = 1_300_000.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Lens {
    pub screen: Rect,
    /// In cells.
    pub middle: Pos2,
    /// Points to a cell.
    pub zoom: f32,
    pub pixels_a_point: f32,
    /// All of its cells.
    pub field: Rect,
}

impl Lens {
    pub fn to_screen(self, cell: Pos2) -> Pos2 {
        self.screen.center() + (cell - self.middle) * self.zoom
    }

    pub fn to_cell(self, point: Pos2) -> Pos2 {
        self.middle + (point - self.screen.center()) / self.zoom
    }

    /// Where some cells lie on the screen.
    pub fn place(self, cells: Rect) -> Rect {
        Rect::from_min_max(self.to_screen(cells.min), self.to_screen(cells.max))
    }

    /// Those in view.
    pub fn cells(self) -> Rect {
        Rect::from_center_size(self.middle, self.screen.size() / self.zoom)
    }

    pub fn is_close(self) -> bool {
        self.zoom >= FIGURE_ZOOM
    }

    pub fn texels_a_cell(self) -> f32 {
        let max_texels_a_point = (MAX_TEXELS / self.screen.area().max(1.0)).sqrt();
        self.zoom * self.pixels_a_point.min(max_texels_a_point)
    }
}

/// The whole cells of a field that a rectangle touches. There is at least one.
pub fn area_under(cells: Rect, field_size: [u32; 2]) -> Area {
    Area([0, 1].map(|axis| {
        let start = (cells.min[axis] as u32).min(field_size[axis] - 1);
        let end = (cells.max[axis].ceil() as u32).clamp(start + 1, field_size[axis]);
        start..end
    }))
}

pub fn rect_of(area: &Area) -> Rect {
    let [columns, rows] = &area.0;
    Rect::from_min_max(
        pos2(columns.start as f32, rows.start as f32),
        pos2(columns.end as f32, rows.end as f32),
    )
}

pub fn whole_field(field_size: [u32; 2]) -> Area {
    Area(field_size.map(|length| 0..length))
}

pub fn cell_centre(position: Position) -> Pos2 {
    pos2(position.x.into(), position.y.into()) + Vec2::splat(0.5)
}

/// From a column and a row.
pub fn centre_of(cell: [u32; 2]) -> Pos2 {
    pos2(cell[0] as f32, cell[1] as f32) + Vec2::splat(0.5)
}

/// A cell long.
pub fn way_of(direction: Direction) -> Vec2 {
    match direction {
        Direction::East => Vec2::RIGHT,
        Direction::West => Vec2::LEFT,
        Direction::South => Vec2::DOWN,
        Direction::North => Vec2::UP,
    }
}

/// From 0 to 1, and always the same for the same two numbers. It is for looks alone.
#[inline(always)]
pub fn white_noise(a: u32, b: u32) -> f32 {
    let mixed = a.wrapping_mul(0x9E37_79B1) ^ b.wrapping_mul(0x85EB_CA77);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D);
    let mixed = (mixed ^ mixed >> 13).wrapping_mul(0x297A_2D39);
    // An `f32` holds 24 bits exactly.
    (mixed >> 8) as f32 / (1 << 24) as f32
}

/// From 0 to 1, with about one hill to a unit.
#[inline(always)]
pub fn smooth_noise(x: f32, y: f32) -> f32 {
    let smoothstep = |part: f32| part * part * (3.0 - 2.0 * part);
    let column = x as u32;
    let row = y as u32;
    let across = smoothstep(x - column as f32);
    let down = smoothstep(y - row as f32);

    let along =
        |row| white_noise(column, row) * (1.0 - across) + white_noise(column + 1, row) * across;
    along(row) * (1.0 - down) + along(row + 1) * down
}
