//! Runs the search, and measures what it finds on runs that the search never played.

use std::ops::RangeInclusive;

use super::breeding::Breeder;
use super::trials::{Trials, Tried};
use crate::input::InputError;
use crate::lab::{Caveats, StalemateGuard};
use crate::odds::{Bracket, best_chance, is_unwinnable};
use crate::progress::Progress;
use crate::sim::{Extent, Job, Tally};
use crate::strategy::{self, Strategy};
use crate::text::{grouped, percent, plural};

/// The search's work at an effort of 1, in about the cost of a classic turn on vector lanes.
const SEARCH_WORK: u64 = 4_000_000_000;
/// The strategy found is measured on as many runs as this much work pays for, within [`MEASURED_RUNS`].
const MEASURING_WORK: u64 = 2_000_000_000;
const MEASURED_RUNS: RangeInclusive<u64> = 100..=1_000_000;
/// No search plays enough runs to follow a smaller chance.
const HOPELESS_CHANCE: f64 = 1e-6;

/// A search for a strategy.
pub(crate) struct Optimize<'a> {
    /// Its pilot is passed over.
    pub job: &'a Job,
    /// Multiplies the search's work.
    pub effort: f64,
    /// The fresh runs to measure on, if not as many as are cheap.
    pub runs: Option<u64>,
    pub progress: &'a Progress,
}

impl Optimize<'_> {
    /// `watch` sees the best strategy so far, with a rough win rate.
    pub fn run(&self, mut watch: impl FnMut(&Strategy, f64)) -> Result<Optimized, InputError> {
        let usual = Strategy::parse(strategy::DEFAULT, &self.job.scenario)?;
        if let Some(best_play) = self.prove_hopeless_stalemate(&usual) {
            let runs = self.runs.unwrap_or(*MEASURED_RUNS.start());
            return Ok(Optimized {
                best_play: Some(best_play),
                ..self.measure(usual, runs)
            });
        }

        let work = (self.effort * SEARCH_WORK as f64) as u64;
        self.progress.restart(work + MEASURING_WORK);
        let mut breeder = Breeder::new(Trials::new(self.job, self.progress)?, work);
        let found = breeder.run(|tried| watch(&tried.strategy, tried.tally.win_rate()));

        let runs = self.runs.unwrap_or_else(|| self.affordable_runs(&found));
        let measured = self.measure(found.strategy, runs);
        Ok(Optimized {
            best_play: best_chance(&self.job.scenario.lineup(), &self.progress.part()),
            strategies_tried: breeder.strategies_tried,
            ..measured
        })
    }

    /// Best play's chance, if the usual strategy reaches a stalemate and no other could do better.
    fn prove_hopeless_stalemate(&self, usual: &Strategy) -> Option<Bracket> {
        let progress = self.progress.part();
        let (guard, probe) = StalemateGuard::probe(&self.job_of(usual), &progress);
        if probe.wins() > 0 || guard.stalemate().is_none() {
            return None;
        }
        let lineup = self.job.scenario.lineup();
        if is_unwinnable(&lineup) {
            return Some(Bracket::LOST);
        }
        best_chance(&lineup, &progress).filter(|best| best.upper <= HOPELESS_CHANCE)
    }

    /// A round number, by what the strategy's last trial cost.
    fn affordable_runs(&self, found: &Tried) -> u64 {
        let trial_runs = found.tally.runs();
        let mut trial_work = u128::from(found.work);

        // The trial stopped long runs early. Unless they are stalemates, measuring plays them out.
        if found.tally.unfinished() > 0 {
            let (_, probe) = StalemateGuard::probe(&self.job_of(&found.strategy), self.progress);
            let turns = (probe.mean_turns() * trial_runs as f64) as u128;
            trial_work = trial_work.max(turns);
        }

        let runs = (u128::from(MEASURING_WORK) * u128::from(trial_runs) / trial_work).max(1);
        let leading_place = 10_u128.pow(runs.ilog10());
        let rounded = (runs / leading_place * leading_place) as u64;
        rounded.clamp(*MEASURED_RUNS.start(), *MEASURED_RUNS.end())
    }

    /// The strategy on fresh runs, as if it were the only one tried and best play were unknown.
    fn measure(&self, strategy: Strategy, runs: u64) -> Optimized {
        let job = self.job_of(&strategy);
        let extent = Extent {
            first_run: 0,
            runs,
            target_error: None,
        };
        self.progress.restart(runs);
        let mut guard = StalemateGuard::default();
        let tally = guard.run_extent(&job, extent, self.progress);

        let mut caveats = Caveats::default();
        caveats.add(&tally, guard);
        caveats.report(&job, extent, self.progress);
        Optimized {
            strategy,
            tally,
            is_endless: guard.is_endless(),
            best_play: None,
            strategies_tried: 1,
        }
    }

    fn job_of(&self, strategy: &Strategy) -> Job {
        Job {
            pilot: strategy.clone().into(),
            ..self.job.clone()
        }
    }
}

/// What a search found.
pub(crate) struct Optimized {
    pub strategy: Strategy,
    /// Of the runs from 0, which the search never plays. It has none if the search was cancelled.
    pub tally: Tally,
    /// Whether the tally's unfinished runs are known never to end.
    pub is_endless: bool,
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
        let [low, high] = tally.interval().map(percent);
        let mut lines = vec![format!(
            "Win rate {} (95% interval {low} to {high}), on {}",
            percent(tally.win_rate()),
            plural(tally.runs(), "fresh run")
        )];
        if self.is_endless {
            let count = grouped(tally.unfinished());
            lines.push(format!("{count} of these fights never end."));
        }
        lines.push(self.against_best_play());
        lines
    }

    fn against_best_play(&self) -> String {
        let Some(best) = self.best_play else {
            return "Best play wasn't solved here; `dwemthy odds` gives bounds.".into();
        };
        match self.share_of_best_play() {
            None if best == Bracket::LOST => "No strategy can win.".into(),
            None => format!("Best play wins {best}."),
            Some(_) if self.tally.interval()[1] >= best.lower => {
                format!("Best play wins {best}, which these runs can't tell from it.")
            }
            Some(share) => format!(
                "Best play wins {best}; this reaches {:.1}% of that.",
                100.0 * share
            ),
        }
    }

    pub fn share_of_best_play(&self) -> Option<f64> {
        let best = self.best_play?;
        if best.lower == 0.0 || self.tally.runs() == 0 {
            return None;
        }
        // Only luck in the runs can take it past 1.
        Some((self.tally.win_rate() / best.middle()).min(1.0))
    }
}
