//! The living and the fallen, as one texture.

use std::sync::Arc;

use egui::{Color32, ColorImage, Pos2, Rect, Vec2, pos2, vec2};

use super::super::lens::{centre, rect_of, scatter};
use super::blocks::{Block, Blocks, STAINS, UNLIT};
use super::stamps::{Stamp, Stamps};
use crate::gui::look::art::Picture;
use crate::gui::look::sides;
use crate::rules::Side;
use crate::scenario::terrain::Area;
use crate::survey::{Filter, Matcher, Population, Table};
use crate::war::War;
use crate::war::chronicle::Chronicle;

/// From so many texels to a cell, a creature is its portrait.
const PORTRAIT_TEXELS: f32 = 15.0;
/// By [`Side`].
const BONES: [Color32; 2] = [
    Color32::from_rgb(0x92, 0x9C, 0xBE),
    Color32::from_rgb(0xB4, 0x90, 0x74),
];
/// So few matches of a filter are each given a ring.
const MOST_BEACONS: usize = 150;

/// What a role looks like, and its life at the start.
#[derive(Clone, Copy)]
struct Look {
    colour: Color32,
    life: f32,
}

pub struct Crowd<'a> {
    war: &'a War,
    chronicle: &'a Chronicle,
    population: &'a Population,
    pub tables: [Table<'a>; 2],
    /// By a role's place in the cast.
    looks: Vec<Look>,
    matcher: Option<Matcher>,
    /// The matches that have been painted, up to one more than [`MOST_BEACONS`].
    beacons: Vec<Pos2>,
}

impl<'a> Crowd<'a> {
    pub fn new(
        war: &'a War,
        chronicle: &'a Chronicle,
        population: &'a Population,
        lit: Option<Filter>,
    ) -> Self {
        let look = |role| {
            let regiment = population.regiment(role);
            Look {
                colour: sides::colour(regiment.side, regiment.rank),
                life: population.cast.role(role).stats.life as f32,
            }
        };
        let (looks, matcher) = (
            population.cast.roles().map(look).collect(),
            lit.map(|lit| Matcher::new(lit, population)),
        );
        Self {
            war,
            chronicle,
            population,
            tables: Table::by_side(war.world()),
            looks,
            matcher,
            beacons: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn is_lit(&mut self, at: Pos2, side: Side, row: usize) -> bool {
        let Some(matcher) = &mut self.matcher else {
            return true;
        };
        let is_lit = matcher.passes(self.population, &self.tables[side as usize], row);
        if is_lit && self.beacons.len() <= MOST_BEACONS {
            self.beacons.push(at);
        }
        is_lit
    }

    /// The filter's matches, if they are so few that they might be missed. Of those within `gap` cells, one will do.
    pub fn beacons(self, gap: f32) -> Vec<Pos2> {
        let mut apart: Vec<Pos2> = Vec::new();
        for &beacon in self
            .beacons
            .iter()
            .filter(|_| self.beacons.len() <= MOST_BEACONS)
        {
            if apart.iter().all(|other| other.distance(beacon) > gap) {
                apart.push(beacon);
            }
        }
        apart
    }

    /// From afar: each texel is the mean of a square of cells. Returns the cells that it covers too.
    pub fn in_blocks(&mut self, Area([columns, rows]): &Area, block: u32) -> (ColorImage, Rect) {
        // Blocks keep their places, so that the picture holds still while panning.
        let [across, down] =
            [columns, rows].map(|span| span.start / block..span.end.div_ceil(block));
        let (war, field) = (self.war, self.war.terrain().size());
        let columns = across.start * block..field[0].min(across.end * block);
        let texel_of: Vec<usize> = columns
            .clone()
            .map(|x| (x / block - across.start) as usize)
            .collect();
        let mut image = Blocks::new(
            [across.start as usize, down.start as usize],
            [across.len(), down.len()],
            block,
        );
        let mut blocks = vec![Block::default(); across.len()];
        for band in down
            .clone()
            .map(|row| row * block..field[1].min((row + 1) * block))
        {
            for (x, mark) in band
                .clone()
                .flat_map(|y| self.chronicle.deaths_in_row(y, columns.clone()))
            {
                let fallen = &mut blocks[texel_of[(x - columns.start) as usize]].fallen;
                Side::BOTH
                    .into_iter()
                    .for_each(|side| fallen[side as usize] += u32::from(mark.fallen(side)));
            }
            war.each_within(&Area([columns.clone(), band]), |at, side, row| {
                let block = &mut blocks[texel_of[usize::from(at.x) - columns.start as usize]];
                if self.is_lit(centre(at), side, row) {
                    let role = self.tables[side as usize].identity[row].role;
                    block.add(side, self.looks[self.population.place_of(role)].colour);
                } else {
                    block.unlit += 1;
                }
            });
            image.push_row(&mut blocks);
        }
        let corner = |column: u32, row: u32| pos2((column * block) as f32, (row * block) as f32);
        let covered = Rect::from_min_max(
            corner(across.start, down.start),
            corner(across.end, down.end),
        );
        (image.into_image(), covered)
    }

    /// Nearer: a stamp for each mark and, unless they are to be figures, for each creature.
    pub fn in_stamps(
        &mut self,
        area: &Area,
        scale: f32,
        has_living: bool,
        stamps: &mut Stamps,
    ) -> (ColorImage, Rect) {
        let (war, cells) = (self.war, rect_of(area));
        let size = (cells.size() * scale).ceil();
        let mut image =
            ColorImage::filled([size.x as usize, size.y as usize], Color32::TRANSPARENT);
        let texel = |cell: Pos2, offset: Vec2| ((cell + offset - cells.min) * scale).to_pos2();
        let astray = |a: u32, b: u32| vec2(scatter(a, b) - 0.5, scatter(b, !a) - 0.5);

        let Area([columns, rows]) = area;
        let chronicle = self.chronicle;
        let marks = || {
            rows.clone().flat_map(|y| {
                chronicle
                    .deaths_in_row(y, columns.clone())
                    .map(move |(x, mark)| (x, y, mark))
            })
        };
        for (picture, size, colours, opacity) in
            [("stain", 1.8, STAINS, 0.4), ("bones", 0.62, BONES, 0.6)]
        {
            let stamp = stamps.get(&Picture::icon(picture), scale * size, false);
            for (x, y, mark) in marks() {
                for side in Side::BOTH.into_iter().filter(|&side| mark.fallen(side) > 0) {
                    let at = texel(
                        pos2(x as f32 + 0.5, y as f32 + 0.5),
                        astray(x, 2 * y + side as u32) * 0.6,
                    );
                    let depth = (opacity + 0.07 * f32::from(mark.fallen(side))).min(0.85);
                    stamp.press(&mut image, at, colours[side as usize].gamma_multiply(depth));
                }
            }
        }
        if has_living {
            let has_portraits = scale >= PORTRAIT_TEXELS;
            let tokens = Side::BOTH.map(|side| {
                stamps.get(
                    &sides::token(side),
                    scale * [1.15, 1.3][side as usize],
                    false,
                )
            });
            let mut portraits: Vec<Option<Arc<Stamp>>> = vec![None; self.looks.len()];
            war.each_within(area, |at, side, row| {
                let (table, cast) = (&self.tables[side as usize], &self.population.cast);
                let (who, life) = (table.identity[row], table.life[row].0);
                let place = self.population.place_of(who.role);
                let glow = 0.55 + 0.45 * (life as f32 / self.looks[place].life).min(1.0);
                let (is_lit, at) = (
                    self.is_lit(centre(at), side, row),
                    texel(centre(at), astray(who.id.0, 0) * 0.3),
                );
                let tint = |colour: Color32| {
                    if is_lit {
                        Color32::BLACK.lerp_to_gamma(colour, glow)
                    } else {
                        UNLIT
                    }
                };
                tokens[side as usize].press(&mut image, at, tint(self.looks[place].colour));
                if has_portraits {
                    let portrait = portraits[place].get_or_insert_with(|| {
                        let picture = Picture::of_creature(&cast.scenario, cast.role(who.role));
                        stamps.get(&picture, scale * 0.98, picture.is_flipped_on(side))
                    });
                    portrait.press(
                        &mut image,
                        at - vec2(0.0, 0.1 * scale),
                        if is_lit { Color32::WHITE } else { UNLIT },
                    );
                }
            });
        }
        (image, Rect::from_min_size(cells.min, size / scale))
    }
}
