//! The Lab's left panel: the scenario, the form, Run, and how the work is going.

use bevy::prelude::*;
use egui::{Button, Frame, Label, Panel, ProgressBar, RichText, ScrollArea, Ui};

use super::question::LabQuestion;
use super::saving::LabWrites;
use super::state::Lab;
use crate::gui::look::widgets;
use crate::gui::pass::RootUi;
use crate::gui::platform::threads::lock;
use crate::gui::shared::file_dialog::AskForFile;
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::scenarios::Scenarios;
use crate::gui::shared::writing::FileWriter;
use crate::progress::Progress;
use crate::text::plural;

const PANEL_WIDTH: f32 = 330.0;
const WARNINGS_HEIGHT: f32 = 140.0;

pub fn show(
    mut ui: ResMut<RootUi>,
    mut lab: ResMut<Lab>,
    writes: Res<LabWrites>,
    scenarios: Res<Scenarios>,
    screen: Res<State<Screen>>,
    mut ask: MessageWriter<AskForFile>,
    mut writer: ResMut<FileWriter>,
) {
    let panel = Panel::left("lab form")
        .frame(widgets::panel())
        .exact_size(PANEL_WIDTH)
        .resizable(false);
    let shown = panel.show_inside(&mut ui, |ui| {
        let activity = LabActivity::of(&lab, &writes);
        let run = footer("lab run").show_inside(ui, |ui| {
            show_run_and_cancel(ui, &activity, screen.is_changed())
        });
        footer("lab progress").show_inside(ui, |ui| {
            activity.show(ui);
            show_seed_and_warnings(ui, &lab);
        });
        let form =
            ScrollArea::vertical().show(ui, |ui| show_form(ui, &mut lab, &scenarios, &mut ask));
        run.inner || form.inner
    });

    if shown.inner
        && let Some(scenario) = lab.scenario.clone()
    {
        for strategy in lab.work.form.strategies() {
            writer.protect_strategy(strategy);
        }
        lab.start_study(scenario);
    }
}

/// Run and what it says stay in view, however small the window, and Run stays under the pointer.
fn footer(id: &'static str) -> Panel {
    Panel::bottom(id)
        .frame(Frame::NONE)
        .show_separator_line(false)
        .resizable(false)
}

/// Returns whether Enter was pressed in a field.
fn show_form(
    ui: &mut Ui,
    lab: &mut Lab,
    scenarios: &Scenarios,
    ask: &mut MessageWriter<AskForFile>,
) -> bool {
    let Some(mut scenario) = lab.scenario.clone() else {
        ui.weak("Opening the last scenario…");
        return false;
    };
    if scenarios.pick(ui, &mut scenario, ask) {
        lab.choose(&scenario, scenarios);
    } else {
        // Its file may have been read again.
        lab.scenario = Some(scenario);
    }
    lab.work.form.show(ui)
}

/// Returns whether Run was pressed.
fn show_run_and_cancel(ui: &mut Ui, activity: &LabActivity, takes_focus: bool) -> bool {
    ui.add_space(6.0);
    let buttons = ui.horizontal(|ui| {
        let run = ui.add(widgets::primary("Run"));
        if takes_focus {
            run.request_focus();
        }
        let cancel = ui.add_enabled(activity.is_busy, Button::new("Cancel"));
        if cancel.clicked() {
            activity.progress.cancel();
        }
        run.clicked()
    });
    buttons.inner
}

fn show_seed_and_warnings(ui: &mut Ui, lab: &Lab) {
    if let Some((seed, _)) = &*lock(&lab.findings) {
        let text = RichText::new(format!("Played with seed {seed}")).weak();
        ui.add(Label::new(text).selectable(true));
    }
    ScrollArea::vertical()
        .id_salt("doubts")
        .min_scrolled_height(WARNINGS_HEIGHT)
        .max_height(WARNINGS_HEIGHT)
        .show(ui, |ui| {
            if let Some(error) = &lab.error {
                widgets::error(ui, error);
            }
            widgets::warnings(ui, &lab.study.progress.warnings().all());
        });
}

/// The write in hand, or else the last study.
struct LabActivity<'a> {
    progress: &'a Progress,
    is_busy: bool,
    /// A search counts no runs.
    is_search: bool,
}

impl<'a> LabActivity<'a> {
    fn of(lab: &'a Lab, writes: &'a LabWrites) -> Self {
        match writes.progress() {
            Some(progress) => Self {
                progress,
                is_busy: true,
                is_search: false,
            },
            None => Self {
                progress: &lab.study.progress,
                is_busy: lab.study.is_busy(),
                is_search: lab.work.form.question == LabQuestion::Optimize,
            },
        }
    }

    fn show(&self, ui: &mut Ui) {
        if self.is_busy {
            let done = self.progress.done();
            let text = match done {
                0 => "preparing…".into(),
                _ if self.is_search => "searching…".into(),
                runs => plural(runs, "run"),
            };
            let fraction = match self.progress.total() {
                0 => 0.0,
                total => done as f32 / total as f32,
            };
            ui.add(ProgressBar::new(fraction).text(text));
        } else if self.progress.is_cancelled() {
            ui.weak("Cancelled. This is what was found by then.");
        }
    }
}
