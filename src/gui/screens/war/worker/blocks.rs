//! A crowd from afar, where a texel holds a block of many cells.
//!
//! The mean of a melee is grey noise. So where the sides are mixed, a wash shows which of them has the numbers.

use std::ops::AddAssign;

use egui::{Color32, ColorImage};

use super::super::lens::white_noise;
use crate::rules::Side;

/// Those whom a filter leaves out.
pub const FILTERED_OUT: Color32 = Color32::from_rgba_premultiplied(62, 66, 76, 150);
/// By [`Side`]: the ground where they fell.
pub const STAINS: [Color32; 2] = [
    Color32::from_rgb(0x16, 0x10, 0x38),
    Color32::from_rgb(0x3C, 0x0A, 0x0A),
];
/// The wash of a melee in which the sides are even.
const EVEN_WASH: Color32 = Color32::from_rgb(0x46, 0x38, 0x52);
/// The texels across a patch, which has one colour of wash.
const PATCH_WIDTH: usize = 8;

/// An image that is given its blocks row by row.
pub struct BlockImage {
    /// The place of its first texel among all of the field's, by which grain and patches hold still while panning.
    origin: [usize; 2],
    size: [usize; 2],
    cells_a_block: f32,
    texels: Vec<TexelLayers>,
    patches: Vec<WashPatch>,
    patches_across: usize,
}

/// The wash goes on the living alone.
#[derive(Clone, Copy)]
struct TexelLayers {
    ground: Color32,
    living: Color32,
}

/// The two patches that a texel lies between, along one axis.
struct BetweenPatches {
    first: usize,
    second: usize,
    /// How far it is from the first to the second, from 0 to 1.
    share: f32,
}

impl BlockImage {
    /// `origin` and `size` are in blocks, and `block_width` in cells.
    pub fn new(origin: [usize; 2], size: [usize; 2], block_width: u32) -> Self {
        // It may start and end within a patch.
        let [patches_across, patches_down] = size.map(|length| length / PATCH_WIDTH + 2);
        Self {
            origin,
            size,
            cells_a_block: (block_width * block_width) as f32,
            texels: Vec::with_capacity(size[0] * size[1]),
            patches: vec![WashPatch::default(); patches_across * patches_down],
            patches_across,
        }
    }

    /// It leaves the blocks empty, for the next row.
    pub fn push_row(&mut self, row: &mut [CellBlock]) {
        let [origin_x, origin_y] = self.origin;
        let y = self.texels.len() / self.size[0];
        let patch_row = (origin_y % PATCH_WIDTH + y) / PATCH_WIDTH;
        let patches = &mut self.patches[patch_row * self.patches_across..];

        let mut counts_to_west = [0; 2];
        for (x, block) in row.iter_mut().enumerate() {
            let block = std::mem::take(block);
            let mut texel = TexelLayers {
                ground: block.stain(self.cells_a_block),
                living: Color32::TRANSPARENT,
            };

            let counts = block.living.map(ColourSum::count);
            if counts != [0; 2] {
                let grain = white_noise((origin_x + x) as u32, (origin_y + y) as u32);
                texel.living = block.colour_of_living(self.cells_a_block, grain);
                let patch = (origin_x % PATCH_WIDTH + x) / PATCH_WIDTH;
                patches[patch].add(&block, counts_to_west);
            } else if block.filtered_out > 0 {
                texel.ground = texel.ground.blend(FILTERED_OUT);
            }

            counts_to_west = counts;
            self.texels.push(texel);
        }
    }

    /// Blends the washes of neighbouring patches, and lays them over the living.
    pub fn finish(self) -> ColorImage {
        let washes: Vec<Color32> = self.patches.iter().map(WashPatch::wash).collect();
        let row_of_washes =
            |row: usize| &washes[row * self.patches_across..][..self.patches_across];

        let mut colours = Vec::with_capacity(self.texels.len());
        for (y, texels) in self.texels.chunks(self.size[0]).enumerate() {
            let down = self.patches_round(1, y);
            let pairs = row_of_washes(down.first)
                .iter()
                .zip(row_of_washes(down.second));
            let blended = pairs.map(|(north, &south)| north.lerp_to_gamma(south, down.share));
            let washes: Vec<Color32> = blended.collect();

            let texels = texels.iter().enumerate();
            colours.extend(texels.map(|(x, &texel)| self.washed(texel, x, &washes)));
        }
        ColorImage::new(self.size, colours)
    }

    #[inline(always)]
    fn washed(&self, texel: TexelLayers, x: usize, washes: &[Color32]) -> Color32 {
        let TexelLayers { ground, mut living } = texel;
        if living.a() == 0 {
            return ground;
        }

        let across = self.patches_round(0, x);
        let west = washes[across.first];
        let east = washes[across.second];
        if west.a() > 0 || east.a() > 0 {
            let wash = west.lerp_to_gamma(east, across.share);
            living = living.blend(wash.gamma_multiply_u8(living.a()));
        }

        if ground.a() == 0 {
            living
        } else {
            ground.blend(living)
        }
    }

    #[inline(always)]
    fn patches_round(&self, axis: usize, texel: usize) -> BetweenPatches {
        let offset = self.origin[axis] % PATCH_WIDTH;
        let from_first_centre = (offset + texel).saturating_sub(PATCH_WIDTH / 2);
        let first = from_first_centre / PATCH_WIDTH;
        let last = (offset + self.size[axis] - 1) / PATCH_WIDTH;
        BetweenPatches {
            first,
            second: last.min(first + 1),
            share: (from_first_centre % PATCH_WIDTH) as f32 / PATCH_WIDTH as f32,
        }
    }
}

/// What the cells of one texel hold. The pairs are by [`Side`].
#[derive(Clone, Copy, Default)]
pub struct CellBlock {
    living: [ColourSum; 2],
    pub filtered_out: u32,
    pub fallen: [u32; 2],
}

impl CellBlock {
    #[inline(always)]
    pub fn add(&mut self, side: Side, colour: Color32) {
        self.living[side as usize] += ColourSum::of(colour);
    }

    /// In the colour of the side that lost more.
    #[inline(always)]
    fn stain(&self, cells: f32) -> Color32 {
        let [heroes, arrays] = self.fallen;
        if heroes + arrays == 0 {
            return Color32::TRANSPARENT;
        }
        let opacity = (0.4 + (heroes + arrays) as f32 / cells).min(0.85);
        STAINS[usize::from(arrays > heroes)].gamma_multiply(opacity)
    }

    /// `grain` is from 0 to 1.
    #[inline(always)]
    fn colour_of_living(&self, cells: f32, grain: f32) -> Color32 {
        let [mut everyone, arrays] = self.living;
        everyone += arrays;
        // Even one creature in a block must show.
        let opacity = (0.45 + 0.9 * everyone.count() as f32 / cells).min(1.0);
        everyone.mean(0.72 + 0.33 * grain).gamma_multiply(opacity)
    }
}

#[derive(Clone, Copy, Default)]
struct WashPatch {
    /// By [`Side`].
    living: [ColourSum; 2],
    occupied_texels: u32,
    /// Those that hold both sides, taken with their neighbour to the west.
    mixed_texels: u32,
}

impl WashPatch {
    #[inline(always)]
    fn add(&mut self, block: &CellBlock, counts_to_west: [u32; 2]) {
        let has = |side: usize| block.living[side].count() + counts_to_west[side] > 0;
        self.mixed_texels += u32::from(has(0) && has(1));
        self.occupied_texels += 1;
        self.living[0] += block.living[0];
        self.living[1] += block.living[1];
    }

    /// Its alpha is how much of a melee it is.
    fn wash(&self) -> Color32 {
        let [heroes, arrays] = self.living.map(|side| side.count() as f32);
        let lead = (3.0 * (heroes - arrays).abs() / (heroes + arrays).max(1.0)).min(1.0);
        let leading_colour = self.living[usize::from(arrays > heroes)].mean(0.85);

        // A straight front mixes a few texels too, and gets none.
        let mixed_share = self.mixed_texels as f32 / self.occupied_texels.max(16) as f32;
        let opacity = (4.0 * mixed_share - 0.7).clamp(0.0, 0.86);
        let colour = EVEN_WASH.lerp_to_gamma(leading_colour, lead);
        colour.gamma_multiply(opacity)
    }
}

/// The sums of red, green and blue, and the count, as one vector.
#[derive(Clone, Copy, Default)]
struct ColourSum([u32; 4]);

impl ColourSum {
    #[inline(always)]
    fn of(colour: Color32) -> Self {
        Self([colour.r().into(), colour.g().into(), colour.b().into(), 1])
    }

    fn count(self) -> u32 {
        self.0[3]
    }

    fn mean(self, brightness: f32) -> Color32 {
        let scale = brightness / self.count().max(1) as f32;
        let channel = |channel: usize| (self.0[channel] as f32 * scale) as u8;
        Color32::from_rgb(channel(0), channel(1), channel(2))
    }
}

impl AddAssign for ColourSum {
    #[inline(always)]
    fn add_assign(&mut self, more: Self) {
        for (sum, more) in self.0.iter_mut().zip(more.0) {
            *sum += more;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDTH: usize = 64;
    const HEIGHT: usize = 24;
    /// Blue heroes and orange arrays.
    const COLOURS: [Color32; 2] = [
        Color32::from_rgb(60, 160, 255),
        Color32::from_rgb(255, 160, 60),
    ];

    /// How much bluer than red the middle row is, where each column holds so many heroes and arrays.
    fn blueness(counts: impl Fn(usize) -> [u32; 2]) -> Vec<i32> {
        let mut row = [CellBlock::default(); WIDTH];
        for (x, block) in row.iter_mut().enumerate() {
            for side in Side::BOTH {
                for _ in 0..counts(x)[side as usize] {
                    block.add(side, COLOURS[side as usize]);
                }
            }
        }

        let mut image = BlockImage::new([3, 5], [WIDTH, HEIGHT], 3);
        for _ in 0..HEIGHT {
            image.push_row(&mut row.clone());
        }
        let middle_row = &image.finish().pixels[HEIGHT / 2 * WIDTH..][..WIDTH];
        let blueness = |texel: &Color32| i32::from(texel.b()) - i32::from(texel.r());
        middle_row.iter().map(blueness).collect()
    }

    fn is_blue(texels: &[i32]) -> bool {
        texels.iter().all(|&blueness| blueness > 120)
    }

    fn is_orange(texels: &[i32]) -> bool {
        texels.iter().all(|&blueness| blueness < -120)
    }

    #[test]
    fn a_melee_shows_who_has_the_numbers() {
        let row = blueness(|x| if x < 32 { [6, 3] } else { [3, 6] });
        assert!(is_blue(&row[..20]) && is_orange(&row[44..]), "{row:?}");
    }

    #[test]
    fn a_front_stays_sharp() {
        let row = blueness(|x| if x < 30 { [9, 0] } else { [0, 9] });
        assert!(is_blue(&row[..30]) && is_orange(&row[30..]), "{row:?}");
    }
}
