//! What terrain looks like: a moonlit meadow, with water, walls and paved crossings.
//! Water and stone never show on a cell that can be stood on.

use egui::emath::{lerp, remap_clamp};
use egui::{Color32, ColorImage, Rect, Vec2, vec2};

use super::super::lens::scatter;
use crate::scenario::terrain::{Terrain, Tile};

type Colour = bevy::math::Vec3;

const fn rgb(red: u8, green: u8, blue: u8) -> Colour {
    Colour::new(red as f32, green as f32, blue as f32)
}

const GRASS: [Colour; 2] = [rgb(0x27, 0x40, 0x36), rgb(0x3E, 0x58, 0x3B)];
const BANK: Colour = rgb(0x5A, 0x55, 0x40);
const WATER: [Colour; 2] = [rgb(0x27, 0x52, 0x76), rgb(0x16, 0x2C, 0x56)];
const FOAM: Colour = rgb(0x6C, 0x96, 0xB0);
const STONE: Colour = rgb(0x7C, 0x78, 0x8E);
const PAVING: Colour = rgb(0x66, 0x56, 0x44);

/// Smooth, from 0 to 1, with about one hill to a unit.
#[inline(always)]
fn noise(x: f32, y: f32) -> f32 {
    let (column, row) = (x as u32, y as u32);
    let [across, down] =
        [x - column as f32, y - row as f32].map(|part| part * part * (3.0 - 2.0 * part));
    let along =
        |row: u32| scatter(column, row) * (1.0 - across) + scatter(column + 1, row) * across;
    along(row) * (1.0 - down) + along(row + 1) * down
}

/// Which of a tile and its eight neighbours are of some sort, row by row.
#[derive(Clone, Copy)]
struct Around(u16);

impl Around {
    fn has(self, across: i32, down: i32) -> bool {
        self.0 >> (3 * (down + 1) + across + 1) & 1 == 1
    }

    /// For a point of the tile: how much of the sort there is about it, and how far it is from any other, both from 0 to 1.
    fn at(self, within: Vec2) -> (f32, f32) {
        let off = within - Vec2::splat(0.5);
        let (across, down, near) = (off.x.signum() as i32, off.y.signum() as i32, off.abs());
        let [own, beside, above, corner] =
            [(0, 0), (across, 0), (0, down), (across, down)].map(|(x, y)| self.has(x, y));
        let along = |from: bool, to: bool| lerp(f32::from(from)..=f32::from(to), near.x);
        let gap = Vec2::splat(0.5) - near;
        let gaps = [(beside, gap.x), (above, gap.y), (corner, gap.length())]
            .map(|(is, gap)| if is { 0.5 } else { gap });
        (
            lerp(along(own, beside)..=along(above, corner), near.y),
            2.0 * gaps[0].min(gaps[1]).min(gaps[2]),
        )
    }
}

#[derive(Clone, Copy)]
struct Site {
    tile: Tile,
    water: Around,
    /// Water runs right up to a crossing.
    wet: Around,
    walls: Around,
}

fn sites(terrain: &Terrain) -> Vec<Site> {
    let [columns, rows] = terrain.counts();
    let site = |index: usize| {
        let around = |sorts: &[Tile]| {
            let is = |bit: usize| {
                let near = |at: usize, step: usize, count: usize| (at + step).clamp(1, count) - 1;
                let (column, row) = (
                    near(index % columns, bit % 3, columns),
                    near(index / columns, bit / 3, rows),
                );
                u16::from(sorts.contains(&terrain.tiles[row * columns + column])) << bit
            };
            Around((0..9).map(is).sum())
        };
        let (water, wet, walls) = (
            around(&[Tile::Water]),
            around(&[Tile::Water, Tile::Crossing, Tile::Wall]),
            around(&[Tile::Wall]),
        );
        Site {
            tile: terrain.tiles[index],
            water,
            wet,
            walls,
        }
    };
    (0..terrain.tiles.len()).map(site).collect()
}

/// Sizes of things, in cells.
struct Scales {
    hills: f32,
    tile: f32,
    texel: f32,
    /// A course of stone. It doubles as the view draws back, so that it can always be seen.
    course: f32,
}

/// Some cells of the field, at so many texels to a cell.
pub fn paint(terrain: &Terrain, cells: Rect, scale: f32) -> ColorImage {
    let (sites, counts, field) = (sites(terrain), terrain.counts(), terrain.size());
    // For each column and each row of texels: its place in cells, its tile, and how far into that it is.
    let [columns, rows] = [0, 1].map(|axis| {
        let (edges, texels) = (
            &terrain.edges[axis],
            (cells.size()[axis] * scale).ceil().max(1.0),
        );
        let place = |texel: usize| {
            let at = lerp(
                cells.min[axis]..=cells.max[axis],
                (texel as f32 + 0.5) / texels,
            );
            let tile = edges
                .partition_point(|&edge| edge as f32 <= at)
                .clamp(1, counts[axis])
                - 1;
            (
                at,
                tile,
                (at - edges[tile] as f32) / (edges[tile + 1] - edges[tile]) as f32,
            )
        };
        (0..texels as usize).map(place).collect::<Vec<_>>()
    });
    let scales = Scales {
        hills: field[0].max(field[1]) as f32 / 8.0,
        tile: field[0] as f32 / counts[0] as f32,
        texel: 1.0 / scale,
        course: 0.7 * (4.5 / 0.7 / scale).log2().ceil().max(0.0).exp2(),
    };
    let mut texels = Vec::with_capacity(columns.len() * rows.len());
    for &(y, row, down) in &rows {
        texels.extend(columns.iter().map(|&(x, column, across)| {
            let colour = shade(
                sites[row * counts[0] + column],
                vec2(x, y),
                vec2(across, down),
                &scales,
            );
            Color32::from_rgb(colour.x as u8, colour.y as u8, colour.z as u8)
        }));
    }
    ColorImage::new([columns.len(), rows.len()], texels)
}

/// `at` is in cells, and `within` is the same point within its tile.
#[inline(always)]
fn shade(site: Site, at: Vec2, within: Vec2, scales: &Scales) -> Colour {
    let hills = |size: f32| noise(at.x / size, at.y / size);
    // Detail too small to see would only shimmer.
    let grain = 0.94 + 0.12 * hills((4.0 * scales.texel).max(0.8));
    let mut colour = match site.tile {
        Tile::Wall => return wall(site.walls, at, within, scales) * grain,
        Tile::Crossing => PAVING * masonry(at, scales) * grain,
        Tile::Ground | Tile::Water => {
            let lushness = 0.55 * hills(scales.hills)
                + 0.3 * hills(scales.hills / 3.7)
                + 0.15 * hills(scales.hills / 13.0);
            GRASS[0].lerp(GRASS[1], remap_clamp(lushness, 0.2..=0.8, 0.0..=1.0))
                * grain
                * tuft(at, scales.texel)
        }
    };
    if site.water.0 != 0 && site.tile != Tile::Crossing {
        let shore = hills(scales.tile * 0.7);
        colour = colour.lerp(
            BANK * grain,
            remap_clamp(
                site.water.at(within).0 + 0.3 * shore,
                0.32..=0.62,
                0.0..=0.85,
            ),
        );
        let (amount, distance) = site.wet.at(within);
        let depth = (2.0 * amount - 1.0).min(distance) - 0.06 - 0.3 * shore;
        if site.tile == Tile::Water && depth > 0.0 {
            let wave = scales.course / 2.4;
            let ripple = remap_clamp(
                noise(at.x / wave / 3.5, at.y / wave),
                0.76..=0.95,
                0.0..=0.2,
            );
            let water = WATER[0]
                .lerp(WATER[1], (1.7 * depth).min(1.0))
                .lerp(FOAM, ripple.max(0.5 - 7.0 * depth));
            colour = colour.lerp(water, (depth * scales.tile / scales.texel / 2.0).min(1.0));
        }
    }
    if site.walls.0 != 0 {
        // The moon is in the north-west.
        let shadow = |across, down, distance: f32| {
            if site.walls.has(across, down) {
                (0.42 - distance).max(0.0)
            } else {
                0.0
            }
        };
        colour *= 1.0
            - 1.3
                * shadow(0, -1, within.y)
                    .max(shadow(-1, 0, within.x))
                    .max(shadow(-1, -1, within.length()));
    }
    colour
}

fn wall(walls: Around, at: Vec2, within: Vec2, scales: &Scales) -> Colour {
    const RIM: f32 = 0.09;
    let light = match () {
        () if !walls.has(0, 1) && within.y > 0.7 => 0.55,
        () if (!walls.has(0, -1) && within.y < RIM) || (!walls.has(-1, 0) && within.x < RIM) => {
            1.25
        }
        () if !walls.has(1, 0) && within.x > 1.0 - RIM => 0.75,
        () => 1.0,
    };
    STONE * light * masonry(at, scales)
}

/// How light a point of some courses of stone is.
fn masonry(
    at: Vec2,
    &Scales {
        course: height,
        texel,
        ..
    }: &Scales,
) -> f32 {
    let down = at.y / height;
    let across = at.x / height / 1.6 + 0.5 * (down as u32 % 2) as f32;
    let joint = (down.fract().min(1.6 * across.fract()) * height) < texel.max(height / 14.0);
    (0.9 + 0.2 * scatter(across as u32, down as u32)) * if joint { 0.74 } else { 1.0 }
}

/// Close up, some cells have three blades of grass.
fn tuft(at: Vec2, texel: f32) -> f32 {
    let (x, y) = (at.x as u32, at.y as u32);
    if texel > 0.07 || scatter(y, x) > 0.3 {
        return 1.0;
    }
    let from_root = vec2(at.x.fract(), at.y.fract())
        - vec2(0.25 + 0.5 * scatter(x, !y), 0.3 + 0.6 * scatter(!x, y));
    let off_blade = from_root
        .x
        .abs()
        .min((from_root.x.abs() - 0.04 + 0.55 * from_root.y).abs());
    if (-0.2..0.0).contains(&from_root.y) {
        1.0 + 0.35 * (1.0 - off_blade / texel.max(0.022)).max(0.0)
    } else {
        1.0
    }
}
