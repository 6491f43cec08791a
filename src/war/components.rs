//! The components that a creature has in a war, beside those of a duel.

use bevy::prelude::*;

/// A creature's cell on the field.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    pub(super) fn new(x: usize, y: usize) -> Self {
        debug_assert!(x.max(y) <= usize::from(u16::MAX));
        Self {
            x: x as u16,
            y: y as u16,
        }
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
