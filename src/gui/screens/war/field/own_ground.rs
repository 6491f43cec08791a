//! What a war's own ground looks like: hills, the floor of a forest, marshes and roads.

use egui::emath::remap_clamp;
use egui::{Vec2, vec2};

use super::super::lens::{smooth_noise, white_noise};
use super::neighbours::TileNeighbours;
use crate::scenario::GroundLook;

/// Red, green and blue, each up to 255.
pub type GroundColour = bevy::math::Vec3;

pub const fn rgb(red: u8, green: u8, blue: u8) -> GroundColour {
    GroundColour::new(red as f32, green as f32, blue as f32)
}

const HILLSIDE: GroundColour = rgb(0x56, 0x62, 0x3C);
const HILLTOP: GroundColour = rgb(0x76, 0x74, 0x48);
const FOREST_FLOOR: GroundColour = rgb(0x16, 0x2A, 0x22);
const MUD: GroundColour = rgb(0x3C, 0x3E, 0x2C);
const POOL: GroundColour = rgb(0x26, 0x48, 0x4C);
const REED: GroundColour = rgb(0x7A, 0x84, 0x4E);
const DIRT: GroundColour = rgb(0x78, 0x66, 0x4A);
const VERGE: GroundColour = rgb(0x44, 0x42, 0x30);

/// The middle of a texel that lies on or beside ground of one look. Sizes are in cells.
pub struct OwnGroundPoint {
    pub on_field: Vec2,
    /// From 0 to 1.
    pub in_tile: Vec2,
    /// Those that have the look.
    pub tiles: TileNeighbours,
    pub tile_size: f32,
    pub texel_size: f32,
    /// The smallest thing that can be made out from here.
    pub detail_size: f32,
}

impl OwnGroundPoint {
    pub fn over(&self, below: GroundColour, look: GroundLook) -> GroundColour {
        match look {
            GroundLook::Hill => self.hill(below),
            GroundLook::Forest => {
                below.lerp(FOREST_FLOOR, 0.85 * ramp(self.amount(0.3), 0.35, 0.65))
            }
            GroundLook::Marsh => below.lerp(self.marsh(), ramp(self.amount(0.4), 0.4, 0.56)),
            GroundLook::Road => self.road(below),
        }
    }

    fn noise(&self, size: f32) -> f32 {
        smooth_noise(self.on_field.x / size, self.on_field.y / size)
    }

    /// How much of the ground there is here. It is about a half at its edge.
    fn amount(&self, raggedness: f32) -> f32 {
        self.tiles.amount_at(self.in_tile) + raggedness * (self.noise(0.6 * self.tile_size) - 0.5)
    }

    /// From 0 to about 1, at an offset in tiles.
    fn height(&self, offset: Vec2) -> f32 {
        let point = self.on_field / self.tile_size + offset;
        let rolling = 0.75 * smooth_noise(point.x / 2.3, point.y / 2.3)
            + 0.25 * smooth_noise(point.x / 0.9, point.y / 0.9);
        let amount = self.tiles.rounded_amount_at(self.in_tile + offset);
        // Spurs and gullies hide the corners of the tiles.
        let spur = smooth_noise(point.y / 0.8, point.x / 0.8) - 0.5;
        (amount + 1.3 * spur * amount * (1.0 - amount)) * (0.55 + 0.6 * rolling)
    }

    /// It is lit from the north-west, and ringed with contours.
    fn hill(&self, below: GroundColour) -> GroundColour {
        const STEP: f32 = 0.02;
        const CONTOURS_APART: f32 = 0.2;

        let height = self.height(Vec2::ZERO);
        let ahead = vec2(self.height(vec2(STEP, 0.0)), self.height(vec2(0.0, STEP)));
        let slope = (ahead - Vec2::splat(height)) / STEP;
        let light = 1.0 + (0.26 * (slope.x + slope.y)).clamp(-0.42, 0.3);

        let from_contour = ((height / CONTOURS_APART + 0.5).fract() - 0.5).abs() * CONTOURS_APART;
        let texels_away =
            from_contour / slope.length().max(0.02) * self.tile_size / self.texel_size;
        let contour = (1.0 - texels_away / 1.1).max(0.0) * ramp(height, 0.25, 0.35);

        let turf = HILLSIDE.lerp(HILLTOP, ramp(height, 0.55, 1.1));
        below.lerp(turf, 0.85 * ramp(height, 0.15, 0.5)) * light * (1.0 - 0.2 * contour)
    }

    /// Mud with long pools, and tufts of reeds.
    fn marsh(&self) -> GroundColour {
        let point = self.on_field / self.detail_size;
        let wetness = 0.7 * smooth_noise(point.x / 3.2, point.y / 1.3)
            + 0.3 * smooth_noise(point.x / 1.1, point.y / 0.6);
        let ground = MUD.lerp(POOL, ramp(wetness, 0.48, 0.56));
        ground.lerp(REED, 0.8 * self.reeds())
    }

    /// From 0 to 1: how much of three stalks, which fan out from a root, covers the texel.
    fn reeds(&self) -> f32 {
        const SHARE_OF_PLOTS: f32 = 0.4;
        const HEIGHT: f32 = 0.5;

        let plot_size = 1.7 * self.detail_size;
        let point = self.on_field / plot_size;
        let [x, y] = [point.x as u32, point.y as u32];
        let aside = (point.x.fract() - 0.3 - 0.4 * white_noise(x, !y)).abs();
        let above = 0.55 + 0.4 * white_noise(!x, y) - point.y.fract();
        if white_noise(y, x) > SHARE_OF_PLOTS || !(0.0..HEIGHT).contains(&above) {
            return 0.0;
        }
        let from_stalk = aside.min((aside - 0.05 - 0.45 * above).abs());
        (1.0 - from_stalk / (0.8 * self.texel_size / plot_size).max(0.025)).max(0.0)
    }

    fn road(&self, below: GroundColour) -> GroundColour {
        let amount = self.amount(0.1);
        let wear = 0.84
            + 0.16 * self.noise(2.5 * self.detail_size)
            + 0.12 * self.noise(0.4 * self.detail_size);
        let verge = below.lerp(VERGE, ramp(amount, 0.3, 0.42));
        verge.lerp(DIRT * wear, ramp(amount, 0.42, 0.52))
    }
}

/// 0 up to `start`, and 1 from `end`.
fn ramp(value: f32, start: f32, end: f32) -> f32 {
    remap_clamp(value, start..=end, 0.0..=1.0)
}
