//! A run as its file holds it: the expedition's text, the seed and every step. It is a stored format.

use std::path::Path;

use bevy::prelude::World;
use serde::{Deserialize, Serialize};

use super::run::Step;
use super::{Phase, Run, Source, file};
use crate::input::{InputError, read_text};
use crate::output::{WriteError, write_atomically};
use crate::save::commands::{self, StoredCommand};
use crate::save::{Marks, parse_stored};
use crate::text::quoted;

const KIND: &str = "expedition";
const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    dwemthy: String,
    format: u64,
    seed: u64,
    kit: String,
    marks: Marks,
    edited: bool,
    steps: Vec<StoredStep>,
    /// The commands of a fight that is under way.
    fight: Vec<StoredCommand>,
    /// The hero's, after the steps. It shows that they play out as they did.
    life: i32,
    source: Source,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredStep {
    Go(usize),
    Fight(Vec<StoredCommand>),
    Take { offer: usize, drop: Option<String> },
    Pass,
}

impl Run {
    /// Replaces the file at one stroke, so that a kill at any moment leaves the old run or the new.
    pub fn write(&self, path: &Path) -> Result<(), WriteError> {
        let rulebook = self.expedition.library.rulebook();
        let step = |step: &Step| match step {
            Step::Go(stop) => StoredStep::Go(*stop),
            Step::Fight(record) => StoredStep::Fight(commands::write(record, rulebook)),
            Step::Take(offer, dropped) => StoredStep::Take {
                offer: *offer,
                drop: dropped.map(|id| rulebook.rule(id).key.clone()),
            },
            Step::Pass => StoredStep::Pass,
        };
        let stored = Stored {
            dwemthy: KIND.into(),
            format: FORMAT,
            seed: self.seed,
            kit: self.expedition.kits[self.kit].key.clone(),
            marks: self.marks,
            edited: self.is_edited,
            steps: self.steps.iter().map(step).collect(),
            fight: if let Phase::Fight(_, record) = self.phase() {
                commands::write(record, rulebook)
            } else {
                Vec::new()
            },
            life: self.hero().stats.life,
            source: self.expedition.source.clone(),
        };
        write_atomically(
            path,
            &serde_json::to_vec(&stored).map_err(|error| WriteError::new(path, error.into()))?,
        )
    }

    /// Reads a run, and proves by playing it that it leads where it did.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let damaged = |cause| InputError::new(format!("the expedition is damaged: {cause}"));
        (read_text(path, &Default::default()).and_then(|text| parse_stored(&text, KIND, FORMAT)))
            .and_then(|stored| Self::replayed(stored).map_err(damaged))
            .map_err(|error| error.within(path.display()))
    }

    fn replayed(stored: Stored) -> Result<Self, String> {
        let expedition =
            std::sync::Arc::new(file::parse(stored.source).map_err(|error| error.to_string())?);
        let kit = expedition.kits.iter().position(|kit| kit.key == stored.kit);
        let kit = kit.ok_or_else(|| format!("it has no kit {}", quoted(&stored.kit)))?;
        let (mut run, mut world, rulebook) = (
            Self::new(expedition.clone(), stored.seed, kit),
            World::new(),
            expedition.library.rulebook(),
        );
        (run.marks, run.is_edited) = (stored.marks, stored.edited);
        for step in stored.steps {
            match step {
                StoredStep::Go(stop) => run.go(stop)?,
                StoredStep::Fight(commands) => {
                    run.set_record(commands::read(commands, rulebook)?);
                    run.enter_fight(&mut world)?;
                    run.leave_fight(&world)?;
                }
                StoredStep::Take { offer, drop } => {
                    let find = |key: String| {
                        rulebook
                            .find(&key)
                            .ok_or_else(|| format!("{} is no move", quoted(&key)))
                    };
                    run.take(offer, drop.map(find).transpose()?)?;
                }
                StoredStep::Pass => run.pass()?,
            }
        }
        if !stored.fight.is_empty() {
            run.set_record(commands::read(stored.fight, rulebook)?);
            run.enter_fight(&mut world)?;
            run.follow(&world, stored.marks);
        }
        if run.hero().stats.life == stored.life {
            Ok(run)
        } else {
            Err("it doesn't play out as it says".into())
        }
    }
}
