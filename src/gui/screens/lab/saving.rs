//! Starts the Lab's writes once their paths are chosen, and takes in what they wrote.

use std::convert::Infallible;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::files::{self, WrittenFile};
use super::findings::LabFindings;
use super::state::Lab;
use crate::gui::pace::Pace;
use crate::gui::platform::threads::{Task, lock};
use crate::gui::shared::file_dialog::{AskForFile, FileChosen, FilePurpose};
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::notices::Notices;
use crate::gui::shared::scenarios::{ScenarioLoaded, Scenarios};
use crate::gui::shared::writing::FileWriter;
use crate::output::Output;
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::text::csv_text;

pub fn plugin(app: &mut App) {
    app.init_resource::<LabWrites>().add_systems(
        Update,
        (
            make_scenario_from_table,
            write_changed_scenario,
            export_findings,
            take_written_files,
        )
            .chain(),
    );
}

/// The files that are being written, the oldest first.
#[derive(Resource, Default)]
pub struct LabWrites(Vec<Task<WrittenFile>>);

impl LabWrites {
    /// That of the latest write, while there is one.
    pub fn progress(&self) -> Option<&Progress> {
        self.0.last().map(|write| &write.progress)
    }

    pub fn save_changes(&mut self, lab: &Lab, scenario: Arc<Scenario>) {
        let work = lab.work.clone();
        let write = Task::start(move |progress| files::save_changes(&work, &scenario, progress));
        self.0.push(write);
    }

    fn start(
        &mut self,
        writer: &FileWriter,
        path: &Path,
        write: impl FnOnce(&Output, &Progress) -> Result<WrittenFile, Box<dyn Error>> + Send + 'static,
    ) {
        let output = writer.guarded(path);
        self.0
            .push(Task::start(move |progress| write(&output?, progress)));
    }
}

/// A short write ends whole. A long one is cancelled, and leaves no half of a file behind.
impl Drop for LabWrites {
    fn drop(&mut self) {
        for write in &mut self.0 {
            write.progress.cancel();
            // Whatever it was made from is kept, and it can be asked for again.
            _ = write.wait();
        }
    }
}

/// It takes two answers: the table, and then the place for its scenario. A table may be opened on any screen.
fn make_scenario_from_table(
    mut chosen: MessageReader<FileChosen>,
    mut ask: MessageWriter<AskForFile>,
    mut writes: ResMut<LabWrites>,
    mut writer: ResMut<FileWriter>,
    mut next_screen: ResMut<NextState<Screen>>,
    mut chosen_table: Local<Option<PathBuf>>,
) {
    for FileChosen(purpose, path) in chosen.read() {
        if *purpose == FilePurpose::OpenTable {
            writer.protect([path.clone()]);
            *chosen_table = Some(path.clone());
            ask.write(AskForFile(FilePurpose::NewScenario));
        } else if *purpose == FilePurpose::NewScenario
            && let Some(table) = chosen_table.take()
        {
            writes.start(&writer, path, move |output, progress| {
                files::scenario_from(table, output, progress)
            });
            next_screen.set(Screen::Lab);
        }
    }
}

fn write_changed_scenario(
    mut chosen: MessageReader<FileChosen>,
    lab: Res<Lab>,
    scenarios: Res<Scenarios>,
    mut writes: ResMut<LabWrites>,
    mut writer: ResMut<FileWriter>,
) {
    for FileChosen(purpose, path) in chosen.read() {
        let Some(scenario) = lab.scenario.clone() else {
            continue;
        };
        match purpose {
            FilePurpose::SaveCopy => {
                let work = lab.work.clone();
                writes.start(&writer, path, move |output, progress| {
                    files::save_copy(&work, &scenario, output, progress)
                });
            }
            FilePurpose::Report => {
                let form = lab.work.form.clone();
                for strategy in form.strategies() {
                    writer.protect_strategy(strategy);
                }
                let name = name_in_commands(&scenario, &scenarios);
                writes.start(&writer, path, move |output, progress| {
                    files::report(&form, &name, &scenario, output, progress)
                });
            }
            _ => {}
        }
    }
}

/// What a command line would call it.
fn name_in_commands(scenario: &Scenario, scenarios: &Scenarios) -> String {
    match (scenario.own_file(), scenarios.name_of(scenario)) {
        (Ok(file), _) => file.to_string_lossy().into_owned(),
        (Err(_), Some(built_in)) => built_in.into(),
        (Err(_), None) => scenario.name().into(),
    }
}

fn export_findings(
    mut chosen: MessageReader<FileChosen>,
    lab: Res<Lab>,
    mut writes: ResMut<LabWrites>,
    mut writer: ResMut<FileWriter>,
) {
    for FileChosen(purpose, path) in chosen.read() {
        let Some((_, findings)) = &*lock(&lab.findings) else {
            continue;
        };
        match (purpose, findings) {
            (FilePurpose::ExportRuns, LabFindings::Why { job, explanation }) => {
                let job = job.clone();
                let runs = explanation.runs;
                writes.start(&writer, path, move |output, progress| {
                    files::each_run(&job, runs, output, progress)
                });
            }
            (FilePurpose::ExportMatchups, LabFindings::Matchups(matchups)) => {
                let text = csv_text(matchups.csv_rows());
                writer.export(path.clone(), || Ok::<_, Infallible>(text));
            }
            (FilePurpose::SaveStrategy, LabFindings::Search { job, search }) => {
                let rules = search.strategy().lines(&job.scenario);
                let text = rules.map(|rule| rule + "\n").collect();
                writer.export(path.clone(), || Ok::<_, Infallible>(text));
            }
            _ => {}
        }
    }
}

fn take_written_files(
    mut commands: Commands,
    mut writes: ResMut<LabWrites>,
    mut lab: ResMut<Lab>,
    scenarios: Res<Scenarios>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    pace.poll_if(!writes.0.is_empty());
    for result in writes.0.iter_mut().filter_map(Task::poll) {
        let written = match result {
            Ok(written) => written,
            Err(error) => {
                notices.error(error);
                continue;
            }
        };
        notices.info(format!("Wrote {}", written.path.display()));
        if let Some(saved) = &written.saved_changes {
            lab.work.forget(saved);
        }
        if let Some(scenario) = written.scenario {
            commands.trigger(ScenarioLoaded(scenario.clone()));
            lab.choose(&scenario, &scenarios);
        }
    }
    writes.0.retain(Task::is_busy);
}
