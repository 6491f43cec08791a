//! The foe's next move, at its feet.

use egui::{Align2, Pos2, Rect, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use super::odds::Intent;
use crate::battle::Cast;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{theme, widgets};
use crate::rules::MoveId;
use crate::text::{printable, shortened};

pub const HEIGHT: f32 = 30.0;
const ICON: f32 = 24.0;
const LONGEST_NAME: usize = 24;

pub fn show(ui: &Ui, centre: Pos2, intent: &Intent, cast: &Cast, art: &mut Art) {
    let name = |id: MoveId| shortened(&cast.book().rule(id).name, LONGEST_NAME);
    let (icon, effects) = (cast.book().rule(intent.id).icon, intent.summary.as_ref().map(|summary| summary.text()));
    let text = format!("Next: {} · {}", name(intent.id), effects.as_deref().unwrap_or("…"));
    let galley =
        ui.painter().layout_no_wrap(printable(&shortened(&text, 90)).into(), theme::body(14.0), theme::PARCHMENT);
    let plate = Rect::from_center_size(centre, vec2(galley.size().x + ICON + 26.0, HEIGHT));
    ui.painter().rect(plate, 15, theme::NIGHT, (1.5, theme::of_icon(icon)), StrokeKind::Inside);
    let picture = Rect::from_center_size(plate.left_center() + vec2(8.0 + ICON / 2.0, 0.0), Vec2::splat(ICON));
    art.paint(ui, &Picture::of_move(icon), picture, egui::Color32::WHITE);
    let words = Align2::LEFT_CENTER.anchor_size(picture.right_center() + vec2(6.0, 0.0), galley.size());
    ui.painter().galley(words.min, galley, theme::PARCHMENT);

    let spot = ui.interact(plate, ui.id().with("intent"), Sense::hover());
    spot.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &text));
    spot.on_hover_ui(|ui| {
        ui.label("What the foe does after your move, as things stand now.");
        if intent.pattern.len() > 1 {
            let pattern: Vec<String> = intent.pattern.iter().map(|&id| name(id)).collect();
            ui.label(widgets::title("Its moves from here, round and round", 13.0));
            ui.label(printable(&pattern.join(", ")));
        }
    });
}
