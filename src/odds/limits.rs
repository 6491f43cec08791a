//! How hard a solve tries, and why it may stop short.

use std::time::Duration;

use serde::Serialize;

/// How hard [`solve`](crate::odds::solve) tries.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// It stops once the bracket is this narrow.
    pub tolerance: f64,
    /// The longest that it may take.
    pub time: Duration,
    /// The most bytes that it may hold.
    pub memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            tolerance: 1e-6,
            time: Duration::from_secs(20),
            memory: 1 << 30,
        }
    }
}

/// Why a bracket is wider than the tolerance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shortfall {
    /// The time limit was reached.
    Time,
    /// A larger round would pass the memory limit.
    Memory,
    /// A fixed budget of work was spent.
    Work,
    /// The solve was cancelled.
    Cancelled,
    /// The tolerance is finer than floating-point sums can certify.
    Rounding,
    /// A move has too many outcomes to count.
    Outcomes,
}
