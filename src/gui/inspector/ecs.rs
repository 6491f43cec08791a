//! The ECS itself: archetypes, resources, and each system's time.

use egui::{Color32, Panel, RichText, ScrollArea, Ui};
use egui_plot::LineStyle;

use super::sheet::{self, Cell, Heading, Line, NUMBER, TEXT};
use super::timings::Timings;
use crate::gui::look::{chart, theme};
use crate::survey::Storage;
use crate::text::grouped;

const RESOURCES: [Heading; 2] = [("resource", 2.2, TEXT), ("size", 1.2, NUMBER)];
const LINE_COLOURS: [Color32; 5] = [
    theme::SKY,
    theme::PARCHMENT,
    theme::VIOLET,
    theme::GOLD,
    theme::CORAL,
];

/// Archetypes and resources in one table.
pub fn to_csv(storage: &Storage) -> String {
    let archetypes = storage.archetypes.iter().map(|it| {
        let (id, first) = (
            Cell::Text(it.id.to_string()),
            Cell::Text(it.first_entity.to_string()),
        );
        Line::from([
            "archetype".into(),
            id,
            it.entities.into(),
            it.bytes.into(),
            first,
            Cell::Text(it.components.join(" | ")),
        ])
    });
    let resources = storage.resources.iter().map(|(name, bytes)| {
        Line::from([
            "resource".into(),
            name.as_str().into(),
            Cell::Blank,
            (*bytes).into(),
            Cell::Blank,
            Cell::Blank,
        ])
    });
    let headings = [
        "what",
        "name",
        "entities",
        "bytes",
        "first_entity",
        "components",
    ]
    .map(|title| (title, 0.0, TEXT));
    sheet::to_csv(&headings, archetypes.chain(resources))
}

pub fn times_to_csv(timings: &Timings, unit: &'static str) -> String {
    let lines = timings.samples().iter().flat_map(|(time, means)| {
        timings
            .names()
            .zip(means)
            .map(|(name, &mean)| Line::from([(*time).into(), name.into(), Cell::Real(mean)]))
    });
    sheet::to_csv(
        &[unit, "system", "microseconds"].map(|title| (title, 0.0, TEXT)),
        lines,
    )
}

/// `unit` is "tick" or "turn".
pub fn show(ui: &mut Ui, storage: &Storage, timings: &Timings, unit: &str) {
    let width = ui.available_width();
    let column = |id: &'static str, share: f32| {
        Panel::left(id)
            .frame(egui::Frame::NONE)
            .exact_size(width * share)
            .resizable(false)
            .show_separator_line(false)
    };
    column("archetypes", 0.4).show_inside(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.set_width(ui.available_width() - 8.0);
            for it in &storage.archetypes {
                let (entities, memory) = (grouped(it.entities), Cell::Bytes(it.bytes).shown());
                let noun = if it.entities == 1 {
                    "entity"
                } else {
                    "entities"
                };
                let title = format!(
                    "Archetype {}: {entities} {noun} in {memory}, first {}",
                    it.id, it.first_entity
                );
                ui.label(RichText::new(title).size(13.5).color(theme::GOLD));
                ui.label(RichText::new(it.components.join(", ")).size(12.5));
                ui.add_space(6.0);
            }
        });
    });
    column("resources", 0.19).show_inside(ui, |ui| {
        sheet::show(
            ui,
            "resources",
            &RESOURCES,
            storage.resources.len(),
            |index| {
                let (name, bytes) = &storage.resources[index];
                [name.as_str().into(), Cell::Bytes(*bytes)].into()
            },
        );
    });
    ui.small(format!("Each system's microseconds, by {unit}"));
    if timings.samples().is_empty() {
        ui.weak(format!("The next {unit} will be timed."));
        return;
    }
    let legend = chart::legend().position(egui_plot::Corner::LeftTop);
    chart::plot("systems")
        .include_y(0.0)
        .legend(legend)
        .show(ui, |plot| {
            for (index, name) in timings.names().enumerate() {
                let points = timings
                    .samples()
                    .iter()
                    .filter_map(|(time, means)| Some([*time as f64, *means.get(index)?]));
                let style = [
                    LineStyle::Solid,
                    LineStyle::dashed_dense(),
                    LineStyle::dotted_dense(),
                ][index / 5 % 3];
                plot.line(
                    chart::line(name, points, LINE_COLOURS[index % 5])
                        .width(1.4)
                        .style(style),
                );
            }
        });
}
