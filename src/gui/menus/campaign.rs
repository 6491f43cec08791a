use egui::{Align2, Color32, Rect, Response, Ui, UiBuilder, Vec2, vec2};

use super::Shelf;
use crate::gui::Opening;
use crate::gui::action::{Kit, Screen};
use crate::gui::look::art::Picture;
use crate::gui::look::{theme, widgets};
use crate::gui::profile::{Feat, Profile, mark_words};
use crate::scenario::Scenario;
use crate::text::plural;

const COLUMNS: usize = 4;
const GAP: f32 = 12.0;

pub fn campaign(ui: &mut Ui, kit: &mut Kit, shelf: &Shelf, profile: &Profile) {
    kit.scenery.backdrop("arena", Color32::from_gray(110));
    widgets::top_bar(ui, kit, Screen::Title, "Campaign", true, |ui, _| drop(ui.weak("Win a level to open the next.")));
    let area = ui.available_rect_before_wrap().shrink(20.0);
    let area = Rect::from_center_size(area.center(), area.size().min(vec2(1360.0, 700.0)));
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(area));
    ui.spacing_mut().item_spacing = Vec2::splat(GAP);
    let rows = shelf.levels.len().div_ceil(COLUMNS) + 1;
    let size = vec2((area.width() + GAP) / COLUMNS as f32, (area.height() - 20.0) / rows as f32) - Vec2::splat(GAP);
    let next = shelf.levels.iter().position(|level| !profile.levels.contains_key(level.name));

    for (row, levels) in shelf.levels.chunks(COLUMNS).enumerate() {
        ui.horizontal(|ui| {
            for (level, index) in levels.iter().zip(row * COLUMNS..) {
                let feat = profile.levels.get(level.name);
                let is_open = feat.is_some() || next == Some(index);
                let tile = tile(
                    ui,
                    kit,
                    size,
                    &format!("{}. {}", index + 1, level.scenario.name()),
                    &level.scenario,
                    is_open,
                    feat,
                );
                if kit.is_new_screen && next.unwrap_or(0) == index {
                    tile.request_focus();
                }
            }
        });
    }
    ui.label(widgets::title("Open from the start", 16.0).color(theme::GOLD));
    ui.horizontal(|ui| {
        for example in &shelf.examples {
            tile(ui, kit, size, example.scenario.name(), &example.scenario, true, profile.levels.get(example.name));
        }
    });
}

fn tile(
    ui: &mut Ui,
    kit: &mut Kit,
    size: Vec2,
    name: &str,
    scenario: &std::sync::Arc<Scenario>,
    is_open: bool,
    feat: Option<&Feat>,
) -> Response {
    let tile = widgets::tile(ui, size, name, if feat.is_some() { theme::TEAL } else { theme::GOLD }, is_open);
    let inner = tile.rect.shrink(11.0);
    let portrait = Rect::from_center_size(inner.left_center() + vec2(40.0, 0.0), Vec2::splat(84.0));
    if let Some(last) = scenario.array.last() {
        kit.art.paint(
            ui,
            &Picture::of_creature(scenario, &last.creature),
            portrait,
            if is_open { Color32::WHITE } else { Color32::from_gray(60) },
        );
    }
    let (corner, width) = (inner.min + vec2(92.0, 0.0), inner.width() - 92.0);
    let heading = widgets::paint_text(
        ui,
        (corner, Align2::LEFT_TOP),
        name,
        theme::display(15.0),
        if is_open { theme::PARCHMENT } else { theme::MIST },
        (width, 2),
    );
    if is_open {
        let story = scenario.blueprint.story.as_deref().unwrap_or_default();
        let rows = ((inner.bottom() - heading.bottom() - if feat.is_some() { 24.0 } else { 4.0 }) / 14.0) as usize;
        widgets::paint_text(
            ui,
            (heading.left_bottom() + vec2(0.0, 4.0), Align2::LEFT_TOP),
            story,
            theme::body(12.0),
            theme::MIST,
            (width, rows.max(1)),
        );
    }
    let (icon, footer) = match feat {
        Some(feat) => (
            "star",
            [plural(feat.turns, "turn").as_str()]
                .into_iter()
                .chain(mark_words(feat.marks, false))
                .collect::<Vec<_>>()
                .join(", "),
        ),
        None if !is_open => ("lock", "Locked".into()),
        None => ("", String::new()),
    };
    if !footer.is_empty() {
        let icon_rect = Rect::from_min_size(egui::pos2(corner.x, inner.bottom() - 18.0), Vec2::splat(18.0));
        kit.art.paint(ui, &Picture::icon(icon), icon_rect, Color32::WHITE);
        let colour = if feat.is_some() { theme::GOLD } else { theme::MIST };
        widgets::paint_text(
            ui,
            (icon_rect.right_center() + vec2(5.0, 0.0), Align2::LEFT_CENTER),
            &footer,
            theme::body(12.5),
            colour,
            (width - 23.0, 1),
        );
        tile.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, is_open, format!("{name}: {footer}")));
    }
    if tile.clicked() {
        kit.fight(Opening::on_new_dice(scenario.clone()));
    }
    tile
}
