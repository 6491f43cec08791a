//! A battle's ground and regiments, as a small flat map.

use egui::{Color32, Mesh, Painter, Rect, StrokeKind, vec2};

use crate::gui::look::{sides, theme};
use crate::scenario::terrain::{Area, Terrain, Tile};
use crate::scenario::{Armies, GroundLook};

/// As large as fits in `room`, and in the middle of it.
pub fn paint(painter: &Painter, room: Rect, armies: &Armies) {
    let terrain = &armies.terrain;
    let [width, height] = terrain.size().map(|cells| cells as f32);
    let points_a_cell = (room.size() / vec2(width, height)).min_elem();
    let map = Rect::from_center_size(room.center(), vec2(width, height) * points_a_cell);
    let place = |area: &Area| {
        let [left, top, width, height] = area
            .corner_and_size()
            .map(|cells| cells as f32 * points_a_cell);
        Rect::from_min_size(map.min + vec2(left, top), vec2(width, height))
    };

    // A mesh has no soft edges, which would show as seams between the tiles.
    let mut ground = Mesh::default();
    for (index, &tile) in terrain.tiles.iter().enumerate() {
        ground.add_colored_rect(place(&terrain.area_of(index)), colour_of(terrain, tile));
    }
    painter.add(ground);
    painter.rect_stroke(map, 0, (1.5, theme::INK), StrokeKind::Outside);

    for (side, regiment) in armies.all() {
        let rect = place(&regiment.area);
        let colour = sides::colour(side, 0);
        if regiment.arrives == 0 {
            painter.rect(rect, 1, colour, (0.7, theme::INK), StrokeKind::Outside);
        } else {
            painter.rect_stroke(rect, 1, (1.0, colour), StrokeKind::Inside);
        }
    }
}

fn colour_of(terrain: &Terrain, tile: Tile) -> Color32 {
    match (tile, terrain.kind_of(tile).map(|kind| kind.look)) {
        (Tile::Wall, _) => Color32::from_rgb(0x7C, 0x78, 0x8E),
        (Tile::Water, _) => Color32::from_rgb(0x22, 0x48, 0x76),
        (Tile::Crossing, _) | (_, Some(GroundLook::Road)) => Color32::from_rgb(0x70, 0x5E, 0x48),
        (_, Some(GroundLook::Hill)) => Color32::from_rgb(0x66, 0x70, 0x44),
        (_, Some(GroundLook::Forest)) => Color32::from_rgb(0x1B, 0x36, 0x26),
        (_, Some(GroundLook::Marsh)) => Color32::from_rgb(0x33, 0x50, 0x52),
        (_, None) => Color32::from_rgb(0x36, 0x50, 0x3A),
    }
}
