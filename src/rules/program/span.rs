//! Bounds on a value, which let a limit that can't bind be dropped.

use std::ops::RangeInclusive;

use crate::rules::formula::Operator;

/// Bounds on a value, in every lane that counts. They are wider than a word, so that an overflow
/// shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub minimum: i64,
    pub maximum: i64,
}

impl Span {
    pub const ANY: Self = Self::new(i32::MIN as i64, i32::MAX as i64);
    /// A mask is a word of all ones or all zeros.
    pub(super) const MASK: Self = Self::new(-1, 0);

    pub const fn new(minimum: i64, maximum: i64) -> Self {
        Self { minimum, maximum }
    }

    pub(super) const fn exactly(value: i32) -> Self {
        Self::new(value as i64, value as i64)
    }

    pub(super) fn fits_a_word(self) -> bool {
        self.union(Self::ANY) == Self::ANY
    }

    /// The narrowest span that holds both.
    pub(super) fn union(self, other: Self) -> Self {
        Self {
            minimum: self.minimum.min(other.minimum),
            maximum: self.maximum.max(other.maximum),
        }
    }

    /// What both hold, if anything.
    pub(super) fn intersection(self, other: Self) -> Option<Self> {
        let minimum = self.minimum.max(other.minimum);
        let maximum = self.maximum.min(other.maximum);
        (minimum <= maximum).then_some(Self { minimum, maximum })
    }

    /// The span of the result of an operator that is monotone in each operand.
    pub(super) fn through(self, operator: Operator, other: Self) -> Self {
        let [a, b, c, d] = [
            operator.unbounded(self.minimum, other.minimum),
            operator.unbounded(self.minimum, other.maximum),
            operator.unbounded(self.maximum, other.minimum),
            operator.unbounded(self.maximum, other.maximum),
        ];
        Self {
            minimum: a.min(b).min(c).min(d),
            maximum: a.max(b).max(c).max(d),
        }
    }

    /// Of this, divided by any whole number but 0.
    pub(super) fn of_quotient(self) -> Self {
        let largest = self.minimum.abs().max(self.maximum.abs());
        Self::new(-largest, largest)
    }

    /// The largest value, when words are read as unsigned.
    pub(super) fn unsigned_maximum(self) -> u64 {
        let holds_minus_one = self.minimum < 0 && self.maximum >= 0;
        if holds_minus_one {
            u32::MAX.into()
        } else {
            (self.maximum as u32).into()
        }
    }
}

impl From<RangeInclusive<i32>> for Span {
    fn from(range: RangeInclusive<i32>) -> Self {
        Self::new((*range.start()).into(), (*range.end()).into())
    }
}
