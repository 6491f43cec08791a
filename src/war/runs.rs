//! One war, played with many seeds.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::{Census, Plan, War, Winner};
use crate::input::InputError;
use crate::memory;
use crate::progress::Progress;
use crate::scenario::limits::MAX_CREATURES;
use crate::sim::win_interval;

pub(crate) const MAX_RUNS: u64 = 1_000_000;
/// When to give up on an undecided war, unless the user says otherwise.
pub(crate) const DEFAULT_TICKS: u64 = 100_000;

/// How a war stands when it is no longer played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Won,
    /// Terrain keeps all who are left from each other.
    CutOff,
    TickLimit,
    Interrupted,
}

impl Ending {
    pub fn of(war: &War, max_ticks: u64) -> Self {
        match war.winner() {
            Some(_) => Self::Won,
            None if war.is_over() => Self::CutOff,
            None if war.census().tick >= max_ticks => Self::TickLimit,
            None => Self::Interrupted,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub seed: u64,
    pub winner: Option<Winner>,
    pub ending: Ending,
    pub census: Census,
}

/// The wars of consecutive seeds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Runs(pub Vec<Run>);

/// The values that cut a sample into quarters, and its mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Spread {
    pub min: u64,
    pub lower_quartile: u64,
    pub median: u64,
    pub upper_quartile: u64,
    pub max: u64,
    pub mean: f64,
}

impl Runs {
    /// Plays the plan's seed and those after it, and advances `progress` by one for each.
    /// After a cancellation it keeps those before the first that didn't end, since short wars would else be favoured.
    pub fn play(
        plan: &Plan,
        count: u64,
        max_ticks: u64,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let bytes = plan.memory(&plan.armies()?);
        let fitting = (MAX_CREATURES / (plan.heroes + plan.arrays))
            .min(count)
            .min(plan.threads as u64);
        let at_once = (2..=fitting)
            .rev()
            .find(|&wars| memory::is_available(wars * bytes))
            .unwrap_or(1);
        let (next, finished) = (AtomicU64::new(0), Mutex::new(Vec::new()));
        let work = || -> Result<(), InputError> {
            let mut plan_of_run = plan.clone();
            plan_of_run.threads /= at_once as usize;
            let unclaimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for index in unclaimed.take_while(|&index| index < count && !progress.is_cancelled()) {
                plan_of_run.seed = plan.seed.wrapping_add(index);
                let mut war = War::however_it_falls(&plan_of_run)?;
                war.tick_while(|census| census.tick < max_ticks && !progress.is_cancelled());
                let run = Run {
                    seed: plan_of_run.seed,
                    winner: war.winner(),
                    ending: Ending::of(&war, max_ticks),
                    census: war.census(),
                };
                if run.ending != Ending::Interrupted {
                    finished
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .push((index, run));
                    progress.advance(1);
                }
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            // Where the system allows fewer threads, those that started do all the work.
            let others: Vec<_> = (1..at_once)
                .flat_map(|_| std::thread::Builder::new().spawn_scoped(scope, work))
                .collect();
            work()?;
            others.into_iter().try_for_each(|thread| {
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })?;
        let mut finished = finished
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        finished.sort_unstable_by_key(|&(index, _)| index);
        Ok(Self(
            finished
                .into_iter()
                .zip(0..)
                .take_while(|&((index, _), place)| index == place)
                .map(|((_, run), _)| run)
                .collect(),
        ))
    }

    pub fn len(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn won_by(&self, winner: Winner) -> impl Iterator<Item = &Run> {
        self.0.iter().filter(move |run| run.winner == Some(winner))
    }

    pub fn wins(&self) -> u64 {
        self.won_by(Winner::Heroes).count() as u64
    }

    pub fn ended(&self, ending: Ending) -> u64 {
        self.0.iter().filter(|run| run.ending == ending).count() as u64
    }

    /// The heroes' share of all the wars, decided or not, and its 95% interval.
    pub fn win_rate(&self) -> Option<(f64, [f64; 2])> {
        (self.len() > 0).then(|| {
            (
                self.wins() as f64 / self.len() as f64,
                win_interval(self.wins(), self.len()),
            )
        })
    }

    pub fn spread(&self, of: impl Fn(&Census) -> u64) -> Option<Spread> {
        let mut values: Vec<u64> = self.0.iter().map(|run| of(&run.census)).collect();
        values.sort_unstable();
        let last = values.len().checked_sub(1)?;
        let [min, lower_quartile, median, upper_quartile, max] =
            [0, 1, 2, 3, 4].map(|quarter| values[(last * quarter + 2) / 4]);
        let mean = values.iter().sum::<u64>() as f64 / values.len() as f64;
        Some(Spread {
            min,
            lower_quartile,
            median,
            upper_quartile,
            max,
            mean,
        })
    }
}
