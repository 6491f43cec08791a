//! All that the window draws of the field at one tick. Its size depends on the view, and not on the war.

use std::sync::Arc;

use egui::{Pos2, Rect};

use super::super::lens::{Lens, area_under, cell_centre};
use super::blows::BlowsInView;
use super::crowd::{Crowd, CrowdImage};
use super::figures::{CreatureFigure, FigureTracker};
use super::overlays::{FieldOverlay, OverlayPainting};
use super::stamps::Stamps;
use crate::battle::{CreatureId, Roster};
use crate::survey::{Filter, Population};
use crate::war::chronicle::Chronicle;
use crate::war::{Position, War};

/// With fewer texels to a cell, cells are painted in blocks.
const MIN_TEXELS_FOR_STAMPS: f32 = 2.6;
/// Close up the texture holds only the marks of deaths, which need no more.
const MAX_TEXELS_A_CELL: f32 = 48.0;
/// A block is at least so many texels of the screen across.
const MIN_TEXELS_A_BLOCK: f32 = 1.9;
/// A creature so many cells outside the view may still reach into it.
const VIEW_MARGIN: f32 = 1.5;
/// About so many deaths are shown at most, picked evenly.
const MAX_DEATHS: usize = 120;
/// In points.
const RING_GAP: f32 = 12.0;

/// Its points are in cells.
pub struct FieldPainting {
    pub tick: u64,
    pub crowd: CrowdImage,
    pub figures: Vec<CreatureFigure>,
    pub blows: BlowsInView,
    /// Some of the deaths since the last painting.
    pub deaths: Vec<DeathInView>,
    /// The filter's matches, if they are few.
    pub ringed_matches: Vec<Pos2>,
    /// The selected creature, and where it stands.
    pub selected: Option<(CreatureId, Pos2)>,
    pub overlay: Option<OverlayPainting>,
}

#[derive(Clone, Copy)]
pub struct DeathInView {
    pub cell: Pos2,
    pub cast_id: u32,
}

/// What a painting depends on, beside the tick.
#[derive(Clone, PartialEq)]
pub struct PaintingRequest {
    pub lens: Lens,
    pub filter: Option<Filter>,
    pub selected: Option<CreatureId>,
    pub overlay: FieldOverlay,
}

pub struct FieldPainter {
    population: Arc<Population>,
    stamps: Stamps,
    figures: FigureTracker,
    /// The cells of the last painting.
    view: Rect,
    deaths: Vec<DeathInView>,
}

impl FieldPainter {
    pub fn new(war: &War, population: Arc<Population>) -> Self {
        Self {
            figures: FigureTracker::new(war, population.clone()),
            population,
            stamps: Stamps::default(),
            view: Rect::NOTHING,
            deaths: Vec::new(),
        }
    }

    /// For a war that may be in a new world.
    pub fn note_jump(&mut self, war: &War) {
        self.figures = FigureTracker::new(war, self.population.clone());
        self.deaths.clear();
    }

    pub fn note_tick(&mut self, war: &War) {
        if self.deaths.len() >= MAX_DEATHS {
            return;
        }
        for (position, cast_id) in war.last_fallen() {
            let cell = cell_centre(position);
            if self.view.contains(cell) {
                self.deaths.push(DeathInView { cell, cast_id });
            }
        }
    }

    pub fn paint(
        &mut self,
        war: &War,
        chronicle: &Chronicle,
        request: &PaintingRequest,
    ) -> FieldPainting {
        let lens = request.lens;
        self.view = lens.cells().expand(VIEW_MARGIN);
        let area = area_under(self.view, war.terrain().size());

        let mut crowd = Crowd::new(war, chronicle, &self.population, request.filter.clone());
        let texels_a_cell = lens.texels_a_cell().min(MAX_TEXELS_A_CELL);
        let image = if texels_a_cell < MIN_TEXELS_FOR_STAMPS {
            let cells_a_block = (MIN_TEXELS_A_BLOCK / texels_a_cell).ceil();
            crowd.paint_blocks(&area, cells_a_block as u32)
        } else {
            crowd.paint_stamps(&area, texels_a_cell, !lens.is_close(), &mut self.stamps)
        };
        let figures = self.figures.within(war, &mut crowd, &area, lens.is_close());
        let ringed_matches = if lens.is_close() {
            Vec::new()
        } else {
            crowd.few_matches(RING_GAP / lens.zoom)
        };

        let deaths = std::mem::take(&mut self.deaths);
        let deaths_apart = deaths.len() / MAX_DEATHS + 1;
        let rulebook = self.population.cast.rulebook();
        FieldPainting {
            tick: war.census().tick,
            crowd: image,
            figures,
            blows: BlowsInView::of(war, rulebook, &area, lens.zoom),
            deaths: deaths.into_iter().step_by(deaths_apart).collect(),
            ringed_matches,
            selected: request.selected.and_then(|id| locate(war, id)),
            overlay: OverlayPainting::of(request.overlay, war, &chronicle.toll),
        }
    }
}

/// `None` once it has left the field.
fn locate(war: &War, id: CreatureId) -> Option<(CreatureId, Pos2)> {
    let position = Roster::find(war.world(), id)?.get::<Position>()?;
    Some((id, cell_centre(*position)))
}
