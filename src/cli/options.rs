//! Flags that several commands share.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, value_parser};

use super::failure::Outcome;
use super::output::{note, with_bar};
use crate::input::{InputError, chance};
use crate::odds::Pilot;
use crate::progress::Progress;
use crate::rules::dice::fresh_seed;
use crate::scenario::Scenario;
use crate::sim::{DEFAULT_MAX_TURNS, Engine, Extent, Job, VectorKind, all_cores};

pub(super) const SCENARIO_HELP: &str =
    "A TOML file, or a built-in: classic, scuba, fighters, skirmish, or a level (see `dwemthy list`)";
pub(super) const STRATEGY_HELP: &str =
    "Rules such as \"lettuce if life < 20; sword\", @FILE, best, or a built-in: default, careful, farmer";
const DEFAULT_RUNS: u64 = 10_000;

/// Opens a scenario, and passes on its warnings.
pub(super) fn open_scenario(name: &Path) -> Outcome<Scenario> {
    let scenario = Scenario::open(name)?;
    scenario.warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
    Ok(scenario)
}

pub(super) fn open_pilot(strategy: &str, scenario: &Scenario, progress: &Progress) -> Outcome<Pilot> {
    let solving = progress.part();
    Ok(with_bar(&solving, "cells solved", || Pilot::from_argument(strategy, scenario, &solving))?)
}

/// Reads a number above 0 and at most 1.
pub(super) fn fraction(text: &str) -> Result<f64, String> {
    chance(text)
        .ok()
        .filter(|&value| value > 0.0)
        .ok_or_else(|| "it must be a number above 0 and at most 1, such as 0.001".into())
}

#[derive(Args, Clone, Copy)]
pub(super) struct Machine {
    /// Fixes every roll [default: a fresh one, which is reported]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Threads to use; they never change a result [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Machine {
    pub fn seed(self) -> u64 {
        self.seed.unwrap_or_else(fresh_seed)
    }

    pub fn threads(self) -> usize {
        self.threads.map_or_else(all_cores, usize::from)
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineChoice {
    /// The widest vectors that this CPU has
    Fast,
    /// The game's own systems
    Ecs,
    Scalar,
    Neon,
    Avx2,
    Avx512,
}

/// What `sim` and the lab's commands take.
#[derive(Args)]
pub(super) struct Simulation {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,
    /// Runs to play [default: 10000, or no cap with --target-error]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// The number of the first run, to split a job into shards
    #[arg(long, value_name = "K", default_value_t = 0)]
    first_run: u64,
    /// Stop once the 95% interval's half-width is at most this
    #[arg(long, value_name = "E", value_parser = fraction)]
    target_error: Option<f64>,
    /// A run that reaches this many turns undecided is unfinished
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_TURNS.get(), value_parser = value_parser!(u32).range(1..))]
    max_turns: u32,
    #[command(flatten)]
    machine: Machine,
    /// What plays the runs; it never changes a result
    #[arg(long, value_enum, default_value = "fast")]
    engine: EngineChoice,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl Simulation {
    pub fn prepare(&self, strategy: &str, progress: &Progress) -> Outcome<(Job, Extent)> {
        let room = u64::MAX - self.first_run;
        let runs = self.runs.unwrap_or(if self.target_error.is_some() { room } else { DEFAULT_RUNS });
        if runs > room {
            return Err(InputError::new("--first-run plus --runs passes the largest run number").into());
        }
        let vectors = |kind: VectorKind| {
            kind.is_available()
                .then_some(Engine::Fast(kind))
                .ok_or_else(|| InputError::new(format!("this CPU has no {}; use --engine fast", kind.name())))
        };
        let engine = match self.engine {
            EngineChoice::Ecs => Engine::Ecs,
            EngineChoice::Fast => vectors(VectorKind::best())?,
            EngineChoice::Scalar => vectors(VectorKind::Scalar)?,
            EngineChoice::Neon => vectors(VectorKind::Neon)?,
            EngineChoice::Avx2 => vectors(VectorKind::Avx2)?,
            EngineChoice::Avx512 => vectors(VectorKind::Avx512)?,
        };
        let scenario = open_scenario(&self.scenario)?;
        let pilot = open_pilot(strategy, &scenario, progress)?;
        let max_turns = NonZeroU32::new(self.max_turns).unwrap_or(DEFAULT_MAX_TURNS);
        let job = Job {
            max_turns,
            engine,
            threads: self.machine.threads(),
            ..Job::new(scenario, pilot, self.machine.seed())
        };
        Ok((job, Extent { first_run: self.first_run, runs, target_error: self.target_error }))
    }
}
