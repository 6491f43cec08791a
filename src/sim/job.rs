//! What is to be simulated.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use super::engine::Engine;
use crate::parallel::all_cores;
use crate::progress::Progress;
use crate::rules::lanes::VectorKind;
use crate::scenario::Scenario;
use crate::strategy::Pilot;

pub(crate) const DEFAULT_MAX_TURNS: NonZeroU32 = NonZeroU32::new(1_000_000).unwrap();

/// A scenario, who plays it, and on which dice.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job {
    /// The fight.
    pub scenario: Arc<Scenario>,
    /// What chooses the moves. It must have been made for this scenario.
    pub pilot: Pilot,
    /// With a run's number, this fixes its rolls.
    pub seed: u64,
    /// A run that reaches this many turns undecided is unfinished. 1,000,000 by default.
    pub max_turns: NonZeroU32,
    /// The fastest that the CPU has, by default.
    pub engine: Engine,
    /// All cores, by default.
    pub threads: usize,
}

impl Job {
    /// A job with the default turn limit, engine and threads.
    pub fn new(scenario: impl Into<Arc<Scenario>>, pilot: impl Into<Pilot>, seed: u64) -> Self {
        Self {
            scenario: scenario.into(),
            pilot: pilot.into(),
            seed,
            max_turns: DEFAULT_MAX_TURNS,
            engine: Engine::Fast(VectorKind::best()),
            threads: all_cores(),
        }
    }

    /// The engine that plays the runs. That is [`Self::engine`], except that rules too large to
    /// compile need [`Engine::Ecs`], and vectors that the CPU lacks give way to
    /// [`VectorKind::Scalar`].
    pub fn playing_engine(&self) -> Engine {
        self.engine.or_stand_in(&self.scenario.lineup())
    }

    pub(crate) fn warn_of_dead_rules(&self, progress: &Progress) {
        let lineup = self.scenario.lineup();
        self.pilot
            .warn_of_dead_rules(&self.scenario, &lineup, progress.warnings());
    }

    /// The files that it was read from.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let mut files = self.scenario.inputs();
        if let Some(strategy) = self.pilot.strategy() {
            files.extend(strategy.file.clone());
        }
        files
    }

    /// Tells jobs apart by scenario, strategy, seed, turn limit and dice.
    pub(crate) fn fingerprint(&self) -> u64 {
        let text = format!(
            "{:016x} {} {} {} {}",
            self.scenario.fingerprint(),
            self.seed,
            self.max_turns,
            self.scenario.rulebook().rule_set.dice.name(),
            self.pilot
        );
        xxhash_rust::xxh3::xxh3_64(text.as_bytes())
    }
}
