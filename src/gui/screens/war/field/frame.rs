//! What every part of the animation needs in one frame: the time, the view and the pictures.

use std::collections::HashMap;

use egui::{Color32, Pos2, TextureId, Ui};

use super::super::lens::{Lens, white_noise};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::sides;
use crate::rules::Side;
use crate::survey::Population;

/// However fast the ticks, a creature swings no faster, so that nothing strobes.
pub const SWING_SECONDS: f32 = 0.42;
/// The fewest points across a creature of a small regiment.
pub const MIN_RARE_FIGURE_SIZE: f32 = 30.0;

/// How time passes in this frame.
#[derive(Clone, Copy)]
pub struct FieldMotion {
    /// In seconds.
    pub now: f64,
    pub is_playing: bool,
    pub is_reduced: bool,
}

pub struct FieldFrame<'a> {
    pub ui: &'a Ui,
    pub lens: Lens,
    pub motion: FieldMotion,
    /// The seconds since the latest tick came.
    pub tick_age: f32,
    /// The seconds between it and the one before, up to [`SWING_SECONDS`].
    pub tick_interval: f32,
    /// Whether ticks pass between one painting and the next, so that the fighting never rests.
    pub skips_ticks: bool,
    pub art: &'a mut Art,
    pub population: &'a Population,
    /// By cast id, for those that have been asked for.
    pub looks: HashMap<u32, FigureLook>,
}

/// What a creature of the cast is drawn with.
#[derive(Clone, Copy)]
pub struct FigureLook {
    pub texture: TextureId,
    /// Which way its picture faces.
    pub faces_east: bool,
    pub colour: Color32,
    pub first_life: f32,
}

impl FieldFrame<'_> {
    /// The points across a figure's pictures, enough for the largest.
    pub fn figure_size(&self) -> f32 {
        self.lens.zoom.max(MIN_RARE_FIGURE_SIZE) * 1.2
    }

    pub fn texture(&mut self, picture: &Picture, size: f32) -> TextureId {
        self.art.texture(self.ui, picture, size)
    }

    pub fn look(&mut self, cast_id: u32) -> FigureLook {
        if let Some(&look) = self.looks.get(&cast_id) {
            return look;
        }

        let cast = &self.population.cast;
        let regiment = self.population.regiment(cast_id);
        let picture = Picture::of_creature(&cast.scenario, cast.creature(cast_id));
        let look = FigureLook {
            texture: self.texture(&picture, self.figure_size()),
            faces_east: !picture.is_flipped_on(Side::Hero),
            colour: sides::colour(regiment.side, regiment.index_in_side),
            first_life: cast.creature(cast_id).stats.life as f32,
        };
        self.looks.insert(cast_id, look);
        look
    }

    /// How far a creature is from its last cell to its present one, from 0 to 1.
    pub fn step_progress(&self) -> f32 {
        if self.motion.is_reduced {
            1.0
        } else {
            (self.tick_age / self.tick_interval).min(1.0)
        }
    }

    /// How far through its swing a creature is, from 0 to 1.
    pub fn swing_progress(&self, seed: u32) -> f32 {
        let since_tick = self.tick_age / SWING_SECONDS;
        let own_phase = white_noise(seed, 1);
        if self.motion.is_reduced {
            1.0
        } else if !self.motion.is_playing {
            // It holds at the height of one side's blow, so that it is still a picture of a fight.
            let height_of_blow = if own_phase < 0.5 { 0.25 } else { 0.75 };
            since_tick.min(height_of_blow)
        } else if self.tick_interval >= SWING_SECONDS && !self.skips_ticks {
            since_tick.min(1.0)
        } else {
            // Ticks come too quickly to follow, so each seed keeps its own time.
            let swings = self.motion.now / f64::from(SWING_SECONDS);
            (swings + f64::from(own_phase)).fract() as f32
        }
    }
}

/// For the point between two cells, where a blow lands.
pub fn seed_of_blow(point: Pos2) -> u32 {
    ((2.0 * point.x) as u32) << 16 ^ (2.0 * point.y) as u32
}
