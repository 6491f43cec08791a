//! What the lab writes. Each is done on a thread, and can be cancelled where it is long.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

use super::form::{Form, Question, lines};
use crate::lab::report::{Brief, Subject, html};
use crate::output::{Output, write_atomically};
use crate::progress::Progress;
use crate::scenario::{Draft, Scenario, TableChoice};
use crate::sim::{DEFAULT_MAX_TURNS, Job, all_cores};

/// The file, and the scenario in it if the lab is to go on with that.
pub struct Written(pub PathBuf, pub Option<Arc<Scenario>>);

pub type Writing = Result<Written, Box<dyn Error>>;

fn reopened(path: PathBuf) -> Writing {
    let scenario = Scenario::open(&path)?;
    Ok(Written(path, Some(scenario.into())))
}

/// Into the scenario's own file, whose comments stay.
pub fn save_changes(form: &Form, scenario: &Arc<Scenario>, progress: &Progress) -> Writing {
    let (text, path) = (
        scenario.file_with(&form.changed(scenario, progress)?.settings)?,
        scenario.own_file()?,
    );
    write_atomically(path, text.as_bytes())?;
    reopened(path.into())
}

pub fn save_copy(
    form: &Form,
    scenario: &Arc<Scenario>,
    output: &Output,
    progress: &Progress,
) -> Writing {
    let changed = form.changed(scenario, progress)?;
    output.write(changed.to_toml(&changed.hero, &changed.array)?.as_bytes())?;
    reopened(output.path().into())
}

pub fn scenario_from(table: PathBuf, output: &Output, progress: &Progress) -> Writing {
    let choice = TableChoice {
        path: table,
        sheet: None,
        encoding: None,
        key: Vec::new(),
    };
    output.write(
        Draft::new(&choice, output.path(), progress.warnings())?
            .text
            .as_bytes(),
    )?;
    reopened(output.path().into())
}

/// `name` is what the page's commands call the scenario.
pub fn report(
    form: &Form,
    (name, scenario): (&str, &Arc<Scenario>),
    output: &Output,
    progress: &Progress,
) -> Writing {
    let strategies = if form.question == Question::Compare {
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
    let subject = Subject::new(name, form.changed(scenario, progress)?, &brief, progress)?;
    let chapter = subject
        .study(&brief, progress)?
        .ok_or("it was cancelled, and no page was written")?;
    output.write(html(&[chapter], &brief).as_bytes())?;
    Ok(Written(output.path().into(), None))
}

pub fn each_run(job: &Job, runs: u64, output: &Output, progress: &Progress) -> Writing {
    progress.restart(runs);
    output.stream(|out| job.write_each(0..runs, progress, out))?;
    Ok(Written(output.path().into(), None))
}
