//! The whole field in a corner, while the view shows only part of it.

use egui::{
    Color32, ColorImage, Pos2, Rect, Sense, StrokeKind, TextureHandle, TextureOptions, Ui, Vec2,
    vec2,
};

use super::super::lens::Lens;
use super::ground::Ground;
use crate::gui::look::art::WHOLE;
use crate::gui::look::theme;

#[derive(Default)]
pub struct Minimap {
    /// One that has yet to be shown.
    pub image: Option<ColorImage>,
    texture: Option<TextureHandle>,
}

impl Minimap {
    /// Returns the cell that is pressed on.
    pub fn show(&mut self, ui: &Ui, lens: Lens, ground: &Ground, field: Rect) -> Option<Pos2> {
        if let Some(image) = self.image.take() {
            self.texture = Some(
                ui.ctx()
                    .load_texture("minimap", image, TextureOptions::LINEAR),
            );
        }
        let room = vec2(200.0, (0.36 * lens.screen.height()).min(150.0));
        let (scale, corner) = (
            (room / field.size()).min_elem(),
            lens.screen.max - Vec2::splat(12.0),
        );
        let map = Rect::from_min_max(corner - field.size() * scale, corner);
        let response = ui.interact(map, ui.id().with("minimap"), Sense::CLICK | Sense::DRAG);
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "Minimap"));
        ui.painter().rect(
            map.expand(3.0),
            4,
            theme::INK,
            (1.0, theme::MIST),
            StrokeKind::Outside,
        );
        ground.show_whole(ui.painter(), map);
        if let Some(texture) = &self.texture {
            ui.painter().image(texture.id(), map, WHOLE, Color32::WHITE);
        }
        let seen = Rect::from_center_size(
            map.min + lens.middle.to_vec2() * scale,
            (lens.cells().size() * scale).max(Vec2::splat(5.0)),
        );
        for (width, colour) in [(3.5, theme::INK), (1.5, Color32::WHITE)] {
            ui.painter()
                .rect_stroke(seen.intersect(map), 0, (width, colour), StrokeKind::Middle);
        }
        response
            .interact_pointer_pos()
            .map(|pointer| ((pointer - map.min) / scale).to_pos2())
    }
}
