//! The field, to pan, zoom and click.

use egui::{Color32, Key, Pos2, Rect, Sense, StrokeKind, TextureHandle, TextureOptions, Ui, Vec2, vec2};

use super::paint::{self, PORTRAIT_ZOOM, Soldier, View};
use super::worker::Exchange;
use crate::battle::Cast;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture, WHOLE};
use crate::gui::look::theme;

const CLOSEST: f32 = 90.0;

#[derive(Default)]
pub struct Map {
    /// The cell in the middle, and the points to a cell. Without them the whole field is fitted.
    camera: Option<(Pos2, f32)>,
    pub is_following: bool,
    texture: Option<(TextureHandle, Rect)>,
    soldiers: Vec<Soldier>,
}

impl Map {
    pub fn show_all(&mut self) {
        (self.camera, self.is_following) = (None, false);
    }

    /// Returns whether it was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        shared: &mut Exchange,
        field: [usize; 2],
        cast: &Cast,
        keys: &Hotkeys,
        art: &mut Art,
    ) -> bool {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The field"));
        ui.set_clip_rect(area);
        let field = Rect::from_min_size(Pos2::ZERO, vec2(field[0] as f32, field[1] as f32));
        let (middle, zoom) = self.steer(ui, area, &response, field, shared.marker, keys);
        let to_screen = |cell: Pos2| area.center() + (cell - middle) * zoom;
        let to_cell = |point: Pos2| middle + (point - area.center()) / zoom;
        let view = Some(View {
            cells: Rect::from_min_max(to_cell(area.min), to_cell(area.max)),
            points_a_cell: zoom,
            pixels_a_point: ui.pixels_per_point(),
        });
        shared.is_behind |= std::mem::replace(&mut shared.view, view) != view;

        if let Some(painting) = shared.painting.take() {
            let options = TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
            self.texture = Some((ui.ctx().load_texture("field", painting.image, options), painting.cells));
            self.soldiers = painting.soldiers;
        }
        ui.painter().rect_filled(area, 0, theme::INK);
        if let Some((texture, cells)) = &self.texture {
            ui.painter().image(
                texture.id(),
                Rect::from_min_max(to_screen(cells.min), to_screen(cells.max)),
                WHOLE,
                Color32::WHITE,
            );
        }
        ui.painter().rect_stroke(
            Rect::from_min_max(to_screen(field.min), to_screen(field.max)),
            0,
            (1.0, theme::HAZE),
            StrokeKind::Outside,
        );
        self.draw_soldiers(ui, cast, art, |soldier| {
            Rect::from_center_size(to_screen(paint::centre(soldier.at)), Vec2::splat(zoom))
        });
        if let Some(marker) = shared.marker {
            for (width, colour) in [(5.0, theme::INK), (2.5, Color32::WHITE)] {
                ui.painter().circle_stroke(to_screen(marker), (zoom * 0.75).max(9.0), (width, colour));
            }
        }

        let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
        if let Some(point) = clicked {
            (shared.pick, shared.is_behind, self.is_following) =
                (Some((to_cell(point), (12.0 / zoom).max(0.75))), true, true);
        }
        clicked.is_some()
    }

    fn steer(
        &mut self,
        ui: &Ui,
        area: Rect,
        response: &egui::Response,
        field: Rect,
        marker: Option<Pos2>,
        keys: &Hotkeys,
    ) -> (Pos2, f32) {
        let fitted = ((area.size() / field.size()).min_elem() * 0.97).min(CLOSEST);
        let (mut middle, zoom) = self.camera.unwrap_or((field.center(), fitted));
        let pressed = |key| f32::from(keys.pressed(ui, key));
        let keyed = vec2(pressed(Key::D) - pressed(Key::A), pressed(Key::S) - pressed(Key::W)) * 80.0;
        let pan = keyed - response.drag_delta();
        let pointer = response.hover_pos();
        let wheel =
            pointer.map_or(1.0, |_| ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 150.0).exp()));
        let closer = (zoom * wheel * 1.6_f32.powf(pressed(Key::Plus).max(pressed(Key::Equals)) - pressed(Key::Minus)))
            .clamp(fitted.min(zoom), CLOSEST);
        if pan == Vec2::ZERO && closer == zoom && self.camera.is_none() {
            return (middle, zoom);
        }
        // The cell under the pointer stays under it.
        middle += pointer
            .filter(|_| wheel != 1.0)
            .map_or(Vec2::ZERO, |pointer| (pointer - area.center()) * (1.0 / zoom - 1.0 / closer))
            + pan / closer;
        self.is_following &= pan == Vec2::ZERO;
        *self.camera.insert((field.clamp(marker.filter(|_| self.is_following).unwrap_or(middle)), closer))
    }

    fn draw_soldiers(&self, ui: &Ui, cast: &Cast, art: &mut Art, place: impl Fn(&Soldier) -> Rect) {
        let mut by_role: Vec<&Soldier> = self.soldiers.iter().collect();
        by_role.sort_by_key(|soldier| soldier.who.role);
        // Like with like, and bars last, so that egui can batch them.
        for alike in by_role.chunk_by(|a, b| a.who.role == b.who.role) {
            let picture = Picture::of_creature(&cast.scenario, cast.role(alike[0].who.role));
            let texture = art.texture(ui, &picture, place(alike[0]).width().max(PORTRAIT_ZOOM));
            for soldier in alike {
                ui.painter().image(texture, place(soldier).scale_from_center(0.92), WHOLE, Color32::WHITE);
            }
        }
        for soldier in &self.soldiers {
            let cell = place(soldier);
            let bar = Rect::from_min_size(cell.lerp_inside(vec2(0.1, 0.88)), cell.size() * vec2(0.8, 0.1));
            ui.painter().rect_filled(bar, 0, theme::INK);
            ui.painter().rect_filled(
                bar.with_max_x(bar.left() + bar.width() * soldier.health),
                0,
                paint::colour(cast, soldier.who.role),
            );
        }
    }
}
