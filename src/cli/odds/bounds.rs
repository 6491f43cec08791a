//! A chance's bounds in words, and why they may be wide.

use crate::odds::{Bracket, Shortfall};

/// They are rounded outwards, so that they still hold.
pub fn between_text(chance: Bracket) -> String {
    let lower = (chance.lower * 1e10).floor() / 1e10;
    let upper = (chance.upper * 1e10).ceil() / 1e10;
    format!("between {lower:.10} and {upper:.10}")
}

pub fn wide_bounds_warning(shortfall: Option<Shortfall>, finest_width: f64) -> Option<String> {
    const ESTIMATE: &str = "`dwemthy sim` gives an estimate.";

    let why = match shortfall? {
        Shortfall::Cancelled => format!("it was interrupted. {ESTIMATE}"),
        Shortfall::Memory => {
            format!("the solver reached its memory limit (--memory-limit raises it). {ESTIMATE}")
        }
        Shortfall::Time | Shortfall::Work => {
            format!("the solver reached its time limit (--time-limit raises it). {ESTIMATE}")
        }
        Shortfall::Outcomes => format!("a move has too many outcomes to count. {ESTIMATE}"),
        Shortfall::Rounding => format!(
            "rounding allows about {:.0e} in this fight; ask for a larger --tolerance.",
            finest_width
        ),
    };
    Some(format!(
        "the bounds hold, but are wider than the tolerance: {why}"
    ))
}
