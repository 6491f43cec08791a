//! Opening a scenario, with the changes that `--set` makes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::input::InputError;
use crate::progress::Progress;
use crate::scenario::Scenario;

pub const SCENARIO_HELP: &str = "A TOML file, or a built-in such as classic, scuba, skirmish, crypt or a level (see `dwemthy list`)";

/// Changes to a scenario, which every command that opens one takes.
#[derive(clap::Args, Default)]
pub struct Settings {
    /// Change a stat or trait of a creature or an item, as an edit to the file would; may be repeated
    #[arg(long, value_name = "KEY.STAT=N")]
    set: Vec<String>,
}

impl Settings {
    /// Opens a scenario with the changes, and passes on its warnings.
    pub fn open(&self, name: &Path, progress: &Progress) -> Result<Scenario, InputError> {
        let scenario = self.open_for_any_foe(name, progress)?;
        for setting in &scenario.settings {
            setting.warn(&scenario, progress.warnings());
        }
        Ok(scenario)
    }

    /// Likewise where creatures outside the array matter too.
    pub fn open_for_any_foe(
        &self,
        name: &Path,
        progress: &Progress,
    ) -> Result<Scenario, InputError> {
        let scenario = Scenario::open(name)?;
        progress.warnings().extend(scenario.warnings());
        scenario.with_texts(&self.set)
    }

    /// Opens all of them, or reports each that fails.
    pub fn open_all(
        &self,
        names: &[PathBuf],
        progress: &Progress,
    ) -> Result<Vec<Arc<Scenario>>, InputError> {
        let mut scenarios = Vec::new();
        let mut faults = Vec::new();
        for name in names {
            match self.open(name, progress) {
                Ok(scenario) => scenarios.push(scenario.into()),
                Err(fault) => faults.push(fault),
            }
        }
        match InputError::together(faults) {
            Some(error) => Err(error),
            None => Ok(scenarios),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.set.is_empty()
    }

    /// For a file that is no scenario, such as "a save".
    pub fn refuse_for(&self, what: &str) -> Result<(), InputError> {
        if self.is_empty() {
            return Ok(());
        }
        let cause = format!("--set changes a scenario, and this is {what}");
        Err(InputError::new(cause))
    }
}
