//! The flags of a job of many runs, which `sim` and the lab's commands take.

use std::num::NonZeroU32;
use std::path::PathBuf;

use super::numbers::{count, fraction};
use super::scenario::{SCENARIO_HELP, Settings};
use super::seed_and_threads::SeedAndThreads;
use super::strategy::open_pilot;
use crate::cli::failure::CommandResult;
use crate::input::InputError;
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::sim::{DEFAULT_MAX_TURNS, Engine, Extent, Job, TargetError, VectorKind};

const DEFAULT_RUNS: u64 = 10_000;

#[derive(clap::Args)]
pub struct Simulation {
    #[arg(help = SCENARIO_HELP)]
    pub scenario: PathBuf,
    #[command(flatten)]
    pub settings: Settings,
    /// Runs to play [default: 10000, or no cap with --target-error or --relative-error]
    #[arg(long, value_name = "N", value_parser = count::<u64>(1..=u64::MAX))]
    runs: Option<u64>,
    /// The number of the first run, to split a job into shards
    #[arg(long, value_name = "K", default_value_t = 0, value_parser = count::<u64>(0..=u64::MAX))]
    first_run: u64,
    /// Stop once the 95% interval's half-width is at most this
    #[arg(long, value_name = "E", value_parser = fraction)]
    target_error: Option<f64>,
    /// Stop once it is at most this share of the win rate, which suits rare wins
    #[arg(long, value_name = "E", value_parser = fraction, conflicts_with = "target_error")]
    relative_error: Option<f64>,
    /// A run that reaches this many turns undecided is unfinished [default: 1000000]
    #[arg(long, value_name = "N", value_parser = count::<u32>(1..=u32::MAX))]
    pub max_turns: Option<u32>,
    #[command(flatten)]
    seed_and_threads: SeedAndThreads,
    /// What plays the runs; it never changes a result
    #[arg(long, value_enum, default_value = "fast")]
    engine: EngineChoice,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl Simulation {
    /// Opens the scenario, and gives the job and the runs of it that the flags ask for.
    pub fn prepare(&self, strategy: &str, progress: &Progress) -> CommandResult<(Job, Extent)> {
        let scenario = self.settings.open(&self.scenario, progress)?;
        self.prepare_for(scenario, strategy, progress)
    }

    /// Likewise for a scenario that is open already.
    pub fn prepare_for(
        &self,
        scenario: Scenario,
        strategy: &str,
        progress: &Progress,
    ) -> CommandResult<(Job, Extent)> {
        let extent = self.extent()?;
        let engine = self.engine.engine()?;
        let pilot = open_pilot(strategy, &scenario, &scenario.lineup(), progress)?;

        let mut job = Job::new(scenario, pilot, self.seed_and_threads.seed());
        job.engine = engine;
        job.threads = self.seed_and_threads.threads();
        job.max_turns = match self.max_turns {
            Some(turns) => NonZeroU32::new(turns).expect("the flag is at least 1"),
            None => DEFAULT_MAX_TURNS,
        };
        Ok((job, extent))
    }

    fn extent(&self) -> Result<Extent, InputError> {
        let absolute = self.target_error.map(TargetError::Absolute);
        let relative = self.relative_error.map(TargetError::Relative);
        let target_error = absolute.or(relative);

        let run_numbers_left = u64::MAX - self.first_run;
        let runs = match self.runs {
            Some(runs) => runs,
            None if target_error.is_some() => run_numbers_left,
            None => DEFAULT_RUNS,
        };
        if runs > run_numbers_left {
            let cause = "--first-run plus --runs passes the largest run number";
            return Err(InputError::new(cause));
        }
        Ok(Extent {
            first_run: self.first_run,
            runs,
            target_error,
        })
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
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

impl EngineChoice {
    fn engine(self) -> Result<Engine, InputError> {
        let vectors = match self {
            Self::Ecs => return Ok(Engine::Ecs),
            Self::Fast => VectorKind::best(),
            Self::Scalar => VectorKind::Scalar,
            Self::Neon => VectorKind::Neon,
            Self::Avx2 => VectorKind::Avx2,
            Self::Avx512 => VectorKind::Avx512,
        };
        if !vectors.is_available() {
            let cause = format!("this CPU has no {}; use --engine fast", vectors.name());
            return Err(InputError::new(cause));
        }
        Ok(Engine::Fast(vectors))
    }
}
