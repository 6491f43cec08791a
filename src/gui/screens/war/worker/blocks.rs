//! A crowd from afar, where a texel holds many cells.
//!
//! The mean of a melee is grey noise. So where the sides are mixed, a wash shows which of them has the numbers.

use egui::{Color32, ColorImage};

use super::super::lens::scatter;
use crate::rules::Side;

/// Those whom a filter leaves out.
pub const UNLIT: Color32 = Color32::from_rgba_premultiplied(62, 66, 76, 150);
/// By [`Side`]: the ground where they fell.
pub const STAINS: [Color32; 2] = [
    Color32::from_rgb(0x16, 0x10, 0x38),
    Color32::from_rgb(0x3C, 0x0A, 0x0A),
];
/// The wash of a melee in which the sides are even.
const EVEN: Color32 = Color32::from_rgb(0x46, 0x38, 0x52);
/// The texels across a patch, which has one colour of wash.
const PATCH: usize = 8;

/// The sums of red, green and blue, and the count.
#[derive(Clone, Copy, Default)]
struct Paints([u32; 4]);

impl Paints {
    #[inline(always)]
    fn add(&mut self, Self(more): Self) {
        self.0
            .iter_mut()
            .zip(more)
            .for_each(|(sum, more)| *sum += more);
    }

    fn count(self) -> u32 {
        self.0[3]
    }

    fn mean(self, light: f32) -> Color32 {
        let scale = light / self.count().max(1) as f32;
        let channel = |channel: usize| (self.0[channel] as f32 * scale) as u8;
        Color32::from_rgb(channel(0), channel(1), channel(2))
    }
}

/// What the cells of one texel hold. The pairs are by [`Side`].
#[derive(Clone, Copy, Default)]
pub struct Block {
    lit: [Paints; 2],
    pub unlit: u32,
    pub fallen: [u32; 2],
}

impl Block {
    #[inline(always)]
    pub fn add(&mut self, side: Side, colour: Color32) {
        self.lit[side as usize].add(Paints([
            colour.r().into(),
            colour.g().into(),
            colour.b().into(),
            1,
        ]));
    }
}

#[derive(Clone, Copy, Default)]
struct Patch {
    sides: [Paints; 2],
    /// Its texels that hold anyone, and those that hold both sides, with their neighbour to the west.
    held: u32,
    mixed: u32,
}

impl Patch {
    /// Its alpha is how much of a melee it is.
    fn wash(&self) -> Color32 {
        let [heroes, arrays] = self.sides.map(|side| side.count() as f32);
        let lead = (3.0 * (heroes - arrays).abs() / (heroes + arrays).max(1.0)).min(1.0);
        let mixing = (4.0 * self.mixed as f32 / self.held.max(16) as f32 - 0.7).clamp(0.0, 0.86);
        EVEN.lerp_to_gamma(self.sides[usize::from(arrays > heroes)].mean(0.85), lead)
            .gamma_multiply(mixing)
    }
}

/// An image that is given its blocks row by row.
pub struct Blocks {
    /// The place of its first texel among all of the field's, by which grain and patches hold still while panning.
    origin: [usize; 2],
    size: [usize; 2],
    cells: f32,
    /// The dead, and over them the living.
    layers: Vec<[Color32; 2]>,
    patches: Vec<Patch>,
    patches_across: usize,
}

impl Blocks {
    pub fn new(origin: [usize; 2], size: [usize; 2], block: u32) -> Self {
        let [across, down] = size.map(|length| length / PATCH + 2);
        let (layers, patches) = (
            Vec::with_capacity(size[0] * size[1]),
            vec![Patch::default(); across * down],
        );
        Self {
            origin,
            size,
            cells: (block * block) as f32,
            layers,
            patches,
            patches_across: across,
        }
    }

    pub fn push_row(&mut self, row: &mut [Block]) {
        let (y, mut west) = (self.layers.len() / self.size[0], [0; 2]);
        let patches =
            &mut self.patches[(self.origin[1] % PATCH + y) / PATCH * self.patches_across..];
        for (x, block) in row.iter_mut().enumerate() {
            let Block {
                lit: sides @ [mut all, arrays],
                unlit,
                fallen,
            } = std::mem::take(block);
            let (counts, mut layers) = (sides.map(Paints::count), [Color32::TRANSPARENT; 2]);
            if fallen != [0; 2] {
                let depth = (0.4 + (fallen[0] + fallen[1]) as f32 / self.cells).min(0.85);
                layers[0] = STAINS[usize::from(fallen[1] > fallen[0])].gamma_multiply(depth);
            }
            all.add(arrays);
            if all.count() > 0 {
                let grain =
                    0.72 + 0.33 * scatter((self.origin[0] + x) as u32, (self.origin[1] + y) as u32);
                // Even one creature in a block must show.
                layers[1] = all
                    .mean(grain)
                    .gamma_multiply((0.45 + 0.9 * all.count() as f32 / self.cells).min(1.0));
                let patch = &mut patches[(self.origin[0] % PATCH + x) / PATCH];
                patch
                    .sides
                    .iter_mut()
                    .zip(sides)
                    .for_each(|(sum, more)| sum.add(more));
                patch.held += 1;
                patch.mixed += u32::from(counts[0] + west[0] > 0 && counts[1] + west[1] > 0);
            } else if unlit > 0 {
                layers[0] = layers[0].blend(UNLIT);
            }
            west = counts;
            self.layers.push(layers);
        }
    }

    pub fn into_image(self) -> ColorImage {
        let washes: Vec<Color32> = self.patches.iter().map(Patch::wash).collect();
        // The two patches that a texel lies between, and how far it is from the first.
        let between = |axis: usize, texel: usize| {
            let place = (self.origin[axis] % PATCH + texel).saturating_sub(PATCH / 2);
            let last = (self.origin[axis] % PATCH + self.size[axis] - 1) / PATCH;
            (
                place / PATCH,
                last.min(place / PATCH + 1),
                (place % PATCH) as f32 / PATCH as f32,
            )
        };
        let mut texels = Vec::with_capacity(self.layers.len());
        for (y, layers) in self.layers.chunks(self.size[0]).enumerate() {
            let (north, south, down) = between(1, y);
            let [north, south] = [north, south]
                .map(|row| &washes[row * self.patches_across..][..self.patches_across]);
            let washes: Vec<Color32> = north
                .iter()
                .zip(south)
                .map(|(north, &south)| north.lerp_to_gamma(south, down))
                .collect();
            texels.extend(layers.iter().enumerate().map(|(x, &[dead, mut living])| {
                if living.a() == 0 {
                    return dead;
                }
                let (west, east, across) = between(0, x);
                if washes[west].a() > 0 || washes[east].a() > 0 {
                    let wash = washes[west].lerp_to_gamma(washes[east], across);
                    living = living.blend(wash.gamma_multiply_u8(living.a()));
                }
                if dead.a() == 0 {
                    living
                } else {
                    dead.blend(living)
                }
            }));
        }
        ColorImage::new(self.size, texels)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COLOURS: [Color32; 2] = [
        Color32::from_rgb(60, 160, 255),
        Color32::from_rgb(255, 160, 60),
    ];

    /// How much bluer than red a row of texels is, where each holds so many heroes and arrays.
    fn blueness(counts: impl Fn(usize) -> [u32; 2]) -> Vec<i32> {
        let mut blocks = Blocks::new([3, 5], [64, 24], 3);
        for _ in 0..24 {
            let mut row = [Block::default(); 64];
            for (side, x) in Side::BOTH
                .into_iter()
                .flat_map(|side| (0..64).map(move |x| (side, x)))
            {
                (0..counts(x)[side as usize])
                    .for_each(|_| row[x].add(side, COLOURS[side as usize]));
            }
            blocks.push_row(&mut row);
        }
        blocks.into_image().pixels[12 * 64..][..64]
            .iter()
            .map(|it| i32::from(it.b()) - i32::from(it.r()))
            .collect()
    }

    #[test]
    fn a_melee_shows_who_has_the_numbers_and_a_front_stays_sharp() {
        let melee = blueness(|x| if x < 32 { [6, 3] } else { [3, 6] });
        assert!(
            melee[..20].iter().all(|&it| it > 120) && melee[44..].iter().all(|&it| it < -120),
            "{melee:?}"
        );
        let front = blueness(|x| if x < 30 { [9, 0] } else { [0, 9] });
        assert!(
            front[..30].iter().all(|&it| it > 120) && front[30..].iter().all(|&it| it < -120),
            "{front:?}"
        );
    }
}
