//! Doubts about an answer. They never stop the work, and the terminal and the window show the same ones.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::text::printable;

/// Gathers warnings, each once. Clones share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings {
    given: Arc<Mutex<Vec<String>>>,
    echo: Option<fn(&str)>,
}

impl Warnings {
    /// Also hands each to `echo` as it is given.
    pub fn echoing(echo: fn(&str)) -> Self {
        Self {
            echo: Some(echo),
            ..Self::default()
        }
    }

    pub fn add(&self, warning: impl AsRef<str>) {
        let warning = printable(warning.as_ref()).into_owned();
        let mut given = self.given();
        if given.contains(&warning) {
            return;
        }
        if let Some(echo) = self.echo {
            echo(&warning);
        }
        given.push(warning);
    }

    pub fn extend(&self, warnings: impl IntoIterator<Item = impl AsRef<str>>) {
        for warning in warnings {
            self.add(warning);
        }
    }

    /// Those given so far, in order.
    pub fn all(&self) -> Vec<String> {
        self.given().clone()
    }

    fn given(&self) -> MutexGuard<'_, Vec<String>> {
        self.given.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
