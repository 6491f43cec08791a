//! Where the fighters stand in the arena.

use egui::{Rect, Vec2, lerp, pos2};

use crate::rules::Side;

pub const QUEUE_SHOWN: usize = 5;

#[derive(Clone, Copy)]
pub struct Places {
    pub area: Rect,
    pub floor: f32,
    /// The height of an ordinary foe.
    pub size: f32,
}

impl Places {
    pub fn new(area: Rect) -> Self {
        let size = (area.height() * 0.82)
            .min(area.height() * 0.3 + 110.0)
            .min(area.width() * 0.21);
        Self {
            area,
            floor: area.bottom() - (area.height() - size) * 0.22,
            size,
        }
    }

    pub fn standing(x: f32, floor: f32, side: f32) -> Rect {
        Rect::from_min_size(pos2(x - side / 2.0, floor - side), Vec2::splat(side))
    }

    pub fn hero(self) -> Rect {
        Self::standing(
            self.area.center().x - self.size * 0.95,
            self.floor,
            self.size * 0.78,
        )
    }

    /// Place 0 is the head. A fraction is on its way between two places.
    pub fn foe(self, place: f32) -> Rect {
        let head = self.area.center().x + self.size * 0.5;
        let (stepped, behind) = (place.min(1.0), (place - 1.0).max(0.0));
        let first = head + self.size * 0.85;
        let spacing = ((self.area.right() - first - self.size * 0.3) / (QUEUE_SHOWN - 1) as f32)
            .min(self.size * 0.42);
        let side = self.size * (1.0 - 0.52 * stepped - 0.035 * behind);
        Self::standing(
            lerp(head..=first, stepped) + spacing * behind,
            self.floor - self.size * (0.12 * stepped + 0.035 * behind),
            side,
        )
    }

    pub fn of(self, side: Side) -> Rect {
        if side == Side::Hero {
            self.hero()
        } else {
            self.foe(0.0)
        }
    }
}
