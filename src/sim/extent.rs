//! Which runs to play, and when to stop early.

use std::ops::Range;

/// A target error is checked no more often than after this many runs.
const MIN_STRETCH: u64 = 1000;

/// Which runs to play.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub first_run: u64,
    /// With a target error, the most that may be played.
    pub runs: u64,
    pub target_error: Option<TargetError>,
}

/// Runs stop early once an interval's half-width is at most this.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TargetError {
    Absolute(f64),
    /// As a share of the win rate.
    Relative(f64),
}

impl Extent {
    /// The runs in stretches, after each of which a target error is checked. Each adds a quarter to
    /// those played, up to `max_stretch`, so where they end never depends on the threads.
    pub fn stretches(self, max_stretch: u64) -> impl Iterator<Item = Range<u64>> {
        let mut played = 0;
        std::iter::from_fn(move || {
            if played == self.runs {
                return None;
            }
            let start = self.first_run + played;
            let length = (played / 4).clamp(MIN_STRETCH, max_stretch);
            played = played.saturating_add(length).min(self.runs);
            Some(start..self.first_run + played)
        })
    }

    /// The runs that will be played, or 0 where a target error decides.
    pub fn known_runs(self) -> u64 {
        match self.target_error {
            Some(_) => 0,
            None => self.runs,
        }
    }

    /// Whether only the last number that a run can have would stop it.
    pub(super) fn is_uncapped(self) -> bool {
        self.runs == u64::MAX - self.first_run
    }
}
