//! The ECS itself: archetypes, resources, and each system's time.

use egui::{Color32, Frame, Panel, RichText, ScrollArea, Ui};
use egui_plot::{Corner, LineStyle};

use super::sheet::{self, SheetCell, SheetColumn, SheetLine};
use super::timings::{TimingSample, Timings};
use crate::gui::look::{chart, theme};
use crate::survey::{StoredArchetype, WorldStorage};
use crate::text::grouped;

/// `time_unit` is "tick" or "turn".
pub fn show(ui: &mut Ui, storage: &WorldStorage, timings: &Timings, time_unit: &str) {
    let width = ui.available_width();
    let panel = |id: &'static str, share_of_width: f32| {
        Panel::left(id)
            .frame(Frame::NONE)
            .exact_size(width * share_of_width)
            .resizable(false)
            .show_separator_line(false)
    };

    panel("archetypes", 0.4).show_inside(ui, |ui| show_archetypes(ui, storage));
    panel("resources", 0.19).show_inside(ui, |ui| show_resources(ui, storage));
    show_times(ui, timings, time_unit);
}

fn show_archetypes(ui: &mut Ui, storage: &WorldStorage) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.set_width(ui.available_width() - 8.0);
        for archetype in &storage.archetypes {
            let title = RichText::new(title_of(archetype));
            ui.label(title.size(13.5).color(theme::GOLD));
            ui.label(RichText::new(archetype.components.join(", ")).size(12.5));
            ui.add_space(6.0);
        }
    });
}

fn title_of(archetype: &StoredArchetype) -> String {
    let entities = match archetype.entities {
        1 => "1 entity".into(),
        count => format!("{} entities", grouped(count)),
    };
    let memory = SheetCell::Bytes(archetype.bytes).shown();
    format!(
        "Archetype {}: {entities} in {memory}, first {}",
        archetype.id, archetype.first_entity
    )
}

fn show_resources(ui: &mut Ui, storage: &WorldStorage) {
    const COLUMNS: [SheetColumn; 2] = [
        SheetColumn::text("resource", 2.2),
        SheetColumn::number("size", 1.2),
    ];

    let resources = &storage.resources;
    sheet::show(ui, "resources", &COLUMNS, resources.len(), |index| {
        SheetLine::new([
            SheetCell::text(&resources[index].name),
            SheetCell::Bytes(resources[index].bytes),
        ])
    });
}

fn show_times(ui: &mut Ui, timings: &Timings, time_unit: &str) {
    ui.small(format!("Each system's microseconds, by {time_unit}"));
    if timings.samples().is_empty() {
        ui.weak(format!("The next {time_unit} will be timed."));
        return;
    }

    chart::plot("systems")
        .include_y(0.0)
        .legend(chart::legend().position(Corner::LeftTop))
        .show(ui, |plot| {
            for (system, name) in timings.names().enumerate() {
                let point = |sample: &TimingSample| {
                    Some([sample.time as f64, *sample.microseconds.get(system)?])
                };
                let points = timings.samples().iter().filter_map(point);
                let (colour, style) = look_of_line(system);
                plot.line(chart::line(name, points, colour).width(1.4).style(style));
            }
        });
}

/// When the colours run out, they come round again in another style.
fn look_of_line(index: usize) -> (Color32, LineStyle) {
    let colours = [
        theme::SKY,
        theme::PARCHMENT,
        theme::VIOLET,
        theme::GOLD,
        theme::CORAL,
    ];
    let styles = [
        LineStyle::Solid,
        LineStyle::dashed_dense(),
        LineStyle::dotted_dense(),
    ];
    let round = index / colours.len();
    (colours[index % colours.len()], styles[round % styles.len()])
}

/// Archetypes and resources in one table.
pub fn to_csv(storage: &WorldStorage) -> String {
    const TITLES: [&str; 6] = [
        "what",
        "name",
        "entities",
        "bytes",
        "first_entity",
        "components",
    ];

    let mut lines = Vec::new();
    for archetype in &storage.archetypes {
        lines.push(SheetLine::new([
            SheetCell::text("archetype"),
            SheetCell::text(archetype.id),
            SheetCell::count(archetype.entities),
            SheetCell::Bytes(archetype.bytes),
            SheetCell::text(archetype.first_entity),
            SheetCell::Text(archetype.components.join(" | ")),
        ]));
    }
    for resource in &storage.resources {
        lines.push(SheetLine::new([
            SheetCell::text("resource"),
            SheetCell::text(&resource.name),
            SheetCell::Blank,
            SheetCell::Bytes(resource.bytes),
            SheetCell::Blank,
            SheetCell::Blank,
        ]));
    }
    sheet::to_csv(&TITLES.map(SheetColumn::only_exported), lines)
}

pub fn times_to_csv(timings: &Timings, time_unit: &'static str) -> String {
    let mut lines = Vec::new();
    for sample in timings.samples() {
        for (name, &microseconds) in timings.names().zip(&sample.microseconds) {
            lines.push(SheetLine::new([
                SheetCell::count(sample.time),
                SheetCell::text(name),
                SheetCell::Real(microseconds),
            ]));
        }
    }
    let titles = [time_unit, "system", "microseconds"];
    sheet::to_csv(&titles.map(SheetColumn::only_exported), lines)
}
