//! What flies about during each beat: weapons, sparks, shields and loot.

use std::f32::consts::TAU;

use egui::{Color32, Pos2, Rect, Vec2, lerp, vec2};

use super::animation::Animation;
use super::beat::Beat;
use super::layout::{ArenaLayout, forward};
use super::poses::{ease, rise_and_fall};
use crate::battle::Cast;
use crate::gui::look::art::Picture;
use crate::gui::look::scenery::Figure;
use crate::rules::{Icon, Side};

/// Makes the props of one beat. Sizes and distances are in units of the arena's scale.
pub struct PropMaker<'a> {
    pub animation: &'a Animation,
    pub cast: &'a Cast,
    pub layout: ArenaLayout,
    /// How far along the beat is, from 0 to 1.
    pub t: f32,
}

impl PropMaker<'_> {
    pub fn props_of(&self, beat: Beat) -> Vec<Figure> {
        let t = self.t;
        match beat {
            Beat::Throw(icon) => vec![self.thrown(icon)],
            Beat::Eat => {
                let at = self.beside(Side::Hero, vec2(0.3 - 0.15 * t, 0.0));
                vec![self.fading(Picture::of_icon(Icon::Lettuce), at, 0.3)]
            }
            Beat::MoveOnSelf(side, icon) => {
                let picture = self.picture_of_move(side, icon);
                vec![self.fading(picture, self.centre(side), 0.3 + 0.2 * t)]
            }
            Beat::Hit(side) => {
                let spark = self.fading(Picture::icon("spark"), self.centre(side), 0.5);
                vec![turned(spark, t)]
            }
            Beat::Guard(side) => vec![self.rising_shield(side)],
            Beat::Block(side) => self.struck_shield(side),
            Beat::Poison(side) => self.bubbles(side),
            Beat::PoisonDamage(side) => {
                let at = self.beside(side, vec2(0.0, -0.2 * t));
                vec![self.fading(Picture::of_icon(Icon::Poison), at, 0.25)]
            }
            Beat::Stun(side) => self.circling_stars(side),
            Beat::Magick(side) => self.widening_ring(side),
            Beat::Death(side) => {
                let at = self.beside(side, vec2(0.0, -0.4 * t));
                vec![self.fading(Picture::icon("skull"), at, 0.25)]
            }
            Beat::Loot(loot) => {
                let picture = Picture::of_item(loot.key(self.cast));
                vec![self.solid(picture, self.in_flight_from(Side::Array, 0.45), 0.3)]
            }
            Beat::Lunge | Beat::Miss(_) | Beat::Emerge | Beat::OutOfBombs | Beat::Words(_) => {
                Vec::new()
            }
        }
    }

    fn thrown(&self, icon: Icon) -> Figure {
        let t = self.t;
        let picture = match icon {
            Icon::Bomb | Icon::Boomerang => Picture::of_icon(icon),
            _ => self.picture_of_move(Side::Hero, icon),
        };
        let (arc_height, size, turn) = match icon {
            Icon::Sword | Icon::Claw => (0.1, 0.42, lerp(-1.4..=1.3, t)),
            Icon::Bomb => (0.55, 0.3, t * 4.0),
            Icon::Boomerang => (0.18, 0.3, t * 2.5 * TAU),
            _ => (0.18, 0.3, t),
        };
        let at = self.in_flight_from(Side::Hero, arc_height);
        turned(self.solid(picture, at, size), turn)
    }

    fn rising_shield(&self, side: Side) -> Figure {
        let risen = ease((self.t * 2.0).min(1.0));
        let at = self.in_front_of(side) + vec2(0.0, (1.0 - risen) * 0.25) * self.layout.scale;
        Figure {
            tint: Color32::WHITE.gamma_multiply(1.0 - self.t.powi(6)),
            ..self.solid(Picture::of_icon(Icon::Shield), at, 0.2 + 0.35 * risen)
        }
    }

    /// A shield that shudders, and the sparks that fly off it.
    fn struck_shield(&self, side: Side) -> Vec<Figure> {
        const SPARK_ANGLES: [f32; 3] = [-0.9, -0.2, 0.5];

        let t = self.t;
        let centre = self.in_front_of(side);
        let shudder = -forward(side) * 0.3 * (1.0 - t) * (t * 2.0 * TAU).cos();
        let shield = self.fading(Picture::of_icon(Icon::Shield), centre, 0.6);

        let mut props = vec![turned(shield, shudder)];
        for angle in SPARK_ANGLES {
            let direction = vec2(forward(side) * angle.cos(), angle.sin());
            let at = centre + direction * self.layout.scale * (0.2 + 0.35 * t);
            props.push(turned(
                self.fading(Picture::icon("spark"), at, 0.14),
                t * 3.0,
            ));
        }
        props
    }

    fn bubbles(&self, side: Side) -> Vec<Figure> {
        /// Where across the creature each one is, and how fast it rises.
        const BUBBLES: [(f32, f32); 4] = [(-0.25, 0.5), (-0.08, 0.8), (0.1, 0.6), (0.26, 0.9)];

        let wobble = 0.03 * (self.t * TAU).sin();
        let bubble = |(across, speed): (f32, f32)| {
            let at = self.beside(side, vec2(across + wobble, 0.3 - speed * self.t * 0.7));
            self.fading(Picture::of_icon(Icon::Poison), at, 0.17)
        };
        BUBBLES.map(bubble).into()
    }

    fn circling_stars(&self, side: Side) -> Vec<Figure> {
        const STARS: u8 = 4;

        let head = self.layout.place_of(side).center_top();
        let star = |index: u8| {
            let angle = (f32::from(index) / f32::from(STARS) + self.t) * TAU;
            let offset = Vec2::angled(angle) * vec2(0.3, 0.08) + vec2(0.0, 0.15);
            let at = head + offset * self.layout.scale;
            turned(self.fading(Picture::icon("star"), at, 0.15), self.t * 4.0)
        };
        (0..STARS).map(star).collect()
    }

    fn widening_ring(&self, side: Side) -> Vec<Figure> {
        const SPARKLES: u8 = 7;

        let radius = 0.25 + 0.25 * self.t;
        let sparkle = |index: u8| {
            let angle = f32::from(index) * TAU / f32::from(SPARKLES) + self.t * 2.0;
            let at = self.beside(side, Vec2::angled(angle) * radius);
            self.fading(Picture::icon("charisma"), at, 0.15)
        };
        (0..SPARKLES).map(sparkle).collect()
    }

    /// The picture of the move that a side played, or else that of its icon.
    fn picture_of_move(&self, side: Side, icon: Icon) -> Picture {
        match self.animation.move_of(side) {
            Some(choice) => Picture::of_move(self.cast.rulebook().rule(choice)),
            None => Picture::of_icon(icon),
        }
    }

    fn centre(&self, side: Side) -> Pos2 {
        self.layout.place_of(side).center()
    }

    fn beside(&self, side: Side, offset: Vec2) -> Pos2 {
        self.centre(side) + offset * self.layout.scale
    }

    fn in_front_of(&self, side: Side) -> Pos2 {
        let place = self.layout.place_of(side);
        place.center()
            + vec2(
                forward(side) * place.width() * 0.4,
                self.layout.scale * 0.08,
            )
    }

    /// On an arc from one side's creature to the other's.
    fn in_flight_from(&self, side: Side, arc_height: f32) -> Pos2 {
        let along = self.centre(side).lerp(self.centre(side.other()), self.t);
        along - vec2(0.0, arc_height * self.layout.scale * rise_and_fall(self.t))
    }

    fn solid(&self, picture: Picture, centre: Pos2, size: f32) -> Figure {
        let size = Vec2::splat(self.layout.scale * size);
        Figure::new(picture, Rect::from_center_size(centre, size))
    }

    fn fading(&self, picture: Picture, centre: Pos2, size: f32) -> Figure {
        Figure {
            tint: Color32::WHITE.gamma_multiply(1.0 - self.t * self.t),
            ..self.solid(picture, centre, size)
        }
    }
}

fn turned(figure: Figure, turn: f32) -> Figure {
    Figure { turn, ..figure }
}
