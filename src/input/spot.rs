//! A place in a user's file.

use std::fmt;

/// Where in a file something stands. `file` numbers the files of one scenario, whose own is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Spot {
    #[default]
    Unknown,
    Line(u32),
    /// Both count from 1, and columns count characters.
    Column {
        file: u16,
        line: u32,
        column: u32,
    },
    /// A spreadsheet cell. Rows count from 1 and columns from 0.
    Cell {
        file: u16,
        row: u32,
        column: u32,
    },
    /// An entry of a JSON table, from 1.
    Entry {
        file: u16,
        row: u32,
    },
}

impl Spot {
    /// The line that holds a byte of a text.
    pub fn at_offset(text: &[u8], offset: usize) -> Self {
        let before = text.iter().take(offset);
        let line_breaks = before.filter(|&&byte| byte == b'\n').count();
        Self::Line(1 + line_breaks as u32)
    }

    /// Where `text` ends, if it starts here.
    pub fn after(mut self, text: &str) -> Self {
        if let Self::Column { line, column, .. } = &mut self {
            for character in text.chars() {
                if character == '\n' {
                    *line += 1;
                    *column = 1;
                } else {
                    *column += 1;
                }
            }
        }
        self
    }

    pub fn file(self) -> u16 {
        match self {
            Self::Column { file, .. } | Self::Cell { file, .. } | Self::Entry { file, .. } => file,
            Self::Unknown | Self::Line(_) => 0,
        }
    }

    /// The number of its row, if it is in a table.
    pub fn table_row(self) -> Option<u32> {
        match self {
            Self::Cell { row, .. } | Self::Entry { row, .. } => Some(row),
            Self::Unknown | Self::Line(_) | Self::Column { .. } => None,
        }
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unknown => Ok(()),
            Self::Line(line) => write!(f, "line {line}"),
            Self::Column { line, column, .. } => write!(f, "line {line}, column {column}"),
            Self::Cell { row, column, .. } => {
                write!(f, "row {row}, column {}", column_letters(column))
            }
            Self::Entry { row, .. } => write!(f, "entry {row}"),
        }
    }
}

/// A column's name in a spreadsheet: A to Z, then AA.
fn column_letters(column: u32) -> String {
    let mut letters = if column < 26 {
        String::new()
    } else {
        column_letters(column / 26 - 1)
    };
    letters.push(char::from(b'A' + (column % 26) as u8));
    letters
}
