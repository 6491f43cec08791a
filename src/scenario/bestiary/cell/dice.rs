//! A sum of dice and numbers, such as `3d8 + 2`.

/// It may have more dice than a formula can roll, since a stat takes only its mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DiceSum {
    /// As it was written, which a formula can read.
    pub text: String,
    /// Doubled, so that it is whole.
    pub twice_mean: i64,
    pub dice_count: i64,
}

impl DiceSum {
    /// Reads a text that is such a sum and nothing else.
    pub fn parse(text: &str) -> Option<Self> {
        Self::at_start(text).filter(|sum| sum.text.len() == text.len())
    }

    /// The longest sum that starts the text, if it has any dice.
    pub fn at_start(text: &str) -> Option<Self> {
        let mut twice_mean = 0_i64;
        let mut dice_count = 0_i64;
        let mut rest = text;
        loop {
            let term_start = rest.trim_start_matches(['+', '-', ' ']);
            let signs = &rest[..rest.len() - term_start.len()];
            let is_first = rest.len() == text.len();
            if !is_first && signs.trim().is_empty() {
                break;
            }
            let Some((term, after)) = DiceTerm::at_start(term_start) else {
                break;
            };

            let sign = if signs.matches('-').count().is_multiple_of(2) {
                1
            } else {
                -1
            };
            twice_mean = twice_mean.checked_add(sign * term.twice_mean)?;
            dice_count += term.dice_count;
            rest = after;
        }

        if dice_count == 0 {
            return None;
        }
        let text = text[..text.len() - rest.len()].to_owned();
        Some(Self {
            text,
            twice_mean,
            dice_count,
        })
    }
}

/// Dice or a number.
struct DiceTerm {
    twice_mean: i64,
    dice_count: i64,
}

impl DiceTerm {
    /// The term, and the text after it.
    fn at_start(text: &str) -> Option<(Self, &str)> {
        let number = leading_number(text);
        let after_number = number.map_or(text, |(_, rest)| rest);
        let sides = after_number
            .strip_prefix(['d', 'D'])
            .and_then(leading_number);

        match sides {
            Some((0, _)) => None,
            Some((sides, rest)) => {
                let dice_count = number.map_or(1, |(count, _)| count);
                let twice_mean = dice_count.checked_mul(sides + 1)?;
                Some((
                    Self {
                        twice_mean,
                        dice_count,
                    },
                    rest,
                ))
            }
            None => {
                let (number, rest) = number?;
                Some((
                    Self {
                        twice_mean: 2 * number,
                        dice_count: 0,
                    },
                    rest,
                ))
            }
        }
    }
}

/// The digits that start a text, and what follows them.
pub(super) fn leading_number(text: &str) -> Option<(i64, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number: u32 = text[..text.len() - rest.len()].parse().ok()?;
    Some((number.into(), rest))
}
