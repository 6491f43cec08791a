//! Where the creatures stand in the arena.

use egui::{Rect, Ui, Vec2, lerp, pos2};

use crate::rules::Side;

/// The foes that are drawn behind the one that fights.
pub const WAITING_FOES_SHOWN: usize = 5;

/// From the top of the arena to the foot of the log, when that is between the plates.
pub const LOG_DEPTH: f32 = 100.0;

#[derive(Clone, Copy)]
pub struct ArenaLayout {
    pub area: Rect,
    /// The height on the screen of the creatures' feet.
    pub floor: f32,
    /// The height of an ordinary foe, by which all else in the arena is measured.
    pub scale: f32,
}

impl ArenaLayout {
    /// The arena is whatever the panels have left.
    pub fn of(ui: &Ui) -> Self {
        let area = ui.available_rect_before_wrap();
        let scale = (area.height() * 0.82)
            .min(area.height() * 0.3 + 110.0)
            .min(area.width() * 0.21);
        Self {
            area,
            floor: area.bottom() - (area.height() - scale) * 0.22,
            scale,
        }
    }

    /// The place of the creature that fights for a side.
    pub fn place_of(self, side: Side) -> Rect {
        match side {
            Side::Hero => {
                let x = self.area.center().x - self.scale * 0.95;
                square_standing_at(x, self.floor, self.scale * 0.78)
            }
            Side::Array => self.place_in_queue(0.0),
        }
    }

    /// Place 0 is the array's head. A fraction is on its way between two places.
    pub fn place_in_queue(self, place: f32) -> Rect {
        let head_x = self.area.center().x + self.scale * 0.5;
        let first_waiting_x = head_x + self.scale * 0.85;
        let queue_width = self.area.right() - first_waiting_x - self.scale * 0.3;
        let spacing = (queue_width / (WAITING_FOES_SHOWN - 1) as f32).min(self.scale * 0.42);

        // The step back from the head is a long one, and those after it are short.
        let long_step = place.min(1.0);
        let short_steps = (place - 1.0).max(0.0);
        let x = lerp(head_x..=first_waiting_x, long_step) + spacing * short_steps;
        let floor = self.floor - self.scale * (0.12 * long_step + 0.035 * short_steps);
        let height = self.scale * (1.0 - 0.52 * long_step - 0.035 * short_steps);
        square_standing_at(x, floor, height)
    }
}

pub fn square_standing_at(x: f32, floor: f32, height: f32) -> Rect {
    Rect::from_min_size(pos2(x - height / 2.0, floor - height), Vec2::splat(height))
}

/// The direction along x in which a side faces.
pub fn forward(side: Side) -> f32 {
    match side {
        Side::Hero => 1.0,
        Side::Array => -1.0,
    }
}
