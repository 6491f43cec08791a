//! The lab screen.

mod answers;
mod files;
mod form;
mod plots;
mod study;

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;

use answers::Action;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Button, CentralPanel, Key, Panel, ProgressBar, ScrollArea, Ui};
use files::{Writing, Written};
use form::{Form, QUESTIONS, Question};
use study::{Findings, SharedFindings};

use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::gui::pace::Pace;
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::platform::threads::{Task, lock};
use crate::gui::shared::file_dialog::{AskForFile, FileChosen, FilePurpose};
use crate::gui::shared::navigation::{Screen, StartFight};
use crate::gui::shared::notices::Notices;
use crate::gui::shared::opening::ScenarioChosen;
use crate::gui::shared::scenarios::{ScenarioLoaded, Scenarios};
use crate::gui::shared::writing::FileWriter;
use crate::output::Output;
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::text::{csv_text, plural};

pub fn plugin(app: &mut App) {
    app.init_resource::<Lab>()
        .add_systems(
            Update,
            (
                take_chosen_scenario,
                take_chosen_file,
                follow_writing,
                follow_study.run_if(in_state(Screen::Lab)),
            ),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (show_top_bar, show_form, show_findings)
                .chain()
                .in_set(DrawStage::Screen)
                .run_if(in_state(Screen::Lab)),
        );
}

#[derive(Resource, Default)]
struct Lab {
    /// As its file has it. The form holds the changes.
    scenario: Option<Arc<Scenario>>,
    form: Form,
    findings: SharedFindings,
    study: Task<()>,
    writing: Task<Written>,
    /// The table that a scenario is to be made from, once that has a place.
    table: Option<PathBuf>,
    error: Option<String>,
}

fn take_chosen_scenario(mut chosen: MessageReader<ScenarioChosen>, mut lab: ResMut<Lab>) {
    chosen.read().for_each(|chosen| lab.choose(&chosen.0));
}

fn take_chosen_file(
    (mut chosen, mut ask): (MessageReader<FileChosen>, MessageWriter<AskForFile>),
    (mut lab, scenarios): (ResMut<Lab>, Res<Scenarios>),
    mut writer: ResMut<FileWriter>,
) {
    for FileChosen(purpose, path) in chosen.read().cloned() {
        let (Some(scenario), form, findings) =
            (lab.scenario.clone(), lab.form.clone(), lab.findings.clone())
        else {
            continue;
        };
        match (
            purpose,
            lock(&findings).as_ref().map(|(_, findings)| findings),
        ) {
            (FilePurpose::OpenTable, _) => {
                writer.protect([path.clone()]);
                lab.table = Some(path);
                ask.write(AskForFile(FilePurpose::NewScenario));
            }
            (FilePurpose::NewScenario, _) => {
                let Some(table) = lab.table.take() else {
                    continue;
                };
                lab.write(&writer, path, move |output, progress| {
                    files::scenario_from(table, output, progress)
                });
            }
            (FilePurpose::SaveCopy, _) => lab.write(&writer, path, move |output, progress| {
                files::save_copy(&form, &scenario, output, progress)
            }),
            (FilePurpose::Report, _) => {
                form.strategies()
                    .for_each(|text| writer.protect_strategy(text));
                let file = scenario
                    .own_file()
                    .ok()
                    .map(|file| file.to_string_lossy().into_owned());
                let name = file.unwrap_or_else(|| {
                    scenarios
                        .name_of(&scenario)
                        .unwrap_or(scenario.name())
                        .into()
                });
                lab.write(&writer, path, move |output, progress| {
                    files::report(&form, (&name, &scenario), output, progress)
                });
            }
            (FilePurpose::ExportRuns, Some(Findings::Why { job, explanation })) => {
                let (job, runs) = (job.clone(), explanation.runs);
                lab.write(&writer, path, move |output, progress| {
                    files::each_run(&job, runs, output, progress)
                });
            }
            (FilePurpose::ExportMatchups, Some(Findings::Matchups(found))) => {
                let text = csv_text(found.csv_rows());
                writer.export(path, || Ok::<_, Infallible>(text));
            }
            (FilePurpose::SaveStrategy, Some(Findings::Search { job, search })) => {
                let text = search
                    .strategy()
                    .lines(&job.scenario)
                    .map(|rule| rule + "\n")
                    .collect();
                writer.export(path, || Ok::<_, Infallible>(text));
            }
            _ => {}
        }
    }
}

fn follow_writing(
    mut commands: Commands,
    mut lab: ResMut<Lab>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    pace.poll_if(lab.writing.is_busy());
    match lab.writing.poll() {
        Some(Ok(Written(path, scenario))) => {
            notices.info(format!("Wrote {}", path.display()));
            if let Some(scenario) = scenario {
                commands.trigger(ScenarioLoaded(scenario.clone()));
                lab.choose(&scenario);
            }
        }
        Some(Err(error)) => notices.error(error),
        None => {}
    }
}

fn follow_study(mut lab: ResMut<Lab>, mut pace: ResMut<Pace>) {
    pace.poll_if(lab.study.is_busy());
    if let Some(result) = lab.study.poll() {
        lab.error = result.err().filter(|_| !lab.study.progress.is_cancelled());
    }
}

fn show_top_bar(
    (mut ui, keys): (ResMut<RootUi>, Res<Hotkeys>),
    mut lab: ResMut<Lab>,
    (mut ask, mut fights): (MessageWriter<AskForFile>, MessageWriter<StartFight>),
    mut next: ResMut<NextState<Screen>>,
) {
    let tools = |ui: &mut Ui| {
        let Some(scenario) = lab.scenario.clone() else {
            return;
        };
        let is_free = !lab.writing.is_busy();
        let mut tool = |label, about: &str, is_enabled| {
            ui.add_enabled(is_enabled, Button::new(label))
                .on_hover_text(about)
                .clicked()
        };
        if tool(
            "Report…",
            "Writes one page on this fight's balance, to send to others",
            is_free,
        ) {
            ask.write(AskForFile(FilePurpose::Report));
        }
        if let Ok(file) = scenario.own_file() {
            let about = format!(
                "Puts the changes in {}, and keeps its comments",
                file.display()
            );
            if tool(
                "Save the changes",
                &about,
                is_free && !lab.form.changes.trim().is_empty(),
            ) {
                let (form, scenario) = (lab.form.clone(), scenario.clone());
                lab.writing =
                    Task::start(move |progress| files::save_changes(&form, &scenario, progress));
            }
        } else if tool(
            "Save a copy…",
            "Writes this fight, with the changes, as a scenario of your own",
            is_free,
        ) {
            ask.write(AskForFile(FilePurpose::SaveCopy));
        }
        if tool("▶ Play it", "Fight it yourself, with the changes", true) {
            match lab.form.changed(&scenario, &Progress::default()) {
                Ok(changed) => _ = fights.write(StartFight::on_new_dice(&changed)),
                Err(error) => lab.error = Some(error.to_string()),
            }
        }
        if tool(
            "From a table…",
            "Makes a scenario from a CSV file or a workbook of monsters",
            is_free,
        ) {
            ask.write(AskForFile(FilePurpose::OpenTable));
        }
    };
    if widgets::top_bar(&mut ui, "Lab", tools) || keys.pressed(&ui, Key::Escape) {
        next.set(Screen::Title);
    }
}

fn show_form(
    mut ui: ResMut<RootUi>,
    mut lab: ResMut<Lab>,
    scenarios: Res<Scenarios>,
    screen: Res<State<Screen>>,
    mut ask: MessageWriter<AskForFile>,
    mut writer: ResMut<FileWriter>,
) {
    Panel::left("lab form")
        .frame(widgets::panel())
        .exact_size(330.0)
        .resizable(false)
        .show_inside(&mut ui, |ui| {
            // Run and what it says stay in view, however small the window, and Run stays under the pointer.
            let footer = |id| {
                Panel::bottom(id)
                    .frame(egui::Frame::NONE)
                    .show_separator_line(false)
                    .resizable(false)
            };
            let mut is_asked = footer("lab run")
                .show_inside(ui, |ui| lab.show_run(ui, screen.is_changed()))
                .inner;
            footer("lab progress").show_inside(ui, |ui| lab.show_progress(ui));
            let mut scenario = lab
                .scenario
                .clone()
                .unwrap_or_else(|| scenarios.example("scuba").clone());
            ScrollArea::vertical().show(ui, |ui| {
                if scenarios.pick(ui, &mut scenario, &mut ask) || lab.scenario.is_none() {
                    lab.choose(&scenario);
                }
                lab.scenario = Some(scenario.clone());
                lab.form.show_changes(ui);
                is_asked |= lab.form.show_fields(ui);
            });
            if is_asked {
                lab.form
                    .strategies()
                    .for_each(|text| writer.protect_strategy(text));
                lab.forget_findings();
                let (form, findings) = (lab.form.clone(), lab.findings.clone());
                lab.study = Task::start(move |progress| {
                    study::answer(&form, &scenario, &findings, progress)
                });
            }
        });
}

fn show_findings(
    mut ui: ResMut<RootUi>,
    mut lab: ResMut<Lab>,
    (mut ask, mut fights): (MessageWriter<AskForFile>, MessageWriter<StartFight>),
    mut notices: ResMut<Notices>,
) {
    let panel = CentralPanel::default().frame(widgets::panel().fill(theme::PLUM).inner_margin(16));
    let action = panel.show_inside(&mut ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (question, name, about) in QUESTIONS {
                if ui
                    .selectable_value(&mut lab.form.question, question, name)
                    .on_hover_text(about)
                    .changed()
                {
                    lab.forget_findings();
                }
            }
        });
        ui.separator();
        let shown = lock(&lab.findings)
            .as_ref()
            .map(|(_, findings)| plots::show(ui, findings));
        shown.unwrap_or_else(|| {
            let question =
                widgets::title(QUESTIONS[lab.form.question as usize].2, 22.0).color(theme::MIST);
            ui.centered_and_justified(|ui| ui.label(question));
            None
        })
    });
    let Lab { form, scenario, .. } = &mut *lab;
    match action.inner {
        Some(Action::Start(fight)) => _ = fights.write(fight),
        Some(Action::Export(purpose)) => _ = ask.write(AskForFile(purpose)),
        Some(Action::Apply(setting)) => scenario
            .iter()
            .for_each(|scenario| form.apply(&setting, scenario)),
        Some(Action::Use(strategy)) => {
            form.strategy = strategy.to_string();
            form.rivals = format!("{}\n{strategy}", form.rivals.trim_end());
            notices.info("It is now the lab's strategy, and is among those to compare.");
        }
        None => {}
    }
}

impl Lab {
    fn forget_findings(&mut self) {
        (self.findings, self.study, self.error) = default();
    }

    /// The changes and the findings were of the scenario before it, and go.
    fn choose(&mut self, scenario: &Arc<Scenario>) {
        self.forget_findings();
        self.form.suit(scenario, self.scenario.as_deref());
        self.form.changes.clear();
        self.scenario = Some(scenario.clone());
    }

    fn write(
        &mut self,
        writer: &FileWriter,
        path: PathBuf,
        work: impl FnOnce(&Output, &Progress) -> Writing + Send + 'static,
    ) {
        let output = writer.guarded(&path);
        self.writing = Task::start(move |progress| work(&output?, progress));
    }

    /// That of the work in hand or the last, and whether it goes on.
    fn progress(&self) -> (&Progress, bool) {
        match self.writing.is_busy() {
            true => (&self.writing.progress, true),
            false => (&self.study.progress, self.study.is_busy()),
        }
    }

    /// Returns whether Run was pressed.
    fn show_run(&self, ui: &mut Ui, takes_focus: bool) -> bool {
        let (progress, is_busy) = self.progress();
        ui.add_space(6.0);
        let buttons = ui.horizontal(|ui| {
            let run = ui.add(widgets::primary("Run"));
            if takes_focus {
                run.request_focus();
            }
            if ui.add_enabled(is_busy, Button::new("Cancel")).clicked() {
                progress.cancel();
            }
            run.clicked()
        });
        buttons.inner
    }

    fn show_progress(&self, ui: &mut Ui) {
        let (progress, is_busy) = self.progress();
        if is_busy {
            let text = match progress.done() {
                0 => "preparing…".into(),
                _ if self.form.question == Question::Optimize && !self.writing.is_busy() => {
                    "searching…".into()
                }
                runs => plural(runs, "run"),
            };
            let done = if progress.total() == 0 {
                0.0
            } else {
                progress.done() as f32 / progress.total() as f32
            };
            ui.add(ProgressBar::new(done).text(text));
        } else if progress.is_cancelled() {
            ui.weak("Cancelled. This is what was found by then.");
        }
        if let Some((seed, _)) = &*lock(&self.findings) {
            ui.add(
                egui::Label::new(egui::RichText::new(format!("Played with seed {seed}")).weak())
                    .selectable(true),
            );
        }
        ScrollArea::vertical()
            .id_salt("doubts")
            .min_scrolled_height(140.0)
            .max_height(140.0)
            .show(ui, |ui| {
                self.error
                    .iter()
                    .for_each(|error| widgets::error(ui, error));
                widgets::warnings(ui, &self.study.progress.warnings().all());
            });
    }
}
