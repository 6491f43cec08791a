//! A move in one byte, for tables that hold one in each of millions of cells.

use crate::rules::Move;

/// One of [`Move::ALL`], which are all that a classic hero has.
#[derive(Clone, Copy)]
pub(super) struct PackedMove(u8);

impl PackedMove {
    #[inline(always)]
    pub fn new(choice: Move) -> Self {
        debug_assert!(choice.is_built_in_for_hero());
        Self(choice.index() as u8)
    }

    #[inline(always)]
    pub fn unpack(self) -> Move {
        Move::ALL[usize::from(self.0)]
    }
}
