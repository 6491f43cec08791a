//! Finds the value of a stat that gives a target chance.
//!
//! The chance need not be monotone, so nothing is bisected. Every value starts a race, and one
//! drops out only when its runs show that another is nearer the target.

use std::collections::BTreeSet;
use std::ops::Range;

use super::confidence::deviations_for;
use super::stalemates::{Caveats, StalemateGuard};
use super::sweep::Point;
use super::vary::{MAX_POINTS, Vary, job_on, varied, warn_of_axes};
use crate::input::InputError;
use crate::progress::Progress;
use crate::sim::{Extent, Job, TargetError, Z, wilson};
use crate::text::{grouped, percent, plural, printable};

const FIRST_HEAT_RUNS: u64 = 64;
/// Each heat brings a value's runs to this many times those before it.
const HEAT_GROWTH: u64 = 4;
/// The intervals of a race are at least this many deviations wide, since each heat looks again.
const MIN_RACE_DEVIATIONS: f64 = 3.5;
/// Where values can't be told apart, only the nearest go on: as many as fit this many runs.
const RUNS_A_HEAT: u64 = 40_000_000;
const MIN_VALUES_KEPT: u64 = 32;
/// No error is relative to a target of 0, so its race is as long as this one's.
const RAREST_TARGET: f64 = 1e-5;
/// A range past [`MAX_POINTS`] is first sampled at about this many values.
const SAMPLED_VALUES: u64 = 5_000;

/// A search for the value at which the job wins with the chance `target`.
pub(crate) struct Tune<'a> {
    pub job: &'a Job,
    pub vary: &'a Vary,
    pub target: f64,
    pub tolerance: f64,
    pub extent: Extent,
    pub progress: &'a Progress,
}

/// The default: 2 points, and less for a target near 0 or 1.
pub(crate) fn default_tolerance(target: f64) -> f64 {
    (target.min(1.0 - target) / 5.0).min(0.02)
}

/// What a search learns beside its answer.
#[derive(Default)]
struct SearchLog {
    caveats: Caveats,
    endless_values: BTreeSet<i32>,
    /// No race has played past this many runs, so later ones are fresh.
    runs_used: u64,
}

impl Tune<'_> {
    /// `watch` sees the values still in the race after each heat. `None` means cancelled.
    pub fn run(&self, mut watch: impl FnMut(Vec<Point>)) -> Result<Option<Tuned>, InputError> {
        warn_of_axes(self.job, std::slice::from_ref(self.vary), self.progress);
        let mut log = SearchLog::default();
        let mut range = self.vary.clone();
        while range.count() > MAX_POINTS {
            let sample = sampled(&range);
            let Some(nearest) = self.race(&sample, &mut log, &mut watch)? else {
                return Ok(None);
            };
            range.first = range.first.max(nearest.value - sample.step);
            range.last = range.last.min(nearest.value.saturating_add(sample.step));
        }
        match self.race(&range, &mut log, &mut watch)? {
            Some(nearest) => self.measure_afresh(nearest, log),
            None => Ok(None),
        }
    }

    fn measure_afresh(
        &self,
        mut nearest: RacingValue,
        mut log: SearchLog,
    ) -> Result<Option<Tuned>, InputError> {
        let first_run = self.extent.first_run.saturating_add(log.runs_used);
        let fresh = Extent {
            first_run,
            runs: self.extent.runs.min(u64::MAX - first_run),
            ..self.extent
        };
        self.progress.restart(fresh.known_runs());
        let job = self.job_at(nearest.value)?;
        let tally = nearest.guard.run_extent(&job, fresh, self.progress);
        log.caveats.add(&tally, nearest.guard);
        log.caveats.report(self.job, self.extent, self.progress);
        if self.progress.is_cancelled() {
            return Ok(None);
        }
        if nearest.guard.is_endless() {
            log.endless_values.insert(nearest.value);
        }

        let [low, high] = tally.interval();
        Ok(Some(Tuned {
            nearest: Point::new(vec![nearest.value], &tally),
            is_found: (low - self.tolerance..=high + self.tolerance).contains(&self.target),
            was_sampled: self.vary.count() > MAX_POINTS,
            unfinished: log.caveats.unfinished(),
            endless_values: log.endless_values.into_iter().collect(),
        }))
    }

    /// The value that comes nearest the target, unless it is cancelled.
    fn race(
        &self,
        range: &Vary,
        log: &mut SearchLog,
        watch: &mut impl FnMut(Vec<Point>),
    ) -> Result<Option<RacingValue>, InputError> {
        let mut candidates: Vec<RacingValue> = range.values().map(RacingValue::new).collect();
        let deviations = deviations_for(candidates.len()).max(MIN_RACE_DEVIATIONS);
        let max_runs = self.max_race_runs();
        let mut played: u64 = 0;
        while candidates.len() > 1 && played < max_runs {
            let runs = played.saturating_mul(HEAT_GROWTH);
            let runs = runs.max(FIRST_HEAT_RUNS).min(max_runs);
            if played > 0 {
                candidates.truncate((RUNS_A_HEAT / runs).max(MIN_VALUES_KEPT) as usize);
            }

            let heat = self.extent.first_run + played..self.extent.first_run + runs;
            self.play_heat(&mut candidates, heat, log)?;
            if self.progress.is_cancelled() {
                return Ok(None);
            }
            played = runs;
            watch(candidates.iter().map(RacingValue::point).collect());
            self.keep_nearest(&mut candidates, deviations);
        }
        log.runs_used = log.runs_used.max(played);
        Ok(Some(candidates[0]))
    }

    fn play_heat(
        &self,
        candidates: &mut [RacingValue],
        heat: Range<u64>,
        log: &mut SearchLog,
    ) -> Result<(), InputError> {
        let total_runs = (heat.end - heat.start).saturating_mul(candidates.len() as u64);
        self.progress.restart(total_runs);
        for candidate in candidates {
            let job = self.job_at(candidate.value)?;
            let tally = candidate.guard.run(&job, heat.clone(), self.progress);
            if self.progress.is_cancelled() {
                break;
            }
            candidate.runs += tally.runs();
            candidate.wins += tally.wins();
            candidate.unfinished += tally.unfinished();
            log.caveats.add_unfinished(&tally, candidate.guard);
            if candidate.guard.is_endless() {
                log.endless_values.insert(candidate.value);
            }
        }
        Ok(())
    }

    /// Drops those that are surely farther from the target than another, and puts the nearest first.
    fn keep_nearest(&self, candidates: &mut Vec<RacingValue>, deviations: f64) {
        let bounds = |candidate: &RacingValue| candidate.distance_bounds(self.target, deviations);
        let to_beat = candidates
            .iter()
            .map(|candidate| bounds(candidate).end)
            .fold(1.0, f64::min);
        candidates.retain(|candidate| bounds(candidate).start <= to_beat);

        let distance = |candidate: &RacingValue| (candidate.win_rate() - self.target).abs();
        candidates.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    }

    /// A race may play one heat more than the answer is measured on.
    fn max_race_runs(&self) -> u64 {
        // An interval's half-width is about 2 * sqrt(p * (1 - p) / runs).
        let runs_for_error = match self.extent.target_error {
            None => u64::MAX,
            Some(TargetError::Absolute(error)) => (1.0 / (error * error)) as u64,
            Some(TargetError::Relative(error)) => {
                (4.0 / (error * error * self.target.max(RAREST_TARGET))) as u64
            }
        };
        let measured_runs = self.extent.runs.min(runs_for_error);
        let runs_left = u64::MAX - self.extent.first_run;
        measured_runs.saturating_mul(HEAT_GROWTH).min(runs_left)
    }

    fn job_at(&self, value: i32) -> Result<Job, InputError> {
        let scenario = varied(&self.job.scenario, [(self.vary, value)])?;
        job_on(scenario, self.job, self.progress)
    }
}

/// The range, with a step that leaves about [`SAMPLED_VALUES`].
fn sampled(range: &Vary) -> Vary {
    // A stride that ends in 1 visits every last digit.
    let stride = range.count() / SAMPLED_VALUES / 10 * 10 + 1;
    Vary {
        step: range.step * stride as i32,
        ..range.clone()
    }
}

/// A value in a race.
#[derive(Clone, Copy, Default)]
struct RacingValue {
    value: i32,
    runs: u64,
    wins: u64,
    unfinished: u64,
    guard: StalemateGuard,
}

impl RacingValue {
    fn new(value: i32) -> Self {
        Self {
            value,
            ..Self::default()
        }
    }

    fn win_rate(&self) -> f64 {
        self.wins as f64 / self.runs as f64
    }

    /// How near its chance may be to the target, and how far.
    fn distance_bounds(&self, target: f64, deviations: f64) -> Range<f64> {
        let [low, high] = wilson(self.wins, self.runs, deviations).map(|edge| edge - target);
        low.max(-high).max(0.0)..high.max(-low)
    }

    fn point(&self) -> Point {
        Point {
            values: vec![self.value],
            win_rate: self.win_rate(),
            interval: wilson(self.wins, self.runs, Z),
            unfinished: self.unfinished,
        }
    }
}

/// What a search found.
#[derive(Clone, Debug)]
pub(crate) struct Tuned {
    /// The value that came nearest, measured again on runs that played no part in choosing it.
    pub nearest: Point,
    /// Whether it is within the tolerance of the target, for all that its interval can tell.
    pub is_found: bool,
    /// Whether the range was too long to try every value.
    pub was_sampled: bool,
    /// The runs, at any value, that were neither won nor lost.
    pub unfinished: u64,
    /// The values at which some fights never end, rising.
    pub endless_values: Vec<i32>,
}

impl Tuned {
    pub fn verdict(&self, vary: &Vary, target: f64) -> String {
        let label = printable(&vary.target.label);
        let [low, high] = self.nearest.interval.map(percent);
        let result = format!(
            "{label} = {} wins {} (95% interval {low} to {high}).{}",
            self.nearest.values[0],
            percent(self.nearest.win_rate),
            self.describe_unfinished(&label)
        );
        if self.is_found {
            return result;
        }
        let subject = if self.was_sampled {
            "No value tried"
        } else {
            "No value"
        };
        format!(
            "{subject} from {} to {} gives {}: the range holds none. The nearest: {result}",
            grouped(vary.first),
            grouped(vary.last),
            percent(target)
        )
    }

    /// A sentence after a space, or nothing.
    fn describe_unfinished(&self, label: &str) -> String {
        match self.endless_values[..] {
            [] if self.unfinished == 0 => String::new(),
            [] => format!(
                " The search left {}.",
                plural(self.unfinished, "unfinished run")
            ),
            [only] => format!(" With {label} = {only}, there are fights that never end."),
            [first, .., last] => format!(
                " At {} of {label}, from {} to {}, there are fights that never end.",
                plural(self.endless_values.len(), "value"),
                grouped(first),
                grouped(last)
            ),
        }
    }
}
