//! What is drawn over the field beside its creatures: falls, sparks, and rings round a filter's matches.

use std::f32::consts::{FRAC_PI_2, TAU};

use egui::{Color32, Pos2, Rect, Vec2, vec2};

use super::super::lens::white_noise;
use super::super::worker::DeathInView;
use super::frame::{FieldFrame, seed_of_blow};
use super::sprites::Sprites;
use crate::battle::Identity;
use crate::gui::look::art::Picture;
use crate::rules::Side;

pub const FALL_SECONDS: f32 = 0.7;
const DYING_TINT: Color32 = Color32::from_rgb(255, 170, 160);

pub struct FallingCreature {
    pub death: DeathInView,
    /// In seconds.
    pub since: f64,
}

/// Close up the fallen topple backwards and fade. From afar each is a puff of its regiment's colour.
pub fn show_falling(frame: &mut FieldFrame, falling: &[FallingCreature]) {
    let zoom = frame.lens.zoom;
    let puff = frame.texture(&Picture::icon("stain"), 24.0);

    let mut sprites = Sprites::default();
    for creature in falling {
        let look = frame.look(creature.death.cast_id);
        let centre = frame.lens.to_screen(creature.death.cell);
        let progress = (frame.motion.now - creature.since) as f32 / FALL_SECONDS;

        if frame.lens.is_close() {
            let faces_east = Identity::side_of(creature.death.cast_id) == Side::Hero;
            let flat_on_back = if faces_east { -FRAC_PI_2 } else { FRAC_PI_2 };
            let turn = (2.5 * progress).min(1.0).powi(2) * flat_on_back;
            let body = Rect::from_center_size(centre - vec2(0.0, 0.14 * zoom), Vec2::splat(zoom));
            let tint = DYING_TINT.gamma_multiply((2.0 - 2.0 * progress).min(1.0));
            let is_flipped = faces_east != look.faces_east;
            sprites.add(look.texture, body, tint, is_flipped, turn);
        } else {
            let size = (zoom * 1.2).max(3.0) * (1.0 + 1.6 * progress);
            let tint = look.colour.gamma_multiply(0.6 * (1.0 - progress));
            let rect = Rect::from_center_size(centre, Vec2::splat(size));
            sprites.add_plain(puff, rect, tint);
        }
    }
    sprites.draw(frame.ui.painter());
}

pub fn show_sparks(frame: &mut FieldFrame, sparks: &[Pos2]) {
    let zoom = frame.lens.zoom;
    let full_size = (3.0 * zoom).clamp(11.0, 16.0).max(0.5 * zoom);
    let texture = frame.texture(&Picture::icon("blow"), full_size);

    let mut sprites = Sprites::default();
    for &spark in sparks {
        let seed = seed_of_blow(spark);
        let glow = if frame.motion.is_playing && !frame.motion.is_reduced {
            0.25 + 0.75 * (frame.swing_progress(seed) * TAU).sin().abs()
        } else {
            // At rest they stay, to show where the fighting is.
            0.35 + 0.65 * white_noise(seed, 2)
        };

        let size = Vec2::splat(full_size * (0.55 + 0.6 * glow));
        let rect = Rect::from_center_size(frame.lens.to_screen(spark), size);
        let tint = Color32::WHITE.gamma_multiply((1.3 * glow).min(1.0));
        sprites.add_plain(texture, rect, tint);
    }
    sprites.draw(frame.ui.painter());
}

pub fn show_match_rings(frame: &FieldFrame, matches: &[Pos2]) {
    let painter = frame.ui.painter();
    let radius = (0.8 * frame.lens.zoom).max(8.0);
    for &cell in matches {
        painter.circle_stroke(frame.lens.to_screen(cell), radius, (1.5, Color32::WHITE));
    }
}
