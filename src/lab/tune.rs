//! Finds the value of a stat that gives a target chance.
//!
//! The chance need not be monotone, so nothing is bisected. Every value starts a race, and one
//! drops out only when its runs show that another is nearer the target.

use super::vary::{varied, warn_of_axes};
use super::{MAX_POINTS, Point, Vary, rebound};
use crate::input::InputError;
use crate::progress::Progress;
use crate::sim::{Doubts, Extent, Job, Tally, TargetError, wilson};
use crate::text::{grouped, percent, plural, printable};

const FIRST_RUNS: u64 = 64;
/// The intervals of a race are this wide, in deviations, since there are so many of them.
const RACE_Z: f64 = 3.5;
/// Where values can't be told apart, only the nearest go on, as many as fit this many runs.
const RUNS_A_HEAT: u64 = 40_000_000;
/// No error is relative to a target of 0, so its race is as long as this one's.
const RAREST_TARGET: f64 = 1e-5;
/// A range past [`MAX_POINTS`] is first sampled at this many values.
const SAMPLES: i64 = 5_000;

#[derive(Clone, Debug)]
pub(crate) struct Tuned {
    /// The value that came nearest, measured again on runs that played no part in choosing it.
    pub nearest: Point,
    /// Whether it is within the tolerance of the target, for all that its interval can tell.
    pub is_found: bool,
    /// Whether the range was too long to try every value.
    pub was_sampled: bool,
    /// The runs, at any value, that reached the turn limit.
    pub unfinished: u64,
}

impl Tuned {
    pub fn verdict(&self, vary: &Vary, target: f64) -> String {
        let Point {
            values,
            win_rate,
            interval: [low, high],
            ..
        } = &self.nearest;
        let unfinished = match self.unfinished {
            0 => String::new(),
            count => format!(" The search left {}.", plural(count, "unfinished run")),
        };
        let result = format!(
            "{} = {} wins {} (95% interval {} to {})",
            printable(&vary.target.label),
            values[0],
            percent(*win_rate),
            percent(*low),
            percent(*high)
        );
        if self.is_found {
            return format!("{result}.{unfinished}");
        }
        let which = if self.was_sampled {
            "No value tried"
        } else {
            "No value"
        };
        format!(
            "{which} from {} to {} gives {}: the range holds none. The nearest: {result}.{unfinished}",
            grouped(vary.first),
            grouped(vary.last),
            percent(target)
        )
    }
}

/// The default: 2 points, and less for a target near 0 or 1.
pub(crate) fn default_tolerance(target: f64) -> f64 {
    (target.min(1.0 - target) / 5.0).min(0.02)
}

pub(crate) struct Tune<'a> {
    pub job: &'a Job,
    pub vary: &'a Vary,
    pub target: f64,
    pub tolerance: f64,
    pub extent: Extent,
    pub progress: &'a Progress,
}

#[derive(Clone, Copy)]
struct Runner {
    value: i32,
    wins: u64,
    unfinished: u64,
}

impl Tune<'_> {
    /// `watch` sees the values still in the race after each heat. `None` means cancelled.
    pub fn run(&self, mut watch: impl FnMut(Vec<Point>)) -> Result<Option<Tuned>, InputError> {
        warn_of_axes(self.job, std::slice::from_ref(self.vary), self.progress);
        let (mut range, mut doubts) = (self.vary.clone(), Doubts::default());
        let was_sampled = range.count() > MAX_POINTS;
        let mut runs_used = 0;
        let value = loop {
            let mut tried = range.clone();
            if range.count() > MAX_POINTS {
                // A stride that ends in 1 visits every last digit.
                tried.step *= (range.count() as i64 / SAMPLES / 10 * 10 + 1) as i32;
            }
            let Some((value, runs)) = self.race(&tried, &mut doubts, &mut watch)? else {
                return Ok(None);
            };
            runs_used = runs.max(runs_used);
            if tried.step == range.step {
                break value;
            }
            (range.first, range.last) = (
                (value - tried.step).max(range.first),
                value.saturating_add(tried.step).min(range.last),
            );
        };
        let first_run = self.extent.first_run.saturating_add(runs_used);
        let fresh = Extent {
            first_run,
            runs: self.extent.runs.min(u64::MAX - first_run),
            ..self.extent
        };
        self.progress.restart(fresh.known_runs());
        let tally = self.play(value, |job| job.run_extent(fresh, self.progress))?;
        doubts.add(&tally);
        doubts.report(self.job, self.extent, self.progress);
        let nearest = Point::new(vec![value], &tally);
        let is_found = (nearest.interval[0] - self.tolerance
            ..=nearest.interval[1] + self.tolerance)
            .contains(&self.target);
        Ok((!self.progress.is_cancelled()).then_some(Tuned {
            nearest,
            is_found,
            was_sampled,
            unfinished: doubts.unfinished,
        }))
    }

    fn play(&self, value: i32, run: impl FnOnce(&Job) -> Tally) -> Result<Tally, InputError> {
        Ok(run(&rebound(
            self.job,
            varied(&self.job.scenario, [(self.vary, value)])?.into(),
            self.progress,
        )?))
    }

    /// The winner, and the runs that it played.
    fn race(
        &self,
        range: &Vary,
        doubts: &mut Doubts,
        watch: &mut impl FnMut(Vec<Point>),
    ) -> Result<Option<(i32, u64)>, InputError> {
        let for_error = self
            .extent
            .target_error
            .map_or(u64::MAX, |target| match target {
                TargetError::Absolute(error) => (1.0 / (error * error)) as u64,
                TargetError::Relative(error) => {
                    (4.0 / (error * error * self.target.max(RAREST_TARGET))) as u64
                }
            });
        let most_runs = self
            .extent
            .runs
            .min(for_error)
            .saturating_mul(4)
            .min(u64::MAX - self.extent.first_run);
        let mut runners: Vec<Runner> = range
            .values()
            .map(|value| Runner {
                value,
                wins: 0,
                unfinished: 0,
            })
            .collect();
        let mut played = 0;
        while runners.len() > 1 && played < most_runs {
            let runs = played.saturating_mul(4).max(FIRST_RUNS).min(most_runs);
            if played > 0 {
                runners.truncate((RUNS_A_HEAT / runs).max(32) as usize);
            }
            self.progress
                .restart((runs - played).saturating_mul(runners.len() as u64));
            for runner in &mut runners {
                let heat = self.extent.first_run + played..self.extent.first_run + runs;
                let tally = self.play(runner.value, |job| job.run(heat, self.progress))?;
                doubts.add_unfinished(&tally);
                (runner.wins, runner.unfinished) = (
                    runner.wins + tally.wins(),
                    runner.unfinished + tally.unfinished(),
                );
                if self.progress.is_cancelled() {
                    return Ok(None);
                }
            }
            played = runs;
            let rate = |runner: &Runner| runner.wins as f64 / runs as f64;
            watch(
                runners
                    .iter()
                    .map(|runner| Point {
                        values: vec![runner.value],
                        win_rate: rate(runner),
                        interval: wilson(runner.wins, runs, crate::sim::Z),
                        unfinished: runner.unfinished,
                    })
                    .collect(),
            );

            // The least and the most that a value can be off the target.
            let miss = |runner: &Runner| {
                let [low, high] = wilson(runner.wins, runs, RACE_Z).map(|edge| edge - self.target);
                (low.max(-high).max(0.0), high.max(-low))
            };
            let to_beat = runners
                .iter()
                .map(|runner| miss(runner).1)
                .fold(1.0, f64::min);
            runners.retain(|runner| miss(runner).0 <= to_beat);
            runners.sort_by(|a, b| {
                (rate(a) - self.target)
                    .abs()
                    .total_cmp(&(rate(b) - self.target).abs())
            });
        }
        Ok(runners.first().map(|runner| (runner.value, played)))
    }
}
