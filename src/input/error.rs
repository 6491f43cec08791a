//! The error for anything that a user wrote.

use std::fmt;

use super::spot::Spot;
use crate::text::{plural, printable, shortened};

/// How many faults are listed below the first.
const OTHERS_SHOWN: usize = 29;
const SOURCE_LENGTH_SHOWN: usize = 240;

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
        let others = self.others.into_iter();
        Self {
            source: self.source.or_else(|| source(self.spot)),
            others: others.map(|other| other.located(source)).collect(),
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
        let source = match &self.source {
            Some(source) => Some(shortened(source, SOURCE_LENGTH_SHOWN)),
            None if self.spot.table_row().is_some() => Some("the bestiary".into()),
            None => None,
        };
        match (source, self.spot) {
            (None, Spot::Unknown) => {}
            (None, spot) => write!(f, "{spot}: ")?,
            (Some(source), Spot::Unknown) => write!(f, "{source}: ")?,
            (Some(source), spot) => write!(f, "{source}, {spot}: ")?,
        }
        f.write_str(&printable(&self.cause))?;

        for other in self.others.iter().take(OTHERS_SHOWN) {
            write!(f, "\n  {other}")?;
        }
        match self.others.len().saturating_sub(OTHERS_SHOWN) {
            0 => Ok(()),
            hidden => write!(f, "\n  and {}", plural(hidden, "more problem")),
        }
    }
}

impl std::error::Error for InputError {}
