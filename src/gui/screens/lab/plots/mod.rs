//! Findings that are plots.

mod banded;
mod bars;
mod curves;
mod simulation;

pub use bars::{comparison, stat_weights};
pub use curves::{sweep, tuning};
pub use simulation::simulation;
