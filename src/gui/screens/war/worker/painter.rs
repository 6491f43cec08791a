//! All that the window draws of the field at one tick. Its size depends on the view, and not on the war.

use std::collections::HashSet;
use std::sync::Arc;

use egui::{ColorImage, Pos2, Rect, Vec2};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::super::lens::{Lens, area_under, centre};
use super::crowd::Crowd;
use super::figures::{Figures, Soldier};
use super::stamps::Stamps;
use crate::battle::{CreatureId, Roster};
use crate::survey::{Filter, Population, Table};
use crate::war::chronicle::Chronicle;
use crate::war::{Position, War};

/// Below so many texels to a cell, cells are painted in blocks.
const STAMP_TEXELS: f32 = 2.6;
/// Close up the texture holds only marks, which need no more.
const SHARPEST: f32 = 48.0;
/// A block is at least so many texels of the screen across.
const BLOCK_TEXELS: f32 = 1.9;
/// About so many blows are shown at most, and so many deaths, picked evenly.
const MOST_SPARKS: u64 = 400;
const MOST_FALLS: usize = 120;
/// In points.
const SPARK_GAP: f32 = 6.0;

pub struct Painting {
    pub tick: u64,
    /// With the cells that it covers.
    pub crowd: (ColorImage, Rect),
    pub soldiers: Vec<Soldier>,
    /// How many blows the last tick struck in view, and where some of them landed.
    pub blows: u64,
    pub sparks: Vec<Pos2>,
    /// Some of those who fell in view since the last painting, each with its role.
    pub falls: Vec<(Pos2, u32)>,
    /// The filter's matches, if they are few.
    pub beacons: Vec<Pos2>,
    /// Where the selected creature stands.
    pub marker: Option<(CreatureId, Pos2)>,
}

pub struct Painter {
    population: Arc<Population>,
    stamps: Stamps,
    figures: Figures,
    view: Rect,
    falls: Vec<(Pos2, u32)>,
}

impl Painter {
    pub fn new(war: &War, population: Arc<Population>) -> Self {
        let figures = Figures::new(war, &population);
        Self {
            population,
            stamps: Stamps::default(),
            figures,
            view: Rect::NOTHING,
            falls: Vec::new(),
        }
    }

    pub fn note_tick(&mut self, war: &War) {
        if self.falls.len() < MOST_FALLS {
            let fallen = war.last_fallen().map(|(at, role)| (centre(at), role));
            self.falls
                .extend(fallen.filter(|&(at, _)| self.view.contains(at)));
        }
    }

    pub fn paint(
        &mut self,
        war: &War,
        chronicle: &Chronicle,
        lens: Lens,
        lit: Option<Filter>,
        selected: Option<CreatureId>,
    ) -> Painting {
        self.view = lens.cells().expand(1.5);
        let (area, scale) = (
            area_under(self.view, war.terrain().size()),
            lens.texels_a_cell().min(SHARPEST),
        );
        let mut crowd = Crowd::new(war, chronicle, &self.population, lit);
        let image = if scale < STAMP_TEXELS {
            crowd.in_blocks(&area, (BLOCK_TEXELS / scale).ceil() as u32)
        } else {
            crowd.in_stamps(&area, scale, !lens.is_close(), &mut self.stamps)
        };
        let soldiers =
            self.figures
                .within(war, &self.population, &mut crowd, &area, lens.is_close());

        let (tick, blows, mut sparks) = (war.census().tick, war.blows_within(&area), Vec::new());
        // Each word of noise halves the blows that are shown.
        let halvings = blows.div_ceil(MOST_SPARKS).next_power_of_two().ilog2();
        let mut noise = Xoshiro256PlusPlus::seed_from_u64(tick);
        let keep = || (0..halvings).fold(u64::MAX, |kept, _| kept & noise.next_u64());
        war.each_blow_within(&area, keep, |[hero, array]| {
            sparks.push(centre(hero).lerp(centre(array), 0.5))
        });
        // From afar a straight front would be one smear of them.
        let mut taken = HashSet::new();
        sparks.retain(|at| {
            taken.insert([at.x, at.y].map(|along| (along * lens.zoom / SPARK_GAP) as u32))
        });

        let falls = std::mem::take(&mut self.falls);
        Painting {
            tick,
            crowd: image,
            soldiers,
            blows,
            sparks,
            falls: falls
                .iter()
                .copied()
                .step_by(falls.len() / MOST_FALLS + 1)
                .collect(),
            beacons: if lens.is_close() {
                Vec::new()
            } else {
                crowd.beacons(12.0 / lens.zoom)
            },
            marker: selected.and_then(|id| {
                Some((
                    id,
                    centre(*Roster::find(war.world(), id)?.get::<Position>()?),
                ))
            }),
        }
    }
}

/// The creature nearest a point, within `reach` cells.
pub fn nearest(war: &War, point: Pos2, reach: f32) -> Option<CreatureId> {
    let (tables, mut best) = (Table::by_side(war.world()), (reach, None));
    let area = area_under(
        Rect::from_center_size(point, Vec2::splat(2.0 * reach)),
        war.terrain().size(),
    );
    war.each_within(&area, |at, side, row| {
        if centre(at).distance(point) < best.0 {
            best = (
                centre(at).distance(point),
                Some(tables[side as usize].identity[row].id),
            );
        }
    });
    best.1
}
