//! Decides a scenario's expectations: exactly where the solver can, and otherwise by enough runs.

use std::sync::Arc;

use super::stalemates::{Caveats, StalemateGuard};
use super::verdict::{Decision, Evidence, Verdict};
use crate::input::InputError;
use crate::odds::{Bracket, Pilot, Policy, mean_length};
use crate::progress::Progress;
use crate::scenario::{Band, Expectation, Measure, Scenario, Setting};
use crate::sim::{Extent, Job, Tally, wilson};
use crate::strategy::Strategy;

/// The seed of `verify`, which must give one answer every time that it is run.
pub(crate) const VERIFY_SEED: u64 = 1;

/// The solver narrows its bounds on a chance to the first, and if need be to the second.
const ROUGH_TOLERANCE: f64 = 1e-4;
const FINE_TOLERANCE: f64 = 1e-7;
/// A mean length within this many turns of an end is on it.
const LENGTH_TOLERANCE: f64 = 1e-4;
/// A sample's interval is this many deviations wide, since it is looked at again and again.
const SAMPLE_DEVIATIONS: f64 = 4.0;
/// No verdict rests on fewer runs, unless they are very long.
const MIN_SAMPLE_RUNS: u64 = 10_000;
const MAX_SAMPLE_RUNS: u64 = 20_000_000;
const MAX_SAMPLE_TURNS: u64 = 2_000_000_000;

/// An expectation, with its settings applied and its strategy read.
pub(crate) struct Claim {
    expectation: Expectation,
    scenario: Arc<Scenario>,
    /// `None` for best play.
    strategy: Option<Strategy>,
}

impl Claim {
    pub const NONE: &str = "there is nothing to verify; add an [[expect]] table with a strategy and a band such as win_rate = \"55%..65%\"";

    /// Checks each of a scenario's expectations, and does no long work.
    pub fn all(scenario: &Arc<Scenario>, progress: &Progress) -> Result<Vec<Self>, InputError> {
        let expectations = scenario.expectations.iter();
        expectations
            .map(|expectation| Self::new(expectation, scenario, progress))
            .collect()
    }

    fn new(
        expectation: &Expectation,
        base: &Arc<Scenario>,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let warnings = progress.warnings();
        let scenario = with_settings_of(expectation, base, progress)?;

        let argument = base.strategy_argument(expectation);
        let mut strategy = None;
        if !Pilot::names_best(&argument) {
            let rules = Strategy::from_argument(&argument, &scenario, warnings)
                .map_err(|error| base.fault(&expectation.strategy, &format!("in {error}")))?;
            warnings.extend(rules.dead_rules(&scenario, &scenario.lineup()));
            strategy = Some(rules);
        }
        Ok(Self {
            expectation: expectation.clone(),
            scenario,
            strategy,
        })
    }

    /// The verdicts of the claims that are decided before any cancellation.
    pub fn decide_all(
        claims: &[Self],
        seed: u64,
        threads: usize,
        progress: &Progress,
    ) -> Vec<Verdict> {
        let decided = claims
            .iter()
            .map_while(|claim| claim.decide(seed, threads, progress));
        decided.flatten().collect()
    }

    /// A verdict for each band, unless it is cancelled first. `progress` counts runs, with no total.
    pub fn decide(&self, seed: u64, threads: usize, progress: &Progress) -> Option<Vec<Verdict>> {
        let mut verdicts = Vec::new();
        for &band in &self.expectation.bands {
            let measurement = match band.measure {
                Measure::WinRate => self.find_win_rate(band, seed, threads, progress),
                Measure::Turns => self.find_length(band, seed, threads, progress),
            };
            if progress.is_cancelled() {
                return None;
            }
            verdicts.push(Verdict {
                expectation: self.expectation.clone(),
                band,
                decision: measurement.decision(band),
                value: measurement.value,
                interval: measurement.interval,
                evidence: measurement.evidence,
            });
        }
        Some(verdicts)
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

fn with_settings_of(
    expectation: &Expectation,
    base: &Arc<Scenario>,
    progress: &Progress,
) -> Result<Arc<Scenario>, InputError> {
    if expectation.settings.is_empty() {
        return Ok(base.clone());
    }
    let mut settings = Vec::new();
    for written in &expectation.settings {
        let setting = Setting::parse(&written.text, base);
        settings.push(setting.map_err(|cause| base.fault(written, &cause))?);
    }
    let scenario = base.with(settings.clone())?;
    for setting in &settings {
        setting.warn(&scenario, progress.warnings());
    }
    Ok(scenario.into())
}

/// What is known of a measure.
struct Measurement {
    value: f64,
    interval: [f64; 2],
    evidence: Evidence,
}

impl Measurement {
    const UNKNOWN: Self = Self {
        value: f64::NAN,
        interval: [f64::NAN; 2],
        evidence: Evidence::None,
    };

    fn solved(value: f64, interval: [f64; 2]) -> Self {
        Self {
            value,
            interval,
            evidence: Evidence::Solved,
        }
    }

    fn width(&self) -> f64 {
        self.interval[1] - self.interval[0]
    }

    fn decision(&self, band: Band) -> Decision {
        let tolerance = match band.measure {
            Measure::WinRate => FINE_TOLERANCE,
            Measure::Turns => LENGTH_TOLERANCE,
        };
        match band.holds(self.interval) {
            Some(true) => Decision::Pass,
            Some(false) => Decision::Fail,
            // A value that is as good as on an end is inside, as a certain win is in "100%..".
            None if self.evidence == Evidence::Solved && self.width() <= tolerance => {
                Decision::Pass
            }
            None => Decision::Undecided,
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
