//! Many fights. Results depend on the job and the runs alone, never on the engine or the threads.
//!
//! ```
//! use dwemthy::sim::Job;
//! use dwemthy::{Progress, Scenario, Strategy};
//!
//! let scuba = Scenario::open("scuba")?;
//! let bomb = Strategy::parse("bomb", &scuba)?;
//! let tally = Job::new(scuba, bomb, 1).run(0..100_000, &Progress::default());
//! assert!((tally.win_rate() - 0.579).abs() < 0.01);
//! # Ok::<(), dwemthy::InputError>(())
//! ```

mod compiled;
mod doubts;
mod ecs;
mod explanation;
mod fast;
mod mean;
mod report;
mod runs;
mod share;
mod tally;
mod why;

use std::num::NonZeroU32;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use compiled::is_within_limits as fits_vectors;
pub(crate) use doubts::Doubts;
pub(crate) use explanation::Explanation;
pub(crate) use report::{Band, Report, Timing};
pub use tally::Tally;
pub(crate) use tally::win_interval;
pub(crate) use tally::{End, Z, wilson};

pub(crate) use crate::parallel::{all_cores, map_in_order as each_in_parallel};
use crate::progress::Progress;
use crate::rules::Kernel;
pub use crate::rules::lanes::VectorKind;
use crate::rules::lanes::pool::CAPACITY;
use crate::scenario::Scenario;
use crate::strategy::Pilot;

pub(crate) const DEFAULT_MAX_TURNS: NonZeroU32 = NonZeroU32::new(1_000_000).unwrap();

/// What plays the runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Many runs at once, on vector lanes. A kind that the CPU lacks plays as [`VectorKind::Scalar`].
    Fast(VectorKind),
    /// Each run through the game's own systems.
    Ecs,
}

impl Engine {
    /// The engine's name in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Fast(vectors) => vectors.name(),
            Self::Ecs => "ecs",
        }
    }
}

/// One thread's engine.
trait Player {
    /// Fewer runs than this aren't worth a thread.
    const LEAST_CLAIM: u64;

    /// Adds the runs to the tally, unless it is cancelled first.
    fn play(&mut self, runs: Range<u64>, tally: &mut Tally, progress: &Progress) -> Option<()>;
}

/// Runs in batches that fit a pool, and that share the high word of their numbers.
fn batches(mut runs: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    std::iter::from_fn(move || {
        let start = runs.start;
        runs.start = runs
            .end
            .min(start.saturating_add(CAPACITY as u64))
            .min((start | 0xFFFF_FFFF).saturating_add(1));
        (start < runs.end).then_some(start..runs.start)
    })
}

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

/// Which runs to play.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub first_run: u64,
    pub runs: u64,
    pub target_error: Option<TargetError>,
}

/// Runs stop early once an interval's half-width is at most this.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TargetError {
    Absolute(f64),
    /// As a share of the win rate.
    Relative(f64),
}

impl Extent {
    /// The runs in stretches whose ends are fixed counts, at which a target error is checked.
    /// `longest` bounds a stretch.
    pub fn stretches(self, longest: u64) -> impl Iterator<Item = Range<u64>> {
        let next = move |&(_, done): &(u64, u64)| {
            (done < self.runs).then(|| {
                (
                    done,
                    done.saturating_add((done / 4).clamp(1000, longest))
                        .min(self.runs),
                )
            })
        };
        std::iter::successors(next(&(0, 0)), next)
            .map(move |(from, to)| self.first_run + from..self.first_run + to)
    }

    /// The runs that will be played, or 0 where a target error decides.
    pub fn known_runs(self) -> u64 {
        if self.target_error.is_some() {
            0
        } else {
            self.runs
        }
    }

    /// Whether the runs behind these doubts are enough. With no cap, a search for a first win must end somewhere.
    pub fn is_met(self, doubts: &Doubts) -> bool {
        const MOST_RUNS_WITHOUT_A_WIN: u64 = 100_000_000;
        self.target_error.is_some_and(|target| {
            let (excess, runs) = doubts.excess(target);
            let is_uncapped = self.runs == u64::MAX - self.first_run;
            excess <= 1.0
                || (is_uncapped && excess.is_infinite() && runs >= MOST_RUNS_WITHOUT_A_WIN)
        })
    }
}

impl Job {
    /// A job with the default turn limit, engine and threads.
    pub fn new(scenario: impl Into<Arc<Scenario>>, pilot: impl Into<Pilot>, seed: u64) -> Self {
        let engine = Engine::Fast(VectorKind::best());
        Self {
            scenario: scenario.into(),
            pilot: pilot.into(),
            seed,
            max_turns: DEFAULT_MAX_TURNS,
            engine,
            threads: all_cores(),
        }
    }

    /// Plays these runs, and counts them in `progress`. If it is cancelled, the tally is of the
    /// unbroken range finished by then.
    pub fn run(&self, runs: Range<u64>, progress: &Progress) -> Tally {
        self.run_from(runs, &Tally::default(), progress)
    }

    /// As [`Self::run`], and lists the runs won.
    pub(crate) fn run_listing_winners(&self, runs: Range<u64>, progress: &Progress) -> Tally {
        self.run_from(
            runs,
            &Tally {
                winners: Some(Vec::new()),
                ..Tally::default()
            },
            progress,
        )
    }

    fn run_from(&self, runs: Range<u64>, blank: &Tally, progress: &Progress) -> Tally {
        let runs = runs.start..runs.end.max(runs.start);
        let lineup = self.scenario.lineup();
        match self.engine {
            Engine::Fast(vectors) if lineup.rulebook.rule_set.kernel == Kernel::HandWritten => {
                share::play(runs, self.threads, blank, progress, || {
                    fast::FastPlayer::new(vectors, self, &lineup)
                })
            }
            Engine::Fast(vectors) if compiled::is_within_limits(&lineup) => {
                share::play(runs, self.threads, blank, progress, || {
                    compiled::CompiledPlayer::new(vectors, self, &lineup)
                })
            }
            _ => share::play(runs, self.threads, blank, progress, || {
                ecs::EcsPlayer::new(self)
            }),
        }
    }

    /// Plays an extent, up to its target error if it has one.
    pub(crate) fn run_extent(&self, extent: Extent, progress: &Progress) -> Tally {
        if extent.target_error.is_none() {
            return self.run(extent.first_run..extent.first_run + extent.runs, progress);
        }
        self.run_stretches(extent, progress, |_| {})
    }

    /// Plays an extent as an answer of its own, with its warnings. `watch` sees the tally so far after each stretch.
    pub(crate) fn run_watched(
        &self,
        extent: Extent,
        progress: &Progress,
        watch: impl FnMut(&Tally),
    ) -> Tally {
        self.warn_of_dead_rules(progress);
        let tally = self.run_stretches(extent, progress, watch);
        Doubts::of([&tally]).report(self, extent, progress);
        tally
    }

    pub(crate) fn warn_of_dead_rules(&self, progress: &Progress) {
        self.pilot
            .warn_of_dead_rules(&self.scenario, &self.scenario.lineup(), progress.warnings());
    }

    /// The files that it was read from.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        self.scenario
            .inputs()
            .into_iter()
            .chain(self.pilot.strategy().and_then(|rules| rules.file.clone()))
            .collect()
    }

    fn run_stretches(
        &self,
        extent: Extent,
        progress: &Progress,
        mut watch: impl FnMut(&Tally),
    ) -> Tally {
        let mut tally = Tally::default();
        for runs in extent.stretches(u64::MAX) {
            tally.absorb(self.run(runs, progress));
            watch(&tally);
            if progress.is_cancelled() || extent.is_met(&Doubts::of([&tally])) {
                break;
            }
        }
        tally
    }

    /// Tells jobs apart by scenario, strategy, seed, turn limit and dice.
    pub(crate) fn fingerprint(&self) -> u64 {
        let Self {
            scenario,
            pilot,
            seed,
            max_turns,
            ..
        } = self;
        let text = format!(
            "{:016x} {seed} {max_turns} {} {pilot}",
            scenario.fingerprint(),
            scenario.rulebook().rule_set.dice.name()
        );
        xxhash_rust::xxh3::xxh3_64(text.as_bytes())
    }
}
