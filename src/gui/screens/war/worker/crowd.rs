//! The living and the fallen, as one texture.

use std::sync::Arc;

use egui::{Color32, ColorImage, Pos2, Rect, Vec2, pos2, vec2};

use super::super::lens::{cell_centre, rect_of, white_noise};
use super::blocks::{BlockImage, CellBlock, FILTERED_OUT, STAINS};
use super::stamps::{Stamp, Stamps};
use crate::gui::look::art::Picture;
use crate::gui::look::sides;
use crate::rules::Side;
use crate::scenario::terrain::Area;
use crate::survey::{CreatureTable, Filter, FilterMatcher, Grouping, Population};
use crate::war::War;
use crate::war::chronicle::Chronicle;

/// From so many texels to a cell, a creature is its portrait.
const MIN_TEXELS_FOR_PORTRAITS: f32 = 15.0;
/// By [`Side`], in cells.
const TOKEN_WIDTHS: [f32; 2] = [1.15, 1.3];
/// So few matches of a filter might be missed, and are each given a ring.
const MAX_RINGED_MATCHES: usize = 150;

/// What a death leaves on the ground.
struct DeathMark {
    icon: &'static str,
    /// In cells.
    width: f32,
    /// By [`Side`].
    colours: [Color32; 2],
    /// It grows with each death in the cell.
    base_opacity: f32,
}

/// From the bottom up.
const DEATH_MARKS: [DeathMark; 2] = [
    DeathMark {
        icon: "stain",
        width: 1.8,
        colours: STAINS,
        base_opacity: 0.4,
    },
    DeathMark {
        icon: "bones",
        width: 0.62,
        colours: [
            Color32::from_rgb(0x92, 0x9C, 0xBE),
            Color32::from_rgb(0xB4, 0x90, 0x74),
        ],
        base_opacity: 0.6,
    },
];

pub struct CrowdImage {
    pub image: ColorImage,
    /// Those that it covers.
    pub cells: Rect,
}

/// A war at one tick, ready to be painted.
pub struct Crowd<'a> {
    war: &'a War,
    chronicle: &'a Chronicle,
    population: &'a Population,
    /// By [`Side`].
    pub tables: [CreatureTable<'a>; 2],
    /// By place in the cast.
    looks: Vec<CrowdLook>,
    matcher: Option<FilterMatcher>,
    /// Those that have been painted, up to one more than [`MAX_RINGED_MATCHES`].
    matches: Vec<Pos2>,
}

#[derive(Clone, Copy)]
struct CrowdLook {
    colour: Color32,
    first_life: f32,
    /// How far out of line each may stand, in cells.
    disorder: f32,
}

impl<'a> Crowd<'a> {
    pub fn new(
        war: &'a War,
        chronicle: &'a Chronicle,
        population: &'a Population,
        filter: Option<Filter>,
    ) -> Self {
        let look_of = |cast_id| {
            let regiment = population.regiment(cast_id);
            let state = &war.regiment_states()[population.index_in(Grouping::Regiment, cast_id)];
            let colour = sides::colour(regiment.side, regiment.index_in_side);
            let (colour, disorder) = if state.census.is_routed() {
                (sides::paled(colour), 1.1)
            } else {
                (colour, 0.3)
            };
            CrowdLook {
                colour,
                disorder,
                first_life: population.cast.creature(cast_id).stats.life as f32,
            }
        };
        Self {
            war,
            chronicle,
            population,
            tables: CreatureTable::by_side(war.world()),
            looks: population.cast.cast_ids().map(look_of).collect(),
            matcher: filter.map(|filter| FilterMatcher::new(filter, population)),
            matches: Vec::new(),
        }
    }

    /// It also notes a match's cell, for [`Self::few_matches`].
    #[inline(always)]
    pub fn passes_filter(&mut self, cell: Pos2, side: Side, row: usize) -> bool {
        let Some(matcher) = &mut self.matcher else {
            return true;
        };
        let passes = matcher.passes(self.population, &self.tables[side as usize], row);
        if passes && self.matches.len() <= MAX_RINGED_MATCHES {
            self.matches.push(cell);
        }
        passes
    }

    /// The filter's matches, unless they are many. Of those within `gap` cells, one will do.
    pub fn few_matches(self, gap: f32) -> Vec<Pos2> {
        let mut apart: Vec<Pos2> = Vec::new();
        if self.matches.len() <= MAX_RINGED_MATCHES {
            for cell in self.matches {
                if apart.iter().all(|other| other.distance(cell) > gap) {
                    apart.push(cell);
                }
            }
        }
        apart
    }

    /// From afar: each texel is the mean of a block, which is so many cells wide and high.
    pub fn paint_blocks(&mut self, area: &Area, block_width: u32) -> CrowdImage {
        // Blocks keep their places on the field, so that the picture holds still while panning.
        let spans = area.0.each_ref();
        let [across, down] =
            spans.map(|span| span.start / block_width..span.end.div_ceil(block_width));
        let war = self.war;
        let [field_width, field_height] = war.terrain().size();
        let columns = across.start * block_width..field_width.min(across.end * block_width);
        let first_column = columns.start as usize;
        let block_of = |x: u32| (x / block_width - across.start) as usize;
        let block_of_column: Vec<usize> = columns.clone().map(block_of).collect();

        let origin = [across.start as usize, down.start as usize];
        let mut image = BlockImage::new(origin, [across.len(), down.len()], block_width);
        let mut blocks = vec![CellBlock::default(); across.len()];
        for block_row in down.clone() {
            let rows = block_row * block_width..field_height.min((block_row + 1) * block_width);
            for y in rows.clone() {
                for (x, deaths) in self.chronicle.deaths_in_row(y, columns.clone()) {
                    let block = &mut blocks[block_of_column[x as usize - first_column]];
                    for side in Side::BOTH {
                        block.fallen[side as usize] += u32::from(deaths.fallen(side));
                    }
                }
            }

            war.each_within(&Area([columns.clone(), rows]), |position, side, row| {
                let block = &mut blocks[block_of_column[usize::from(position.x) - first_column]];
                if self.passes_filter(cell_centre(position), side, row) {
                    let cast_id = self.tables[side as usize].identity[row].cast_id;
                    block.add(side, self.looks[self.population.place_of(cast_id)].colour);
                } else {
                    block.filtered_out += 1;
                }
            });
            image.push_row(&mut blocks);
        }

        let covered = [across, down].map(|span| span.start * block_width..span.end * block_width);
        CrowdImage {
            image: image.finish(),
            cells: rect_of(&Area(covered)),
        }
    }

    /// Nearer: a stamp for each death and, unless they are to be figures, for each of the living.
    pub fn paint_stamps(
        &mut self,
        area: &Area,
        texels_a_cell: f32,
        has_living: bool,
        stamps: &mut Stamps,
    ) -> CrowdImage {
        let mut canvas = StampCanvas::new(rect_of(area), texels_a_cell);
        for mark in &DEATH_MARKS {
            self.stamp_deaths(&mut canvas, area, mark, stamps);
        }
        if has_living {
            self.stamp_living(&mut canvas, area, stamps);
        }
        canvas.finish()
    }

    fn stamp_deaths(
        &self,
        canvas: &mut StampCanvas,
        area: &Area,
        mark: &DeathMark,
        stamps: &mut Stamps,
    ) {
        let width = canvas.texels_a_cell * mark.width;
        let stamp = stamps.get(&Picture::icon(mark.icon), width, false);
        let [columns, rows] = &area.0;

        for y in rows.clone() {
            for (x, deaths) in self.chronicle.deaths_in_row(y, columns.clone()) {
                for side in Side::BOTH {
                    let fallen = deaths.fallen(side);
                    if fallen == 0 {
                        continue;
                    }
                    let centre = pos2(x as f32 + 0.5, y as f32 + 0.5);
                    let point = centre + jitter(x, 2 * y + side as u32) * 0.6;
                    let opacity = (mark.base_opacity + 0.07 * f32::from(fallen)).min(0.85);
                    let tint = mark.colours[side as usize].gamma_multiply(opacity);
                    canvas.press(&stamp, point, tint);
                }
            }
        }
    }

    /// Each is a token that darkens with its wounds, and close enough a portrait on it.
    fn stamp_living(&mut self, canvas: &mut StampCanvas, area: &Area, stamps: &mut Stamps) {
        let war = self.war;
        let population = self.population;
        let texels_a_cell = canvas.texels_a_cell;
        let tokens = Side::BOTH.map(|side| {
            let width = texels_a_cell * TOKEN_WIDTHS[side as usize];
            stamps.get(&sides::token(side), width, false)
        });
        let mut portraits: Vec<Option<Arc<Stamp>>> = vec![None; self.looks.len()];

        war.each_within(area, |position, side, row| {
            let identity = self.tables[side as usize].identity[row];
            let life = self.tables[side as usize].life[row].0;
            let place_in_cast = population.place_of(identity.cast_id);
            let look = self.looks[place_in_cast];
            let passes_filter = self.passes_filter(cell_centre(position), side, row);
            let point = cell_centre(position) + jitter(identity.id.0, 0) * look.disorder;

            let token_tint = if passes_filter {
                let brightness = 0.55 + 0.45 * (life as f32 / look.first_life).min(1.0);
                Color32::BLACK.lerp_to_gamma(look.colour, brightness)
            } else {
                FILTERED_OUT
            };
            canvas.press(&tokens[side as usize], point, token_tint);
            if texels_a_cell < MIN_TEXELS_FOR_PORTRAITS {
                return;
            }

            let portrait = portraits[place_in_cast].get_or_insert_with(|| {
                let cast = &population.cast;
                let picture = Picture::of_creature(&cast.scenario, cast.creature(identity.cast_id));
                stamps.get(&picture, texels_a_cell * 0.98, picture.is_flipped_on(side))
            });
            let portrait_tint = if passes_filter {
                Color32::WHITE
            } else {
                FILTERED_OUT
            };
            canvas.press(portrait, point - vec2(0.0, 0.1), portrait_tint);
        });
    }
}

/// Up to half a cell each way, and always the same for the same two numbers.
#[inline(always)]
fn jitter(a: u32, b: u32) -> Vec2 {
    vec2(white_noise(a, b) - 0.5, white_noise(b, !a) - 0.5)
}

/// An image of some cells, which takes its points in cells.
struct StampCanvas {
    image: ColorImage,
    corner: Pos2,
    texels_a_cell: f32,
}

impl StampCanvas {
    fn new(cells: Rect, texels_a_cell: f32) -> Self {
        let size = (cells.size() * texels_a_cell).ceil();
        Self {
            image: ColorImage::filled([size.x as usize, size.y as usize], Color32::TRANSPARENT),
            corner: cells.min,
            texels_a_cell,
        }
    }

    #[inline(always)]
    fn press(&mut self, stamp: &Stamp, point: Pos2, tint: Color32) {
        let texel = (point - self.corner) * self.texels_a_cell;
        stamp.press(&mut self.image, texel.to_pos2(), tint);
    }

    fn finish(self) -> CrowdImage {
        let texels = vec2(self.image.width() as f32, self.image.height() as f32);
        CrowdImage {
            cells: Rect::from_min_size(self.corner, texels / self.texels_a_cell),
            image: self.image,
        }
    }
}
