//! The bar along the bottom: stepping back, the timeline, the two courses, and "Pause when".

use bevy::prelude::*;
use egui::{Align, Key, Layout, Margin, Panel, Ui};

use super::commanding::Commander;
use super::inspection::WarInspector;
use super::pause_when::PauseWhen;
use super::running::{CurrentWar, RunningWar};
use super::sandbox::Sandbox;
use super::scrubber;
use crate::gui::keys::Hotkeys;
use crate::gui::look::widgets;
use crate::gui::pass::RootUi;
use crate::war::timeline::WarCourse;

const HEIGHT: f32 = 62.0;
/// With Shift held.
const TICKS_A_LONG_STEP: u64 = 10;

pub fn show(
    mut ui: ResMut<RootUi>,
    mut current: ResMut<CurrentWar>,
    mut inspector: ResMut<WarInspector>,
    mut pause_when: ResMut<PauseWhen>,
    sandbox: Res<Sandbox>,
    commander: Option<Res<Commander>>,
    keys: Res<Hotkeys>,
) {
    let Some(war) = &mut current.0 else { return };
    if sandbox.is_open {
        return;
    }

    let frame = widgets::panel().inner_margin(Margin::symmetric(12, 4));
    let panel = Panel::bottom("timeline")
        .frame(frame)
        .exact_size(HEIGHT)
        .resizable(false);
    let bar = panel.show_inside(&mut ui, |ui| {
        ui.horizontal_centered(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 8.0;
            show_steps(ui, &keys, war);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if commander.is_none() {
                    show_study_tools(ui, &keys, war, &mut inspector, &mut pause_when);
                }
                show_course_switch(ui, &keys, war);

                let room = ui.available_rect_before_wrap();
                if let Some(report) = &war.report
                    && let Some(tick) = scrubber::show(ui, room, war, report)
                {
                    war.seek(tick);
                }
            });
        });
    });

    if pause_when.is_open {
        let corner = bar.response.rect.right_top() - egui::vec2(12.0, 6.0);
        pause_when.show(&ui, corner, war, &mut inspector.panel);
    }
}

fn show_study_tools(
    ui: &mut Ui,
    keys: &Hotkeys,
    war: &RunningWar,
    inspector: &mut WarInspector,
    pause_when: &mut PauseWhen,
) {
    if widgets::keyed(ui, keys, "What if?", Key::E, inspector.shows_what_if()) {
        inspector.toggle_what_if();
    }
    let conditions = &war.controls.pause_when;
    let is_set = conditions.filter.is_some() || !conditions.milestones.is_empty();
    if widgets::keyed(ui, keys, "Pause when", Key::U, pause_when.is_open || is_set) {
        pause_when.is_open = !pause_when.is_open;
    }
}

fn show_steps(ui: &mut Ui, keys: &Hotkeys, war: &mut RunningWar) {
    let now = war.intended_tick();
    let mut back = None;
    let mut earlier = None;
    let mut later = None;
    if let Some(report) = &war.report {
        let timeline = &report.timeline;
        let events = timeline.log().events().iter().map(|event| event.tick);
        let edits = timeline.edits.iter().map(|timed| timed.tick);
        let ends = [timeline.first_tick, timeline.last_tick];
        let stops = events
            .chain(edits)
            .chain(ends)
            .filter(|&tick| tick >= timeline.first_tick);
        earlier = stops.clone().filter(|&tick| tick < now).max();
        later = stops.filter(|&tick| tick > now).min();

        let is_long = ui.input(|input| input.modifiers.shift);
        let ticks = if is_long { TICKS_A_LONG_STEP } else { 1 };
        back = earlier.map(|_| now.saturating_sub(ticks).max(timeline.first_tick));
    }

    let steps = [
        ("Step back", Key::Z, back),
        ("‹ Event", Key::OpenBracket, earlier),
        ("Event ›", Key::CloseBracket, later),
    ];
    for (text, key, tick) in steps {
        let button = |ui: &mut Ui| widgets::keyed(ui, keys, text, key, false);
        if ui.add_enabled_ui(tick.is_some(), button).inner
            && let Some(tick) = tick
        {
            war.seek(tick);
        }
    }
}

fn show_course_switch(ui: &mut Ui, keys: &Hotkeys, war: &mut RunningWar) {
    let Some(report) = &war.report else { return };
    if report.timeline.branch_tick.is_none() {
        return;
    }
    let is_on_branch = report.timeline.course == WarCourse::Branch;
    if widgets::keyed(ui, keys, "Branch", Key::X, is_on_branch) {
        war.switch_to(if is_on_branch {
            WarCourse::First
        } else {
            WarCourse::Branch
        });
    }
}
