//! Whole numbers as spreadsheets format them.

use super::decimal::DecimalMark;
use crate::input::ScientificNumber;

/// Why a cell can't be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellFault {
    NoAmount,
    NotWhole,
    TooLarge,
    AmbiguousMark,
    Date,
    Uncalculated,
}

impl CellFault {
    /// Follows the cell's text in a message.
    pub const fn why(self) -> &'static str {
        match self {
            Self::NoAmount => "is not a whole number, a range or dice",
            Self::NotWhole => "is not a whole number",
            Self::TooLarge => "is far past its limit",
            Self::AmbiguousMark => {
                "is ambiguous: its mark may be for decimals or thousands; say decimal = \".\" or \",\" under [bestiary], or new --decimal"
            }
            Self::Date => {
                "is a date, which a spreadsheet makes of 2-5 or 1/2; format the column as text, and type it again"
            }
            Self::Uncalculated => {
                "is a formula with no stored value; open the workbook in a spreadsheet, and save it"
            }
        }
    }
}

/// Why a number that was read may not be the one that was meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CellDoubt {
    /// Scientific notation that leaves digits out.
    Rounded,
    /// Words after the number, without brackets.
    Words,
}

impl CellDoubt {
    /// Follows the value that a cell was read as.
    pub const fn why(self) -> &'static str {
        match self {
            Self::Rounded => "but it may have been rounded; format the column as plain numbers",
            Self::Words => "without the words after it",
        }
    }
}

/// Reads `1200`, `1,200`, `1 200`, `1.200.000`, `33.0` and the like.
pub(super) fn whole_number(
    cell: &str,
    decimal: DecimalMark,
) -> Result<(i64, Option<CellDoubt>), CellFault> {
    // `="12"` and `'12` are how a spreadsheet is told to keep a number as text.
    let quoted = cell
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'));
    let cell = quoted.unwrap_or(cell);
    let cell = cell.strip_prefix(['+', '\'']).unwrap_or(cell);
    let (sign, unsigned) = match cell.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, cell),
    };

    if unsigned.starts_with(|c: char| c.is_ascii_digit()) && unsigned.contains(['e', 'E']) {
        let number = ScientificNumber::parse(unsigned).ok_or(CellFault::NoAmount)?;
        let value = i64::try_from(number.value).map_err(|_| CellFault::TooLarge)?;
        let doubt = if number.has_every_digit {
            None
        } else {
            Some(CellDoubt::Rounded)
        };
        return Ok((sign * value, doubt));
    }
    Ok((sign * grouped_number(unsigned, decimal)?, None))
}

/// Reads groups of digits with a mark between each two.
fn grouped_number(text: &str, decimal: DecimalMark) -> Result<i64, CellFault> {
    let mut groups: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).collect();
    let mut marks: Vec<char> = text.chars().filter(|c| !c.is_ascii_digit()).collect();
    if groups.iter().any(|group| group.is_empty()) {
        return Err(CellFault::NoAmount);
    }

    let mut decimals = "";
    if ends_in_decimals(&groups, &marks, decimal)? {
        decimals = groups.pop().expect("a mark has a group after it");
        if marks.pop().is_some_and(|mark| marks.contains(&mark)) {
            return Err(CellFault::NoAmount);
        }
    }

    let is_thousands_mark =
        |mark: char| mark.is_whitespace() || matches!(mark, ',' | '.' | '\'' | '’' | '_');
    let is_well_grouped = marks
        .iter()
        .all(|&mark| mark == marks[0] && is_thousands_mark(mark))
        && groups[1..].iter().all(|group| group.len() == 3)
        && (marks.is_empty() || groups[0].len() <= 3);
    if !is_well_grouped {
        return Err(CellFault::NoAmount);
    }
    if decimals.bytes().any(|digit| digit != b'0') {
        return Err(CellFault::NotWhole);
    }
    groups.concat().parse().map_err(|_| CellFault::TooLarge)
}

fn ends_in_decimals(
    groups: &[&str],
    marks: &[char],
    decimal: DecimalMark,
) -> Result<bool, CellFault> {
    let Some(&last_mark @ ('.' | ',')) = marks.last() else {
        return Ok(false);
    };
    let first = groups[0];
    let last = groups[groups.len() - 1];
    let could_be_thousands =
        last.len() == 3 && first.len() <= 3 && !first.starts_with('0') && marks[0] == last_mark;

    if could_be_thousands && marks.len() == 1 {
        decimal
            .is_decimal(last_mark)
            .ok_or(CellFault::AmbiguousMark)
    } else {
        Ok(!could_be_thousands)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cell: &str) -> Result<(i64, Option<CellDoubt>), CellFault> {
        whole_number(cell, DecimalMark::NotComma)
    }

    #[test]
    fn formats_of_one_number_read_alike() {
        for form in [
            "1200",
            "1,200",
            "1 200",
            "1\u{A0}200",
            "1\u{202F}200",
            "1'200",
            "1200.0",
            "1200,00",
            "1,200.00",
            "1.200,00",
            "1200.000",
            "+1200",
            "1.200E+03",
            "1.200000000000000000e+03",
        ] {
            assert_eq!(read(form), Ok((1200, None)), "{form}");
        }
        assert_eq!(read("1.200.000"), Ok((1_200_000, None)));
        assert_eq!(read("1.2E+03"), Ok((1200, Some(CellDoubt::Rounded))));
    }

    #[test]
    fn doubtful_numbers_are_refused() {
        for form in [
            "1.200",
            "33.000",
            "33.5",
            "33,5",
            "1,20",
            "1,20,0",
            "0,500",
            "12 34",
            "1.2005E+03",
            "1.200E-03",
            "5%",
            "",
            ".",
            "ten",
            "1.200.0",
        ] {
            assert!(read(form).is_err(), "{form}");
        }
    }

    #[test]
    fn a_lone_mark_follows_the_table() {
        for (cell, decimal, expected) in [
            ("2,000", DecimalMark::Point, Ok(2000)),
            ("2,000", DecimalMark::Comma, Ok(2)),
            ("2.000", DecimalMark::Comma, Ok(2000)),
            ("1,500", DecimalMark::Comma, Err(CellFault::NotWhole)),
            ("2,000", DecimalMark::Unknown, Err(CellFault::AmbiguousMark)),
        ] {
            assert_eq!(
                whole_number(cell, decimal).map(|(number, _)| number),
                expected,
                "{cell}"
            );
        }
    }
}
