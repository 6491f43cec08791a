//! The components that a creature has in a war, beside those of a duel.

use bevy::prelude::*;

/// A creature's cell on the field.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, align(4))]
pub struct Position {
    /// From the west edge.
    pub x: u16,
    /// From the north edge.
    pub y: u16,
}

impl Position {
    /// The limits on a field's size keep both numbers within 16 bits.
    #[inline(always)]
    pub(super) fn of(cell: IVec2) -> Self {
        debug_assert!(cell.min_element() >= 0 && cell.max_element() <= u16::MAX.into());
        Self {
            x: cell.x as u16,
            y: cell.y as u16,
        }
    }

    #[inline(always)]
    pub(super) fn cell(self) -> IVec2 {
        IVec2::new(self.x.into(), self.y.into())
    }

    /// The word that holds it in a column of components.
    #[inline(always)]
    pub(super) fn as_word(self) -> i32 {
        let x = self.x.to_ne_bytes();
        let y = self.y.to_ne_bytes();
        i32::from_ne_bytes([x[0], x[1], y[0], y[1]])
    }
}

/// Which creature of its array a head is, from 1.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArrayPlace(pub u32);
