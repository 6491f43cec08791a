//! Reads a cell that holds one amount, perhaps with a remark.

use super::amount::Amount;
use super::decimal::DecimalMark;
use super::dice::{DiceSum, leading_number};
use super::number::{CellDoubt, CellFault, whole_number};
use crate::rules::formula::{Formula, Vocabulary};

/// What a stat block puts before or after its numbers. Other words might change their meaning.
const LABELS: [&str; 8] = [
    "hit points",
    "hit point",
    "hp",
    "ac",
    "average",
    "avg",
    "damage",
    "dmg",
];
/// How many words into a cell a remark without brackets may start.
const WORDS_BEFORE_A_REMARK: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CellValue {
    pub amount: Amount,
    /// The 68 of `10d8+3 (68 hp)`.
    stated_total: Option<i64>,
    pub doubt: Option<CellDoubt>,
}

impl From<Amount> for CellValue {
    fn from(amount: Amount) -> Self {
        Self {
            amount,
            stated_total: None,
            doubt: None,
        }
    }
}

impl CellValue {
    pub fn read(cell: &str, decimal: DecimalMark) -> Result<Self, CellFault> {
        let cell = narrowed(cell);
        let cell = without_label(&cell);
        let fault = match Self::without_remark(cell, decimal) {
            Ok(value) => return Ok(value),
            Err(_) if is_date(cell) => return Err(CellFault::Date),
            Err(fault) => fault,
        };

        let (text, doubt) = before_remark(cell).ok_or(fault)?;
        let value = Self::without_remark(text, decimal);
        let stated_total = stated_total(cell, decimal);
        match value {
            Ok(value) if value.amount.is_roll() || part_of_a_die(text).is_some() => Ok(Self {
                stated_total,
                doubt,
                ..value
            }),
            Ok(value) => Ok(Self {
                doubt: value.doubt.or(doubt),
                ..value
            }),
            // Such as `4d10+20 plus 3d8 (55 hp)`.
            Err(fault) => match stated_total {
                Some(total) if DiceSum::at_start(text).is_some() => {
                    Ok(Amount::Number(total).into())
                }
                _ => Err(fault),
            },
        }
    }

    /// The number that a stat takes: a stated total, or else the mean.
    pub fn total(&self) -> i64 {
        self.stated_total
            .unwrap_or_else(|| self.amount.whole_mean())
    }

    fn without_remark(text: &str, decimal: DecimalMark) -> Result<Self, CellFault> {
        match whole_number(text, decimal) {
            Ok((number, doubt)) => Ok(Self {
                doubt,
                ..Amount::Number(number).into()
            }),
            Err(fault) => Amount::roll(text)
                .or_else(|| part_of_a_die(text))
                .map(Self::from)
                .ok_or(fault),
        }
    }
}

/// Whether the cell only says that there is nothing to put in it.
pub(crate) fn is_placeholder(cell: &str) -> bool {
    let words = ["n/a", "na", "none", "null", "nan", "nil"];
    cell.chars().all(|c| matches!(c, '-' | '–' | '—' | '−'))
        || words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// With typeset dashes and spaces, and the full-width forms that East Asian keyboards type, turned into ASCII.
pub(crate) fn narrowed(cell: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = 0xFEE0;
    let narrow = |c: char| match c {
        '！'..='～' => char::from((c as u32 - FULL_WIDTH_OFFSET) as u8),
        '−' | '–' | '‑' | '‒' => '-',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    cell.chars()
        .map(narrow)
        .collect::<String>()
        .replace('½', "1/2")
        .replace('¼', "1/4")
}

/// A trait's formula that is more than a sum, as `check --csv` writes it, unless a table could mean something else by it.
pub(crate) fn unmistakable_formula(cell: &str) -> Option<String> {
    let cell = narrowed(cell);
    let is_unmistakable = |text: &&str| {
        if !text.contains(['*', '(', '/', '%', '<', '>', '=']) {
            return false;
        }
        let Ok(formula) = Formula::parse(text, Vocabulary::DICE_ONLY) else {
            return false;
        };
        // In a table, 1d4/1d4 is two attacks, and 1d8/19-20 has a critical range.
        let mut divisors = text.split('/').skip(1);
        let is_plain_division = formula.to_string() == *text
            && divisors.all(|divisor| DiceSum::at_start(divisor).is_none());
        formula.constant().is_none() && (!text.contains('/') || is_plain_division)
    };
    let unremarked = before_remark(&cell).map(|(text, _)| text);
    [Some(&*cell), unremarked]
        .into_iter()
        .flatten()
        .find(is_unmistakable)
        .map(String::from)
}

/// Reads `12.5` as 13, besides all that [`CellValue::read`] does.
pub(crate) fn rounded(cell: &str, decimal: DecimalMark) -> Result<CellValue, CellFault> {
    let cell = &*narrowed(cell);
    match CellValue::read(cell, decimal) {
        Err(CellFault::NotWhole) => {
            let text = before_remark(cell).map_or(cell, |(text, _)| text);
            let (whole, decimals) = text.rsplit_once(['.', ',']).ok_or(CellFault::NotWhole)?;
            let whole = whole.replace(|c: char| !c.is_ascii_digit() && c != '-', "");
            let number: f64 = format!("{whole}.{decimals}")
                .parse()
                .map_err(|_| CellFault::NotWhole)?;
            Ok(Amount::Number(number.round() as i64).into())
        }
        read => read,
    }
}

/// Reads `1/2 d8`, which small creatures have for hit dice, as its mean.
fn part_of_a_die(text: &str) -> Option<Amount> {
    let (parts, rest) = leading_number(text.strip_prefix("1/")?)?;
    let die = rest.trim_start();
    if parts == 0 || !die.starts_with(['d', 'D']) {
        return None;
    }
    let (sides, _) = leading_number(&die[1..])?;
    let twice_bonus = DiceSum::parse(die)?.twice_mean - (sides + 1);
    Some(Amount::Number(
        (((sides + 1) / parts + twice_bonus) / 2).max(1),
    ))
}

/// Whether it starts like `2024-02-05`, `5/2/24` or `5.2.2024`, or is like `2-May`.
fn is_date(cell: &str) -> bool {
    const MONTHS: [&str; 12] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ];
    let is_digits =
        |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_month = |part: &&str| MONTHS.iter().any(|month| part.eq_ignore_ascii_case(month));

    let day = cell.split_once([' ', 'T']).map_or(cell, |(day, _)| day);
    let parts: Vec<&str> = day.split(['-', '/', '.']).collect();
    let has_year =
        parts.len() == 3 && parts.iter().all(is_digits) && parts.iter().any(|part| part.len() > 1);
    let has_month = parts.iter().any(is_month) && parts.iter().any(is_digits);
    has_year || has_month
}

/// `HP 45` without its `HP`.
fn without_label(cell: &str) -> &str {
    let after_label = |label: &&str| {
        let (start, rest) = cell.split_at_checked(label.len())?;
        (start.eq_ignore_ascii_case(label) && rest.starts_with([' ', ':']))
            .then(|| rest.trim_start_matches([' ', ':']))
    };
    LABELS.iter().find_map(after_label).unwrap_or(cell)
}

/// `45 hp` without its `hp`.
fn without_unit(text: &str) -> &str {
    let before_unit = |unit: &&str| {
        let (rest, end) = text.split_at_checked(text.len().checked_sub(unit.len())?)?;
        end.eq_ignore_ascii_case(unit).then(|| rest.trim_end())
    };
    LABELS.iter().find_map(before_unit).unwrap_or(text)
}

/// What stands before a bracket, a further clause, a footnote's mark, or words without a digit.
pub(super) fn before_remark(cell: &str) -> Option<(&str, Option<CellDoubt>)> {
    // `16, touch 9` goes on to other things, and `1,200` doesn't.
    let starts_remark = |&(at, mark): &(usize, &str)| {
        let next = cell[at + 1..].trim_start();
        let is_clause = next.starts_with(char::is_alphabetic) && DiceSum::at_start(next).is_none();
        matches!(mark, "(" | "[") || is_clause
    };
    let end = cell.match_indices(['(', '[', ',', ';']).find(starts_remark);
    let text = end.map_or(cell, |(at, _)| &cell[..at]);
    let text = without_unit(text.trim_end().trim_end_matches(['*', '†', '‡']).trim_end());

    let is_words = |rest: &str| {
        rest.trim_start().starts_with(char::is_alphabetic) && !rest.contains(char::is_numeric)
    };
    let mut spaces = text.match_indices(' ').take(WORDS_BEFORE_A_REMARK);
    match spaces.find(|&(at, _)| is_words(&text[at..])) {
        Some((at, _)) => Some((&text[..at], Some(CellDoubt::Words))),
        None if text.len() < cell.len() => Some((text, None)),
        None => None,
    }
}

/// The number in a cell's first brackets, if nothing but a label such as `hp` is with it.
fn stated_total(cell: &str, decimal: DecimalMark) -> Option<i64> {
    let (_, remark) = cell.split_once(['(', '['])?;
    let (remark, _) = remark.split_once([')', ']', ';'])?;
    let number = without_unit(without_label(remark.trim()));
    // `(+2)` is a bonus.
    if !number.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    whole_number(number, decimal).ok().map(|(total, _)| total)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cell: &str) -> Result<CellValue, CellFault> {
        CellValue::read(cell, DecimalMark::NotComma)
    }

    #[test]
    fn a_stat_takes_the_number_meant() {
        for (cell, total) in [
            ("66 (12d8 + 12)", 66),
            ("66(12d8+12)", 66),
            ("1 200 [3]", 1200),
            ("12*", 12),
            ("１２（毒）", 12),
            ("45 hit points", 45),
            ("HP 45; Immunities fire", 45),
            ("16, touch 9, flat-footed 15", 16),
            ("16 (-2 size, +1 Dex), touch 9", 16),
            ("1D3+1", 3),
            ("3D8", 13),
            ("2d6 − 1 (fire)", 6),
            ("d4 + 1d4", 5),
            ("200d10", 1100),
            ("5d8 + -1", 21),
            ("10d8+3 (68 hp)", 68),
            ("1/2 d8 (2 hp)", 2),
            ("¼ d8", 1),
            ("1/2 d10+2 (5 hp)", 5),
            ("4d10+20 plus 3d8 (55 hp)", 55),
            ("1d8 (2 attacks)", 4),
            ("1d8 (+2)", 4),
            ("2-5", 3),
            ("10 to 20", 15),
            ("10–20", 15),
        ] {
            let value = read(cell).map(|value| (value.total(), value.doubt));
            assert_eq!(value, Ok((total, None)), "{cell}");
        }
        assert_eq!(read("45 per head").unwrap().doubt, Some(CellDoubt::Words));
    }

    #[test]
    fn what_could_be_two_numbers_is_refused() {
        for cell in [
            "20-10",
            "10 or 12",
            "1/2",
            "5+5",
            "1d4/1d4",
            "1d4, d6",
            "5k",
            "3 d6",
            "(5)",
            "1.200 (big)",
            "2d0",
            "d",
            "2d6x10",
            "?",
            "02-05",
        ] {
            assert!(read(cell).is_err(), "{cell}");
        }
        for cell in ["2024-02-05", "5/2/24", "2-May", "2024-02-05 10:30:00"] {
            assert_eq!(read(cell), Err(CellFault::Date), "{cell}");
        }
    }

    #[test]
    fn a_trait_keeps_its_dice_and_its_sign() {
        for (cell, formula) in [
            ("2D4", "2D4"),
            ("-2", "-2"),
            ("13 (natural armor)", "13"),
            ("1d8−1", "1d8-1"),
            ("2d6+3 (10)", "2d6+3"),
            ("2-5", "d4 + 1"),
            ("0-2", "d3 - 1"),
            ("1-6", "d6"),
            ("3-3", "3"),
        ] {
            assert_eq!(read(cell).unwrap().amount.formula(), formula);
        }
    }

    #[test]
    fn only_a_formula_that_no_table_means_otherwise_is_kept() {
        for cell in ["2 * (d4 + 1)", "max(d6, d6)", "d6 / 2"] {
            assert_eq!(unmistakable_formula(cell).as_deref(), Some(cell));
        }
        for cell in ["1d4/1d4", "2d4 / 2d4", "1d8/19-20", "1/2", "2*3", "12*"] {
            assert_eq!(unmistakable_formula(cell), None, "{cell}");
        }
    }
}
