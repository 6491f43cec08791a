//! The war in motion: its latest painting, and the steps, blows and falls since the one before.

use std::collections::HashMap;

use egui::{Color32, Pos2, TextureHandle, TextureOptions, Ui};

use super::super::lens::Lens;
use super::super::worker::{BlowCounts, FieldPainting};
use super::effects::{self, FALL_SECONDS, FallingCreature};
use super::figures;
use super::frame::{FieldFrame, FieldMotion, SWING_SECONDS};
use super::shots::Volleys;
use crate::battle::CreatureId;
use crate::gui::look::art::{Art, WHOLE};
use crate::survey::Population;

const MAX_FALLING: usize = 240;

#[derive(Default)]
pub struct FieldAnimation {
    painting: Option<FieldPainting>,
    /// The painting's image, once it has been uploaded.
    texture: Option<TextureHandle>,
    /// When its tick came, and how long after the one before, in seconds.
    tick_arrived: f64,
    tick_interval: f32,
    skips_ticks: bool,
    falling: Vec<FallingCreature>,
    volleys: Volleys,
    pub unheard: UnheardFighting,
}

/// What has happened in view since the last sound.
#[derive(Clone, Copy, Default)]
pub struct UnheardFighting {
    /// Those of the latest tick.
    pub blows: BlowCounts,
    pub deaths: u64,
}

impl FieldAnimation {
    pub fn take_in(&mut self, painting: FieldPainting, now: f64) {
        let last_tick = self.painting.as_ref().map(|last| last.tick);
        if last_tick != Some(painting.tick) {
            self.tick_interval = ((now - self.tick_arrived) as f32).clamp(0.01, SWING_SECONDS);
            self.tick_arrived = now;
            self.skips_ticks = last_tick.is_some_and(|last| painting.tick != last + 1);
            if !self.skips_ticks {
                self.volleys
                    .loose(&painting.blows.shots, now, self.tick_interval);
            }
            self.unheard.blows = painting.blows.counts;
            self.unheard.deaths += painting.deaths.len() as u64;
        }

        let room = MAX_FALLING - self.falling.len();
        for &death in painting.deaths.iter().take(room) {
            self.falling.push(FallingCreature { death, since: now });
        }
        self.painting = Some(painting);
        self.texture = None;
    }

    /// Where the selected creature stands, once it has been painted.
    pub fn place_of(&self, selected: Option<CreatureId>) -> Option<Pos2> {
        let (painted, cell) = self.painting.as_ref()?.selected?;
        (Some(painted) == selected).then_some(cell)
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        lens: Lens,
        population: &Population,
        art: &mut Art,
        motion: FieldMotion,
    ) {
        let Some(painting) = &mut self.painting else {
            return;
        };
        let texture = self.texture.get_or_insert_with(|| {
            let image = std::mem::take(&mut painting.crowd.image);
            let options = TextureOptions::LINEAR;
            ui.ctx().load_texture("crowd", image, options)
        });
        let rect = lens.place(painting.crowd.cells);
        ui.painter()
            .image(texture.id(), rect, WHOLE, Color32::WHITE);

        self.falling.retain(|creature| {
            !motion.is_reduced && ((motion.now - creature.since) as f32) < FALL_SECONDS
        });
        let mut frame = FieldFrame {
            ui,
            lens,
            motion,
            tick_age: (motion.now - self.tick_arrived) as f32,
            tick_interval: self.tick_interval,
            skips_ticks: self.skips_ticks,
            art,
            population,
            looks: HashMap::new(),
        };
        effects::show_falling(&mut frame, &self.falling);
        figures::show(&mut frame, painting);
        effects::show_match_rings(&frame, &painting.ringed_matches);
        effects::show_sparks(&mut frame, &painting.blows.sparks);
        let has_flying_shots = self.volleys.show(&frame, &painting.blows.shots);

        let has_moving_parts = !painting.figures.is_empty() || !painting.blows.sparks.is_empty();
        let is_mid_swing =
            painting.tick > 0 && (motion.is_playing || frame.tick_age < SWING_SECONDS);
        let is_moving =
            (has_moving_parts && is_mid_swing) || has_flying_shots || !self.falling.is_empty();
        if is_moving && !motion.is_reduced {
            ui.ctx().request_repaint();
        }
    }
}
