//! A distribution of damage, in the compact form that reports and cards show.

use std::ops::RangeInclusive;

use super::rolls::UniformRoll;
use crate::rules::Chances;

/// A distribution of damage, as stretches of values that are equally likely.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution(Vec<(RangeInclusive<u32>, f64)>);

impl Distribution {
    pub(super) fn of_rolls(mut rolls: Vec<UniformRoll>) -> Self {
        rolls.retain(|roll| roll.each > 0.0);
        rolls.sort_by_key(|roll| roll.sides);

        // A value can come from every roll that has more sides than it.
        let mut stretches = Vec::new();
        let mut first = 0;
        for (index, roll) in rolls.iter().enumerate() {
            let end = roll.sides as u32;
            if end > first {
                let each = rolls[index..].iter().map(|roll| roll.each).sum();
                stretches.push((first..=end - 1, each));
                first = end;
            }
        }
        Self(stretches)
    }

    pub(super) fn of_chances(chances: &Chances) -> Self {
        /// Chances that differ by less than this share differ only by rounding.
        const ALIKE: f64 = 1e-12;

        let mut stretches: Vec<(RangeInclusive<u32>, f64)> = Vec::new();
        for (value, chance) in chances.iter() {
            let value = value as u32;
            if let Some((range, each)) = stretches.last_mut()
                && range.end() + 1 == value
                && (*each - chance).abs() <= ALIKE * chance
            {
                *range = *range.start()..=value;
            } else {
                stretches.push((value..=value, chance));
            }
        }
        Self(stretches)
    }

    /// Each stretch of damage that can happen, rising, with the chance of each value in it.
    pub fn stretches(&self) -> &[(RangeInclusive<u32>, f64)] {
        &self.0
    }

    /// The smallest damage that can happen.
    pub fn least(&self) -> u32 {
        self.0.first().map_or(0, |(range, _)| *range.start())
    }

    /// The largest damage that can happen.
    pub fn most(&self) -> u32 {
        self.0.last().map_or(0, |(range, _)| *range.end())
    }

    /// The average damage.
    pub fn mean(&self) -> f64 {
        let shares = self.0.iter().map(|(range, each)| {
            let first = f64::from(*range.start());
            let last = f64::from(*range.end());
            each * (last - first + 1.0) * (first + last) / 2.0
        });
        shares.sum()
    }
}
