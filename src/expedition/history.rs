//! The runs that have ended. It is a stored format.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::run::{ExpeditionRun, RunPhase};
use super::seed::{ShareCode, Today};
use crate::input::{InputError, read_text};
use crate::output::{WriteError, write_atomically};
use crate::save::parse_stored;
use crate::warnings::Warnings;

const KIND: &str = "history";
const FORMAT: u64 = 2;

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
            // Once it is written again it has this format's keys.
            .map(|history| Self {
                format: FORMAT,
                ..history
            })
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
    #[serde(default)]
    pub rank: usize,
    #[serde(default)]
    pub locked: usize,
    /// The hero's name.
    pub hero: String,
    pub won: bool,
    /// The last foe's name, if the run wasn't given up.
    pub last_foe: Option<String>,
    pub fights_won: usize,
    pub turns: u64,
    pub aided: bool,
    /// The name of its leading build.
    #[serde(default)]
    pub build: Option<String>,
    #[serde(default)]
    pub met: Sightings,
}

/// What has been fought, offered or come upon, by key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sightings {
    pub foes: BTreeSet<String>,
    pub rewards: BTreeSet<String>,
    pub events: BTreeSet<String>,
}

impl Sightings {
    pub fn of(run: &ExpeditionRun) -> Self {
        let expedition = &run.expedition;
        let mut met = Self::default();
        for (fork, &place) in run.map.iter().zip(run.path()) {
            let stop = &fork.stops[place];
            if let Some(foe) = &stop.foe {
                met.foes.insert(expedition.key_of(foe).into());
            }
            if let Some(event) = stop.event {
                met.events.insert(expedition.events[event].key.clone());
            }
        }

        let first_moves = &expedition.kits[run.kit].hero.profile.moves;
        for (index, reward) in expedition.rewards.iter().enumerate() {
            let is_in_kit = reward
                .gift
                .gained_move()
                .is_some_and(|gained| first_moves.contains(&gained));
            if is_in_kit || run.offered.contains(&index) {
                met.rewards.insert(reward.key.clone());
            }
        }
        met
    }

    pub fn add(&mut self, more: &Self) {
        self.foes.extend(more.foes.iter().cloned());
        self.rewards.extend(more.rewards.iter().cloned());
        self.events.extend(more.events.iter().cloned());
    }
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
            seed: run.code.seed,
            rank: run.code.rank,
            locked: run.code.locked,
            hero: run.hero().name.to_string(),
            won: run.is_won(),
            last_foe: last_foe.map(|foe| foe.name.to_string()),
            fights_won: run.fights_won(),
            turns: run.turns(),
            aided: run.is_aided(),
            build: run
                .holdings()
                .build(&run.expedition)
                .map(|build| build.name.clone()),
            met: Sightings::of(run),
        }
    }

    pub fn code(&self) -> ShareCode {
        ShareCode {
            seed: self.seed,
            rank: self.rank,
            locked: self.locked,
        }
    }
}
