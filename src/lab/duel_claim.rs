//! Measures a duel: exactly where the solver can, and otherwise by enough runs.

use std::sync::Arc;

use super::measurement::{FINE_TOLERANCE, Measurement};
use super::stalemates::{Caveats, StalemateGuard};
use super::verdict::{Decision, Evidence};
use crate::input::InputError;
use crate::odds::{Bracket, Pilot, Policy, mean_length};
use crate::progress::Progress;
use crate::scenario::{Band, Expectation, Measure, Scenario};
use crate::sim::{Extent, Job, Tally, wilson};
use crate::strategy::Strategy;

/// The solver narrows its bounds on a chance to this, and if need be to [`FINE_TOLERANCE`].
const ROUGH_TOLERANCE: f64 = 1e-4;
/// A sample's interval is this many deviations wide, since it is looked at again and again.
const SAMPLE_DEVIATIONS: f64 = 4.0;
/// No verdict rests on fewer runs, unless they are very long.
const MIN_SAMPLE_RUNS: u64 = 10_000;
const MAX_SAMPLE_RUNS: u64 = 20_000_000;
const MAX_SAMPLE_TURNS: u64 = 2_000_000_000;

pub(super) struct DuelClaim {
    scenario: Arc<Scenario>,
    /// `None` for best play.
    strategy: Option<Strategy>,
}

impl DuelClaim {
    /// `scenario` has the expectation's settings.
    pub fn new(
        expectation: &Expectation,
        scenario: Arc<Scenario>,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let warnings = progress.warnings();
        let argument = scenario.strategy_argument(expectation);
        let mut strategy = None;
        if !Pilot::names_best(&argument) {
            let rules = Strategy::from_argument(&argument, &scenario, warnings)
                .map_err(|error| scenario.fault(&expectation.strategy, &format!("in {error}")))?;
            warnings.extend(rules.dead_rules(&scenario, &scenario.lineup()));
            strategy = Some(rules);
        }
        Ok(Self { scenario, strategy })
    }

    pub fn measure(
        &self,
        band: Band,
        seed: u64,
        threads: usize,
        progress: &Progress,
    ) -> Measurement {
        match band.measure {
            Measure::WinRate => self.find_win_rate(band, seed, threads, progress),
            Measure::Turns => self.find_length(band, seed, threads, progress),
        }
    }

    fn find_win_rate(
        &self,
        band: Band,
        seed: u64,
        threads: usize,
        progress: &Progress,
    ) -> Measurement {
        let lineup = self.scenario.lineup();
        let solve = |tolerance| {
            let strategy = self.strategy.as_ref();
            let bracket = Bracket::within_budget(&lineup, strategy, tolerance, progress);
            Measurement::solved(bracket.middle(), [bracket.lower, bracket.upper])
        };
        let mut solved = solve(ROUGH_TOLERANCE);
        if band.holds(solved.interval).is_none() && solved.width() <= ROUGH_TOLERANCE {
            solved = solve(FINE_TOLERANCE);
        }
        match &self.strategy {
            Some(strategy) if solved.decision(band) == Decision::Undecided => {
                let job = self.job(strategy.clone().into(), seed, threads);
                SampledRuns::take(&job, band, progress).win_rate()
            }
            _ => solved,
        }
    }

    fn find_length(
        &self,
        band: Band,
        seed: u64,
        threads: usize,
        progress: &Progress,
    ) -> Measurement {
        let Some(pilot) = self.pilot(progress) else {
            return Measurement::UNKNOWN;
        };
        let [lower, upper] = mean_length(&self.scenario.lineup(), &pilot, progress);
        let is_solved = upper.is_finite() || lower.is_infinite();
        if is_solved || lower > band.high {
            return Measurement::solved(lower, [lower, upper]);
        }
        SampledRuns::take(&self.job(pilot, seed, threads), band, progress).mean_length()
    }

    /// `None`, with a warning, if best play can't be found.
    fn pilot(&self, progress: &Progress) -> Option<Pilot> {
        if let Some(strategy) = &self.strategy {
            return Some(strategy.clone().into());
        }
        match Policy::find(&self.scenario.lineup(), &progress.part()) {
            Ok(policy) => Some(Pilot::Best(policy)),
            Err(_) if progress.is_cancelled() => None,
            Err(error) => {
                progress.warnings().add(error.cause());
                None
            }
        }
    }

    fn job(&self, pilot: Pilot, seed: u64, threads: usize) -> Job {
        Job {
            threads,
            ..Job::new(self.scenario.clone(), pilot, seed)
        }
    }
}

/// Runs of a claim that the solver couldn't decide.
#[derive(Default)]
struct SampledRuns {
    tally: Tally,
    guard: StalemateGuard,
}

impl SampledRuns {
    /// Plays until more runs would change no verdict, or the limits are reached.
    fn take(job: &Job, band: Band, progress: &Progress) -> Self {
        let extent = Extent {
            first_run: 0,
            runs: MAX_SAMPLE_RUNS,
            target_error: None,
        };
        let mut sample = Self::default();
        for runs in extent.stretches(u64::MAX) {
            let tally = match band.measure {
                Measure::WinRate => sample.guard.run(job, runs, progress),
                // A stalemate that is cut short would understate the length.
                Measure::Turns => job.run(runs, progress),
            };
            sample.tally.absorb(tally);
            let is_too_long = sample.tally.turns() >= MAX_SAMPLE_TURNS;
            if sample.is_enough_for(band) || is_too_long || progress.is_cancelled() {
                break;
            }
        }

        let mut caveats = Caveats::default();
        caveats.add(&sample.tally, sample.guard);
        caveats.report_stalemates(progress);
        progress
            .warnings()
            .extend(caveats.doubts.of_unfinished(job));
        sample
    }

    fn is_enough_for(&self, band: Band) -> bool {
        let interval = match band.measure {
            Measure::WinRate => self.win_rate().interval,
            Measure::Turns => self.tally.turns_interval(SAMPLE_DEVIATIONS),
        };
        self.tally.runs() >= MIN_SAMPLE_RUNS && band.holds(interval).is_some()
    }

    /// A run that the turn limit stopped may yet have been won, unless it is a proved stalemate.
    fn win_rate(&self) -> Measurement {
        let runs = self.tally.runs();
        let mut possible_wins = self.tally.wins();
        if self.guard.stalemate().is_none() {
            possible_wins += self.tally.unfinished();
        }
        let [lower, _] = wilson(self.tally.wins(), runs, SAMPLE_DEVIATIONS);
        let [_, upper] = wilson(possible_wins, runs, SAMPLE_DEVIATIONS);
        Measurement {
            value: self.tally.win_rate(),
            interval: [lower, upper],
            evidence: Evidence::Simulated { runs },
        }
    }

    /// A fight too rare to be sampled can be long enough to raise the mean by any amount, so there
    /// is no upper bound.
    fn mean_length(&self) -> Measurement {
        let [lower, _] = self.tally.turns_interval(SAMPLE_DEVIATIONS);
        Measurement {
            value: self.tally.mean_turns(),
            interval: [lower, f64::INFINITY],
            evidence: Evidence::Simulated {
                runs: self.tally.runs(),
            },
        }
    }
}
