//! What a foe has picked, as the number that its vitals hold.

use super::moves::Move;

/// A foe's `intent` while it has picked nothing. One with no strategy never has another.
pub(crate) const NO_INTENT: i32 = 0;
/// No rule has fitted, so it takes the next move of its pattern.
pub(crate) const PATTERN_INTENT: i32 = 1;

/// A foe's `intent` once a rule has picked a move.
pub(crate) fn intent_of(choice: Move) -> i32 {
    PATTERN_INTENT + 1 + choice.index() as i32
}

/// Undoes [`intent_of`].
#[inline(always)]
pub(crate) fn intended_move(intent: i32) -> Option<Move> {
    (intent > PATTERN_INTENT).then(|| Move((intent - PATTERN_INTENT - 1) as u16))
}
