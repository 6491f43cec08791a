//! A run as its file holds it: the expedition's text, the seed and every step. It is a stored format.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::World;
use serde::{Deserialize, Serialize};

use super::definition::{Expedition, ExpeditionSource};
use super::run::{ExpeditionRun, RunPhase, RunStep};
use super::seed::ShareCode;
use crate::input::{InputError, read_text};
use crate::output::{WriteError, write_atomically};
use crate::rules::{Move, Rulebook};
use crate::save::commands::{self, StoredCommand};
use crate::save::{Marks, parse_stored};
use crate::text::quoted;
use crate::warnings::Warnings;

const KIND: &str = "expedition";
const FORMAT: u64 = 2;

impl ExpeditionRun {
    /// Replaces the file at one stroke, so that a kill at any moment leaves the old run or the new.
    pub fn write(&self, path: &Path) -> Result<(), WriteError> {
        let json = serde_json::to_vec(&StoredRun::of(self));
        let json = json.map_err(|error| WriteError::new(path, error.into()))?;
        write_atomically(path, &json)
    }

    /// Reads a run, and proves by playing it that it leads where it did.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let damaged = |cause| InputError::new(format!("the expedition is damaged: {cause}"));
        read_text(path, &Warnings::default())
            .and_then(|text| parse_stored(&text, KIND, FORMAT))
            .and_then(|stored: StoredRun| stored.replay().map_err(damaged))
            .map_err(|error| error.within(path.display()))
    }
}

#[derive(Serialize, Deserialize)]
struct StoredRun {
    dwemthy: String,
    format: u64,
    seed: u64,
    #[serde(default)]
    rank: usize,
    #[serde(default)]
    locked: usize,
    kit: String,
    marks: Marks,
    edited: bool,
    steps: Vec<StoredStep>,
    /// The commands of a fight that is under way.
    fight: Vec<StoredCommand>,
    /// The hero's life after the steps. It shows that they play out as they did.
    life: i32,
    source: ExpeditionSource,
}

impl StoredRun {
    fn of(run: &ExpeditionRun) -> Self {
        let rulebook = run.expedition.library.rulebook();
        let steps = run.steps.iter().map(|step| StoredStep::of(step, rulebook));
        let fight = match run.phase() {
            RunPhase::Fight(_, record) => commands::write(record, rulebook),
            _ => Vec::new(),
        };
        Self {
            dwemthy: KIND.into(),
            format: FORMAT,
            seed: run.code.seed,
            rank: run.code.rank,
            locked: run.code.locked,
            kit: run.expedition.kits[run.kit].key.clone(),
            marks: run.marks,
            edited: run.is_edited,
            steps: steps.collect(),
            fight,
            life: run.hero().stats.life,
            source: run.expedition.source.clone(),
        }
    }

    fn replay(self) -> Result<ExpeditionRun, String> {
        let expedition = Expedition::parse(&self.source).map_err(|error| error.to_string())?;
        let expedition = Arc::new(expedition);
        let rulebook = expedition.library.rulebook();
        let Some(kit) = expedition.kits.iter().position(|kit| kit.key == self.kit) else {
            return Err(format!("it has no kit {}", quoted(&self.kit)));
        };

        let code = ShareCode {
            seed: self.seed,
            rank: self.rank,
            locked: self.locked,
        };
        expedition.check_code(code)?;
        let mut run = ExpeditionRun::new(expedition.clone(), code, kit);
        run.marks = self.marks;
        run.is_edited = self.edited;
        let mut world = World::new();
        for step in self.steps {
            step.replay(&mut run, &mut world, rulebook)?;
        }
        if !self.fight.is_empty() {
            run.replay_fight(commands::read(self.fight, rulebook)?, &mut world)?;
            run.follow(&world, self.marks);
        }

        if run.hero().stats.life != self.life {
            return Err("it doesn't play out as it says".into());
        }
        Ok(run)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredStep {
    Go(usize),
    Fight(Vec<StoredCommand>),
    Take { offer: usize, drop: Option<String> },
    Pass,
}

impl StoredStep {
    fn of(step: &RunStep, rulebook: &Rulebook) -> Self {
        match step {
            RunStep::Go(stop) => Self::Go(*stop),
            RunStep::Fight(record) => Self::Fight(commands::write(record, rulebook)),
            RunStep::Take(offer, dropped) => Self::Take {
                offer: *offer,
                drop: dropped.map(|dropped| rulebook.rule(dropped).key.clone()),
            },
            RunStep::Pass => Self::Pass,
        }
    }

    fn replay(
        self,
        run: &mut ExpeditionRun,
        world: &mut World,
        rulebook: &Rulebook,
    ) -> Result<(), String> {
        match self {
            Self::Go(stop) => run.go(stop),
            Self::Fight(stored) => {
                run.replay_fight(commands::read(stored, rulebook)?, world)?;
                run.leave_fight(world)
            }
            Self::Take { offer, drop } => {
                let dropped = drop.map(|key| find_move(&key, rulebook)).transpose()?;
                run.take(offer, dropped)
            }
            Self::Pass => run.pass(),
        }
    }
}

fn find_move(key: &str, rulebook: &Rulebook) -> Result<Move, String> {
    let found = rulebook.find(key);
    found.ok_or_else(|| format!("{} is no move", quoted(key)))
}
