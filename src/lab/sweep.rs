use super::vary::{varied, warn_of_axes};
use super::{MAX_POINTS, Vary, rebound};
use crate::input::InputError;
use crate::progress::Progress;
use crate::sim::{Doubts, Extent, Job, Tally};
use crate::text::{grouped, spreadsheet_safe};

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

    pub fn cells(&self) -> Vec<String> {
        let rates =
            [self.win_rate, self.interval[0], self.interval[1]].map(|rate| rate.to_string());
        self.values
            .iter()
            .map(i32::to_string)
            .chain(rates)
            .collect()
    }
}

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
        for corner in 0..1 << sweep.axes.len() {
            let end = |(place, axis): (usize, &Vary)| {
                if corner >> place & 1 == 0 {
                    axis.first
                } else {
                    axis.last
                }
            };
            varied(
                &job.scenario,
                sweep
                    .axes
                    .iter()
                    .zip(sweep.axes.iter().enumerate().map(end)),
            )?;
        }
        Ok(sweep)
    }

    pub fn count(&self) -> u64 {
        self.axes.iter().map(Vary::count).product()
    }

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
        let with_inner = |outer: i32| -> Vec<Vec<i32>> {
            self.axes.get(1).map_or_else(
                || vec![vec![outer]],
                |axis| axis.values().map(|inner| vec![outer, inner]).collect(),
            )
        };
        let (mut grid, mut doubts) = (
            self.axes[0].values().flat_map(with_inner),
            Doubts::default(),
        );
        let play = move |values: &[i32]| {
            let scenario = varied(&job.scenario, self.axes.iter().zip(values.iter().copied()))?;
            Ok(rebound(job, scenario.into(), progress)?.run_extent(extent, progress))
        };
        std::iter::from_fn(move || {
            let played = grid
                .next()
                .map(|values| (play(&values), values))
                .filter(|_| !progress.is_cancelled());
            let Some((tally, values)) = played else {
                doubts.report(job, extent, progress);
                return None;
            };
            Some(
                tally
                    .inspect(|tally| doubts.add(tally))
                    .map(|tally| Point::new(values, &tally)),
            )
        })
    }
}
