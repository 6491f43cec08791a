//! The runs that have ended. It is a stored format.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::run::{ExpeditionRun, RunPhase};
use super::seed::Today;
use crate::input::{InputError, read_text};
use crate::output::{WriteError, write_atomically};
use crate::save::parse_stored;
use crate::warnings::Warnings;

const KIND: &str = "history";
const FORMAT: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunHistory {
    dwemthy: String,
    format: u64,
    /// The oldest first.
    pub runs: Vec<PastRun>,
}

impl Default for RunHistory {
    fn default() -> Self {
        Self {
            dwemthy: KIND.into(),
            format: FORMAT,
            runs: Vec::new(),
        }
    }
}

impl RunHistory {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        read_text(path, &Warnings::default())
            .and_then(|text| parse_stored(&text, KIND, FORMAT))
            .map_err(|error| error.within(path.display()))
    }

    pub fn write(&self, path: &Path) -> Result<(), WriteError> {
        let json = serde_json::to_vec_pretty(self);
        let json = json.map_err(|error| WriteError::new(path, error.into()))?;
        write_atomically(path, &json)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PastRun {
    pub date: String,
    pub expedition: String,
    pub seed: u64,
    /// The hero's name.
    pub hero: String,
    pub won: bool,
    /// The last foe's name, if the run wasn't given up.
    pub last_foe: Option<String>,
    pub fights_won: usize,
    pub turns: u64,
    pub aided: bool,
}

impl PastRun {
    /// A run that isn't over counts as given up.
    pub fn of(run: &ExpeditionRun, today: Today) -> Self {
        let last_foe = match run.phase() {
            RunPhase::Over(_) => run.stop().and_then(|stop| stop.foe.as_ref()),
            _ => None,
        };
        Self {
            date: today.0,
            expedition: run.expedition.name().into(),
            seed: run.seed,
            hero: run.hero().name.to_string(),
            won: run.is_won(),
            last_foe: last_foe.map(|foe| foe.name.to_string()),
            fights_won: run.fights_won(),
            turns: run.turns(),
            aided: run.is_aided(),
        }
    }
}
