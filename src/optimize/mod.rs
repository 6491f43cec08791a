//! Finds a short strategy that wins often. Its effort is counted in work, so a seed gives one answer on any machine.

mod search;
mod trials;

use search::Search;
use trials::Trials;

use crate::input::InputError;
use crate::odds::{Bracket, best_chance};
use crate::progress::Progress;
use crate::sim::{Job, Tally};
use crate::strategy::Strategy;
use crate::text::{percent, plural};

/// The search's work at an effort of 1, in about the cost of a classic turn on vector lanes.
const WORK: u64 = 4_000_000_000;
/// The found strategy is measured on as many runs as this much work pays for, within [`MEASURED_RUNS`].
const MEASURING_WORK: u64 = 2_000_000_000;
const MEASURED_RUNS: std::ops::RangeInclusive<u64> = 100..=1_000_000;

pub(crate) struct Optimize<'a> {
    /// Its pilot is passed over.
    pub job: &'a Job,
    /// Multiplies the search's work.
    pub effort: f64,
    /// The fresh runs to measure on, if not as many as are cheap.
    pub runs: Option<u64>,
    pub progress: &'a Progress,
}

pub(crate) struct Optimized {
    pub strategy: Strategy,
    /// Of the runs from 0, which the search never plays. It has none if the search was cancelled.
    pub tally: Tally,
    /// Where the solver could find it.
    pub best_play: Option<Bracket>,
    pub strategies_tried: u64,
}

impl Optimized {
    /// How it did, and how near that is to best play.
    pub fn verdict(&self) -> Vec<String> {
        let tally = &self.tally;
        if tally.runs() == 0 {
            return vec!["It was interrupted before this was measured.".into()];
        }
        let ([low, high], runs) = (
            tally.interval().map(percent),
            plural(tally.runs(), "fresh run"),
        );
        let beside = match (self.best_play, self.share_of_best_play()) {
            (Some(best), Some(_)) if tally.interval()[1] >= best.lower => {
                format!("Best play wins {best}, which these runs can't tell from it.")
            }
            (Some(best), Some(share)) => format!(
                "Best play wins {best}; this reaches {:.1}% of that.",
                100.0 * share
            ),
            (Some(best), None) => format!("Best play wins {best}."),
            (None, _) => "Best play wasn't solved here; `dwemthy odds` gives bounds.".into(),
        };
        vec![
            format!(
                "Win rate {} (95% interval {low} to {high}), on {runs}",
                percent(tally.win_rate())
            ),
            beside,
        ]
    }

    pub fn share_of_best_play(&self) -> Option<f64> {
        let best = self
            .best_play
            .filter(|best| best.lower > 0.0 && self.tally.runs() > 0)?;
        // Only luck in the runs can take it past 1.
        Some((self.tally.win_rate() / best.middle()).min(1.0))
    }
}

impl Optimize<'_> {
    /// `watch` sees the best strategy so far, with a rough win rate.
    pub fn run(&self, mut watch: impl FnMut(&Strategy, f64)) -> Result<Optimized, InputError> {
        let Self { job, progress, .. } = *self;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(job.threads.max(1))
            .build();
        let pool = pool.map_err(|error| {
            InputError::new(format!("can't start {} threads: {error}", job.threads))
        })?;
        let effort = (self.effort * WORK as f64) as u64;
        progress.restart(effort + MEASURING_WORK);
        let mut search = Search::new(Trials::new(job, &pool, progress), effort);
        let found = search.run(|tried| watch(&tried.strategy, tried.tally.win_rate()));

        let affordable = (u128::from(MEASURING_WORK) * u128::from(found.tally.runs())
            / u128::from(found.work))
        .max(1);
        let unit = 10_u128.pow(affordable.ilog10());
        let affordable = (affordable / unit * unit).clamp(
            (*MEASURED_RUNS.start()).into(),
            (*MEASURED_RUNS.end()).into(),
        );
        let runs = self.runs.unwrap_or(affordable as u64);
        progress.restart(runs);
        let tally = Job {
            pilot: found.strategy.clone().into(),
            ..job.clone()
        }
        .run(0..runs, progress);
        Ok(Optimized {
            strategy: found.strategy,
            tally,
            best_play: best_chance(&job.scenario.lineup(), &progress.part()),
            strategies_tried: search.trials.strategies_tried,
        })
    }
}
