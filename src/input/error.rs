use std::fmt;

use crate::text::{plural, printable, shortened};

const OTHERS_SHOWN: usize = 29;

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
}

impl Spot {
    /// Where `text` ends, if it starts here.
    pub fn after(self, text: &str) -> Self {
        let Self::Column { file, line, column } = self else {
            return self;
        };
        let step = |(line, column), c| {
            if c == '\n' {
                (line + 1, 1)
            } else {
                (line, column + 1)
            }
        };
        let (line, column) = text.chars().fold((line, column), step);
        Self::Column { file, line, column }
    }

    pub fn file(self) -> u16 {
        match self {
            Self::Column { file, .. } | Self::Cell { file, .. } => file,
            Self::Unknown | Self::Line(_) => 0,
        }
    }

    pub fn at_offset(text: &[u8], offset: usize) -> Self {
        Self::Line(
            1 + text
                .iter()
                .take(offset)
                .filter(|&&byte| byte == b'\n')
                .count() as u32,
        )
    }
}

/// A fault in something that a user wrote: where it is, and its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    source: Option<String>,
    spot: Spot,
    cause: String,
    /// Faults that were found with it, and are reported below it.
    others: Vec<Self>,
}

impl InputError {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self::at(Spot::Unknown, cause)
    }

    pub(crate) fn at(spot: Spot, cause: impl Into<String>) -> Self {
        Self {
            source: None,
            spot,
            cause: cause.into(),
            others: Vec::new(),
        }
    }

    /// Several faults as one report, if there is any.
    pub(crate) fn together(faults: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut faults = faults.into_iter();
        Some(faults.next()?.followed_by(faults))
    }

    pub(crate) fn followed_by(mut self, others: impl IntoIterator<Item = Self>) -> Self {
        for mut other in others {
            let mut rest = std::mem::take(&mut other.others);
            self.others.push(other);
            self.others.append(&mut rest);
        }
        self
    }

    pub(crate) fn prefaced(mut self, preface: &str) -> Self {
        self.cause.insert_str(0, preface);
        self
    }

    /// Names the file or flag that the fault is in, unless it has one.
    pub(crate) fn within(self, source: impl fmt::Display) -> Self {
        self.located(&|_| Some(source.to_string()))
    }

    /// Likewise where the source depends on the spot.
    pub(crate) fn located(self, source: &dyn Fn(Spot) -> Option<String>) -> Self {
        let others = self
            .others
            .into_iter()
            .map(|other| other.located(source))
            .collect();
        Self {
            source: self.source.or_else(|| source(self.spot)),
            others,
            ..self
        }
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
            (None, Spot::Column { line, column, .. }) => {
                write!(f, "line {line}, column {column}: ")?
            }
            (Some(source), Spot::Column { line, column, .. }) => {
                write!(f, "{source}, line {line}, column {column}: ")?
            }
            (source, Spot::Cell { row, column, .. }) => {
                let source = source.unwrap_or_else(|| "the bestiary".into());
                write!(
                    f,
                    "{source}, row {row}, column {}: ",
                    column_letters(column)
                )?;
            }
        }
        f.write_str(&printable(&self.cause))?;
        self.others
            .iter()
            .take(OTHERS_SHOWN)
            .try_for_each(|other| write!(f, "\n  {other}"))?;
        match self.others.len().saturating_sub(OTHERS_SHOWN) {
            0 => Ok(()),
            hidden => write!(f, "\n  and {}", plural(hidden, "more problem")),
        }
    }
}

impl std::error::Error for InputError {}

fn column_letters(column: u32) -> String {
    let mut letters = if column < 26 {
        String::new()
    } else {
        column_letters(column / 26 - 1)
    };
    letters.push(char::from(b'A' + (column % 26) as u8));
    letters
}
