//! The three things that a cell can give a stat or a trait.

use super::dice::{DiceSum, leading_number};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Amount {
    Number(i64),
    /// A roll from `low` to `high`, each value as likely.
    Range {
        low: i64,
        high: i64,
    },
    Dice(DiceSum),
}

impl Amount {
    /// Reads dice, or a range such as `2-5`, `2 to 5` or `2~5`.
    pub(super) fn roll(text: &str) -> Option<Self> {
        if let Some(dice) = DiceSum::parse(text) {
            return Some(Self::Dice(dice));
        }
        let (range, rest) = Self::range_at_start(text)?;
        rest.is_empty().then_some(range)
    }

    /// The range, and the text after it.
    pub(super) fn range_at_start(text: &str) -> Option<(Self, &str)> {
        let (low, rest) = leading_number(text)?;
        let separators = ["-", "~", "〜", "..", "to"];
        let second = separators
            .iter()
            .find_map(|separator| rest.trim_start().strip_prefix(separator))?;
        let (high, rest) = leading_number(second.trim_start())?;

        // 02-05 is a date.
        let is_padded = |number: &str| {
            number.starts_with('0') && number[1..].starts_with(|c: char| c.is_ascii_digit())
        };
        if low > high || is_padded(text) || is_padded(second) {
            return None;
        }
        Some((Self::Range { low, high }, rest))
    }

    /// Rounded down, as a stat takes it.
    pub fn whole_mean(&self) -> i64 {
        match self {
            Self::Number(number) => *number,
            Self::Range { low, high } => (low + high).div_euclid(2),
            Self::Dice(dice) => dice.twice_mean.div_euclid(2),
        }
    }

    pub fn mean(&self) -> f64 {
        match self {
            Self::Number(number) => *number as f64,
            Self::Range { low, high } => (low + high) as f64 / 2.0,
            Self::Dice(dice) => dice.twice_mean as f64 / 2.0,
        }
    }

    pub fn is_roll(&self) -> bool {
        !matches!(self, Self::Number(_))
    }

    /// As a trait takes it.
    pub fn formula(&self) -> String {
        match *self {
            Self::Number(number) => number.to_string(),
            Self::Range { low, high } if low == high => low.to_string(),
            Self::Range { low: 0, high } => format!("d{} - 1", high + 1),
            Self::Range { low: 1, high } => format!("d{high}"),
            Self::Range { low, high } => format!("d{} + {}", high - low + 1, low - 1),
            Self::Dice(ref dice) => dice.text.clone(),
        }
    }

    /// Both together, unless the sum is too large to read.
    pub(super) fn plus(&self, other: &Self) -> Option<Self> {
        let sum = match (self, other) {
            (Self::Number(a), Self::Number(b)) => return a.checked_add(*b).map(Self::Number),
            (_, Self::Number(0)) => return Some(self.clone()),
            _ => format!("{} + {}", self.formula(), other.formula()).replace("+ -", "- "),
        };
        DiceSum::parse(&sum).map(Self::Dice)
    }
}
