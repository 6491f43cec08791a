//! The Lab's main panel: the choice of a question, and what has been found.

use bevy::prelude::*;
use egui::{CentralPanel, Ui};

use super::findings::{FindingAction, LabFindings};
use super::question::LabQuestion;
use super::state::Lab;
use super::{answers, plots};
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
            let Some((_, findings)) = &*lock(&lab.findings) else {
                show_question_in_words(ui, lab.work.form.question);
                return None;
            };
            show_findings(ui, findings)
        });
    if let Some(action) = shown.inner {
        act(action, &mut commands, &mut lab, &mut notices);
    }
}

fn show_questions(ui: &mut Ui, lab: &mut Lab) {
    for question in LabQuestion::ALL {
        let tab = ui.selectable_value(&mut lab.work.form.question, question, question.name());
        if tab.on_hover_text(question.in_words()).changed() {
            lab.forget_findings();
        }
    }
}

fn show_question_in_words(ui: &mut Ui, question: LabQuestion) {
    let words = widgets::title(question.in_words(), 22.0).color(theme::MIST);
    ui.centered_and_justified(|ui| ui.label(words));
}

fn show_findings(ui: &mut Ui, findings: &LabFindings) -> Option<FindingAction> {
    match findings {
        LabFindings::Simulation {
            job,
            tally,
            estimates,
        } => return plots::simulation(ui, job, tally, estimates),
        LabFindings::Tuning(tuning) => return plots::tuning(ui, tuning),
        LabFindings::Why { explanation, .. } => return answers::why(ui, explanation),
        LabFindings::Matchups(matchups) => return answers::matchups(ui, matchups),
        LabFindings::Search { job, search } => return answers::search(ui, job, search),
        // These have nothing to click.
        LabFindings::Comparison { names, paired } => plots::comparison(ui, names, paired),
        LabFindings::Sweep { sweep, points } => plots::sweep(ui, sweep, points),
        LabFindings::Weights(weights) => plots::stat_weights(ui, weights),
        LabFindings::Verdicts(verdicts) => answers::verdicts(ui, verdicts),
    }
    None
}

fn act(action: FindingAction, commands: &mut Commands, lab: &mut Lab, notices: &mut Notices) {
    let form = &mut lab.work.form;
    match action {
        FindingAction::Start(fight) => {
            commands.write_message(fight);
        }
        FindingAction::Export(purpose) => {
            commands.write_message(AskForFile(purpose));
        }
        FindingAction::Apply(setting) => {
            let scenario = lab.scenario.as_ref().expect("findings are of a scenario");
            form.apply(&setting, scenario);
        }
        FindingAction::Use(strategy) => {
            form.strategy = strategy.to_string();
            form.rivals = format!("{}\n{strategy}", form.rivals.trim_end());
            notices.info("It is now the lab's strategy, and is among those to compare.");
        }
    }
}
