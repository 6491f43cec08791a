//! The whole field in a corner, while the view shows only part of it.

use egui::{
    Color32, ColorImage, Pos2, Rect, Sense, StrokeKind, TextureHandle, TextureOptions, Ui, Vec2,
    WidgetInfo, WidgetType, vec2,
};

use super::super::lens::Lens;
use super::ground::Ground;
use crate::gui::look::art::WHOLE;
use crate::gui::look::theme;

const MAX_SIZE: Vec2 = vec2(200.0, 150.0);
const MAX_SHARE_OF_HEIGHT: f32 = 0.36;
const MIN_VIEW_FRAME: Vec2 = Vec2::splat(5.0);

#[derive(Default)]
pub struct Minimap {
    /// One that has yet to be uploaded.
    pub new_image: Option<ColorImage>,
    texture: Option<TextureHandle>,
}

impl Minimap {
    /// Returns the cell that is pressed on.
    pub fn show(&mut self, ui: &Ui, lens: Lens, ground: &Ground, field: Rect) -> Option<Pos2> {
        if let Some(image) = self.new_image.take() {
            let options = TextureOptions::LINEAR;
            self.texture = Some(ui.ctx().load_texture("minimap", image, options));
        }

        let height = (MAX_SHARE_OF_HEIGHT * lens.screen.height()).min(MAX_SIZE.y);
        let points_a_cell = (vec2(MAX_SIZE.x, height) / field.size()).min_elem();
        let corner = lens.screen.max - Vec2::splat(12.0);
        let map = Rect::from_min_max(corner - field.size() * points_a_cell, corner);
        let response = ui.interact(map, ui.id().with("minimap"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Minimap"));

        let painter = ui.painter();
        let border = (1.0, theme::MIST);
        painter.rect(map.expand(3.0), 4, theme::INK, border, StrokeKind::Outside);
        ground.show_whole(painter, map);
        if let Some(texture) = &self.texture {
            painter.image(texture.id(), map, WHOLE, Color32::WHITE);
        }

        let view_centre = map.min + lens.middle.to_vec2() * points_a_cell;
        let view_size = (lens.cells().size() * points_a_cell).max(MIN_VIEW_FRAME);
        let view = Rect::from_center_size(view_centre, view_size).intersect(map);
        for stroke in [(3.5, theme::INK), (1.5, Color32::WHITE)] {
            painter.rect_stroke(view, 0, stroke, StrokeKind::Middle);
        }

        let pointer = response.interact_pointer_pos()?;
        Some(((pointer - map.min) / points_a_cell).to_pos2())
    }
}
