//! Reads text whose cells are separated by commas, semicolons or tabs.

use std::sync::Arc;

use csv::StringRecord;

use super::row::{CellContent, Row};
use crate::input::error::InputError;

const USUAL_DELIMITERS: &[u8] = b"\t,;";
/// Put after the text. If it doesn't come out as a row, an open quote swallowed it.
const END_MARKER: &str = "\0";

/// A text, and one delimiter that it may have.
pub(crate) struct DelimitedText {
    text: Arc<str>,
    pub delimiter: u8,
}

impl DelimitedText {
    /// The text under the delimiter that it declares, or else under each usual one.
    pub fn candidates(text: &str) -> Vec<Self> {
        let delimiters = match declared_delimiter(text) {
            Some(delimiter) => vec![delimiter],
            None => USUAL_DELIMITERS.to_vec(),
        };
        let text: Arc<str> = format!("{text}\n{END_MARKER}").into();
        let candidate = |delimiter| Self {
            text: text.clone(),
            delimiter,
        };
        delimiters.into_iter().map(candidate).collect()
    }

    /// A quote that never closes ends them with an error.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row, InputError>> {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.delimiter)
            .from_reader(self.text.as_bytes());

        let mut number = 0;
        reader.into_records().filter_map(move |record| {
            let record = record.expect("text in memory, split at an ASCII delimiter, can be read");
            number += 1 + self.blank_lines_before(&record);
            row_of(number, &record).transpose()
        })
    }

    /// The csv crate passes over these, but a spreadsheet numbers them.
    fn blank_lines_before(&self, record: &StringRecord) -> u32 {
        let position = record
            .position()
            .expect("a record that was read has a position");
        let from_there = &self.text.as_bytes()[position.byte() as usize..];
        from_there.iter().take_while(|&&byte| byte == b'\n').count() as u32
    }
}

/// The delimiter of a first line such as `sep=;`.
fn declared_delimiter(text: &str) -> Option<u8> {
    let line = text.lines().next()?.trim_start_matches('"');
    let (declaration, rest) = line.split_at_checked("sep=".len())?;
    if !declaration.eq_ignore_ascii_case("sep=") {
        return None;
    }
    rest.bytes().next().filter(u8::is_ascii)
}

/// Gives `None` for a blank row.
fn row_of(number: u32, record: &StringRecord) -> Result<Option<Row>, InputError> {
    let cells = record.iter().map(|text| CellContent::Text(text.into()));
    let row = Row::new(number, cells.enumerate());

    if row.is_blank() || record.iter().eq([END_MARKER]) {
        Ok(None)
    } else if record.as_slice().ends_with(END_MARKER) {
        let last_cell = row.spot(0, row.width - 1);
        Err(InputError::at(
            last_cell,
            "a quote opens in this cell and never closes",
        ))
    } else {
        Ok(Some(row))
    }
}
