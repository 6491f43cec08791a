//! A table's row, whatever kind of file it came from.

use crate::input::spot::Spot;
use crate::text::spreadsheet_unguarded;

/// A row that isn't blank. It stores only the cells that hold something, since JSON and workbooks are sparse.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    /// As a spreadsheet shows it: blank lines count, breaks inside a cell don't. JSON's header is 0.
    pub number: u32,
    /// How many cells it has, empty ones too.
    pub width: usize,
    pub is_json: bool,
    /// In the order of their columns.
    cells: Vec<(usize, CellContent)>,
}

#[derive(Clone, Debug)]
pub(super) enum CellContent {
    Text(String),
    /// A workbook's formula whose value was never worked out.
    Uncalculated,
}

impl CellContent {
    /// A number that was stored as one, in a form that can be read in only one way.
    pub fn number(number: f64) -> Self {
        // A formula leaves noise in the last digits.
        const NOISE: f64 = 1e-9;
        if (number - number.round()).abs() < NOISE {
            // Adding zero turns -0 into 0.
            return Self::Text(format!("{:.0}", number.round() + 0.0));
        }

        let mut text = number.to_string();
        // 1.125 could be taken for a thousand and more.
        if text
            .split_once('.')
            .is_some_and(|(_, decimals)| decimals.len() == 3)
        {
            text.push('0');
        }
        Self::Text(text)
    }

    pub fn percentage(share: f64) -> Self {
        Self::Text(format!("{}%", Self::number(share * 100.0).raw_text()))
    }

    pub fn raw_text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Uncalculated => "=",
        }
    }

    pub fn is_blank(&self) -> bool {
        self.text().is_empty()
    }

    fn text(&self) -> &str {
        spreadsheet_unguarded(trimmed(self.raw_text()))
    }
}

impl Row {
    /// `cells` come in the order of their columns.
    pub(super) fn new(number: u32, cells: impl IntoIterator<Item = (usize, CellContent)>) -> Self {
        let mut row = Self {
            number,
            ..Self::default()
        };
        for (column, content) in cells {
            debug_assert!(column >= row.width, "cells come in order");
            row.width = column + 1;
            if !content.is_blank() {
                row.cells.push((column, content));
            }
        }
        row
    }

    /// A cell's text without the space around it, and empty past the row's end.
    pub fn text(&self, column: usize) -> &str {
        self.content(column).map_or("", CellContent::text)
    }

    /// A cell's text with the space around it.
    pub fn raw_text(&self, column: usize) -> &str {
        self.content(column).map_or("", CellContent::raw_text)
    }

    /// The column and the text of each cell that isn't blank.
    pub fn cells(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells
            .iter()
            .map(|(column, content)| (*column, content.text()))
    }

    /// The text of each cell that isn't blank.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells().map(|(_, text)| text)
    }

    /// Whether the cell is a workbook's formula that has no stored value.
    pub fn is_uncalculated(&self, column: usize) -> bool {
        matches!(self.content(column), Some(CellContent::Uncalculated))
    }

    pub fn is_blank(&self) -> bool {
        self.cells.is_empty()
    }

    /// `file` is the table's number among its scenario's files.
    pub fn spot(&self, file: u16, column: usize) -> Spot {
        let row = self.number;
        if self.is_json {
            Spot::Entry { file, row }
        } else {
            Spot::Cell {
                file,
                row,
                column: column as u32,
            }
        }
    }

    fn content(&self, column: usize) -> Option<&CellContent> {
        let index = self
            .cells
            .binary_search_by_key(&column, |&(column, _)| column)
            .ok()?;
        Some(&self.cells[index].1)
    }
}

/// A cell without the spaces around it, those of no width included.
pub(crate) fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}'))
}

/// A workbook's sheet, or one of the tables in a JSON file.
pub(crate) struct NamedRows {
    /// A JSON file that is a table from its root has none.
    pub name: Option<String>,
    pub is_hidden: bool,
    pub rows: Vec<Row>,
}
