//! The ground's two textures: all of the field roughly, and the part in view sharply. Both are painted off the main thread.

use egui::{Color32, ColorImage, Painter, Rect, TextureHandle, TextureOptions, Ui};

use super::super::lens::{Lens, rect_of, whole};
use super::landscape;
use crate::gui::look::art::WHOLE;
use crate::gui::platform::threads::Task;
use crate::scenario::terrain::Terrain;

/// The texels across the rough one.
const ROUGH: f32 = 420.0;

/// Some cells, at so many texels to a cell.
type Patch = (Rect, f32);

#[derive(Default)]
struct Layer {
    texture: Option<(TextureHandle, Rect)>,
    /// What was last asked for. There is none once the terrain has changed.
    asked: Option<Patch>,
    task: Task<(ColorImage, Rect)>,
}

impl Layer {
    /// Starts on `wanted`, unless what it has `will_do`.
    fn keep_up(
        &mut self,
        ui: &Ui,
        terrain: &Terrain,
        wanted: Patch,
        will_do: impl Fn(Patch) -> bool,
    ) {
        if let Some(Ok((image, cells))) = self.task.poll() {
            self.texture = Some((
                ui.ctx()
                    .load_texture("ground", image, TextureOptions::LINEAR),
                cells,
            ));
        }
        if !self.task.is_busy() && !self.asked.is_some_and(will_do) {
            let terrain = terrain.clone();
            self.asked = Some(wanted);
            self.task = Task::start(move |_| {
                Ok::<_, String>((landscape::paint(&terrain, wanted.0, wanted.1), wanted.0))
            });
        }
    }

    fn paint(&self, painter: &Painter, place: impl Fn(Rect) -> Rect) {
        if let Some((texture, cells)) = &self.texture {
            painter.image(texture.id(), place(*cells), WHOLE, Color32::WHITE);
        }
    }
}

#[derive(Default)]
pub struct Ground {
    pub terrain: Option<Terrain>,
    rough: Layer,
    sharp: Layer,
}

impl Ground {
    pub fn set(&mut self, terrain: &Terrain) {
        match &self.terrain {
            Some(known) if known == terrain => return,
            // While it is painted on, the old picture stays until the new one is ready.
            Some(known) if known.size() == terrain.size() => {
                (self.rough.asked, self.sharp.asked) = (None, None)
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
        let (field, scale) = (rect_of(&whole(terrain.size())), lens.texels_a_cell());
        let seen = lens.cells().intersect(field);
        self.rough.keep_up(
            ui,
            terrain,
            (field, ROUGH / field.size().max_elem()),
            |_| true,
        );
        let wanted = (lens.cells().scale_from_center(1.16).intersect(field), scale);
        self.sharp.keep_up(ui, terrain, wanted, |(cells, own)| {
            cells.contains_rect(seen) && (0.85..1.2).contains(&(own / scale))
        });
        if !self
            .sharp
            .texture
            .as_ref()
            .is_some_and(|(_, cells)| cells.contains_rect(seen))
        {
            self.rough.paint(ui.painter(), |cells| lens.place(cells));
        }
        self.sharp.paint(ui.painter(), |cells| lens.place(cells));
    }

    /// All of it, in a rectangle of the screen.
    pub fn show_whole(&self, painter: &Painter, screen: Rect) {
        self.rough.paint(painter, |_| screen);
    }
}
