//! The foe's next move, at its feet.

use egui::{Rect, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2};

use super::odds::Intent;
use super::places::Places;
use crate::battle::Cast;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{theme, widgets};
use crate::rules::Move;
use crate::text::{printable, shortened};

const LONGEST_NAME: usize = 24;
/// A lower arena has no room for the moves that follow.
const TALL_ARENA: f32 = 320.0;

pub fn show(ui: &Ui, places: Places, intent: &Intent, cast: &Cast, art: &mut Art) {
    let name = |id: Move| shortened(&cast.rulebook().rule(id).name, LONGEST_NAME);
    let (rule, effects) = (
        cast.rulebook().rule(intent.id),
        intent.summary.as_ref().map(|summary| summary.text()),
    );
    let text = format!(
        "Next: {} · {}",
        name(intent.id),
        effects.as_deref().unwrap_or("…")
    );
    let later: Vec<String> = intent.pattern.iter().skip(1).map(|&id| name(id)).collect();
    let later = (!later.is_empty()).then(|| format!("then {}, and round again", later.join(", ")));
    let line = |text: &str, size, colour| {
        ui.painter().layout_no_wrap(
            printable(&shortened(text, 90)).into(),
            theme::body(size),
            colour,
        )
    };
    let second = later
        .as_ref()
        .filter(|_| places.area.height() > TALL_ARENA)
        .map(|later| line(later, 14.5, theme::MIST));
    let lines: Vec<_> = [line(&text, 17.0, theme::PARCHMENT)]
        .into_iter()
        .chain(second)
        .collect();
    let words = lines.iter().fold(Vec2::ZERO, |all, line| {
        vec2(all.x.max(line.size().x), all.y + line.size().y)
    });

    let size = vec2(words.x + words.y + 30.0, words.y + 10.0);
    let top = (places.floor - 2.0).min(places.area.bottom() - size.y - 3.0);
    let plate = Rect::from_min_size(pos2(places.foe(0.0).center().x - size.x / 2.0, top), size);
    ui.painter().rect(
        plate,
        14,
        theme::NIGHT,
        (1.5, theme::of_icon(rule.icon)),
        StrokeKind::Inside,
    );
    let picture = Rect::from_min_size(plate.min + vec2(9.0, 5.0), Vec2::splat(words.y));
    art.paint(ui, &Picture::of_move(rule), picture, egui::Color32::WHITE);
    let mut corner = picture.right_top() + vec2(7.0, 0.0);
    for line in lines {
        ui.painter().galley(corner, line.clone(), theme::PARCHMENT);
        corner.y += line.size().y;
    }

    let spot = ui.interact(plate, ui.id().with("intent"), Sense::hover());
    let label = [text]
        .into_iter()
        .chain(later.clone())
        .collect::<Vec<_>>()
        .join("; ");
    spot.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &label));
    spot.on_hover_ui(|ui| {
        ui.label("What the foe does after your move, as things stand now.");
        later.inspect(|later| drop(ui.label(widgets::title(later, 13.0))));
    });
}
