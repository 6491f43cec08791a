//! Flags that several commands share.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueEnum};

use super::failure::Outcome;
use super::output::{CELLS, with_bar};
use crate::input::{InputError, chance, whole_number};
use crate::odds::Pilot;
use crate::progress::Progress;
use crate::rules::dice::fresh_seed;
use crate::scenario::{Lineup, Scenario};
use crate::sim::{DEFAULT_MAX_TURNS, Engine, Extent, Job, TargetError, VectorKind, all_cores};
use crate::text::grouped;

pub(super) const SCENARIO_HELP: &str = "A TOML file, or a built-in such as classic, scuba, skirmish, crypt or a level (see `dwemthy list`)";
pub(super) const STRATEGY_HELP: &str = "Rules such as \"lettuce if life < 20; sword\", @FILE, best, or a built-in: default, careful, farmer";
const DEFAULT_RUNS: u64 = 10_000;

/// Changes to a scenario, which every command that opens one takes.
#[derive(Args, Default)]
pub(super) struct Settings {
    /// Change a stat or trait of a creature or an item, as an edit to the file would; may be repeated
    #[arg(long, value_name = "KEY.STAT=N")]
    set: Vec<String>,
}

impl Settings {
    /// Opens a scenario with the changes, and passes on its warnings.
    pub fn open(&self, name: &Path, progress: &Progress) -> Result<Scenario, InputError> {
        let scenario = self.open_for_any_foe(name, progress)?;
        scenario
            .settings
            .iter()
            .for_each(|setting| setting.warn(&scenario, progress.warnings()));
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
        let (mut scenarios, mut faults) = (Vec::new(), Vec::new());
        for name in names {
            match self.open(name, progress) {
                Ok(scenario) => scenarios.push(scenario.into()),
                Err(fault) => faults.push(fault),
            }
        }
        InputError::together(faults).map_or(Ok(scenarios), Err)
    }

    pub fn is_empty(&self) -> bool {
        self.set.is_empty()
    }

    /// For a file that is no scenario, such as "a save".
    pub fn refuse_for(&self, what: &str) -> Result<(), InputError> {
        if self.is_empty() {
            Ok(())
        } else {
            Err(InputError::new(format!(
                "--set changes a scenario, and this is {what}"
            )))
        }
    }
}

/// The pilot for a fight as it stands, which for a save is not as its scenario began.
pub(super) fn open_pilot(
    strategy: &str,
    scenario: &Scenario,
    lineup: &Lineup,
    progress: &Progress,
) -> Outcome<Pilot> {
    let solving = progress.part();
    Ok(with_bar(&solving, CELLS, || {
        Pilot::for_lineup(strategy, scenario, lineup, &solving)
    })?)
}

/// A parser of whole numbers in a range, which takes `1e6` and `1_000_000` too.
pub(super) fn count<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: TryFrom<i128> + PartialOrd + Display + Clone,
{
    move |text| {
        let refusal = || {
            format!(
                "it must be a whole number from {} to {}",
                grouped(range.start()),
                grouped(range.end())
            )
        };
        whole_number(text)
            .filter(|number| range.contains(number))
            .ok_or_else(refusal)
    }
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
    #[arg(long, value_name = "N", value_parser = count::<u64>(0..=u64::MAX))]
    seed: Option<u64>,
    /// Threads to use; they never change a result [default: all cores]
    #[arg(long, value_name = "N", value_parser = count::<u16>(1..=1024))]
    threads: Option<u16>,
}

impl Machine {
    pub fn seed(self) -> u64 {
        self.seed.unwrap_or_else(fresh_seed)
    }

    pub fn seed_or(self, usual: u64) -> u64 {
        self.seed.unwrap_or(usual)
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
        self.prepare_for(
            self.settings.open(&self.scenario, progress)?,
            strategy,
            progress,
        )
    }

    pub fn prepare_for(
        &self,
        scenario: Scenario,
        strategy: &str,
        progress: &Progress,
    ) -> Outcome<(Job, Extent)> {
        let target_error = self
            .target_error
            .map(TargetError::Absolute)
            .or(self.relative_error.map(TargetError::Relative));
        let room = u64::MAX - self.first_run;
        let runs = self.runs.unwrap_or(if target_error.is_some() {
            room
        } else {
            DEFAULT_RUNS
        });
        if runs > room {
            return Err(
                InputError::new("--first-run plus --runs passes the largest run number").into(),
            );
        }
        let vectors = |kind: VectorKind| {
            kind.is_available()
                .then_some(Engine::Fast(kind))
                .ok_or_else(|| {
                    InputError::new(format!(
                        "this CPU has no {}; use --engine fast",
                        kind.name()
                    ))
                })
        };
        let engine = match self.engine {
            EngineChoice::Ecs => Engine::Ecs,
            EngineChoice::Fast => vectors(VectorKind::best())?,
            EngineChoice::Scalar => vectors(VectorKind::Scalar)?,
            EngineChoice::Neon => vectors(VectorKind::Neon)?,
            EngineChoice::Avx2 => vectors(VectorKind::Avx2)?,
            EngineChoice::Avx512 => vectors(VectorKind::Avx512)?,
        };
        let pilot = open_pilot(strategy, &scenario, &scenario.lineup(), progress)?;
        let max_turns = self
            .max_turns
            .and_then(NonZeroU32::new)
            .unwrap_or(DEFAULT_MAX_TURNS);
        let job = Job {
            max_turns,
            engine,
            threads: self.machine.threads(),
            ..Job::new(scenario, pilot, self.machine.seed())
        };
        Ok((
            job,
            Extent {
                first_run: self.first_run,
                runs,
                target_error,
            },
        ))
    }
}
