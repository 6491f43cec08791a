//! What the Lab writes. Each is done on a thread, and can be cancelled where it is long.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::form::{LabForm, lines};
use super::question::LabQuestion;
use super::work::{LabWork, UnsavedChanges};
use crate::import::{ImportedScenario, TableChoice};
use crate::lab::report::{Brief, ReportSubject, html};
use crate::output::{Output, write_atomically};
use crate::parallel::all_cores;
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::sim::{DEFAULT_MAX_TURNS, Job};

pub struct WrittenFile {
    pub path: PathBuf,
    /// The scenario in it, if the Lab is to go on with that.
    pub scenario: Option<Arc<Scenario>>,
    /// The changes that went into that scenario.
    pub saved_changes: Option<UnsavedChanges>,
}

impl WrittenFile {
    fn at(path: &Path) -> Self {
        Self {
            path: path.into(),
            scenario: None,
            saved_changes: None,
        }
    }

    fn reopened(
        path: &Path,
        saved_changes: Option<UnsavedChanges>,
    ) -> Result<Self, Box<dyn Error>> {
        Ok(Self {
            path: path.into(),
            scenario: Some(Scenario::open(path)?.into()),
            saved_changes,
        })
    }
}

/// Into the scenario's own file, whose comments stay.
pub fn save_changes(
    work: &LabWork,
    scenario: &Arc<Scenario>,
    progress: &Progress,
) -> Result<WrittenFile, Box<dyn Error>> {
    let changed = work.form.changed(scenario, progress)?;
    let text = scenario.file_with(&changed.settings)?;
    let path = scenario.own_file()?;
    write_atomically(path, text.as_bytes())?;
    WrittenFile::reopened(path, work.unsaved_changes())
}

pub fn save_copy(
    work: &LabWork,
    scenario: &Arc<Scenario>,
    output: &Output,
    progress: &Progress,
) -> Result<WrittenFile, Box<dyn Error>> {
    let changed = work.form.changed(scenario, progress)?;
    let text = changed.to_toml(&changed.hero, &changed.array)?;
    output.write(text.as_bytes())?;
    WrittenFile::reopened(output.path(), work.unsaved_changes())
}

pub fn scenario_from(
    table: PathBuf,
    output: &Output,
    progress: &Progress,
) -> Result<WrittenFile, Box<dyn Error>> {
    let choice = TableChoice {
        path: table,
        ..TableChoice::default()
    };
    output.write(
        ImportedScenario::from_table(&choice, output.path(), progress)?
            .text
            .as_bytes(),
    )?;
    WrittenFile::reopened(output.path(), None)
}

/// `name` is what the page's commands call the scenario.
pub fn report(
    form: &LabForm,
    name: &str,
    scenario: &Arc<Scenario>,
    output: &Output,
    progress: &Progress,
) -> Result<WrittenFile, Box<dyn Error>> {
    let strategies = if form.question == LabQuestion::Compare {
        lines(&form.rivals)
    } else {
        vec![form.strategy.clone()]
    };
    let brief = Brief {
        strategies,
        runs: None,
        seed: form.seed_or_fresh()?,
        max_turns: DEFAULT_MAX_TURNS,
        threads: all_cores(),
    };
    let subject = ReportSubject::new(name, form.changed(scenario, progress)?, &brief, progress)?;
    let chapter = subject
        .study(&brief, progress)?
        .ok_or("it was cancelled, and no page was written")?;
    output.write(html(&[chapter], &brief).as_bytes())?;
    Ok(WrittenFile::at(output.path()))
}

pub fn each_run(
    job: &Job,
    runs: u64,
    output: &Output,
    progress: &Progress,
) -> Result<WrittenFile, Box<dyn Error>> {
    progress.restart(runs);
    output.stream(|out| {
        let written = job.write_each(0..runs, progress, out)?;
        // Part of the runs would pass for all of them.
        if written.runs < runs {
            return Err(io::Error::other("it was cancelled"));
        }
        Ok(())
    })?;
    Ok(WrittenFile::at(output.path()))
}
