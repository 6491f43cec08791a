//! A mean with its interval, from sums that are exact.

use std::fmt;

use serde::Serialize;

use crate::sim::interval::Z;
use crate::text::grouped;

const MAX_DECIMALS: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Mean {
    pub mean: f64,
    /// At 95%, by the normal approximation.
    pub interval: [f64; 2],
}

/// As `12.3 ±0.4`, to the first digit that is in doubt.
impl fmt::Display for Mean {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [_, upper] = self.interval;
        let spread = upper - self.mean;
        if spread <= 0.0 {
            return formatter.write_str(&with_decimals(self.mean, 0));
        }
        let decimals = (-spread.log10().floor()).clamp(0.0, MAX_DECIMALS) as usize;
        let mean = with_decimals(self.mean, decimals);
        write!(formatter, "{mean} ±{}", with_decimals(spread, decimals))
    }
}

fn with_decimals(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    match text.split_once('.') {
        Some((whole, fraction)) => format!("{}.{fraction}", grouped(whole)),
        None => grouped(text),
    }
}

/// Of some values, and of their squares.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums {
    pub count: u64,
    pub total: u128,
    squares: u128,
}

impl Sums {
    pub fn of_like_values(value: u64, count: u64) -> Self {
        Self {
            count,
            total: u128::from(value) * u128::from(count),
            squares: u128::from(value).pow(2) * u128::from(count),
        }
    }

    /// With the largest of them. The halves of the squares are summed apart, which vectors can do.
    #[inline(always)]
    pub fn of_values(values: impl ExactSizeIterator<Item = u32>) -> (Self, u32) {
        let count = values.len() as u64;
        let mut largest = 0;
        let mut total = 0;
        let mut low_halves = 0;
        let mut high_halves = 0;
        for value in values {
            let square = u64::from(value) * u64::from(value);
            largest = value.max(largest);
            total += u64::from(value);
            low_halves += square & u64::from(u32::MAX);
            high_halves += square >> u32::BITS;
        }
        let sums = Self {
            count,
            total: total.into(),
            squares: (u128::from(high_halves) << u32::BITS) + u128::from(low_halves),
        };
        (sums, largest)
    }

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
        if self.count == 0 {
            return None;
        }
        Some(self.mean_over(self.count))
    }

    /// Over so many runs, of which those that added nothing count as 0.
    pub fn mean_over(self, runs: u64) -> Mean {
        let runs = runs.max(1) as f64;
        let mean = self.total as f64 / runs;
        let squared_deviations = (self.squares as f64 - runs * mean * mean).max(0.0);
        let variance = squared_deviations / (runs - 1.0).max(1.0);
        let spread = Z * (variance / runs).sqrt();
        Mean {
            mean,
            interval: [(mean - spread).max(0.0), mean + spread],
        }
    }
}
