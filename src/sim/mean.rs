//! A mean with its interval, from sums that are exact.

use std::fmt;

use serde::Serialize;

use super::Z;
use crate::text::grouped;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums {
    pub count: u64,
    pub total: u128,
    squares: u128,
}

impl Sums {
    pub fn add(&mut self, value: u64) {
        self.absorb(Self {
            count: 1,
            total: value.into(),
            squares: u128::from(value).pow(2),
        });
    }

    pub fn absorb(&mut self, other: Self) {
        self.count += other.count;
        self.total += other.total;
        self.squares = self.squares.saturating_add(other.squares);
    }

    /// Over the values added, if there are any.
    pub fn mean(self) -> Option<Mean> {
        (self.count > 0).then(|| self.mean_over(self.count))
    }

    /// Over so many runs, of which those that added nothing count as 0.
    pub fn mean_over(self, runs: u64) -> Mean {
        let runs = runs.max(1) as f64;
        let mean = self.total as f64 / runs;
        let variance = (self.squares as f64 - runs * mean * mean).max(0.0) / (runs - 1.0).max(1.0);
        let spread = Z * (variance / runs).sqrt();
        Mean {
            mean,
            interval: [(mean - spread).max(0.0), mean + spread],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Mean {
    pub mean: f64,
    /// At 95%, by the normal approximation.
    pub interval: [f64; 2],
}

/// As `12.3 ±0.4`, to the first digit that is in doubt.
impl fmt::Display for Mean {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spread = self.interval[1] - self.mean;
        let decimals = if spread > 0.0 {
            (-spread.log10().floor()).clamp(0.0, 4.0) as usize
        } else {
            0
        };
        let number = |value: f64| {
            let text = format!("{value:.decimals$}");
            let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
            grouped(whole) + fraction
        };
        f.write_str(&number(self.mean))?;
        if spread > 0.0 {
            write!(f, " ±{}", number(spread))
        } else {
            Ok(())
        }
    }
}
