//! The war in motion: its latest painting, and the steps, blows and falls since the one before.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI};

use egui::{Align2, Color32, Pos2, Rect, TextureHandle, TextureId, TextureOptions, Ui, Vec2, vec2};

use super::super::lens::{Lens, scatter};
use super::super::worker::{Painting, Soldier};
use super::sprites::Sprites;
use crate::battle::{CreatureId, Identity};
use crate::gui::look::art::{Art, Picture, WHOLE};
use crate::gui::look::{sides, theme};
use crate::rules::{Icon, Side};
use crate::survey::Population;

/// In seconds. However fast the ticks, a creature swings no faster, so that nothing strobes.
const SWING: f32 = 0.42;
const FALL: f32 = 0.7;
const MOST_FALLING: usize = 240;
/// The least points across a creature of a small regiment.
const CHAMPION: f32 = 30.0;
/// From so many points to a cell, losses are written out.
const NUMBER_ZOOM: f32 = 40.0;
/// Only the greatest, since more would hide the fight.
const MOST_NUMBERS: usize = 30;
const CONDITIONS: [Icon; 3] = [Icon::Shield, Icon::Poison, Icon::Stun];

/// How time passes in this frame.
#[derive(Clone, Copy)]
pub struct Motion {
    /// In seconds.
    pub now: f64,
    pub is_playing: bool,
    pub is_reduced: bool,
}

#[derive(Default)]
pub struct Scene {
    painting: Option<Painting>,
    texture: Option<TextureHandle>,
    has_new_image: bool,
    /// When its tick came, and how long after the one before.
    arrived: f64,
    interval: f32,
    /// Each with its role and its time.
    falling: Vec<(Pos2, u32, f64)>,
    /// The blows and deaths in view that have yet to be heard.
    pub unheard: [u64; 2],
}

/// What a role is drawn with.
#[derive(Clone, Copy)]
struct Costume {
    texture: TextureId,
    faces_east: bool,
    colour: Color32,
    life: f32,
}

struct Wardrobe<'a> {
    ui: &'a Ui,
    art: &'a mut Art,
    population: &'a Population,
    size: f32,
    known: HashMap<u32, Costume>,
}

impl Wardrobe<'_> {
    fn costume(&mut self, role: u32) -> Costume {
        *self.known.entry(role).or_insert_with(|| {
            let (cast, regiment) = (&self.population.cast, self.population.regiment(role));
            let picture = Picture::of_creature(&cast.scenario, cast.role(role));
            Costume {
                texture: self.art.texture(self.ui, &picture, self.size),
                faces_east: !picture.is_flipped_on(Side::Hero),
                colour: sides::colour(regiment.side, regiment.rank),
                life: cast.role(role).stats.life as f32,
            }
        })
    }
}

impl Scene {
    pub fn take_in(&mut self, painting: Painting, now: f64) {
        if self
            .painting
            .as_ref()
            .is_none_or(|before| before.tick != painting.tick)
        {
            self.interval =
                ((now - std::mem::replace(&mut self.arrived, now)) as f32).clamp(0.01, SWING);
            self.unheard = [
                painting.blows,
                self.unheard[1] + painting.falls.len() as u64,
            ];
        }
        let room = MOST_FALLING.saturating_sub(self.falling.len());
        self.falling.extend(
            painting
                .falls
                .iter()
                .take(room)
                .map(|&(at, role)| (at, role, now)),
        );
        (self.painting, self.has_new_image) = (Some(painting), true);
    }

    /// Where a creature stands, if it is the selected one.
    pub fn marker(&self, selected: Option<CreatureId>) -> Option<Pos2> {
        self.painting
            .as_ref()?
            .marker
            .filter(|&(id, _)| Some(id) == selected)
            .map(|(_, at)| at)
    }

    /// A blow in the midst of those in view.
    pub fn front(&self) -> Option<Pos2> {
        let sparks = &self.painting.as_ref()?.sparks;
        sparks.get(sparks.len() / 2).copied()
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        lens: Lens,
        population: &Population,
        art: &mut Art,
        motion: Motion,
    ) {
        let Some(painting) = &mut self.painting else {
            return;
        };
        if std::mem::take(&mut self.has_new_image) {
            let image = std::mem::take(&mut painting.crowd.0);
            self.texture = Some(
                ui.ctx()
                    .load_texture("crowd", image, TextureOptions::LINEAR),
            );
        }
        if let Some(texture) = &self.texture {
            ui.painter().image(
                texture.id(),
                lens.place(painting.crowd.1),
                WHOLE,
                Color32::WHITE,
            );
        }
        self.falling
            .retain(|&(.., at)| ((motion.now - at) as f32) < FALL && !motion.is_reduced);
        let age = (motion.now - self.arrived) as f32;
        let mut wardrobe = Wardrobe {
            ui,
            art,
            population,
            size: lens.zoom.max(CHAMPION) * 1.2,
            known: HashMap::new(),
        };
        self.show_falling(lens, &mut wardrobe, motion);
        self.show_soldiers(lens, &mut wardrobe, motion, age);
        self.show_sparks(lens, &mut wardrobe, motion, age);
        let is_lively = self
            .painting
            .as_ref()
            .is_some_and(|it| it.tick > 0 && !(it.soldiers.is_empty() && it.sparks.is_empty()));
        if !motion.is_reduced
            && ((is_lively && (motion.is_playing || age < SWING)) || !self.falling.is_empty())
        {
            ui.ctx().request_repaint();
        }
    }

    /// How far through its swing a creature is, from 0 to 1. Where ticks come quickly, each `seed` keeps its own time.
    /// A paused war holds still at the height of a blow, so that it is still a picture of a fight.
    fn swing(&self, seed: u32, motion: Motion, age: f32) -> f32 {
        let held = if scatter(seed, 1) < 0.5 { 0.25 } else { 0.75 };
        match () {
            () if motion.is_reduced => 1.0,
            () if !motion.is_playing => (age / SWING).min(held),
            () if self.interval >= SWING => (age / SWING).min(1.0),
            () => (motion.now / f64::from(SWING) + f64::from(scatter(seed, 1))).fract() as f32,
        }
    }

    fn show_soldiers(&self, lens: Lens, wardrobe: &mut Wardrobe, motion: Motion, age: f32) {
        let (Some(painting), ui) = (&self.painting, wardrobe.ui) else {
            return;
        };
        let tokens =
            Side::BOTH.map(|side| wardrobe.art.texture(ui, &sides::token(side), wardrobe.size));
        let icons = CONDITIONS.map(|icon| {
            wardrobe
                .art
                .texture(ui, &Picture::of_icon(icon), wardrobe.size * 0.35)
        });
        let [mut bases, mut bodies, mut signs] = <[Sprites; 3]>::default();
        let mut losses = Vec::new();
        let stride = if motion.is_reduced {
            1.0
        } else {
            (age / self.interval).min(1.0)
        };
        for &Soldier {
            who,
            at,
            from,
            life,
            loss,
            enemy,
            faces_east,
            conditions,
            is_lit,
            is_champion,
        } in &painting.soldiers
        {
            let (costume, side) = (wardrobe.costume(who.role), who.side());
            let size = if is_champion {
                (1.5 * lens.zoom).max(CHAMPION)
            } else {
                lens.zoom
            };
            // Two who fight share a seed, so that one flinches as the other strikes. The rest stand a little out of line.
            let seed = enemy.map_or(who.id.0, |enemy| seed_at(at + enemy / 2.0));
            let astray = vec2(scatter(who.id.0, 3) - 0.5, scatter(who.id.0, 4) - 0.5) * 0.3;
            let (centre, swing) = (
                lens.to_screen(from.lerp(at, stride) + astray),
                self.swing(seed, motion, age),
            );
            // Where there is fighting, those who only wait stand back in the shade.
            let is_waiting = enemy.is_none() && painting.blows > 0 && !is_champion;
            let size = size
                * if is_waiting {
                    0.82 + 0.12 * scatter(who.id.0, 5)
                } else {
                    1.06
                };
            let light = match (is_lit, is_waiting) {
                (false, _) => Color32::from_rgba_premultiplied(60, 60, 70, 130),
                (true, true) => Color32::from_rgb(190, 190, 205),
                (true, false) => Color32::WHITE,
            };
            let dim = |colour: Color32| colour * light;
            let base =
                Rect::from_center_size(centre + vec2(0.0, 0.26 * size), vec2(0.9, 0.46) * size);
            bases.add_plain(tokens[side as usize], base, dim(costume.colour));

            // The hero strikes in the first half of a swing, and is answered in the second.
            let half = |side: Side| {
                ((2.0 * swing - f32::from(side as u8)).clamp(0.0, 1.0) * PI)
                    .sin()
                    .max(0.0)
            };
            let (lunge, hurt) = (
                enemy.unwrap_or_default() * half(side),
                if loss > 0 { half(side.other()) } else { 0.0 },
            );
            let hop = if from == at || !motion.is_playing {
                0.0
            } else {
                (2.0 * PI * swing).sin().abs()
            };
            let offset = lunge * 0.2
                - enemy.unwrap_or_default() * 0.08 * hurt
                - vec2(0.0, 0.14 + 0.09 * hop);
            let body = Rect::from_center_size(centre + offset * size, Vec2::splat(1.04 * size));
            let (is_flipped, turn) = (faces_east != costume.faces_east, 0.22 * lunge.x);
            let tint = Color32::WHITE.lerp_to_gamma(Color32::from_rgb(255, 120, 100), hurt);
            bodies.add(costume.texture, body, dim(tint), is_flipped, turn);
            if hurt > 0.3 && is_lit {
                // With no alpha, a colour adds light.
                bodies.add(
                    costume.texture,
                    body,
                    Color32::from_gray((70.0 * hurt) as u8).additive(),
                    is_flipped,
                    turn,
                );
            }

            let health = (life as f32 / costume.life).min(1.0);
            if is_lit && (health < 1.0 || is_champion || enemy.is_some()) {
                let bar = Rect::from_center_size(
                    centre + vec2(0.0, 0.42 * size),
                    vec2(0.7 * size, (0.07 * size).max(2.5)),
                );
                signs.fill(bar.expand(1.0), theme::INK);
                signs.fill(
                    bar.with_max_x(bar.left() + bar.width() * health),
                    if health < 0.35 {
                        theme::CORAL
                    } else {
                        theme::PARCHMENT
                    },
                );
            }
            for (place, (icon, _)) in icons
                .into_iter()
                .zip(conditions)
                .filter(|&(_, holds)| holds && is_lit)
                .enumerate()
            {
                let corner = centre + vec2(0.34, -0.4 + 0.26 * place as f32) * size;
                signs.add_plain(
                    icon,
                    Rect::from_center_size(corner, Vec2::splat(0.38 * size)),
                    Color32::WHITE,
                );
            }
            if loss > 0
                && is_lit
                && lens.zoom >= NUMBER_ZOOM
                && (!motion.is_playing || self.interval > 0.2)
            {
                losses.push((centre - vec2(0.22, 0.4 + 0.16 * swing) * size, loss));
            }
        }
        [bases, bodies, signs]
            .into_iter()
            .for_each(|sprites| sprites.draw(ui.painter()));
        losses.sort_by_key(|&(_, loss)| std::cmp::Reverse(loss));
        for (at, loss) in losses.into_iter().take(MOST_NUMBERS) {
            let galley = ui.painter().layout_no_wrap(
                format!("−{loss}"),
                theme::display(13.0),
                Color32::WHITE,
            );
            let plate = Align2::CENTER_CENTER.anchor_size(at, galley.size());
            ui.painter().rect_filled(
                plate.expand2(vec2(2.5, 0.0)),
                4,
                Color32::from_rgb(0x8E, 0x1C, 0x24).gamma_multiply(0.9),
            );
            ui.painter().galley(plate.min, galley, Color32::WHITE);
        }
        for &beacon in &painting.beacons {
            ui.painter().circle_stroke(
                lens.to_screen(beacon),
                (0.8 * lens.zoom).max(8.0),
                (1.5, Color32::WHITE),
            );
        }
    }

    /// Close up the fallen topple and fade. From afar each is a puff of its regiment's colour.
    fn show_falling(&self, lens: Lens, wardrobe: &mut Wardrobe, motion: Motion) {
        let (mut sprites, puff) = (
            Sprites::default(),
            wardrobe
                .art
                .texture(wardrobe.ui, &Picture::icon("stain"), 24.0),
        );
        for &(at, role, since) in &self.falling {
            let (costume, part, at) = (
                wardrobe.costume(role),
                (motion.now - since) as f32 / FALL,
                lens.to_screen(at),
            );
            if lens.is_close() {
                let faces_east = Identity::side_of(role) == Side::Hero;
                let turn =
                    (2.5 * part).min(1.0).powi(2) * if faces_east { -FRAC_PI_2 } else { FRAC_PI_2 };
                let body = Rect::from_center_size(
                    at - vec2(0.0, 0.14 * lens.zoom),
                    Vec2::splat(lens.zoom),
                );
                let tint =
                    Color32::from_rgb(255, 170, 160).gamma_multiply((2.0 - 2.0 * part).min(1.0));
                sprites.add(
                    costume.texture,
                    body,
                    tint,
                    faces_east != costume.faces_east,
                    turn,
                );
            } else {
                let size = (lens.zoom * 1.2).max(3.0) * (1.0 + 1.6 * part);
                sprites.add_plain(
                    puff,
                    Rect::from_center_size(at, Vec2::splat(size)),
                    costume.colour.gamma_multiply(0.6 * (1.0 - part)),
                );
            }
        }
        sprites.draw(wardrobe.ui.painter());
    }

    fn show_sparks(&self, lens: Lens, wardrobe: &mut Wardrobe, motion: Motion, age: f32) {
        let Some(painting) = &self.painting else {
            return;
        };
        let size = (3.0 * lens.zoom).clamp(11.0, 16.0).max(0.5 * lens.zoom);
        let (mut sprites, texture) = (
            Sprites::default(),
            wardrobe
                .art
                .texture(wardrobe.ui, &Picture::icon("blow"), size),
        );
        for &at in &painting.sparks {
            let seed = seed_at(at);
            // At rest they stay, to show where the fighting is.
            let glow = match motion.is_playing && !motion.is_reduced {
                true => 0.25 + 0.75 * (self.swing(seed, motion, age) * 2.0 * PI).sin().abs(),
                false => 0.35 + 0.65 * scatter(seed, 2),
            };
            let rect =
                Rect::from_center_size(lens.to_screen(at), Vec2::splat(size * (0.55 + 0.6 * glow)));
            sprites.add_plain(
                texture,
                rect,
                Color32::WHITE.gamma_multiply((1.3 * glow).min(1.0)),
            );
        }
        sprites.draw(wardrobe.ui.painter());
    }
}

/// Of the point between two cells.
fn seed_at(point: Pos2) -> u32 {
    ((2.0 * point.x) as u32) << 16 ^ (2.0 * point.y) as u32
}
