//! The Lab's main panel: the choice of a question, and what has been found.

use bevy::prelude::*;
use egui::{CentralPanel, Ui};

use super::answers::Action;
use super::form::QUESTIONS;
use super::plots;
use super::state::Lab;
use crate::gui::look::{theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::platform::threads::lock;
use crate::gui::shared::file_dialog::AskForFile;
use crate::gui::shared::notices::Notices;

pub fn show(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    mut lab: ResMut<Lab>,
    mut notices: ResMut<Notices>,
) {
    let frame = widgets::panel().fill(theme::PLUM).inner_margin(16);
    let shown = CentralPanel::default()
        .frame(frame)
        .show_inside(&mut ui, |ui| {
            ui.horizontal_wrapped(|ui| show_questions(ui, &mut lab));
            ui.separator();
            show_findings(ui, &lab)
        });
    if let Some(action) = shown.inner {
        act(action, &mut commands, &mut lab, &mut notices);
    }
}

fn show_questions(ui: &mut Ui, lab: &mut Lab) {
    for (question, name, about) in QUESTIONS {
        let tab = ui.selectable_value(&mut lab.work.form.question, question, name);
        if tab.on_hover_text(about).changed() {
            lab.forget_findings();
        }
    }
}

/// Until there are any, it shows what the question asks.
fn show_findings(ui: &mut Ui, lab: &Lab) -> Option<Action> {
    if let Some((_, findings)) = &*lock(&lab.findings) {
        return plots::show(ui, findings);
    }
    let about = QUESTIONS[lab.work.form.question as usize].2;
    let about = widgets::title(about, 22.0).color(theme::MIST);
    ui.centered_and_justified(|ui| ui.label(about));
    None
}

fn act(action: Action, commands: &mut Commands, lab: &mut Lab, notices: &mut Notices) {
    let form = &mut lab.work.form;
    match action {
        Action::Start(fight) => {
            commands.write_message(fight);
        }
        Action::Export(purpose) => {
            commands.write_message(AskForFile(purpose));
        }
        Action::Apply(setting) => {
            let scenario = lab.scenario.as_ref().expect("findings are of a scenario");
            form.apply(&setting, scenario);
        }
        Action::Use(strategy) => {
            form.strategy = strategy.to_string();
            form.rivals = format!("{}\n{strategy}", form.rivals.trim_end());
            notices.info("It is now the lab's strategy, and is among those to compare.");
        }
    }
}
