//! Dice as tabletop players write them: `3d6`, `d%`, `d6!`, `4d6kh3`.

use super::tree::{DicePool, Formula};
use super::words::{first_token, is_digits, split_dice, split_keep};
use crate::text::grouped;

pub(crate) const MAX_DICE: usize = 100;
const MAX_SIDES: usize = 1_000_000;

/// Their numbers are yet to be held to the limits.
pub(super) struct WrittenDice {
    /// Of their text, in bytes.
    pub length: usize,
    pub count: usize,
    sides: usize,
    explodes: bool,
    /// Whether the lowest are kept, and how many.
    keep: Option<(bool, usize)>,
}

impl WrittenDice {
    /// Those that `text` opens with, if any.
    pub fn read(text: &str) -> Option<Self> {
        let word = first_token(text);
        let plain = word.split(['k', 'K']).next()?;
        let (count, sides, mut rest) = match split_dice(plain) {
            Some((count, sides)) => (count, sides, &text[plain.len()..]),
            None => {
                let count = word.strip_suffix(['d', 'D'])?;
                (count, "100", text[word.len()..].strip_prefix('%')?)
            }
        };
        if !count.is_empty() && !is_digits(count) {
            return None;
        }

        // The sign may stand before what is kept, or after it.
        let mut explodes = take_explosion(&mut rest);
        let keep = split_keep(first_token(rest));
        if keep.is_some() {
            rest = &rest[first_token(rest).len()..];
        }
        explodes = explodes || take_explosion(&mut rest);

        let length = text.len() - rest.len();
        (length >= word.len()).then(|| Self {
            length,
            count: number_or_one(count),
            sides: number_or_one(sides),
            explodes,
            keep: keep.map(|(keeps_lowest, kept)| (keeps_lowest, number_or_one(kept))),
        })
    }

    /// `dice_before` are those that the formula has rolled so far.
    pub fn formula(&self, dice_before: usize) -> Result<Formula, String> {
        let count = self.count;
        let (keeps_lowest, kept) = self.keep.unwrap_or((false, count));
        if !(1..=MAX_SIDES).contains(&self.sides) {
            return Err(format!("a die has from 1 to {} sides", grouped(MAX_SIDES)));
        }
        if count == 0 {
            return Err("there must be at least 1 die; for none, write 0".into());
        }
        if count > MAX_DICE - dice_before {
            return Err(format!("a formula rolls at most {MAX_DICE} dice"));
        }
        if !(1..=count).contains(&kept) {
            return Err(format!(
                "from 1 to {count} of these dice can be kept; 4d6kh3 keeps the highest 3 of 4"
            ));
        }

        let count = count as i32;
        let sides = self.sides as i32;
        let kept = kept as i32;
        if kept == count && !self.explodes {
            return Ok(Formula::Dice { count, sides });
        }
        Ok(Formula::Pool(DicePool {
            count,
            sides,
            explodes: self.explodes,
            kept,
            keeps_lowest: keeps_lowest && kept < count,
        }))
    }
}

/// `!=` always compares.
fn take_explosion(rest: &mut &str) -> bool {
    let explodes = rest.starts_with('!') && !rest.starts_with("!=");
    if explodes {
        *rest = &rest[1..];
    }
    explodes
}

/// Digits fail to parse only if there are too many, which the limits then refuse.
fn number_or_one(digits: &str) -> usize {
    if digits.is_empty() {
        1
    } else {
        digits.parse().unwrap_or(usize::MAX)
    }
}
