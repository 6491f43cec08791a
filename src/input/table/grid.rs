//! Opens a table's file, and offers each way in which it may hold a table.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::Encoding;

use super::delimited::DelimitedText;
use super::row::{NamedRows, Row};
use super::{json, workbook};
use crate::input::decode::{decode_as, decode_file, is_workbook};
use crate::input::error::InputError;
use crate::input::file::{MAX_FILE_BYTES, read_bytes};
use crate::text::quoted;
use crate::warnings::Warnings;

/// How many rows of titles and notes a header may stand among.
const OPENING_ROWS: usize = 100;

/// One way in which a file may hold a table.
pub(crate) enum TableGrid {
    Delimited(DelimitedText),
    Sheet(NamedRows),
    /// Its first row is the header, of paths such as `base.HP`.
    Json(NamedRows),
}

impl TableGrid {
    /// Text under each delimiter that it may have, or the tables of a workbook or of JSON, of which `sheet` names one.
    /// Visible sheets come first.
    pub fn read(
        path: &Path,
        sheet: Option<&str>,
        encoding: Option<&'static Encoding>,
        warnings: &Warnings,
    ) -> Result<Vec<Self>, InputError> {
        let bytes = read_bytes(path, MAX_FILE_BYTES)?;
        let grids = if is_workbook(&bytes) {
            workbook::read(&bytes, sheet)
                .map(|sheets| sheets.into_iter().map(Self::Sheet).collect())
        } else {
            text_of(&bytes, path, encoding, warnings).and_then(|text| Self::of_text(&text, sheet))
        };
        grids.map_err(|error| error.within(path.display()))
    }

    pub fn of_text(text: &str, sheet: Option<&str>) -> Result<Vec<Self>, InputError> {
        if json::looks_like_json(text) {
            let tables = json::tables(text, sheet)?;
            return Ok(tables.into_iter().map(Self::Json).collect());
        }
        if let Some(sheet) = sheet {
            let cause = format!(
                "this is text and no workbook, so it has no sheet {}",
                quoted(sheet)
            );
            return Err(InputError::new(cause));
        }
        Ok(DelimitedText::candidates(text)
            .into_iter()
            .map(Self::Delimited)
            .collect())
    }

    pub fn sheet_name(&self) -> Option<&str> {
        match self {
            Self::Sheet(table) | Self::Json(table) => table.name.as_deref(),
            Self::Delimited(_) => None,
        }
    }

    pub fn is_hidden(&self) -> bool {
        matches!(self, Self::Sheet(sheet) if sheet.is_hidden)
    }

    pub fn delimiter(&self) -> Option<u8> {
        match self {
            Self::Delimited(text) => Some(text.delimiter),
            Self::Sheet(_) | Self::Json(_) => None,
        }
    }

    /// A quote that never closes ends them with an error.
    pub fn rows(&self) -> Box<dyn Iterator<Item = Result<Cow<'_, Row>, InputError>> + '_> {
        match self {
            Self::Delimited(text) => Box::new(text.rows().map(|row| row.map(Cow::Owned))),
            Self::Sheet(table) | Self::Json(table) => {
                Box::new(table.rows.iter().map(|row| Ok(Cow::Borrowed(row))))
            }
        }
    }

    /// The rows below a header, less those that repeat it, as on each page of a printed table.
    pub fn rows_below<'g>(
        &'g self,
        header: &Row,
    ) -> impl Iterator<Item = Result<Cow<'g, Row>, InputError>> {
        let is_data = |row: &Row| {
            let repeats_header = row
                .cells()
                .all(|(column, text)| text == header.text(column));
            row.number > header.number && !repeats_header
        };
        self.rows()
            .filter(move |row| row.as_deref().map_or(true, is_data))
    }

    /// The rows that could be the header. A fault among them is left for whoever reads on to report.
    pub fn header_candidates(&self) -> impl Iterator<Item = Cow<'_, Row>> {
        let count = match self {
            Self::Json(_) => 1,
            Self::Delimited(_) | Self::Sheet(_) => OPENING_ROWS,
        };
        self.rows().map_while(Result::ok).take(count)
    }
}

fn text_of(
    bytes: &[u8],
    path: &Path,
    encoding: Option<&'static Encoding>,
    warnings: &Warnings,
) -> Result<String, InputError> {
    if let Some(encoding) = encoding {
        return decode_as(bytes, encoding);
    }

    let guesses = Warnings::default();
    let text = decode_file(bytes, path.display(), &guesses)?;
    let advice = ", or name its encoding under [bestiary] or with new --encoding";
    warnings.extend(guesses.all().into_iter().map(|guess| guess + advice));
    Ok(text)
}
