//! A chance that is known to lie between two bounds.

use std::fmt;

use serde::Serialize;

use crate::text::percent;

/// Bounds on a chance. The true value always lies between them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bracket {
    /// The chance is at least this.
    pub lower: f64,
    /// The chance is at most this.
    pub upper: f64,
}

impl Bracket {
    pub(crate) const LOST: Self = Self::exactly(0.0);
    pub(crate) const WON: Self = Self::exactly(1.0);
    pub(crate) const UNKNOWN: Self = Self {
        lower: 0.0,
        upper: 1.0,
    };

    pub(crate) const fn exactly(chance: f64) -> Self {
        Self {
            lower: chance,
            upper: chance,
        }
    }

    /// How far apart the bounds are.
    pub fn width(self) -> f64 {
        self.upper - self.lower
    }

    /// The point halfway between the bounds.
    pub fn middle(self) -> f64 {
        self.lower.midpoint(self.upper)
    }

    /// Adds one term of an expectation: an outcome that has this `chance`, and is worth `outcome`.
    pub(super) fn plus(self, chance: f64, outcome: Self) -> Self {
        Self {
            lower: self.lower + chance * outcome.lower,
            upper: self.upper + chance * outcome.upper,
        }
    }

    /// What two brackets on the same chance prove together.
    pub(super) fn intersection(self, other: Self) -> Self {
        let upper = self.upper.min(other.upper);
        let lower = self.lower.max(other.lower).min(upper);
        Self { lower, upper }
    }
}

/// One percentage if the bounds agree to the digits shown, and otherwise both, rounded outwards.
impl fmt::Display for Bracket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_DECIMALS: f64 = 7.0;

        if percent(self.lower) == percent(self.upper) {
            return f.write_str(&percent(self.lower));
        }

        let first_differing_decimal = -(self.width() * 100.0).log10().floor();
        let decimals = first_differing_decimal.clamp(1.0, MAX_DECIMALS) as usize;
        let scale = 10_f64.powi(decimals as i32);
        let lower = (self.lower * 100.0 * scale).floor() / scale;
        let upper = (self.upper * 100.0 * scale).ceil() / scale;
        write!(f, "{lower:.decimals$}% to {upper:.decimals$}%")
    }
}
