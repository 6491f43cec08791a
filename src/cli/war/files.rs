//! The files that `war` writes.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::lives::write_lives;
use super::single::SingleWar;
use super::snapshot::write_snapshot;
use super::start::WarStart;
use crate::cli::failure::CommandResult;
use crate::cli::options::{guarded, refuse_shared_file};
use crate::cli::output::ReportStream;
use crate::input::InputError;
use crate::output::{Output, WriteError};
use crate::platform::files::check_writable;
use crate::war::stored::{SavedWar, is_saved_war};

#[derive(clap::Args)]
pub struct WarFileFlags {
    /// Write a row for each tick, or for each of many wars; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// As --detail, and write that table to a file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["runs", "balance"])]
    pub detail_csv: Option<PathBuf>,
    /// Write a row for each creature that is on the field when the war ends or reaches --ticks
    #[arg(long, value_name = "FILE", conflicts_with_all = ["runs", "balance"])]
    snapshot: Option<PathBuf>,
    /// Write a row for each creature, living or not, with its kills, its death and its killer
    #[arg(long, value_name = "FILE", conflicts_with_all = ["runs", "balance"])]
    lives: Option<PathBuf>,
    /// Store the war as it stands at its end, at --ticks or on Ctrl-C; `dwemthy war FILE` goes on
    #[arg(long, value_name = "FILE", conflicts_with_all = ["runs", "balance"])]
    pub save: Option<PathBuf>,
}

pub struct WarFiles {
    pub csv: Option<Output>,
    detail_csv: Option<Output>,
    snapshot: Option<Output>,
    lives: Option<Output>,
    save: Option<Output>,
    pub report: ReportStream,
}

impl WarFileFlags {
    pub fn needs_lives(&self) -> bool {
        self.lives.is_some() || self.save.is_some()
    }

    /// Refuses, before the war is fought, any file that it would be wrong to write.
    pub fn checked(&self, start: &WarStart) -> CommandResult<WarFiles> {
        let plan = start.plan();
        let mut scenario_inputs = plan.scenario.inputs();
        scenario_inputs.extend(plan.strategy.file.clone());
        let mut inputs = scenario_inputs.clone();
        inputs.extend(start.file().map(PathBuf::from));

        // A resumed war only gains by being saved in its own file. A replay that stops early would lose.
        let save = match start {
            WarStart::Resumed(..) => guarded(self.save.as_deref(), &scenario_inputs)?,
            _ => guarded(self.save.as_deref(), &inputs)?,
        };
        let csv = guarded(self.csv.as_deref(), &inputs)?;
        let detail_csv = guarded(self.detail_csv.as_deref(), &inputs)?;
        let snapshot = guarded(self.snapshot.as_deref(), &inputs)?;
        let lives = guarded(self.lives.as_deref(), &inputs)?;
        let outputs = [
            ("--csv", &csv),
            ("--detail-csv", &detail_csv),
            ("--snapshot", &snapshot),
            ("--lives", &lives),
            ("--save", &save),
        ];
        refuse_shared_file(&outputs)?;
        if let Some(save) = &save {
            check_place_to_save(save)?;
        }

        Ok(WarFiles {
            report: ReportStream::beside(outputs.iter().flat_map(|(_, output)| *output)),
            csv,
            detail_csv,
            snapshot,
            lives,
            save,
        })
    }
}

fn check_place_to_save(save: &Output) -> CommandResult {
    let path = save.path();
    let refusal = |cause| Err(InputError::new(cause).within(path.display()).into());
    if save.is_stdout() && std::io::stdout().is_terminal() {
        return refusal("a saved war isn't text, so it isn't written to a terminal");
    }
    if !save.is_file() {
        return Ok(());
    }
    // A saved war doesn't know the files that it came from, so no other kind of file is replaced.
    if holds_anything(path) && !is_saved_war(path) {
        return refusal("this isn't a saved war, and is left as it was; save under another name");
    }
    Ok(check_writable(path).map_err(|cause| WriteError::new(path, cause))?)
}

fn holds_anything(path: &Path) -> bool {
    std::fs::metadata(path).is_ok_and(|found| found.is_dir() || found.len() > 0)
}

impl WarFiles {
    /// All but `csv`, which is written as the war goes.
    pub fn write(&self, single: &mut SingleWar) -> Result<(), WriteError> {
        // It comes first, since the others can be had again from it.
        if let Some(save) = &self.save {
            save.write(&SavedWar::of(&mut single.war).to_bytes())?;
        }
        if let Some(detail_csv) = &self.detail_csv {
            detail_csv.write(single.detail_csv().as_bytes())?;
        }
        if let Some(snapshot) = &self.snapshot {
            snapshot.stream(|out| write_snapshot(&single.war, out))?;
        }
        if let Some(lives) = &self.lives {
            lives.stream(|out| write_lives(&single.war, out))?;
        }
        Ok(())
    }
}
