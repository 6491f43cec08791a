//! The components that a creature has in a war, beside those of a duel.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::battle::{CreatureId, Identity};

/// Tells a war's creatures from whatever else an app's world holds.
pub(super) type OnField = (With<Identity>, With<Position>);
pub(super) type HeroTable = (OnField, Without<ArrayPlace>);
pub(super) type HeadTable = (OnField, With<ArrayPlace>);

/// A creature's cell on the field.
#[derive(
    Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize,
)]
#[reflect(Component)]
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

    /// To a cell of the field. It is one addition, since neither number then overflows.
    #[inline(always)]
    pub(super) fn step(&mut self, step: IVec2) {
        let both = u32::from(self.x) | u32::from(self.y) << 16;
        let both = both.wrapping_add_signed(step.x + (step.y << 16));
        self.x = both as u16;
        self.y = (both >> 16) as u16;
    }
}

/// Which creature of its array a head is, from 1.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct ArrayPlace(pub u32);

/// A hero, or one foe of an array. All foes of an array have one id, and one entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CreatureRef {
    /// As its [`Identity`] gives it.
    pub id: CreatureId,
    /// In its array, from 1. It is 0 for a hero.
    pub place: u32,
}
