//! What either solver is asked, and what it has found so far.

use super::bracket::Bracket;
use super::budget::Budget;
use super::limits::Limits;
use crate::scenario::Lineup;
use crate::strategy::Strategy;

#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub lineup: &'a Lineup,
    /// `None` for best play.
    pub strategy: Option<&'a Strategy>,
    pub aim: Aim,
    /// For the tolerance and the memory. Time is the budget's affair.
    pub limits: &'a Limits,
    pub budget: &'a Budget,
}

/// What a solve is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    /// Both bounds, counting limits that play only approaches, as by farming ever more life.
    Bracket,
    /// Moves that really win with the chance `target`, within the tolerance. The lower bound is
    /// what the tables' own moves attain, and no upper bound is sought.
    Policy { target: f64 },
}

/// What the rounds so far have proved. It holds true wherever the solve is stopped.
pub(super) struct Proved<Tables> {
    pub bracket: Bracket,
    /// About the narrowest bracket that rounding allows.
    pub finest_width: f64,
    /// `None` until a round has been finished.
    pub tables: Option<Tables>,
}

impl<Tables> Proved<Tables> {
    pub fn nothing(aim: Aim) -> Self {
        let upper = match aim {
            Aim::Bracket => 1.0,
            Aim::Policy { target } => target,
        };
        Self {
            bracket: Bracket { lower: 0.0, upper },
            finest_width: 0.0,
            tables: None,
        }
    }
}
