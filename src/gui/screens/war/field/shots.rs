//! Arrows in flight, and the bursts of blasts.

use std::collections::HashSet;
use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};

use super::super::lens::{Lens, white_noise};
use super::super::worker::Shot;
use super::frame::{FieldFrame, seed_of_blow};
use crate::gui::look::{sides, theme};

/// However fast the ticks, a shot can be followed by eye.
const FLIGHT_SECONDS: f32 = 0.5;
const BURST_SECONDS: f32 = 0.45;
/// A volley leaves over so long, and not as one.
const RAGGEDNESS_SECONDS: f32 = 0.2;
const MAX_FLYING: usize = 420;
/// The top of a shot's arc, as a share of its length.
const ARC_HEIGHT: f32 = 0.16;
const FLAME: Color32 = Color32::from_rgb(0xFF, 0x8A, 0x2A);
const FLASH: Color32 = Color32::from_rgb(0xFF, 0xF0, 0xB4);

/// The shots that are in the air. They outlast their ticks.
#[derive(Default)]
pub struct Volleys(Vec<FlyingShot>);

struct FlyingShot {
    shot: Shot,
    /// In seconds.
    loosed_at: f64,
}

impl Volleys {
    /// Takes the share of the room that is due to so many seconds, and one shot at a time from any cell.
    pub fn loose(&mut self, shots: &[Shot], now: f64, seconds: f32) {
        self.forget_spent(now);
        let share = (MAX_FLYING as f32 * seconds / FLIGHT_SECONDS).ceil() as usize;
        let room = share.min(MAX_FLYING - self.0.len());

        let shooter = |shot: &Shot| seed_of_blow(shot.from);
        let is_in_air = |flying: &&FlyingShot| now - flying.loosed_at < FLIGHT_SECONDS.into();
        let in_air = self.0.iter().filter(is_in_air);
        let busy: HashSet<u32> = in_air.map(|flying| shooter(&flying.shot)).collect();
        for &shot in shots
            .iter()
            .filter(|shot| !busy.contains(&shooter(shot)))
            .take(room)
        {
            let delay = RAGGEDNESS_SECONDS * white_noise(shooter(&shot), 6);
            let loosed_at = now + f64::from(delay);
            self.0.push(FlyingShot { shot, loosed_at });
        }
    }

    fn forget_spent(&mut self, now: f64) {
        self.0
            .retain(|flying| ((now - flying.loosed_at) as f32) < lifetime_of(&flying.shot));
    }

    /// `latest` are the last tick's, which hang in the air while the war stands still.
    /// Returns whether any is moving.
    pub fn show(&mut self, frame: &FieldFrame, latest: &[Shot]) -> bool {
        let painter = frame.ui.painter();
        let motion = frame.motion;
        if motion.is_playing && !motion.is_reduced {
            self.forget_spent(motion.now);
            if frame.skips_ticks {
                // The last tick's shots stand for those of the ticks that aren't seen.
                self.loose(latest, motion.now, frame.ui.input(|input| input.stable_dt));
            }
            for flying in self.0.iter().rev() {
                paint_shot(
                    painter,
                    frame.lens,
                    &flying.shot,
                    (motion.now - flying.loosed_at) as f32,
                );
            }
            return !self.0.is_empty() || (frame.skips_ticks && !latest.is_empty());
        }

        self.0.clear();
        let mut is_moving = false;
        for shot in latest.iter().rev() {
            let mut age = age_at_rest(shot);
            if !motion.is_reduced && frame.tick_age < age {
                age = frame.tick_age;
                is_moving = true;
            }
            paint_shot(painter, frame.lens, shot, age);
        }
        is_moving
    }
}

/// In seconds, as are the next two. A blast in contact bursts at once.
fn flight_of(shot: &Shot) -> f32 {
    if shot.from.distance(shot.to) > 1.0 {
        FLIGHT_SECONDS
    } else {
        0.0
    }
}

fn lifetime_of(shot: &Shot) -> f32 {
    if shot.blast > 0 {
        flight_of(shot) + BURST_SECONDS
    } else {
        flight_of(shot)
    }
}

fn age_at_rest(shot: &Shot) -> f32 {
    let own_phase = white_noise(seed_of_blow(shot.from), 7);
    if shot.blast > 0 {
        flight_of(shot) + BURST_SECONDS * (0.2 + 0.3 * own_phase)
    } else {
        FLIGHT_SECONDS * (0.25 + 0.65 * own_phase)
    }
}

fn paint_shot(painter: &Painter, lens: Lens, shot: &Shot, age: f32) {
    if age < 0.0 {
        return;
    }
    let flight = flight_of(shot);
    let arc = ShotArc {
        from: lens.to_screen(shot.from),
        to: lens.to_screen(shot.to),
    };
    if age >= flight {
        paint_burst(painter, lens, shot, (age - flight) / BURST_SECONDS);
    } else if shot.blast > 0 {
        paint_fireball(painter, lens, arc, age / flight);
    } else {
        paint_arrow(painter, lens, shot, arc, age / flight);
    }
}

/// On the screen.
#[derive(Clone, Copy)]
struct ShotArc {
    from: Pos2,
    to: Pos2,
}

impl ShotArc {
    fn at(self, progress: f32) -> Pos2 {
        let height = 4.0 * ARC_HEIGHT * progress * (1.0 - progress) * self.from.distance(self.to);
        self.from.lerp(self.to, progress) - vec2(0.0, height)
    }
}

fn paint_arrow(painter: &Painter, lens: Lens, shot: &Shot, arc: ShotArc, progress: f32) {
    const MIN_ZOOM_FOR_HEADS: f32 = 10.0;

    let tip = arc.at(progress);
    let way = (arc.at(progress + 0.01) - tip).normalized();
    let length = (1.7 * lens.zoom).clamp(5.0, 13.0).max(0.7 * lens.zoom);
    let width = (0.045 * lens.zoom).max(1.1);
    let tail = tip - way * length;
    let colour = sides::colour(shot.side, 0);

    let wake = arc
        .at((progress - 0.3).max(0.0))
        .lerp(arc.at(progress), 0.3);
    painter.line_segment([wake, tip], (width, colour.gamma_multiply(0.22)));
    painter.line_segment([tail, tip], (width + 1.4, theme::INK.gamma_multiply(0.55)));
    painter.line_segment([tail, tip], (width, theme::PARCHMENT));
    if lens.zoom < MIN_ZOOM_FOR_HEADS {
        return;
    }

    let aside = way.rot90() * length * 0.11;
    let neck = tip - way * length * 0.2;
    let head = vec![tip + way * width, neck - aside, neck + aside];
    painter.add(Shape::convex_polygon(head, Color32::WHITE, Stroke::NONE));
    for aside in [aside, -aside] {
        painter.line_segment(
            [tail + way * length * 0.2, tail + aside],
            (width * 1.3, colour),
        );
    }
}

fn paint_fireball(painter: &Painter, lens: Lens, arc: ShotArc, progress: f32) {
    const EMBERS: u8 = 5;

    let radius = (0.22 * lens.zoom).max(2.2);
    for ember in (1..=EMBERS).rev() {
        let heat = 1.0 - f32::from(ember) / f32::from(EMBERS + 1);
        let point = arc.at((progress - 0.035 * f32::from(ember)).max(0.0));
        painter.circle_filled(
            point,
            radius * (0.4 + heat),
            FLAME.gamma_multiply(0.6 * heat),
        );
    }
    painter.circle_filled(arc.at(progress), radius * 1.4, FLAME);
    painter.circle_filled(arc.at(progress), radius * 0.85, FLASH);
}

/// Its ring grows to the edge of the cells that the blast reaches.
fn paint_burst(painter: &Painter, lens: Lens, shot: &Shot, progress: f32) {
    const RAYS: u32 = 9;
    const MIN_RADIUS: f32 = 5.0;

    let centre = lens.to_screen(shot.to);
    let full_radius = ((shot.blast as f32 + 0.5) * lens.zoom).max(MIN_RADIUS);
    let radius = full_radius * (1.0 - (1.0 - progress).powi(5));
    let heat = (1.0 - progress).max(0.0);
    let width = (0.05 * full_radius).max(1.2);

    // It adds light and hides nothing, since many may lie on the same creatures.
    let glow = |colour: Color32, strength: f32| colour.gamma_multiply(strength * heat).additive();
    painter.circle_filled(centre, radius, glow(FLAME, 0.4));
    painter.circle_filled(centre, 0.65 * radius, glow(FLAME, 0.35));
    painter.circle_filled(centre, 0.45 * radius * heat, glow(FLASH, 0.6));
    painter.circle_stroke(centre, radius, (width, FLAME.gamma_multiply(heat)));

    let seed = seed_of_blow(shot.to);
    for ray in 0..RAYS {
        let turn = (ray as f32 + white_noise(seed, ray)) / RAYS as f32;
        let way = Vec2::angled(TAU * turn) * radius * (0.7 + 0.3 * white_noise(ray, seed));
        painter.line_segment(
            [centre + way * 0.7, centre + way],
            (0.7 * width, FLASH.gamma_multiply(heat)),
        );
    }
}
