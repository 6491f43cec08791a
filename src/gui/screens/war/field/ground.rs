//! The ground's two textures: all of the field roughly, and the part in view sharply.
//!
//! Both are painted off the main thread.

use std::convert::Infallible;
use std::ops::Range;

use bevy::prelude::error;
use egui::{Color32, ColorImage, Painter, Rect, TextureHandle, TextureOptions, Ui};

use super::super::lens::{Lens, rect_of, whole_field};
use super::landscape;
use crate::gui::look::art::WHOLE;
use crate::gui::platform::threads::Task;
use crate::scenario::terrain::Terrain;

const ROUGH_TEXELS_ACROSS: f32 = 420.0;
/// The sharp texture is so much larger than the view, so that a small pan needs no new one.
const SHARP_OVERSCAN: f32 = 1.16;
/// It will do while its texels to a cell, against those wanted, lie within this.
const SHARP_ENOUGH: Range<f32> = 0.85..1.2;

#[derive(Default)]
pub struct Ground {
    pub terrain: Option<Terrain>,
    rough: GroundTexture,
    sharp: GroundTexture,
}

impl Ground {
    pub fn set(&mut self, terrain: &Terrain) {
        match &self.terrain {
            Some(known) if known == terrain => return,
            // While it is painted on, the old picture stays until the new one is ready.
            Some(known) if known.size() == terrain.size() => {
                self.rough.requested = None;
                self.sharp.requested = None;
            }
            _ => *self = Self::default(),
        }
        self.terrain = Some(terrain.clone());
    }

    pub fn is_busy(&self) -> bool {
        self.rough.task.is_busy() || self.sharp.task.is_busy()
    }

    pub fn show(&mut self, ui: &Ui, lens: Lens) {
        let Some(terrain) = &self.terrain else { return };
        let field = rect_of(&whole_field(terrain.size()));
        let in_view = lens.cells().intersect(field);

        self.rough.poll(ui);
        if self.rough.requested.is_none() {
            let rough = GroundRequest {
                cells: field,
                texels_a_cell: ROUGH_TEXELS_ACROSS / field.size().max_elem(),
            };
            self.rough.request(terrain, rough);
        }

        self.sharp.poll(ui);
        let overscanned = lens.cells().scale_from_center(SHARP_OVERSCAN);
        let sharp = GroundRequest {
            cells: overscanned.intersect(field),
            texels_a_cell: lens.texels_a_cell(),
        };
        let will_do = |requested: GroundRequest| {
            let sharpness = requested.texels_a_cell / sharp.texels_a_cell;
            requested.cells.contains_rect(in_view) && SHARP_ENOUGH.contains(&sharpness)
        };
        if !self.sharp.requested.is_some_and(will_do) {
            self.sharp.request(terrain, sharp);
        }

        if !self.sharp.covers(in_view) {
            self.rough.paint(ui.painter(), |cells| lens.place(cells));
        }
        self.sharp.paint(ui.painter(), |cells| lens.place(cells));
    }

    /// All of it, in a rectangle of the screen.
    pub fn show_whole(&self, painter: &Painter, screen: Rect) {
        self.rough.paint(painter, |_| screen);
    }
}

#[derive(Clone, Copy)]
struct GroundRequest {
    cells: Rect,
    texels_a_cell: f32,
}

#[derive(Default)]
struct GroundTexture {
    /// With the cells that it covers.
    texture: Option<(TextureHandle, Rect)>,
    /// There is none once the terrain has changed.
    requested: Option<GroundRequest>,
    task: Task<(ColorImage, Rect)>,
}

impl GroundTexture {
    /// It is passed over while an earlier request is being painted.
    fn request(&mut self, terrain: &Terrain, request: GroundRequest) {
        if self.task.is_busy() {
            return;
        }
        let terrain = terrain.clone();
        self.requested = Some(request);
        self.task = Task::start(move |_| {
            let image = landscape::paint(&terrain, request.cells, request.texels_a_cell);
            Ok::<_, Infallible>((image, request.cells))
        });
    }

    fn poll(&mut self, ui: &Ui) {
        match self.task.poll() {
            Some(Ok((image, cells))) => {
                let options = TextureOptions::LINEAR;
                self.texture = Some((ui.ctx().load_texture("ground", image, options), cells));
            }
            Some(Err(cause)) => error!("the ground could not be painted: {cause}"),
            None => {}
        }
    }

    fn covers(&self, wanted: Rect) -> bool {
        let texture = self.texture.as_ref();
        texture.is_some_and(|(_, cells)| cells.contains_rect(wanted))
    }

    fn paint(&self, painter: &Painter, place_on_screen: impl Fn(Rect) -> Rect) {
        if let Some((texture, cells)) = &self.texture {
            painter.image(texture.id(), place_on_screen(*cells), WHOLE, Color32::WHITE);
        }
    }
}
