//! What makes a simulated answer less than it looks.

use super::{Extent, Job, Tally};
use crate::progress::Progress;
use crate::text::{grouped, plural};

/// Gathered over all the tallies behind one answer, so that it gets each warning once.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Doubts {
    runs: u64,
    pub unfinished: u64,
    /// The widest half-width of an interval, and the runs behind it.
    widest: (f64, u64),
}

impl Doubts {
    pub fn of<'a>(tallies: impl IntoIterator<Item = &'a Tally>) -> Self {
        let mut doubts = Self::default();
        tallies.into_iter().for_each(|tally| doubts.add(tally));
        doubts
    }

    pub fn add(&mut self, tally: &Tally) {
        self.add_unfinished(tally);
        self.add_interval(tally.half_width(), tally.runs());
    }

    /// For runs whose interval isn't part of the answer.
    pub fn add_unfinished(&mut self, tally: &Tally) {
        (self.runs, self.unfinished) = (self.runs + tally.runs(), self.unfinished + tally.unfinished());
    }

    pub fn add_interval(&mut self, half_width: f64, runs: u64) {
        if half_width > self.widest.0 {
            self.widest = (half_width, runs);
        }
    }

    pub fn report(self, job: &Job, extent: Extent, progress: &Progress) {
        if self.unfinished > 0 {
            progress.warnings().add(format!(
                "{} of {} were unfinished at the limit of {}, and count as not won; --max-turns raises it",
                grouped(self.unfinished),
                plural(self.runs, "run"),
                plural(job.max_turns, "turn")
            ));
        }
        let (half_width, runs) = self.widest;
        if let Some(target) = extent.target_error.filter(|&target| half_width > target && !progress.is_cancelled()) {
            let needed: f64 = format!("{:.1e}", runs as f64 * (half_width / target).powi(2)).parse().unwrap_or(0.0);
            progress.warnings().add(format!(
                "the target error of {target} was missed: {} gave {half_width:.2e}, and it needs about {} runs",
                plural(runs, "run"),
                grouped(needed as u128)
            ));
        }
    }
}
