//! The win rate at every value of one or two stats.

use super::stalemates::{Caveats, StalemateGuard};
use super::vary::{MAX_POINTS, Vary, job_on, varied, warn_of_axes};
use crate::input::InputError;
use crate::progress::Progress;
use crate::sim::{Extent, Job, Tally};
use crate::text::{grouped, spreadsheet_safe};

/// One or two varied stats, checked against the limits.
#[derive(Clone, Debug)]
pub(crate) struct Sweep {
    pub axes: Vec<Vary>,
}

impl Sweep {
    pub fn new(job: &Job, axes: Vec<Vary>) -> Result<Self, InputError> {
        match &axes[..] {
            [first, second] if first.target.is_same_as(&second.target) => {
                return Err(InputError::new("the same stat is varied twice"));
            }
            [_] | [_, _] => {}
            _ => return Err(InputError::new("a sweep varies one stat or two")),
        }
        let sweep = Self { axes };
        if sweep.count() > MAX_POINTS {
            return Err(InputError::new(format!(
                "the sweep has {} points, and the limit is {}; use a larger step",
                grouped(sweep.count()),
                grouped(MAX_POINTS)
            )));
        }
        // Every limit on a creature is a floor or a ceiling, so the corners speak for all the points.
        for corner in sweep.combinations(|axis| vec![axis.first, axis.last]) {
            varied(&job.scenario, sweep.axes.iter().zip(corner))?;
        }
        Ok(sweep)
    }

    pub fn count(&self) -> u64 {
        self.axes.iter().map(Vary::count).product()
    }

    /// The titles of [`Point::cells`].
    pub fn header(&self) -> Vec<String> {
        self.axes
            .iter()
            .map(|axis| spreadsheet_safe(&axis.target.label))
            .chain(["win_rate", "low", "high"].map(String::from))
            .collect()
    }

    /// Plays the points in order, all on the same runs, until they are done or it is cancelled.
    pub fn points<'a>(
        &'a self,
        job: &'a Job,
        extent: Extent,
        progress: &'a Progress,
    ) -> impl Iterator<Item = Result<Point, InputError>> + 'a {
        progress.restart(extent.known_runs().saturating_mul(self.count()));
        warn_of_axes(job, &self.axes, progress);
        let mut grid = self
            .combinations(|axis| axis.values().collect())
            .into_iter();
        let mut caveats = Caveats::default();

        let play = move |values: Vec<i32>, caveats: &mut Caveats| {
            let scenario = varied(&job.scenario, self.axes.iter().zip(values.clone()))?;
            let mut guard = StalemateGuard::default();
            let tally = guard.run_extent(&job_on(scenario, job, progress)?, extent, progress);
            if !progress.is_cancelled() {
                caveats.add(&tally, guard);
            }
            Ok(Point::new(values, &tally))
        };
        std::iter::from_fn(move || {
            let point = grid.next().map(|values| play(values, &mut caveats));
            if point.is_none() || progress.is_cancelled() {
                caveats.report(job, extent, progress);
                return None;
            }
            point
        })
    }

    /// Every way to take one value for each axis. The last axis changes fastest.
    fn combinations(&self, values_of: impl Fn(&Vary) -> Vec<i32>) -> Vec<Vec<i32>> {
        let mut combinations = vec![Vec::new()];
        for axis in &self.axes {
            let values = values_of(axis);
            let mut longer = Vec::new();
            for earlier in &combinations {
                longer.extend(
                    values
                        .iter()
                        .map(|&value| [&earlier[..], &[value]].concat()),
                );
            }
            combinations = longer;
        }
        combinations
    }
}

/// The result at one value of each varied stat.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Point {
    pub values: Vec<i32>,
    pub win_rate: f64,
    pub interval: [f64; 2],
    pub unfinished: u64,
}

impl Point {
    pub(super) fn new(values: Vec<i32>, tally: &Tally) -> Self {
        Self {
            values,
            win_rate: tally.win_rate(),
            interval: tally.interval(),
            unfinished: tally.unfinished(),
        }
    }

    /// A row of CSV.
    pub fn cells(&self) -> Vec<String> {
        let [low, high] = self.interval;
        let rates = [self.win_rate, low, high].map(|rate| rate.to_string());
        let values = self.values.iter().map(i32::to_string);
        values.chain(rates).collect()
    }
}
