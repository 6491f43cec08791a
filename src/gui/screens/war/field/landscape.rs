//! What terrain looks like: a moonlit meadow, with water, walls and paved crossings.
//!
//! Water and stone never show on a cell that can be stood on.

use egui::emath::{lerp, remap_clamp};
use egui::{Color32, ColorImage, Rect, Vec2, vec2};

use super::super::lens::{smooth_noise, white_noise};
use super::neighbours::TileNeighbours;
use super::own_ground::{GroundColour, OwnGroundPoint, rgb};
use super::trees;
use crate::scenario::GroundLook;
use crate::scenario::terrain::{Terrain, Tile};

const DARK_GRASS: GroundColour = rgb(0x27, 0x40, 0x36);
const LUSH_GRASS: GroundColour = rgb(0x3E, 0x58, 0x3B);
const BANK: GroundColour = rgb(0x5A, 0x55, 0x40);
const SHALLOW_WATER: GroundColour = rgb(0x27, 0x52, 0x76);
const DEEP_WATER: GroundColour = rgb(0x16, 0x2C, 0x56);
const FOAM: GroundColour = rgb(0x6C, 0x96, 0xB0);
const STONE: GroundColour = rgb(0x7C, 0x78, 0x8E);
const PAVING: GroundColour = rgb(0x66, 0x56, 0x44);

/// Some cells of the field, at so many texels to a cell.
pub fn paint(terrain: &Terrain, cells: Rect, texels_a_cell: f32) -> ColorImage {
    let tiles: Vec<TileSetting> = (0..terrain.tiles.len())
        .map(|index| TileSetting::of(terrain, index))
        .collect();
    let [tiles_across, _] = terrain.counts();
    let columns = texels_along(0, terrain, cells, texels_a_cell);
    let rows = texels_along(1, terrain, cells, texels_a_cell);
    let sizes = FeatureSizes::new(terrain, texels_a_cell);

    let mut texels = Vec::with_capacity(columns.len() * rows.len());
    for row in &rows {
        texels.extend(columns.iter().map(|column| {
            let point = GroundPoint {
                on_field: vec2(column.on_field, row.on_field),
                in_tile: vec2(column.in_tile, row.in_tile),
                setting: tiles[row.tile * tiles_across + column.tile],
                sizes: &sizes,
            };
            let colour = point.colour();
            Color32::from_rgb(colour.x as u8, colour.y as u8, colour.z as u8)
        }));
    }
    let mut image = ColorImage::new([columns.len(), rows.len()], texels);
    trees::plant(&mut image, terrain, cells);
    image
}

/// Where a column, or a row, of texels lies.
struct TexelLine {
    /// In cells.
    on_field: f32,
    tile: usize,
    /// From 0 to 1.
    in_tile: f32,
}

fn texels_along(axis: usize, terrain: &Terrain, cells: Rect, texels_a_cell: f32) -> Vec<TexelLine> {
    let edges = &terrain.edges[axis];
    let texels = (cells.size()[axis] * texels_a_cell).ceil().max(1.0);

    let mut lines = Vec::new();
    for texel in 0..texels as usize {
        let share = (texel as f32 + 0.5) / texels;
        let on_field = lerp(cells.min[axis]..=cells.max[axis], share);
        let edges_passed = edges.partition_point(|&edge| edge as f32 <= on_field);
        let tile = edges_passed.clamp(1, terrain.counts()[axis]) - 1;
        let tile_length = (edges[tile + 1] - edges[tile]) as f32;
        lines.push(TexelLine {
            on_field,
            tile,
            in_tile: (on_field - edges[tile] as f32) / tile_length,
        });
    }
    lines
}

/// In cells.
struct FeatureSizes {
    hills: f32,
    tile: f32,
    texel: f32,
    /// The height of a course of stone.
    course: f32,
}

impl FeatureSizes {
    fn new(terrain: &Terrain, texels_a_cell: f32) -> Self {
        const FINEST_COURSE: f32 = 0.7;
        const MIN_TEXELS_A_COURSE: f32 = 4.5;

        // A course doubles as the view draws back, so that it can always be seen.
        let too_fine_by = MIN_TEXELS_A_COURSE / FINEST_COURSE / texels_a_cell;
        let doublings = too_fine_by.log2().ceil().max(0.0);
        let [width, height] = terrain.size();
        Self {
            hills: width.max(height) as f32 / 8.0,
            tile: width as f32 / terrain.counts()[0] as f32,
            texel: 1.0 / texels_a_cell,
            course: FINEST_COURSE * doublings.exp2(),
        }
    }
}

/// A tile, and what lies round it.
#[derive(Clone, Copy)]
struct TileSetting {
    tile: Tile,
    water: TileNeighbours,
    /// What water runs right up to: more water, a crossing or a wall.
    shoreless: TileNeighbours,
    walls: TileNeighbours,
    /// By [`GroundLook`].
    own: [TileNeighbours; 4],
}

impl TileSetting {
    fn of(terrain: &Terrain, index: usize) -> Self {
        let neighbours =
            |sorts: &[Tile]| TileNeighbours::of(terrain, index, |tile| sorts.contains(&tile));
        let look_of = |tile| terrain.kind_of(tile).map(|kind| kind.look);
        let own = |look| TileNeighbours::of(terrain, index, |tile| look_of(tile) == Some(look));
        Self {
            tile: terrain.tiles[index],
            water: neighbours(&[Tile::Water]),
            shoreless: neighbours(&[Tile::Water, Tile::Crossing, Tile::Wall]),
            walls: neighbours(&[Tile::Wall]),
            own: GroundLook::ALL.map(own),
        }
    }
}

/// The middle of one texel.
struct GroundPoint<'a> {
    /// In cells.
    on_field: Vec2,
    /// From 0 to 1.
    in_tile: Vec2,
    setting: TileSetting,
    sizes: &'a FeatureSizes,
}

impl GroundPoint<'_> {
    #[inline(always)]
    fn colour(&self) -> GroundColour {
        // Detail too small to see would only shimmer.
        let grain = 0.94 + 0.12 * self.noise((4.0 * self.sizes.texel).max(0.8));
        let mut colour = match self.setting.tile {
            Tile::Wall => return STONE * self.light_on_wall() * self.masonry() * grain,
            Tile::Crossing => PAVING * self.masonry() * grain,
            Tile::Ground | Tile::Water | Tile::Own(_) => {
                self.with_own_ground(self.grass() * self.tuft()) * grain
            }
        };

        if self.setting.water.any() && self.setting.tile != Tile::Crossing {
            colour = self.with_bank_and_water(colour, grain);
        }
        if self.setting.walls.any() {
            colour *= 1.0 - 1.3 * self.shadow_of_walls();
        }
        colour
    }

    /// With hills so many cells wide.
    #[inline(always)]
    fn noise(&self, size: f32) -> f32 {
        smooth_noise(self.on_field.x / size, self.on_field.y / size)
    }

    #[inline(always)]
    fn grass(&self) -> GroundColour {
        let hills = self.sizes.hills;
        let lushness = 0.55 * self.noise(hills)
            + 0.3 * self.noise(hills / 3.7)
            + 0.15 * self.noise(hills / 13.0);
        DARK_GRASS.lerp(LUSH_GRASS, remap_clamp(lushness, 0.2..=0.8, 0.0..=1.0))
    }

    #[inline(always)]
    fn with_own_ground(&self, grass: GroundColour) -> GroundColour {
        let mut colour = grass;
        for (look, tiles) in GroundLook::ALL.into_iter().zip(self.setting.own) {
            if tiles.any() {
                let point = OwnGroundPoint {
                    on_field: self.on_field,
                    in_tile: self.in_tile,
                    tiles,
                    tile_size: self.sizes.tile.min(self.sizes.hills),
                    texel_size: self.sizes.texel,
                    detail_size: self.sizes.course,
                };
                colour = point.over(colour, look);
            }
        }
        colour
    }

    #[inline(always)]
    fn with_bank_and_water(&self, grass: GroundColour, grain: f32) -> GroundColour {
        let sizes = self.sizes;
        let raggedness = 0.3 * self.noise(sizes.tile * 0.7);
        let wetness = self.setting.water.amount_at(self.in_tile) + raggedness;
        let land = grass.lerp(BANK * grain, remap_clamp(wetness, 0.32..=0.62, 0.0..=0.85));
        if self.setting.tile != Tile::Water {
            return land;
        }

        let shoreless = self.setting.shoreless;
        let past_shore = 2.0 * shoreless.amount_at(self.in_tile) - 1.0;
        let depth = past_shore.min(shoreless.clearance_at(self.in_tile)) - 0.06 - raggedness;
        if depth <= 0.0 {
            return land;
        }

        let wave = self.on_field / (sizes.course / 2.4);
        let ripple = remap_clamp(smooth_noise(wave.x / 3.5, wave.y), 0.76..=0.95, 0.0..=0.2);
        let surf = 0.5 - 7.0 * depth;
        let water = SHALLOW_WATER.lerp(DEEP_WATER, (1.7 * depth).min(1.0));
        let water = water.lerp(FOAM, ripple.max(surf));

        // The waterline is blurred over a texel.
        let texels_from_shore = depth * sizes.tile / sizes.texel / 2.0;
        land.lerp(water, texels_from_shore.min(1.0))
    }

    /// The moon is in the north-west.
    #[inline(always)]
    fn shadow_of_walls(&self) -> f32 {
        const SHADOW_LENGTH: f32 = 0.42;

        let shadow = |east, south, distance: f32| {
            if self.setting.walls.has(east, south) {
                (SHADOW_LENGTH - distance).max(0.0)
            } else {
                0.0
            }
        };
        let from_north = shadow(0, -1, self.in_tile.y);
        let from_west = shadow(-1, 0, self.in_tile.x);
        let from_corner = shadow(-1, -1, self.in_tile.length());
        from_north.max(from_west).max(from_corner)
    }

    fn light_on_wall(&self) -> f32 {
        const RIM: f32 = 0.09;

        let is_open = |east, south| !self.setting.walls.has(east, south);
        let is_south_face = is_open(0, 1) && self.in_tile.y > 0.7;
        let is_north_rim = is_open(0, -1) && self.in_tile.y < RIM;
        let is_west_rim = is_open(-1, 0) && self.in_tile.x < RIM;
        let is_east_rim = is_open(1, 0) && self.in_tile.x > 1.0 - RIM;

        if is_south_face {
            0.55
        } else if is_north_rim || is_west_rim {
            1.25
        } else if is_east_rim {
            0.75
        } else {
            1.0
        }
    }

    /// How light it is, as a point of some courses of stone.
    fn masonry(&self) -> f32 {
        const STONE_LENGTH: f32 = 1.6;

        let height = self.sizes.course;
        let course = self.on_field.y / height;
        let stagger = 0.5 * (course as u32 % 2) as f32;
        let stone = self.on_field.x / height / STONE_LENGTH + stagger;

        let from_joint = course.fract().min(STONE_LENGTH * stone.fract()) * height;
        let is_joint = from_joint < self.sizes.texel.max(height / 14.0);
        let lightness = 0.9 + 0.2 * white_noise(stone as u32, course as u32);
        if is_joint {
            lightness * 0.74
        } else {
            lightness
        }
    }

    /// How light it is. Close up, some cells have three blades of grass.
    fn tuft(&self) -> f32 {
        const MAX_TEXEL: f32 = 0.07;
        const SHARE_OF_CELLS: f32 = 0.3;
        const BLADE_HEIGHT: f32 = 0.2;

        let x = self.on_field.x as u32;
        let y = self.on_field.y as u32;
        if self.sizes.texel > MAX_TEXEL || white_noise(y, x) > SHARE_OF_CELLS {
            return 1.0;
        }

        let root_x = 0.25 + 0.5 * white_noise(x, !y);
        let root_y = 0.3 + 0.6 * white_noise(!x, y);
        let aside = (self.on_field.x.fract() - root_x).abs();
        let below = self.on_field.y.fract() - root_y;
        if !(-BLADE_HEIGHT..0.0).contains(&below) {
            return 1.0;
        }

        let from_outer_blade = (aside - 0.04 + 0.55 * below).abs();
        let from_blade = aside.min(from_outer_blade);
        1.0 + 0.35 * (1.0 - from_blade / self.sizes.texel.max(0.022)).max(0.0)
    }
}
