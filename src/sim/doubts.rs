//! What makes a simulated answer less than it looks.

use super::extent::{Extent, TargetError};
use super::job::Job;
use super::tally::Tally;
use crate::progress::Progress;
use crate::text::{grouped, plural};

/// With no cap on the runs, the search for a first win ends here.
const MAX_RUNS_WITHOUT_A_WIN: u64 = 100_000_000;

/// Gathered over all the tallies behind one answer, so that it gets each warning once.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Doubts {
    runs: u64,
    pub unfinished: u64,
    /// Of an interval's half-width.
    absolute_error: LargestError,
    /// Of a half-width as a share of its win rate.
    relative_error: LargestError,
}

/// The largest of some errors, and the runs behind it.
#[derive(Clone, Copy, Debug, Default)]
struct LargestError {
    error: f64,
    runs: u64,
}

impl LargestError {
    fn add(&mut self, error: f64, runs: u64) {
        if error > self.error {
            *self = Self { error, runs };
        }
    }
}

impl Doubts {
    pub fn of<'a>(tallies: impl IntoIterator<Item = &'a Tally>) -> Self {
        let mut doubts = Self::default();
        for tally in tallies {
            doubts.add(tally);
        }
        doubts
    }

    pub fn add(&mut self, tally: &Tally) {
        self.add_unfinished(tally);
        self.add_precision(tally);
    }

    /// For runs whose stalemates are reported in some other way.
    pub fn add_precision(&mut self, tally: &Tally) {
        self.add_interval(tally.half_width(), tally.runs());
        let share_of_win_rate = tally.half_width() / tally.win_rate();
        self.relative_error.add(share_of_win_rate, tally.runs());
    }

    /// For runs whose interval isn't part of the answer.
    pub fn add_unfinished(&mut self, tally: &Tally) {
        self.runs += tally.runs();
        self.unfinished += tally.unfinished();
    }

    pub fn add_interval(&mut self, half_width: f64, runs: u64) {
        self.absolute_error.add(half_width, runs);
    }

    /// How many times the target the widest interval is, and the runs behind it.
    /// It is infinite without a win to be relative to.
    pub fn excess(&self, target: TargetError) -> (f64, u64) {
        let (largest, allowed) = match target {
            TargetError::Absolute(allowed) => (self.absolute_error, allowed),
            TargetError::Relative(allowed) => (self.relative_error, allowed),
        };
        (largest.error / allowed, largest.runs)
    }

    /// The warning of unfinished runs, if there are any.
    pub fn of_unfinished(&self, job: &Job) -> Option<String> {
        if self.unfinished == 0 {
            return None;
        }
        Some(format!(
            "{} of {} were unfinished at the limit of {}, and count as not won",
            grouped(self.unfinished),
            plural(self.runs, "run"),
            plural(job.max_turns, "turn")
        ))
    }

    /// Adds each doubt to the warnings.
    pub fn report(self, job: &Job, extent: Extent, progress: &Progress) {
        let warnings = progress.warnings();
        if let Some(doubt) = self.of_unfinished(job) {
            warnings.add(format!("{doubt}; --max-turns raises it"));
        }
        if let Some(target) = extent.target_error
            && !progress.is_cancelled()
        {
            warnings.extend(self.of_missed_target(target));
        }
    }

    fn of_missed_target(&self, target: TargetError) -> Option<String> {
        let (excess, runs) = self.excess(target);
        let (kind, allowed) = match target {
            TargetError::Absolute(allowed) => ("target", allowed),
            TargetError::Relative(allowed) => ("relative", allowed),
        };
        let missed = format!(
            "the {kind} error of {allowed} was missed: {} gave",
            plural(runs, "run")
        );

        if excess.is_infinite() {
            Some(format!("{missed} no win; --runs sets how many are tried"))
        } else if excess > 1.0 {
            // An error falls with the square root of the runs.
            let runs_needed = to_two_digits(runs as f64 * excess.powi(2));
            Some(format!(
                "{missed} {:.2e}, and it needs about {} runs",
                excess * allowed,
                grouped(runs_needed as u128)
            ))
        } else {
            None
        }
    }
}

impl Extent {
    /// Whether the runs behind these doubts are enough to stop early.
    pub fn is_met(self, doubts: &Doubts) -> bool {
        let Some(target) = self.target_error else {
            return false;
        };
        let (excess, runs) = doubts.excess(target);
        let is_hopeless = excess.is_infinite() && runs >= MAX_RUNS_WITHOUT_A_WIN;
        excess <= 1.0 || (is_hopeless && self.is_uncapped())
    }
}

fn to_two_digits(number: f64) -> f64 {
    let rounded = format!("{number:.1e}");
    rounded.parse().expect("a float reads back from its text")
}
