//! How each beat moves the fighters, and what flies about in it.

use std::f32::consts::{PI, TAU};

use egui::{Color32, Pos2, Rect, Vec2, lerp, vec2};

use super::animation::{Animation, Beat};
use super::places::Places;
use crate::battle::Cast;
use crate::gui::look::art::Picture;
use crate::gui::look::scenery::Figure;
use crate::gui::look::theme;
use crate::rules::{Icon, Side};

pub fn ease(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

fn forward(side: Side) -> f32 {
    if side == Side::Hero { 1.0 } else { -1.0 }
}

/// Moves a fighter by the beats under way.
pub fn move_fighter(
    figure: &mut Figure,
    side: Side,
    animation: &Animation,
    now: f64,
    places: Places,
) {
    let forward = forward(side);
    for (beat, t) in animation.playing(now) {
        let swell = (t * PI).sin();
        let shift = match (beat, side) {
            (Beat::Throw(Icon::Sword | Icon::Claw | Icon::Shield | Icon::Stun), Side::Hero)
            | (Beat::Lunge, Side::Array) => vec2(forward * 0.5 * swell, -0.05 * swell),
            (Beat::Throw(_), Side::Hero) => vec2(0.1 * swell, 0.0),
            (Beat::Eat, Side::Hero) => vec2(0.0, -0.06 * (t * TAU).sin().abs()),
            (Beat::Flourish(user, _), _) if user == side => vec2(0.0, -0.06 * swell),
            (Beat::Miss(dodger), _) if dodger == side => vec2(-forward * 0.32, -0.2) * swell,
            (Beat::Guard(user), _) if user == side => {
                figure.rect.min.y += figure.rect.height() * 0.1 * swell;
                Vec2::ZERO
            }
            (Beat::Block(user), _) if user == side => {
                figure.tint = figure.tint.lerp_to_gamma(theme::TEAL, 0.7 * (1.0 - t));
                Vec2::ZERO
            }
            (Beat::Stun(victim), _) if victim == side => {
                figure.turn += 0.2 * (t * 2.0 * TAU).sin() * swell;
                Vec2::ZERO
            }
            (Beat::Bite(victim) | Beat::Poison(victim), _) if victim == side => {
                figure.tint = figure.tint.lerp_to_gamma(theme::LEAF, 1.0 - t);
                Vec2::ZERO
            }
            (Beat::Fumble(user), _) if user == side => vec2(0.03 * (t * 3.0 * TAU).sin(), 0.0),
            (Beat::Hit(struck), _) if struck == side => {
                figure.tint = figure.tint.lerp_to_gamma(theme::CORAL, 1.0 - t);
                vec2(-forward * 0.09 * (1.0 - t) * (t * 2.0 * TAU).cos(), 0.0)
            }
            _ => Vec2::ZERO,
        };
        figure.rect = figure.rect.translate(shift * places.size);
        figure.turn += shift.x * 0.35;
    }
}

pub fn topple(figure: &mut Figure, t: f32, away: f32) {
    figure.turn += away * ease(t) * PI / 2.0;
    figure.rect = figure
        .rect
        .translate(vec2(away * 0.2, 0.2) * figure.rect.width() * ease(t));
}

/// Whatever flies about during a beat.
pub fn add_props(
    (beat, t): (Beat, f32),
    animation: &Animation,
    places: Places,
    cast: &Cast,
    figures: &mut Vec<Figure>,
) {
    let (hero, foe, size) = (
        places.hero().center(),
        places.foe(0.0).center(),
        places.size,
    );
    let arc = |from: Pos2, to: Pos2, height: f32| {
        from.lerp(to, t) - vec2(0.0, height * size * (t * PI).sin())
    };
    let mut prop = |picture: Picture, centre: Pos2, scale: f32, turn: f32, tint: Color32| {
        figures.push(Figure {
            turn,
            tint,
            ..Figure::new(
                picture,
                Rect::from_center_size(centre, Vec2::splat(size * scale)),
            )
        });
    };
    let (solid, fading) = (Color32::WHITE, Color32::WHITE.gamma_multiply(1.0 - t * t));
    let played = |side: Side| {
        animation
            .played(side)
            .map(|id| Picture::of_move(cast.rulebook().rule(id)))
    };
    let art = |side: Side, icon: Icon| played(side).unwrap_or_else(|| Picture::of_icon(icon));
    let in_front = |side: Side| {
        places.of(side).center() + vec2(forward(side) * places.of(side).width() * 0.4, size * 0.08)
    };
    match beat {
        Beat::Throw(icon @ (Icon::Sword | Icon::Claw)) => prop(
            art(Side::Hero, icon),
            arc(hero, foe, 0.1),
            0.42,
            lerp(-1.4..=1.3, t),
            solid,
        ),
        Beat::Throw(icon @ Icon::Bomb) => prop(
            Picture::of_icon(icon),
            arc(hero, foe, 0.55),
            0.3,
            t * 4.0,
            solid,
        ),
        Beat::Throw(icon @ Icon::Boomerang) => prop(
            Picture::of_icon(icon),
            arc(hero, foe, 0.18),
            0.3,
            t * 2.5 * TAU,
            solid,
        ),
        Beat::Throw(icon) => prop(art(Side::Hero, icon), arc(hero, foe, 0.18), 0.3, t, solid),
        Beat::Eat => prop(
            Picture::of_icon(Icon::Lettuce),
            hero + vec2(0.3 - 0.15 * t, 0.0) * size,
            0.3,
            0.0,
            fading,
        ),
        Beat::Flourish(side, icon) => prop(
            art(side, icon),
            places.of(side).center(),
            0.3 + 0.2 * t,
            0.0,
            fading,
        ),
        Beat::Bite(side) => prop(
            Picture::of_icon(Icon::Poison),
            places.of(side).center() - vec2(0.0, t * size * 0.2),
            0.25,
            0.0,
            fading,
        ),
        Beat::Hit(side) => prop(
            Picture::icon("spark"),
            places.of(side).center(),
            0.5,
            t,
            fading,
        ),
        Beat::Guard(side) => {
            let risen = ease((t * 2.0).min(1.0));
            let at = in_front(side) + vec2(0.0, (1.0 - risen) * size * 0.25);
            prop(
                Picture::of_icon(Icon::Shield),
                at,
                0.2 + 0.35 * risen,
                0.0,
                solid.gamma_multiply(1.0 - t.powi(6)),
            );
        }
        Beat::Block(side) => {
            let knock = -forward(side) * 0.3 * (1.0 - t) * (t * 2.0 * TAU).cos();
            prop(
                Picture::of_icon(Icon::Shield),
                in_front(side),
                0.6,
                knock,
                fading,
            );
            for angle in [-0.9_f32, -0.2, 0.5] {
                let away = vec2(forward(side) * angle.cos(), angle.sin()) * size * (0.2 + 0.35 * t);
                prop(
                    Picture::icon("spark"),
                    in_front(side) + away,
                    0.14,
                    t * 3.0,
                    fading,
                );
            }
        }
        Beat::Poison(side) => {
            for (across, speed) in [(-0.25, 0.5), (-0.08, 0.8), (0.1, 0.6), (0.26, 0.9)] {
                let at = places.of(side).center()
                    + vec2(across + 0.03 * (t * TAU).sin(), 0.3 - speed * t * 0.7) * size;
                prop(Picture::of_icon(Icon::Poison), at, 0.17, 0.0, fading);
            }
        }
        Beat::Stun(side) => {
            for step in 0..4 {
                let round = Vec2::angled((step as f32 / 4.0 + t) * TAU) * vec2(0.3, 0.08);
                prop(
                    Picture::icon("star"),
                    places.of(side).center_top() + (round + vec2(0.0, 0.15)) * size,
                    0.15,
                    t * 4.0,
                    fading,
                );
            }
        }
        Beat::Magick(side) => {
            for step in 0..7 {
                let at = places.of(side).center()
                    + Vec2::angled(step as f32 * TAU / 7.0 + t * 2.0) * size * (0.25 + 0.25 * t);
                prop(Picture::icon("charisma"), at, 0.15, 0.0, fading);
            }
        }
        Beat::Loot(loot) => prop(
            Picture::of_item(loot.key(cast)),
            arc(foe, hero, 0.45),
            0.3,
            0.0,
            solid,
        ),
        Beat::Death(side) => prop(
            Picture::icon("skull"),
            places.of(side).center() - vec2(0.0, t * size * 0.4),
            0.25,
            0.0,
            fading,
        ),
        Beat::Lunge | Beat::Miss(_) | Beat::Emerge | Beat::Fumble(_) | Beat::Note(_) => {}
    }
}
