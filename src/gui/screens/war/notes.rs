//! The lines in the field's corners: the latest news of the regiments, and the ground under the pointer.

use egui::{Align2, Color32, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use super::lens::Lens;
use super::wording::describe_event;
use super::worker::{RegimentEvent, WarReport};
use crate::gui::look::theme;
use crate::rules::Rulebook;
use crate::scenario::terrain::Terrain;
use crate::scenario::{Armies, GroundKind};
use crate::text::shortened;
use crate::war::chronicle::Milestone;

const LINES_OF_NEWS: usize = 3;
const MARGIN: f32 = 16.0;

/// The latest comes first.
pub fn show_news(ui: &Ui, lens: Lens, armies: &Armies, report: &WarReport) {
    let is_news = |event: &&RegimentEvent| {
        let kinds = [Milestone::Arrived, Milestone::Routed, Milestone::WipedOut];
        event.tick <= report.census.tick && kinds.contains(&event.kind)
    };
    let latest_first = report.timeline.log().events().iter().rev();

    let mut corner = lens.screen.min + Vec2::splat(MARGIN);
    let mut colour = theme::PARCHMENT;
    for &event in latest_first.filter(is_news).take(LINES_OF_NEWS) {
        let text = describe_event(armies, event);
        corner.y += show_note(ui, corner, Align2::LEFT_TOP, &text, colour).height() + 2.0;
        colour = theme::MIST;
    }
}

/// With `names_cell` it gives the cell too, as an order would.
pub fn show_ground(
    ui: &Ui,
    lens: Lens,
    pointer: Pos2,
    terrain: &Terrain,
    rulebook: &Rulebook,
    names_cell: bool,
) {
    let point = lens.to_cell(pointer);
    let [width, height] = terrain.size();
    if !(0.0..width as f32).contains(&point.x) || !(0.0..height as f32).contains(&point.y) {
        return;
    }

    let [x, y] = [point.x as u32, point.y as u32];
    let mut parts = Vec::new();
    if names_cell {
        parts.push(format!("Cell {x},{y}"));
    }
    parts.extend(
        terrain
            .kind_at([x, y])
            .map(|kind| describe_ground(kind, rulebook)),
    );
    if !parts.is_empty() {
        let corner = lens.screen.left_bottom() + vec2(MARGIN, -MARGIN);
        show_note(
            ui,
            corner,
            Align2::LEFT_BOTTOM,
            &parts.join(". "),
            theme::PARCHMENT,
        );
    }
}

pub fn describe_ground(kind: &GroundKind, rulebook: &Rulebook) -> String {
    let mut effects = vec![match kind.slow {
        1 => "full speed".to_owned(),
        slow => format!("1/{slow} speed"),
    }];
    for &(place, added) in &kind.traits {
        effects.push(format!(
            "{} {added:+}",
            shortened(&rulebook.traits[place], 20)
        ));
    }
    format!("{}: {}", shortened(&kind.name, 30), effects.join(", "))
}

/// Returns its plate.
fn show_note(ui: &Ui, corner: Pos2, align: Align2, text: &str, colour: Color32) -> Rect {
    const PADDING: Vec2 = vec2(7.0, 3.0);

    let painter = ui.painter();
    let galley = painter.layout_no_wrap(text.into(), theme::body(12.5), colour);
    let plate = align.anchor_size(corner, galley.size() + 2.0 * PADDING);
    painter.rect_filled(plate, 5, theme::INK.gamma_multiply(0.92));
    painter.galley(plate.min + PADDING, galley, colour);

    let response = ui.interact(
        plate,
        ui.id().with(("note", plate.top() as i32)),
        Sense::hover(),
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, text));
    plate
}
