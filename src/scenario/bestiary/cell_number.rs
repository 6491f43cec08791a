//! Whole numbers as spreadsheets format them.

use crate::input::scientific;

const NOT_A_NUMBER: &str = "is not a whole number";
const TOO_LARGE: &str = "is far past its limit";

/// Why a number that was read may not be the one that was meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    /// Scientific notation that leaves digits out.
    Rounded,
    /// One comma before three digits.
    Comma,
    /// Dice whose mean isn't whole.
    Mean,
    /// Words after the number, without brackets.
    Words,
    Placeholder,
}

impl Doubt {
    /// Follows the value that a cell was read as.
    pub const fn why(self) -> &'static str {
        match self {
            Self::Rounded => "but it may have been rounded; format the column as plain numbers",
            Self::Comma => {
                "but in a sheet like this the comma may mark decimals; write it without one"
            }
            Self::Mean => "which is the mean of its dice, rounded down",
            Self::Words => "without the words after it",
            Self::Placeholder => "so the value is inherited",
        }
    }
}

/// Reads `1200`, `1,200`, `1 200`, `1.200.000`, `33.0` and the like, or gives the end of a sentence on why not.
pub(super) fn whole_number(cell: &str) -> Result<(i64, Option<Doubt>), &'static str> {
    let cell = cell
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(cell);
    let cell = cell.strip_prefix(['+', '\'']).unwrap_or(cell);
    let (sign, cell) = cell
        .strip_prefix(['-', '−'])
        .map_or((1, cell), |rest| (-1, rest));
    let groups: Vec<&str> = cell.split(|c: char| !c.is_ascii_digit()).collect();
    let mut marks: Vec<char> = cell.chars().filter(|c| !c.is_ascii_digit()).collect();
    if marks.iter().any(|mark| matches!(mark, 'e' | 'E')) && !groups[0].is_empty() {
        let (number, is_in_full) = scientific(cell).ok_or(NOT_A_NUMBER)?;
        return Ok((
            sign * i64::try_from(number).map_err(|_| TOO_LARGE)?,
            (!is_in_full).then_some(Doubt::Rounded),
        ));
    }
    if groups.iter().any(|group| group.is_empty()) {
        return Err(NOT_A_NUMBER);
    }

    let (&last, mut whole) = (&groups[groups.len() - 1], &groups[..]);
    let could_be_thousands = last.len() == 3 && groups[0].len() <= 3 && !groups[0].starts_with('0');
    if marks == ['.'] && could_be_thousands {
        return Err("is ambiguous: the point may mark decimals or thousands; write it without one");
    }
    let doubt = (marks == [','] && could_be_thousands).then_some(Doubt::Comma);
    if let Some(&mark @ ('.' | ',')) = marks.last() {
        let is_decimal = !could_be_thousands || marks[0] != mark;
        if is_decimal {
            marks.pop();
            whole = &groups[..groups.len() - 1];
            if last.bytes().any(|digit| digit != b'0') || marks.contains(&mark) {
                return Err(NOT_A_NUMBER);
            }
        }
    }
    let groups_thousands =
        |mark: char| mark.is_whitespace() || matches!(mark, ',' | '.' | '\'' | '’' | '_');
    let well_grouped = marks
        .iter()
        .all(|&mark| mark == marks[0] && groups_thousands(mark))
        && whole[1..].iter().all(|group| group.len() == 3)
        && (marks.is_empty() || whole[0].len() <= 3);
    if !well_grouped {
        return Err(NOT_A_NUMBER);
    }
    whole
        .concat()
        .parse::<i64>()
        .map(|number| (sign * number, doubt))
        .map_err(|_| TOO_LARGE)
}

#[cfg(test)]
mod tests {
    use super::{Doubt, whole_number};

    #[test]
    fn formats_of_one_number_read_alike() {
        let forms = [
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
        ];
        for form in forms {
            assert_eq!(
                whole_number(form).map(|(number, _)| number),
                Ok(1200),
                "{form}"
            );
        }
        assert_eq!(whole_number("1.200.000"), Ok((1_200_000, None)));
        assert_eq!(whole_number("1.2E+03"), Ok((1200, Some(Doubt::Rounded))));
        assert_eq!(whole_number("1.200E+03"), Ok((1200, None)));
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
            assert!(whole_number(form).is_err(), "{form}");
        }
    }
}
