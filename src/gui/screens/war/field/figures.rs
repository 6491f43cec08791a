//! The creatures that are drawn one by one. Lengths are shares of a figure's size, unless they say otherwise.

use std::cmp::Reverse;
use std::f32::consts::{PI, TAU};

use egui::{Align2, Color32, Pos2, Rect, TextureId, Ui, Vec2, vec2};

use super::super::lens::{way_of, white_noise};
use super::super::worker::{CreatureFigure, FieldPainting};
use super::frame::{FieldFrame, FigureLook, MIN_RARE_FIGURE_SIZE, seed_of_blow};
use super::sprites::Sprites;
use crate::gui::look::art::Picture;
use crate::gui::look::{sides, theme};
use crate::rules::{Icon, Side};

/// In the order of [`CreatureFigure::conditions`].
const CONDITION_ICONS: [Icon; 3] = [Icon::Shield, Icon::Poison, Icon::Stun];
/// From so many points to a cell, losses are written out.
const MIN_ZOOM_FOR_LOSSES: f32 = 40.0;
/// With less time between ticks they couldn't be read.
const MIN_SECONDS_FOR_LOSSES: f32 = 0.2;
/// Only the greatest, since more would hide the fight.
const MAX_LOSSES: usize = 30;

const FILTERED_OUT_LIGHT: Color32 = Color32::from_rgba_premultiplied(60, 60, 70, 130);
const WAITING_LIGHT: Color32 = Color32::from_rgb(190, 190, 205);
const ROUTED_LIGHT: Color32 = Color32::from_rgba_premultiplied(165, 165, 175, 175);
const HURT_TINT: Color32 = Color32::from_rgb(255, 120, 100);
const LOSS_PLATE: Color32 = Color32::from_rgb(0x8E, 0x1C, 0x24);

/// Every base goes under every body, and every body under every sign.
pub fn show(frame: &mut FieldFrame, painting: &FieldPainting) {
    let size = frame.figure_size();
    let tokens = Side::BOTH.map(|side| frame.texture(&sides::token(side), size));
    let icons = CONDITION_ICONS.map(|icon| frame.texture(&Picture::of_icon(icon), size * 0.35));
    let is_slow = !frame.motion.is_playing || frame.tick_interval > MIN_SECONDS_FOR_LOSSES;
    let shows_losses = is_slow && frame.lens.zoom >= MIN_ZOOM_FOR_LOSSES;

    let mut bases = Sprites::default();
    let mut bodies = Sprites::default();
    let mut signs = Sprites::default();
    let mut losses = Vec::new();
    for figure in &painting.figures {
        let pose = FigurePose::new(frame, figure, painting.blows.counts.total() > 0);
        pose.add_base(&mut bases, tokens[figure.identity.side() as usize]);
        pose.add_body(&mut bodies, frame.motion.is_playing);
        if !figure.passes_filter {
            continue;
        }
        pose.add_life_bar(&mut signs);
        pose.add_conditions(&mut signs, icons);
        if shows_losses && figure.life_lost > 0 {
            losses.push((pose.place_of_loss(), figure.life_lost));
        }
    }

    for sprites in [bases, bodies, signs] {
        sprites.draw(frame.ui.painter());
    }
    losses.sort_by_key(|&(_, loss)| Reverse(loss));
    for (centre, loss) in losses.into_iter().take(MAX_LOSSES) {
        paint_loss(frame.ui, centre, loss);
    }
}

/// How one figure stands in this frame.
struct FigurePose<'a> {
    figure: &'a CreatureFigure,
    look: FigureLook,
    /// In points, as is `size`.
    centre: Pos2,
    size: f32,
    /// From 0 to 1.
    swing: f32,
    /// It multiplies the colours of the base and the body.
    light: Color32,
}

impl<'a> FigurePose<'a> {
    fn new(frame: &mut FieldFrame, figure: &'a CreatureFigure, is_fighting_in_view: bool) -> Self {
        let id = figure.identity.id.0;
        let disorder = if figure.is_routed { 0.8 } else { 0.3 };
        let out_of_line = vec2(white_noise(id, 3) - 0.5, white_noise(id, 4) - 0.5) * disorder;
        let cell = figure.last_cell.lerp(figure.cell, frame.step_progress());

        // Two who fight share a seed, so that one flinches as the other strikes.
        let seed = match figure.fighting.to_target.or(figure.fighting.to_attacker) {
            Some(to_enemy) => seed_of_blow(figure.cell + to_enemy / 2.0),
            None => id,
        };

        // Where there is fighting, those who only wait stand back in the shade.
        let is_waiting = is_fighting_in_view && !figure.fighting.is_any() && !figure.is_rare;
        let zoom = frame.lens.zoom;
        let size = if figure.is_rare {
            (1.5 * zoom).max(MIN_RARE_FIGURE_SIZE) * 1.06
        } else if is_waiting {
            zoom * (0.82 + 0.12 * white_noise(id, 5))
        } else {
            zoom * 1.06
        };
        let light = if !figure.passes_filter {
            FILTERED_OUT_LIGHT
        } else if figure.is_routed {
            ROUTED_LIGHT
        } else if is_waiting {
            WAITING_LIGHT
        } else {
            Color32::WHITE
        };

        Self {
            figure,
            look: frame.look(figure.identity.cast_id),
            centre: frame.lens.to_screen(cell + out_of_line),
            size,
            swing: frame.swing_progress(seed),
            light,
        }
    }

    fn point(&self, offset: Vec2) -> Pos2 {
        self.centre + offset * self.size
    }

    fn rect(&self, offset: Vec2, size: Vec2) -> Rect {
        Rect::from_center_size(self.point(offset), size * self.size)
    }

    /// From 0 to 1 and back. The hero strikes in the first half of a swing, and the foe in the second.
    fn strike_of(&self, side: Side) -> f32 {
        let progress = match side {
            Side::Hero => 2.0 * self.swing,
            Side::Array => 2.0 * self.swing - 1.0,
        };
        (progress.clamp(0.0, 1.0) * PI).sin().max(0.0)
    }

    fn add_base(&self, sprites: &mut Sprites, token: TextureId) {
        let base = self.rect(vec2(0.0, 0.26), vec2(0.9, 0.46));
        if self.figure.is_routed {
            sprites.add_plain(token, base, sides::paled(self.look.colour) * self.light);
            return;
        }
        let colour = self.look.colour * self.light;
        sprites.add_plain(token, base, colour);

        // A point on its rim shows where its regiment faces.
        let front = way_of(self.figure.facing);
        let corners = [
            front * 1.3,
            front * 0.8 + front.rot90() * 0.36,
            front * 0.8 - front.rot90() * 0.36,
        ];
        let corners = corners.map(|corner| base.center() + corner * base.size() / 2.0);
        sprites.fill_triangle(corners, colour);
    }

    fn add_body(&self, sprites: &mut Sprites, is_playing: bool) {
        let figure = self.figure;
        let side = figure.identity.side();
        let to_attacker = figure.fighting.to_attacker.unwrap_or_default();
        // One who shoots leans back to draw.
        let reach = if figure.fighting.shoots { -0.45 } else { 1.0 };
        let lunge = figure.fighting.to_target.unwrap_or_default() * reach * self.strike_of(side);
        let hurt = if figure.life_lost > 0 {
            self.strike_of(side.other())
        } else {
            0.0
        };
        let hop = if is_playing && figure.last_cell != figure.cell {
            (TAU * self.swing).sin().abs()
        } else {
            0.0
        };

        let offset = lunge * 0.2 - to_attacker * 0.08 * hurt - vec2(0.0, 0.14 + 0.09 * hop);
        let body = self.rect(offset, Vec2::splat(1.04));
        let is_flipped = figure.faces_east != self.look.faces_east;
        let headlong = match (figure.is_routed, figure.faces_east) {
            (false, _) => 0.0,
            (true, true) => 0.3,
            (true, false) => -0.3,
        };
        let turn = 0.22 * lunge.x + headlong;
        let tint = Color32::WHITE.lerp_to_gamma(HURT_TINT, hurt) * self.light;
        sprites.add(self.look.texture, body, tint, is_flipped, turn);

        if hurt > 0.3 && figure.passes_filter {
            let flash = Color32::from_gray((70.0 * hurt) as u8).additive();
            sprites.add(self.look.texture, body, flash, is_flipped, turn);
        }
    }

    fn add_life_bar(&self, sprites: &mut Sprites) {
        const LOW_LIFE: f32 = 0.35;
        const MIN_HEIGHT_POINTS: f32 = 2.5;

        let share = (self.figure.life as f32 / self.look.first_life).min(1.0);
        let is_of_interest = share < 1.0 || self.figure.is_rare || self.figure.fighting.is_any();
        if !is_of_interest || self.figure.is_routed {
            return;
        }

        let size = vec2(0.7 * self.size, (0.07 * self.size).max(MIN_HEIGHT_POINTS));
        let bar = Rect::from_center_size(self.point(vec2(0.0, 0.42)), size);
        let colour = if share < LOW_LIFE {
            theme::CORAL
        } else {
            theme::PARCHMENT
        };
        sprites.fill(bar.expand(1.0), theme::INK);
        sprites.fill(bar.with_max_x(bar.left() + bar.width() * share), colour);
    }

    /// Downwards from the top right corner.
    fn add_conditions(&self, sprites: &mut Sprites, icons: [TextureId; 3]) {
        let mut offset = vec2(0.34, -0.4);
        for (icon, holds) in icons.into_iter().zip(self.figure.conditions) {
            if holds {
                sprites.add_plain(icon, self.rect(offset, Vec2::splat(0.38)), Color32::WHITE);
                offset.y += 0.26;
            }
        }
    }

    /// The number rises with the swing.
    fn place_of_loss(&self) -> Pos2 {
        self.point(-vec2(0.22, 0.4 + 0.16 * self.swing))
    }
}

fn paint_loss(ui: &Ui, centre: Pos2, loss: i32) {
    let painter = ui.painter();
    let text = painter.layout_no_wrap(format!("−{loss}"), theme::display(13.0), Color32::WHITE);
    let rect = Align2::CENTER_CENTER.anchor_size(centre, text.size());
    let plate = rect.expand2(vec2(2.5, 0.0));
    painter.rect_filled(plate, 4, LOSS_PLATE.gamma_multiply(0.9));
    painter.galley(rect.min, text, Color32::WHITE);
}
