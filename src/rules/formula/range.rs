//! Catches `10-20`, which people write for a roll and a formula reads as -10.

use super::parse::FormulaError;
use super::words::{MINUS_SIGN, first_token};

/// A token, and where it starts.
#[derive(Clone, Copy)]
struct Token<'a> {
    offset: usize,
    text: &'a str,
}

impl Token<'_> {
    fn is_minus(self) -> bool {
        self.text == "-" || self.text == MINUS_SIGN
    }

    fn touches(self, next: Self) -> bool {
        self.offset + self.text.len() == next.offset
    }
}

fn tokens(formula: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = formula.trim_start();
    while !rest.is_empty() {
        let text = first_token(rest);
        let offset = formula.len() - rest.len();
        tokens.push(Token { offset, text });
        rest = rest[text.len()..].trim_start();
    }
    tokens
}

/// Refuses a rising pair such as `10-20` that is the whole formula, or stands apart in it.
/// Arithmetic such as `d6+1-2` or `x - 1 - 2` passes.
pub(crate) fn check_not_a_range(formula: &str) -> Result<(), FormulaError> {
    let tokens = tokens(formula);
    for (index, &[first, minus, last]) in tokens.array_windows().enumerate() {
        let Ok(low) = first.text.parse::<u32>() else {
            continue;
        };
        let Ok(high) = last.text.parse::<u32>() else {
            continue;
        };
        if !minus.is_minus() || low >= high {
            continue;
        }

        let is_whole_formula = tokens.len() == 3;
        let is_one_word = first.touches(minus) && minus.touches(last);
        let stands_apart = match tokens[..index].last() {
            Some(before) => before.text == "(" || before.text == "," || !before.touches(first),
            None => true,
        };
        if is_whole_formula || (is_one_word && stands_apart) {
            return Err(FormulaError {
                offset: first.offset,
                cause: format!(
                    "{low}-{high} is a subtraction, which comes to -{}; for a roll from {low} to {high}, write {}",
                    high - low,
                    as_dice(low, high)
                ),
            });
        }
    }
    Ok(())
}

fn as_dice(low: u32, high: u32) -> String {
    let sides = u64::from(high - low) + 1;
    match low {
        0 => format!("d{sides} - 1"),
        1 => format!("d{sides}"),
        _ => format!("d{sides} + {}", low - 1),
    }
}
