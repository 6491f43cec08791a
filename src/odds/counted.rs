//! Solving within a budget of work, so that every machine gives the same bounds.

use super::budget::Budget;
use super::{Aim, Bracket, Limits, narrow};
use crate::progress::Progress;
use crate::scenario::Lineup;
use crate::strategy::Strategy;

/// A strategy can be simulated instead, so it gets less than best play.
const STRATEGY_WORK: u64 = 200_000_000;
const BEST_PLAY_WORK: u64 = 3_000_000_000;

impl Bracket {
    /// The chance that a strategy wins, or without one that best play does. It is wider than `tolerance` if the
    /// fight is too large, or the work is cancelled.
    pub(crate) fn within_budget(
        lineup: &Lineup,
        strategy: Option<&Strategy>,
        tolerance: f64,
        progress: &Progress,
    ) -> Self {
        let work = if strategy.is_some() {
            STRATEGY_WORK
        } else {
            BEST_PLAY_WORK
        };
        let (limits, budget) = (
            Limits {
                tolerance,
                ..Limits::default()
            },
            Budget::new(None, work, &progress.part()),
        );
        narrow(lineup, strategy, &limits, Aim::Bracket, 1.0, &budget).chance()
    }
}
