//! Where a blow comes from, as a formula reads it.

use super::number::Number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Approach<N> {
    /// To the opponent, in cells, rounded up.
    pub distance: N,
    /// 0 from the front of the victim's regiment, 1 from a side, and 2 from behind.
    pub flank: N,
}

impl<N: Number> Approach<N> {
    /// Face to face and in contact, as in any duel.
    pub fn head_on(lanes: N) -> Self {
        Self {
            distance: lanes.splat(1),
            flank: lanes.splat(0),
        }
    }
}
