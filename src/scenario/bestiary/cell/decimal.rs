//! Which mark a table puts before decimals, and so whether `1,500` is a thousand and a half.

use crate::input::{Row, TableGrid};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
    /// Commas separate cells, so they mark no decimals. A point may still group thousands.
    NotComma,
    Unknown,
}

impl DecimalMark {
    /// Reads the `decimal` key.
    pub fn named(mark: &str) -> Result<Self, String> {
        match mark {
            "." => Ok(Self::Point),
            "," => Ok(Self::Comma),
            _ => Err("decimal must be \".\" or \",\"".into()),
        }
    }

    /// What the numbers below a header agree on.
    pub fn of_table(grid: &TableGrid, header: &Row) -> Self {
        let mut has_point = false;
        let mut has_comma = false;
        // Whoever reads the rows reports a fault among them.
        for row in grid.rows_below(header).flatten() {
            for mark in row.texts().filter_map(Self::shown_by) {
                has_point |= mark == Self::Point;
                has_comma |= mark == Self::Comma;
            }
        }

        let commas_separate = grid.delimiter() == Some(b',') || header.is_json;
        match (has_point, has_comma) {
            (true, false) => Self::Point,
            _ if commas_separate => Self::NotComma,
            (false, true) => Self::Comma,
            _ => Self::Unknown,
        }
    }

    /// Whether a lone comma or point before three digits marks decimals, if that is known.
    pub(super) fn is_decimal(self, mark: char) -> Option<bool> {
        match self {
            Self::Point => Some(mark == '.'),
            Self::Comma => Some(mark == ','),
            Self::NotComma if mark == ',' => Some(false),
            Self::NotComma | Self::Unknown => None,
        }
    }

    /// The mark that a number such as `33,5`, `1.200,00` or `1.200.000` can be read with, if only one.
    fn shown_by(cell: &str) -> Option<Self> {
        let number = cell
            .trim_start_matches(['+', '-'])
            .trim_end_matches(['%', ' ']);
        if !number.contains(['.', ',']) {
            return None;
        }
        match (
            is_number_with(number, '.', ','),
            is_number_with(number, ',', '.'),
        ) {
            (true, false) => Some(Self::Point),
            (false, true) => Some(Self::Comma),
            _ => None,
        }
    }
}

fn is_number_with(text: &str, decimal_mark: char, thousands_mark: char) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, decimals) = text.split_once(decimal_mark).unwrap_or((text, "0"));
    let is_whole_number = match whole.split_once(thousands_mark) {
        None => is_digits(whole),
        Some((first, rest)) => {
            let opens_well = is_digits(first) && first.len() <= 3 && !first.starts_with('0');
            opens_well
                && rest
                    .split(thousands_mark)
                    .all(|group| is_digits(group) && group.len() == 3)
        }
    };
    is_whole_number && is_digits(decimals)
}

#[cfg(test)]
mod tests {
    use super::DecimalMark;

    #[test]
    fn only_a_number_that_reads_one_way_shows_the_mark() {
        for cell in ["33,5", "0,125", "1.200,00", "1.200.000", "12,5 %"] {
            assert_eq!(
                DecimalMark::shown_by(cell),
                Some(DecimalMark::Comma),
                "{cell}"
            );
        }
        for cell in ["0.25", "1,200.00", "1,200,000", "1200.000"] {
            assert_eq!(
                DecimalMark::shown_by(cell),
                Some(DecimalMark::Point),
                "{cell}"
            );
        }
        for cell in ["1,500", "1.500", "12", "1.2.2020", "1,2,3", "a,b", "1."] {
            assert_eq!(DecimalMark::shown_by(cell), None, "{cell}");
        }
    }
}
