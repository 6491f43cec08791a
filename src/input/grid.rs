//! Rows and cells, from delimited text or from a workbook.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use calamine::{Data, Reader, Sheets, XlsxError};
use csv::StringRecord;
use encoding_rs::Encoding;

use super::decode::{decode_as, is_workbook};
use super::{InputError, MAX_FILE_BYTES, Spot, decode_file, folded, read_bytes, unknown};
use crate::text::{grouped, quoted, shortened, spreadsheet_unguarded};
use crate::warnings::Warnings;

/// Put after the text. If it doesn't come out as a row, an open quote swallowed it.
const END: &str = "\0";
/// A workbook is compressed, so its size says little. An empty cell to the left of a full one counts as a byte.
const MAX_WORKBOOK_BYTES: usize = 4 * MAX_FILE_BYTES as usize;
const BYTES_A_CELL: usize = 16;

/// A row that isn't blank.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    /// As a spreadsheet shows it: blank lines count, breaks inside a cell don't.
    pub number: u32,
    pub cells: StringRecord,
}

impl Row {
    /// A cell's text without the space around it, and empty past the row's end.
    pub fn text(&self, column: usize) -> &str {
        spreadsheet_unguarded(trimmed(self.cells.get(column).unwrap_or_default()))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (0..self.cells.len()).map(|column| self.text(column))
    }

    pub fn spot(&self, file: u16, column: usize) -> Spot {
        Spot::Cell {
            file,
            row: self.number,
            column: column as u32,
        }
    }

    fn is_blank(&self) -> bool {
        self.texts().all(str::is_empty)
    }
}

pub(crate) fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}'))
}

/// One way in which a file may hold a table.
pub(crate) enum Grid {
    Text { text: Arc<str>, delimiter: u8 },
    Sheet { name: String, rows: Vec<Row> },
}

impl Grid {
    /// Text under each delimiter that it may have, or a workbook's sheets, of which `sheet` names one.
    pub fn read(
        path: &Path,
        sheet: Option<&str>,
        encoding: Option<&'static Encoding>,
        warnings: &Warnings,
    ) -> Result<Vec<Self>, InputError> {
        let bytes = read_bytes(path, MAX_FILE_BYTES)?;
        let grids = match (is_workbook(&bytes), sheet, encoding) {
            // The reader indexes into what a damaged file tells it.
            (true, ..) => std::panic::catch_unwind(|| sheets(&bytes, sheet))
                .unwrap_or_else(|_| Err(damaged("its parts don't fit together"))),
            (false, Some(sheet), _) => Err(InputError::new(format!(
                "this is text and no workbook, so it has no sheet {}",
                quoted(sheet)
            ))),
            (false, None, Some(encoding)) => {
                decode_as(&bytes, encoding).map(|text| Self::of_text(&text))
            }
            (false, None, None) => {
                let guesses = Warnings::default();
                let text = decode_file(&bytes, path.display(), &guesses);
                let advice = ", or name its encoding under [bestiary] or with new --encoding";
                warnings.extend(guesses.all().into_iter().map(|guess| guess + advice));
                text.map(|text| Self::of_text(&text))
            }
        };
        grids.map_err(|error| error.within(path.display()))
    }

    pub fn of_text(text: &str) -> Vec<Self> {
        let delimiters =
            declared_delimiter(text).map_or(b"\t,;".to_vec(), |delimiter| vec![delimiter]);
        let text: Arc<str> = format!("{text}\n{END}").into();
        delimiters
            .into_iter()
            .map(|delimiter| Self::Text {
                text: text.clone(),
                delimiter,
            })
            .collect()
    }

    pub fn sheet_name(&self) -> Option<&str> {
        match self {
            Self::Sheet { name, .. } => Some(name),
            Self::Text { .. } => None,
        }
    }

    pub fn delimiter(&self) -> Option<u8> {
        match self {
            Self::Text { delimiter, .. } => Some(*delimiter),
            Self::Sheet { .. } => None,
        }
    }

    /// A quote that never closes ends them with an error.
    pub fn rows(&self) -> Box<dyn Iterator<Item = Result<Row, InputError>> + '_> {
        match self {
            Self::Sheet { rows, .. } => Box::new(rows.iter().cloned().map(Ok)),
            Self::Text { text, delimiter } => Box::new(records(text, *delimiter)),
        }
    }

    /// The rows among which a header may stand, below titles and notes.
    pub fn opening_rows(&self) -> impl Iterator<Item = Row> {
        self.rows().map_while(Result::ok).take(100)
    }
}

/// The delimiter of a first line such as `sep=;`.
fn declared_delimiter(text: &str) -> Option<u8> {
    let line = text.lines().next()?.trim_start_matches('"').as_bytes();
    let delimiter = *line.get(4)?;
    (line[..4].eq_ignore_ascii_case(b"sep=") && delimiter.is_ascii()).then_some(delimiter)
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row, InputError>> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let mut number = 0;
    reader
        .into_records()
        .map_while(Result::ok)
        .filter_map(move |cells| {
            let start = cells
                .position()
                .map_or(0, |position| position.byte() as usize);
            number += 1 + text.as_bytes()[start..]
                .iter()
                .take_while(|&&byte| byte == b'\n')
                .count() as u32;
            let row = Row { number, cells };
            if row.cells.iter().eq([END]) || row.is_blank() {
                None
            } else if row.cells.as_slice().ends_with(END) {
                Some(Err(InputError::at(
                    row.spot(0, row.cells.len() - 1),
                    "a quote opens in this cell and never closes",
                )))
            } else {
                Some(Ok(row))
            }
        })
}

fn damaged(cause: impl ToString) -> InputError {
    InputError::new(format!(
        "it can't be read as a workbook ({}); save it again as .xlsx without a password, or as CSV",
        shortened(&cause.to_string(), 120)
    ))
}

fn sheets(bytes: &[u8], wanted: Option<&str>) -> Result<Vec<Grid>, InputError> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let mut names = workbook.sheet_names();
    if let Some(wanted) = wanted {
        let found = names
            .iter()
            .find(|name| folded(name.trim()) == folded(wanted.trim()));
        let missing =
            || InputError::new(unknown("sheet", wanted, names.iter().map(String::as_str)));
        names = vec![found.ok_or_else(missing)?.clone()];
    }
    let mut room = MAX_WORKBOOK_BYTES;
    let sheet = |name: String| {
        let mut rows: Vec<Row> = Vec::new();
        let mut cells: Vec<((u32, u32), String)> = Vec::new();
        let mut spend = |bytes: usize| -> Result<(), InputError> {
            room = room.checked_sub(bytes).ok_or_else(|| {
                let limit = grouped(MAX_WORKBOOK_BYTES >> 20);
                InputError::new(format!(
                    "its cells pass the limit of {limit} MiB; name one sheet, or trim it"
                ))
            })?;
            Ok(())
        };
        each_cell(&mut workbook, &name, |place, value| {
            let text = cell_text(value);
            spend(BYTES_A_CELL + text.len()).map(|()| cells.push((place, text)))
        })?;
        cells.sort_by_key(|&(place, _)| place);
        for cells in cells.chunk_by(|((a, _), _), ((b, _), _)| a == b) {
            let mut row = Row {
                number: cells[0].0.0.saturating_add(1),
                cells: StringRecord::new(),
            };
            for ((_, column), text) in cells {
                spend((*column as usize).saturating_sub(row.cells.len()) * size_of::<usize>())?;
                (row.cells.len()..*column as usize).for_each(|_| row.cells.push_field(""));
                row.cells.push_field(text);
            }
            rows.extend(Some(row).filter(|row| !row.is_blank()));
        }
        Ok(Grid::Sheet { name, rows })
    };
    names.into_iter().map(sheet).collect()
}

/// Visits the cells that hold anything, each with its row and column from 0.
fn each_cell(
    workbook: &mut Sheets<Cursor<&[u8]>>,
    sheet: &str,
    mut visit: impl FnMut((u32, u32), &Data) -> Result<(), InputError>,
) -> Result<(), InputError> {
    // A range is dense, and one stray cell in a far corner would make it vast.
    if let Sheets::Xlsx(workbook) = workbook {
        let mut reader = match workbook.worksheet_cells_reader(sheet) {
            Err(XlsxError::NotAWorksheet(_)) => return Ok(()),
            reader => reader.map_err(damaged)?,
        };
        while let Some(cell) = reader.next_cell().map_err(damaged)? {
            match cell.get_value().clone().into() {
                Data::Empty => {}
                value => visit(cell.get_position(), &value)?,
            }
        }
        return Ok(());
    }
    let range = workbook.worksheet_range(sheet).map_err(damaged)?;
    let (top, left) = range.start().unwrap_or_default();
    range
        .used_cells()
        .try_for_each(|(row, column, value)| visit((top + row as u32, left + column as u32), value))
}

fn cell_text(value: &Data) -> String {
    match value {
        // A formula leaves noise in the last digits.
        Data::Float(number) if (number - number.round()).abs() < 1e-9 => {
            format!("{:.0}", number.round() + 0.0)
        }
        // A spreadsheet turns 1/2 and 3-4 into dates, whose serial numbers must not pass for stats.
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => "a date or time".into(),
        other => other.to_string(),
    }
}
