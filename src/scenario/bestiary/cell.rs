//! Stats as monster tables give them: with a remark, as dice, or as a dash.

use super::cell_number::{Doubt, whole_number};
use crate::rules::formula::{Formula, Vocabulary};

/// Whether the cell only says that there is nothing to put in it.
pub(super) fn is_placeholder(cell: &str) -> bool {
    cell.chars().all(|c| matches!(c, '-' | '–' | '—' | '−'))
        || ["n/a", "na", "none", "null", "nan"]
            .iter()
            .any(|word| cell.eq_ignore_ascii_case(word))
}

/// With the full-width forms that East Asian keyboards type turned into ASCII.
pub(super) fn narrowed(cell: &str) -> String {
    cell.chars()
        .map(|c| {
            if ('！'..='～').contains(&c) {
                char::from((c as u32 - 0xFEE0) as u8)
            } else {
                c
            }
        })
        .collect()
}

/// Reads a number or dice, with or without a remark, or gives the end of a sentence on why not.
pub(super) fn amount(cell: &str) -> Result<(i64, Option<Doubt>), &'static str> {
    let cell = &narrowed(cell);
    let bare = |text: &str| whole_number(text).or_else(|cause| dice_mean(text).ok_or(cause));
    bare(cell).or_else(|cause| {
        let (text, remark) = without_remark(cell).ok_or(cause)?;
        bare(text).map(|(number, doubt)| (number, doubt.or(remark)))
    })
}

/// A trait's formula, in which dice stay dice. What is none comes back as it is, for the parser to word its fault.
pub(super) fn formula(cell: &str) -> (String, Option<Doubt>) {
    let cell = &narrowed(cell);
    let bare = |text: &str| match whole_number(text) {
        Ok((number, doubt)) => Some((number.to_string(), doubt)),
        Err(_) => Some(text.replace(['−', '–'], "-"))
            .filter(|text| Formula::parse(text, Vocabulary::DICE_ONLY).is_ok())
            .map(|text| (text, None)),
    };
    let remarked = || {
        let (text, remark) = without_remark(cell)?;
        bare(text).map(|(formula, doubt)| (formula, doubt.or(remark)))
    };
    bare(cell)
        .or_else(remarked)
        .unwrap_or_else(|| (cell.clone(), None))
}

/// What stands before a bracket, a footnote's mark, or words without a digit.
fn without_remark(cell: &str) -> Option<(&str, Option<Doubt>)> {
    let text = cell
        .split(['(', '['])
        .next()?
        .trim_end()
        .trim_end_matches(['*', '†', '‡'])
        .trim_end();
    let is_words = |rest: &str| {
        rest.trim_start().starts_with(char::is_alphabetic) && !rest.contains(char::is_numeric)
    };
    match text
        .match_indices(char::is_whitespace)
        .take(8)
        .find(|&(at, _)| is_words(&text[at..]))
    {
        Some((at, _)) => Some((&text[..at], Some(Doubt::Words))),
        None => (text.len() < cell.len()).then_some((text, None)),
    }
}

/// The mean of a sum such as `3d8 + 2`, rounded down. It may have more dice than a formula can roll.
fn dice_mean(cell: &str) -> Option<(i64, Option<Doubt>)> {
    let text = cell
        .to_lowercase()
        .replace(['−', '–'], "-")
        .replace('-', "+-");
    let number = |digits: &str| digits.parse::<u32>().ok().map(i64::from);
    let mut doubled = 0_i64;
    for term in text.split('+').map(str::trim) {
        let (sign, term) = term
            .strip_prefix('-')
            .map_or((1, term), |rest| (-1, rest.trim_start()));
        let twice = match term.split_once('d') {
            Some(("", sides)) => number(sides).filter(|&sides| sides > 0)? + 1,
            Some((count, sides)) => {
                number(count)?.checked_mul(number(sides).filter(|&sides| sides > 0)? + 1)?
            }
            None => 2 * number(term)?,
        };
        doubled = doubled.checked_add(sign * twice)?;
    }
    text.contains('d').then(|| {
        (
            doubled.div_euclid(2),
            (doubled % 2 != 0).then_some(Doubt::Mean),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remarks_and_dice_give_the_number_meant() {
        for (cell, number, doubt) in [
            ("66 (12d8 + 12)", 66, None),
            ("66(12d8+12)", 66, None),
            ("1 200 [3]", 1200, None),
            ("12*", 12, None),
            ("１２（毒）", 12, None),
            ("45 hit points", 45, Some(Doubt::Words)),
            ("1D3+1", 3, None),
            ("3D8", 13, Some(Doubt::Mean)),
            ("2d6 − 1 (fire)", 6, None),
            ("d4 + 1d4", 5, None),
            ("200d10", 1100, None),
        ] {
            assert_eq!(amount(cell), Ok((number, doubt)), "{cell}");
        }
    }

    #[test]
    fn what_could_be_two_numbers_is_refused() {
        for cell in [
            "10-20",
            "10 to 20",
            "10 or 12",
            "1/2",
            "5k",
            "3 d6",
            "(5)",
            "1.200 (big)",
            "2d0",
            "d",
            "2d6x10",
            "?",
        ] {
            assert!(amount(cell).is_err(), "{cell}");
        }
    }

    #[test]
    fn a_trait_keeps_its_dice_and_its_sign() {
        for (cell, read) in [
            ("2D4", "2D4"),
            ("-2", "-2"),
            ("13 (natural armor)", "13"),
            ("2 * (d4 + 1)", "2 * (d4 + 1)"),
        ] {
            assert_eq!(formula(cell), (read.into(), None));
        }
    }
}
