//! The panel beside the field: the choice of a war and its regiments, or the sandbox's tools.

use bevy::prelude::*;
use egui::{
    Align2, Color32, Panel, Rect, RichText, ScrollArea, Sense, Ui, Vec2, WidgetInfo, WidgetType,
    vec2,
};

use super::command::WarCommand;
use super::experiments::Experiments;
use super::form::WarForm;
use super::inspection::WarInspector;
use super::running::{CurrentWar, RunningWar};
use super::sandbox::Sandbox;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{sides, theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::shared::file_dialog::AskForFile;
use crate::gui::shared::scenarios::Scenarios;
use crate::survey::{Group, Grouping};
use crate::text::grouped;

/// Any more regiments are left to the inspector's groups.
pub const LISTED: usize = 24;

pub fn show(
    (mut ui, mut art, scenarios): (ResMut<RootUi>, ResMut<Art>, Res<Scenarios>),
    (mut form, mut sandbox, mut experiments): (
        ResMut<WarForm>,
        ResMut<Sandbox>,
        ResMut<Experiments>,
    ),
    (current, inspector): (Res<CurrentWar>, Res<WarInspector>),
    (mut ask, mut orders): (MessageWriter<AskForFile>, MessageWriter<WarCommand>),
) {
    let war = current.0.as_ref();
    if war.is_some_and(|war| war.shows_ending()) && !inspector.is_open {
        return;
    }
    Panel::left("war plan")
        .frame(widgets::panel())
        .exact_size(312.0)
        .resizable(false)
        .show_inside(&mut ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 5.0;
                if sandbox.is_open {
                    sandbox.show_panel(ui, &scenarios, &mut art);
                } else if inspector.is_open && war.is_some() {
                    return war
                        .into_iter()
                        .for_each(|war| show_regiments(ui, war, &mut art));
                } else {
                    form.show_scenario(ui, &scenarios, &mut ask);
                    war.into_iter()
                        .for_each(|war| show_regiments(ui, war, &mut art));
                    ui.separator();
                    form.show_sizes(ui);
                }
                form.show_seed(ui);
                form.show_warnings(ui);
                ui.separator();
                let is_resized = experiments.show(ui, war.map(|war| &war.plan), &mut form);
                if form.is_settled(ui) && !(sandbox.is_open && sandbox.error.is_some()) {
                    orders.write(if sandbox.is_open && is_resized {
                        WarCommand::Edit
                    } else {
                        WarCommand::Apply
                    });
                }
            });
        });
}

fn show_regiments(ui: &mut Ui, war: &RunningWar, art: &mut Art) {
    let groups = war.population.groups(Grouping::Regiment);
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, (group, (_, regiment))) in
        groups.iter().zip(war.armies.all()).enumerate().take(LISTED)
    {
        let standing = war.report.as_ref().map_or(regiment.count, |report| {
            report.regiments[index].census.standing()
        });
        show_regiment(ui, art, war, group, [standing, regiment.count], 32.0);
    }
    if groups.len() > LISTED {
        ui.label(
            RichText::new(format!(
                "and {} more, in the inspector's groups",
                grouped(groups.len() - LISTED)
            ))
            .small(),
        );
    }
    ui.spacing_mut().item_spacing.y = 5.0;
}

/// A regiment's portrait, its name, and a bar of those who stand.
pub fn show_regiment(
    ui: &mut Ui,
    art: &mut Art,
    war: &RunningWar,
    group: &Group,
    [standing, mustered]: [u64; 2],
    height: f32,
) {
    let (row, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let (cast, colour) = (&war.population.cast, sides::colour(group.side, group.rank));
    let count = format!("{} of {}", grouped(standing), grouped(mustered));
    response.widget_info(|| {
        WidgetInfo::labeled(WidgetType::Label, true, format!("{}: {count}", group.name))
    });
    let portrait = Rect::from_min_size(row.min, Vec2::splat(height));
    let tint = if standing > 0 {
        Color32::WHITE
    } else {
        Color32::from_gray(90)
    };
    art.paint(
        ui,
        &Picture::of_creature(&cast.scenario, cast.role(group.role)),
        portrait,
        tint,
    );
    let rest = row
        .with_min_x(portrait.right() + 6.0)
        .shrink2(vec2(0.0, 2.0));
    sides::paint_key(
        ui.painter(),
        rest.left_top() + vec2(6.0, 8.5),
        5.0,
        group.side,
        colour,
    );
    let count = ui.painter().text(
        rest.right_top() + vec2(0.0, 2.0),
        Align2::RIGHT_TOP,
        count,
        theme::body(12.0),
        theme::MIST,
    );
    let name = (rest.left_top() + vec2(17.0, 0.0), Align2::LEFT_TOP);
    widgets::paint_text(
        ui,
        name,
        &group.name,
        theme::body(14.0),
        theme::PARCHMENT,
        (count.left() - name.0.x - 6.0, 1),
    );
    let bar = rest.with_min_y(rest.bottom() - 6.0);
    ui.painter().rect_filled(bar, 3, theme::DUSK);
    if standing > 0 {
        ui.painter().rect_filled(
            bar.with_max_x(bar.left() + (bar.width() * standing as f32 / mustered as f32).max(2.0)),
            3,
            colour,
        );
    }
}
