//! What Bevy draws this frame, in egui's points.

use bevy::prelude::Resource;
use egui::{Color32, Rect, Vec2, vec2};

use super::art::Picture;

/// The size of the backdrops.
pub const BACKDROP: Vec2 = vec2(1920.0, 1080.0);

pub struct Figure {
    pub picture: Picture,
    pub rect: Rect,
    pub tint: Color32,
    /// Clockwise, in radians.
    pub turn: f32,
    pub is_flipped: bool,
}

impl Figure {
    pub fn new(picture: Picture, rect: Rect) -> Self {
        Self {
            picture,
            rect,
            tint: Color32::WHITE,
            turn: 0.0,
            is_flipped: false,
        }
    }
}

#[derive(Resource)]
pub struct Scenery {
    pub viewport: Rect,
    /// Back to front.
    pub figures: Vec<Figure>,
}

impl Default for Scenery {
    fn default() -> Self {
        Self {
            viewport: Rect::ZERO,
            figures: Vec::new(),
        }
    }
}

impl Scenery {
    pub fn begin(&mut self, viewport: Rect) {
        self.viewport = viewport;
        self.figures.clear();
    }

    /// Covers the window with a scene.
    pub fn backdrop(&mut self, scene: &str, tint: Color32) {
        let size = BACKDROP * (self.viewport.size() / BACKDROP).max_elem();
        let rect = Rect::from_center_size(self.viewport.center(), size);
        self.figures.push(Figure {
            tint,
            ..Figure::new(Picture::scene(scene), rect)
        });
    }
}
