//! What each engine gives a thread to play runs with.

use std::ops::Range;

use super::tally::Tally;
use crate::progress::Progress;
use crate::rules::lanes::pool::CAPACITY;

/// One thread's engine.
pub(super) trait RunPlayer {
    /// Fewer runs than this aren't worth a thread.
    const MIN_CLAIM: u64;

    /// Adds the runs to the tally. After a cancellation the tally is incomplete, and the player
    /// spent.
    fn play(
        &mut self,
        runs: Range<u64>,
        tally: &mut Tally,
        progress: &Progress,
    ) -> Result<(), RunsCancelled>;
}

pub(super) struct RunsCancelled;

impl RunsCancelled {
    #[inline(always)]
    pub fn check(progress: &Progress) -> Result<(), Self> {
        if progress.is_cancelled() {
            Err(Self)
        } else {
            Ok(())
        }
    }
}

/// Runs in batches that fit a pool, and that share the high word of their numbers.
pub(super) fn batches(mut runs: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    std::iter::from_fn(move || {
        if runs.is_empty() {
            return None;
        }
        let start = runs.start;
        let end_of_pool = start.saturating_add(CAPACITY as u64);
        let end_of_high_word = (start | u64::from(u32::MAX)).saturating_add(1);
        runs.start = runs.end.min(end_of_pool).min(end_of_high_word);
        Some(start..runs.start)
    })
}
