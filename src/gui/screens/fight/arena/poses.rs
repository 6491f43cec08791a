//! How each beat moves and tints a creature. In the formulas, `t` runs from 0 to 1 over the beat.

use std::f32::consts::{PI, TAU};

use egui::{Vec2, vec2};

use super::beat::Beat;
use super::layout::forward;
use crate::gui::look::scenery::Figure;
use crate::gui::look::theme;
use crate::rules::{Icon, Side};

/// Poses the figure of the creature that fights for `side`. `scale` is the arena's.
pub fn pose(figure: &mut Figure, side: Side, beat: Beat, t: f32, scale: f32) {
    if actor(beat) != Some(side) {
        return;
    }

    let shift = shift(side, beat, t);
    figure.rect = figure.rect.translate(shift * scale);
    figure.turn += shift.x * 0.35;

    let fade = 1.0 - t;
    match beat {
        Beat::Guard(_) => figure.rect.min.y += figure.rect.height() * 0.1 * rise_and_fall(t),
        Beat::Stun(_) => figure.turn += 0.2 * (t * 2.0 * TAU).sin() * rise_and_fall(t),
        Beat::Block(_) => figure.tint = figure.tint.lerp_to_gamma(theme::TEAL, 0.7 * fade),
        Beat::Hit(_) => figure.tint = figure.tint.lerp_to_gamma(theme::CORAL, fade),
        Beat::Poison(_) | Beat::PoisonDamage(_) => {
            figure.tint = figure.tint.lerp_to_gamma(theme::LEAF, fade)
        }
        _ => {}
    }
}

/// Tips a dying creature over backwards.
pub fn topple(figure: &mut Figure, side: Side, t: f32) {
    let backward = -forward(side);
    figure.turn += backward * ease(t) * PI / 2.0;
    let shift = vec2(backward * 0.2, 0.2) * figure.rect.width() * ease(t);
    figure.rect = figure.rect.translate(shift);
}

/// From 0 to 1, starting and ending slowly.
pub fn ease(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

/// From 0 to 1, and back.
pub fn rise_and_fall(t: f32) -> f32 {
    (t * PI).sin()
}

/// The side whose creature a beat poses.
fn actor(beat: Beat) -> Option<Side> {
    match beat {
        Beat::Throw(_) | Beat::Eat | Beat::OutOfBombs => Some(Side::Hero),
        Beat::Lunge => Some(Side::Array),
        Beat::MoveOnSelf(side, _)
        | Beat::Hit(side)
        | Beat::Miss(side)
        | Beat::Guard(side)
        | Beat::Block(side)
        | Beat::Poison(side)
        | Beat::PoisonDamage(side)
        | Beat::Stun(side) => Some(side),
        Beat::Words(_) | Beat::Magick(_) | Beat::Death(_) | Beat::Loot(_) | Beat::Emerge => None,
    }
}

/// How far from its place the creature is, in units of the arena's scale.
fn shift(side: Side, beat: Beat, t: f32) -> Vec2 {
    let forward = forward(side);
    let reach = rise_and_fall(t);
    match beat {
        Beat::Lunge | Beat::Throw(Icon::Sword | Icon::Claw | Icon::Shield | Icon::Stun) => {
            vec2(forward * 0.5, -0.05) * reach
        }
        Beat::Throw(_) => vec2(0.1, 0.0) * reach,
        Beat::MoveOnSelf(..) => vec2(0.0, -0.06) * reach,
        Beat::Miss(_) => vec2(-forward * 0.32, -0.2) * reach,
        Beat::Eat => vec2(0.0, -0.06 * (t * TAU).sin().abs()),
        Beat::OutOfBombs => vec2(0.03 * (t * 3.0 * TAU).sin(), 0.0),
        Beat::Hit(_) => vec2(-forward * 0.09 * (1.0 - t) * (t * 2.0 * TAU).cos(), 0.0),
        _ => Vec2::ZERO,
    }
}
