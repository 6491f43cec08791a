//! Which build of the program made some figures.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::printable;

/// Older files have only the version.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct BuildFacts {
    version: String,
    /// Cargo's.
    features: Option<Vec<String>>,
    /// Whether it is optimised, and has no debug assertions.
    release: Option<bool>,
}

impl BuildFacts {
    pub fn of_this_build() -> Self {
        let features = [
            ("gui", cfg!(feature = "gui")),
            ("sound", cfg!(feature = "sound")),
        ];
        let enabled = features.into_iter().filter(|&(_, is_on)| is_on);
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            features: Some(enabled.map(|(name, _)| name.into()).collect()),
            release: Some(cfg!(all(is_optimized, not(debug_assertions)))),
        }
    }
}

impl fmt::Display for BuildFacts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "version {}", printable(&self.version))?;
        match self.features.as_deref() {
            Some([]) => f.write_str(" with no features")?,
            Some(features) => write!(f, " with {}", printable(&features.join(" and ")))?,
            None => {}
        }
        if self.release == Some(false) {
            f.write_str(" (not a release build)")?;
        }
        Ok(())
    }
}
