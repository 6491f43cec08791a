//! The dock for asking "what if?": a regiment to change, both courses' charts, and their odds.

use bevy::prelude::*;
use egui::{Frame, Label, Margin, Panel, RichText, ScrollArea, Ui};

use super::course_chart;
use super::inspection::{WarInspector, dock};
use super::running::CurrentWar;
use super::wording::describe_edit;
use super::worker::WarReport;
use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::gui::pace::Pace;
use crate::gui::pass::RootUi;
use crate::scenario::Armies;
use crate::text::grouped;
use crate::war::timeline::WarCourse;

const EDITOR_WIDTH: f32 = 400.0;
const ODDS_WIDTH: f32 = 350.0;

pub fn poll_odds(mut current: ResMut<CurrentWar>, mut pace: ResMut<Pace>) {
    if let Some(war) = &mut current.0 {
        pace.poll_if(war.odds.poll());
    }
}

pub fn show(
    mut ui: ResMut<RootUi>,
    mut current: ResMut<CurrentWar>,
    mut inspector: ResMut<WarInspector>,
    keys: Res<Hotkeys>,
) {
    if !inspector.shows_what_if() {
        return;
    }
    let beside = |margin: Margin| Frame::NONE.inner_margin(margin);

    dock(&ui).show_inside(&mut ui, |ui| {
        let war = current.0.as_mut()?;
        let report = war.report.as_ref()?;

        let editor = Panel::left("regiment editor")
            .exact_size(EDITOR_WIDTH)
            .resizable(false);
        let editor = editor.frame(beside(Margin {
            right: 12,
            ..Margin::ZERO
        }));
        let contents = |ui: &mut Ui| {
            show_heading(ui, report);
            inspector.regiment_editor.show(ui, war, report)
        };
        let edit = editor.show_inside(ui, |ui| {
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, contents)
                .inner
        });

        let odds = Panel::right("odds").exact_size(ODDS_WIDTH).resizable(false);
        let odds = odds.frame(beside(Margin {
            left: 12,
            ..Margin::ZERO
        }));
        odds.show_inside(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            war.odds.show(ui, &keys, &war.plan, report);
            ui.separator();
            show_edits(ui, &war.armies, report);
        });

        beside(Margin::symmetric(8, 0)).show(ui, |ui| {
            course_chart::show(ui, war, report, ui.available_height());
        });
        war.edit(edit.inner?);
        Some(())
    });
}

fn show_heading(ui: &mut Ui, report: &WarReport) {
    let timeline = &report.timeline;
    let title = format!("What if, at tick {}…", grouped(report.census.tick));
    ui.label(widgets::title(&title, 16.0).color(theme::GOLD));
    let note = match (timeline.branch_tick, timeline.course) {
        _ if report.end.is_some() => "The war is over. Go back on the timeline to change it.",
        (None, _) => "Enter makes a change. The first course is kept.",
        (_, WarCourse::Branch) => "A change here adds to the branch.",
        (_, WarCourse::First) => "A change here starts a new branch, in place of the old.",
    };
    ui.label(RichText::new(note).small().color(theme::MIST));
}

fn show_edits(ui: &mut Ui, armies: &Armies, report: &WarReport) {
    const ROW_HEIGHT: f32 = 15.0;

    let edits = &report.timeline.edits;
    if edits.is_empty() {
        let note =
            "Nothing is changed on this course. To change one creature, use the inspector's Stats.";
        ui.label(RichText::new(note).small().color(theme::MIST));
        return;
    }
    let list = ScrollArea::vertical().id_salt("edits").auto_shrink(false);
    list.stick_to_bottom(true)
        .show_rows(ui, ROW_HEIGHT, edits.len(), |ui, visible| {
            for timed in &edits[visible] {
                let text = format!(
                    "Tick {}, {}",
                    grouped(timed.tick),
                    describe_edit(armies, &timed.edit)
                );
                ui.add(Label::new(RichText::new(text).small()).truncate());
            }
        });
}
