//! What makes a simulated answer less than it looks.

use super::{Extent, Job, Tally, TargetError};
use crate::progress::Progress;
use crate::text::{grouped, plural};

/// Gathered over all the tallies behind one answer, so that it gets each warning once.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Doubts {
    runs: u64,
    pub unfinished: u64,
    /// The widest half-width of an interval, and the runs behind it.
    widest: (f64, u64),
    /// Likewise as a share of its win rate.
    widest_share: (f64, u64),
}

impl Doubts {
    pub fn of<'a>(counters: impl IntoIterator<Item = &'a Tally>) -> Self {
        let mut doubts = Self::default();
        counters.into_iter().for_each(|tally| doubts.add(tally));
        doubts
    }

    pub fn add(&mut self, tally: &Tally) {
        self.add_unfinished(tally);
        self.add_precision(tally);
    }

    /// For runs whose stalemates are reported in some other way.
    pub fn add_precision(&mut self, tally: &Tally) {
        self.add_interval(tally.half_width(), tally.runs());
        let share = tally.half_width() / tally.win_rate();
        if share > self.widest_share.0 {
            self.widest_share = (share, tally.runs());
        }
    }

    /// For runs whose interval isn't part of the answer.
    pub fn add_unfinished(&mut self, tally: &Tally) {
        (self.runs, self.unfinished) = (
            self.runs + tally.runs(),
            self.unfinished + tally.unfinished(),
        );
    }

    pub fn add_interval(&mut self, half_width: f64, runs: u64) {
        if half_width > self.widest.0 {
            self.widest = (half_width, runs);
        }
    }

    /// How many times the target the widest interval is, and the runs behind it. It is infinite without a win to be relative to.
    pub fn excess(&self, target: TargetError) -> (f64, u64) {
        match target {
            TargetError::Absolute(error) => (self.widest.0 / error, self.widest.1),
            TargetError::Relative(error) => (self.widest_share.0 / error, self.widest_share.1),
        }
    }

    pub fn of_unfinished(&self, job: &Job) -> Option<String> {
        (self.unfinished > 0).then(|| {
            format!(
                "{} of {} were unfinished at the limit of {}, and count as not won",
                grouped(self.unfinished),
                plural(self.runs, "run"),
                plural(job.max_turns, "turn")
            )
        })
    }

    pub fn report(self, job: &Job, extent: Extent, progress: &Progress) {
        let warnings = progress.warnings();
        warnings.extend(
            self.of_unfinished(job)
                .map(|doubt| doubt + "; --max-turns raises it"),
        );
        let Some(target) = extent.target_error.filter(|_| !progress.is_cancelled()) else {
            return;
        };
        let (excess, runs) = self.excess(target);
        let (kind, error) = match target {
            TargetError::Absolute(error) => ("target", error),
            TargetError::Relative(error) => ("relative", error),
        };
        let missed = format!(
            "the {kind} error of {error} was missed: {} gave",
            plural(runs, "run")
        );
        if excess.is_infinite() {
            warnings.add(format!("{missed} no win; --runs sets how many are tried"));
        } else if excess > 1.0 {
            let needed: f64 = format!("{:.1e}", runs as f64 * excess.powi(2))
                .parse()
                .unwrap_or(0.0);
            warnings.add(format!(
                "{missed} {:.2e}, and it needs about {} runs",
                excess * error,
                grouped(needed as u128)
            ));
        }
    }
}
