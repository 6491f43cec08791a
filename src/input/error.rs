use std::fmt;

use crate::text::{printable, shortened};

/// Where in a file something stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Spot {
    #[default]
    Unknown,
    Line(u32),
    /// Both count from 1, and columns count characters.
    Column {
        line: u32,
        column: u32,
    },
    /// A spreadsheet cell. Rows count from 1 and columns from 0.
    Cell {
        row: u32,
        column: u32,
    },
}

impl Spot {
    /// Where `text` ends, if it starts here.
    pub fn after(self, text: &str) -> Self {
        let Self::Column { line, column } = self else { return self };
        let step = |(line, column), c| if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
        let (line, column) = text.chars().fold((line, column), step);
        Self::Column { line, column }
    }

    pub fn at_offset(text: &[u8], offset: usize) -> Self {
        Self::Line(1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count() as u32)
    }
}

/// A fault in something that a user wrote: where it is, and its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    source: Option<String>,
    spot: Spot,
    cause: String,
}

impl InputError {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self::at(Spot::Unknown, cause)
    }

    pub(crate) fn at(spot: Spot, cause: impl Into<String>) -> Self {
        Self { source: None, spot, cause: cause.into() }
    }

    /// Names the file or flag that the fault is in, unless it has one.
    pub(crate) fn within(mut self, source: impl fmt::Display) -> Self {
        self.source.get_or_insert_with(|| source.to_string());
        self
    }

    pub(crate) fn moved_to(self, spot: Spot) -> Self {
        Self { spot, ..self }
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    pub(crate) fn spot(&self) -> Spot {
        self.spot
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = self.source.as_deref().map(|source| shortened(source, 240));
        match (source, self.spot) {
            (None, Spot::Unknown) => {}
            (None, Spot::Line(line)) => write!(f, "line {line}: ")?,
            (Some(source), Spot::Unknown) => write!(f, "{source}: ")?,
            (Some(source), Spot::Line(line)) => write!(f, "{source}, line {line}: ")?,
            (None, Spot::Column { line, column }) => write!(f, "line {line}, column {column}: ")?,
            (Some(source), Spot::Column { line, column }) => write!(f, "{source}, line {line}, column {column}: ")?,
            (source, Spot::Cell { row, column }) => {
                let source = source.unwrap_or_else(|| "the bestiary".into());
                write!(f, "{source}, row {row}, column {}: ", column_letters(column))?;
            }
        }
        f.write_str(&printable(&self.cause))
    }
}

impl std::error::Error for InputError {}

fn column_letters(column: u32) -> String {
    let mut letters = if column < 26 { String::new() } else { column_letters(column / 26 - 1) };
    letters.push(char::from(b'A' + (column % 26) as u8));
    letters
}
