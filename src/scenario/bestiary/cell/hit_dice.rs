//! Hit dice and levels, as tabletop games write them.

use super::amount::Amount;
use super::decimal::DecimalMark;
use super::dice::{DiceSum, leading_number};
use super::number::CellFault;
use super::value::{CellValue, before_remark, narrowed};

/// The mean of a d8.
const MEAN_OF_A_HIT_DIE: f64 = 4.5;

/// Reads life from a count of d8s, such as `5+5`, `1-1` or `1/2`. Dice and stated hit points stand as they are.
pub(crate) fn hit_dice(cell: &str, decimal: DecimalMark) -> Result<CellValue, CellFault> {
    let cell = narrowed(cell).to_lowercase();
    let text = before_remark(&cell).map_or(&*cell, |(text, _)| text);
    if states_hit_points(&cell) || text.contains('d') {
        return CellValue::read(&cell, decimal);
    }

    let life = match stated_hit_points(&cell) {
        Some(life) => life,
        None => mean_life(&text.replace([' ', '*'], "")).ok_or(CellFault::NoAmount)?,
    };
    Ok(Amount::Number(life).into())
}

/// Reads the whole part of a level or a challenge rating, such as `10 (5,900 XP)` or `1/4`, or counts hit dice.
pub(crate) fn level(cell: &str) -> Result<CellValue, CellFault> {
    let cell = narrowed(cell).to_lowercase();
    let level = match DiceSum::at_start(&cell) {
        _ if states_hit_points(&cell) => 0,
        Some(dice) => dice.dice_count,
        None => {
            let text = cell.trim_start_matches(|c: char| c.is_alphabetic() || c == ' ');
            match leading_number(text.trim_start_matches(['-', '+'])).ok_or(CellFault::NoAmount)? {
                (_, rest) if rest.starts_with('/') => 0,
                (level, _) if text.starts_with('-') => -level,
                (level, _) => level,
            }
        }
    };
    Ok(Amount::Number(level).into())
}

/// Whether it is like `1-4 hp`.
fn states_hit_points(cell: &str) -> bool {
    cell.ends_with("hp") || cell.ends_with("hit points") || cell.ends_with("hit point")
}

/// The 19 of `4+1 (19 hp)`.
fn stated_hit_points(cell: &str) -> Option<i64> {
    let (_, remark) = cell.split_once(['(', '['])?;
    let (life, unit) = leading_number(remark.trim_start())?;
    unit.trim_start().starts_with("hp").then_some(life)
}

fn mean_life(text: &str) -> Option<i64> {
    let (count, rest) = leading_number(text)?;
    let count = count as f64;
    let mut after_count = rest.chars();
    let operator = after_count.next();
    let operand = after_count.as_str();

    let number = || operand.parse::<u32>().ok().map(f64::from);
    let life = match operator {
        None => count * MEAN_OF_A_HIT_DIE,
        Some('+') => {
            count * MEAN_OF_A_HIT_DIE
                + Amount::roll(operand)
                    .map(|roll| roll.mean())
                    .or_else(number)?
        }
        // 6-8 is a span of hit dice, and 1-1 is one die less one.
        Some('-' | 't') if Amount::roll(text).is_some_and(|span| span.mean() > count) => {
            Amount::roll(text)?.mean() * MEAN_OF_A_HIT_DIE
        }
        Some('-') => count * MEAN_OF_A_HIT_DIE - number()?,
        Some('/') => count / number().filter(|&parts| parts > count)? * MEAN_OF_A_HIT_DIE,
        Some('.' | ',') => text.replace(',', ".").parse::<f64>().ok()? * MEAN_OF_A_HIT_DIE,
        Some(_) => return None,
    };
    Some((life as i64).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hit_dice_are_d8s() {
        for (cell, life) in [
            ("1", 4),
            ("5+5", 27),
            ("1-1", 3),
            ("½", 2),
            ("0.5", 2),
            ("3**", 13),
            ("6-8", 31),
            ("8 + 1-4", 38),
            ("4+1* (19hp)", 19),
            ("1-4 hp", 2),
            ("1 hp", 1),
            ("2d10", 11),
            ("8d8+40 (76 hp)", 76),
        ] {
            assert_eq!(
                hit_dice(cell, DecimalMark::Point).map(|value| value.total()),
                Ok(life),
                "{cell}"
            );
        }
        for cell in ["varies", "2024-02-05", "3/2"] {
            assert!(hit_dice(cell, DecimalMark::Point).is_err(), "{cell}");
        }
    }

    #[test]
    fn a_level_is_whole() {
        for (cell, expected) in [
            ("1/4", 0),
            ("0.25", 0),
            ("10 (5,900 XP)", 10),
            ("5+5", 5),
            ("8d8+40", 8),
            ("Creature -1", -1),
            ("3 hp", 0),
        ] {
            assert_eq!(
                level(cell).map(|value| value.total()),
                Ok(expected),
                "{cell}"
            );
        }
    }
}
