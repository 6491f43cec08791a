//! What is known of a measure, and what that says of a band.

use super::verdict::{Decision, Evidence};
use crate::scenario::{Band, Measure};

/// A chance that is solved to within this of an end is on it.
pub(super) const FINE_TOLERANCE: f64 = 1e-7;
/// So is a mean length within this many turns.
const LENGTH_TOLERANCE: f64 = 1e-4;

pub(super) struct Measurement {
    pub value: f64,
    pub interval: [f64; 2],
    pub evidence: Evidence,
}

impl Measurement {
    pub const UNKNOWN: Self = Self {
        value: f64::NAN,
        interval: [f64::NAN; 2],
        evidence: Evidence::None,
    };

    pub fn solved(value: f64, interval: [f64; 2]) -> Self {
        Self {
            value,
            interval,
            evidence: Evidence::Solved,
        }
    }

    pub fn width(&self) -> f64 {
        self.interval[1] - self.interval[0]
    }

    pub fn decision(&self, band: Band) -> Decision {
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
