//! Who is left: in all, and by regiment.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::rules::Side;

/// A war's numbers so far.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[reflect(Resource)]
#[non_exhaustive]
pub struct Census {
    /// The ticks played.
    pub tick: u64,
    /// The heroes on the field.
    pub heroes: u64,
    /// The arrays on the field.
    pub arrays: u64,
    /// The creatures left in those arrays.
    pub foes: u64,
    /// The turns fought. Where blows land together, each action is one.
    pub turns: u64,
}

impl Census {
    pub(super) fn standing_mut(&mut self, side: Side) -> &mut u64 {
        match side {
            Side::Hero => &mut self.heroes,
            Side::Array => &mut self.arrays,
        }
    }
}

/// One regiment's numbers, named as the JSON report names them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RegimentCensus {
    pub name: String,
    pub side: Side,
    /// Its heroes, or arrays, in all.
    pub mustered: u64,
    /// Those of them that are dead, or empty.
    pub lost: u64,
    /// Those that have left the field in a rout.
    pub fled: u64,
    /// Those that are still to arrive.
    pub waiting: u64,
    /// This counts every creature of an array.
    pub creatures_lost: u64,
    /// The ticks that had been played when it routed.
    pub routed_at: Option<u64>,
}

impl RegimentCensus {
    /// Before any of it has arrived.
    pub(super) fn new(name: &str, side: Side, mustered: u64) -> Self {
        Self {
            name: name.to_owned(),
            side,
            mustered,
            lost: 0,
            fled: 0,
            waiting: mustered,
            creatures_lost: 0,
            routed_at: None,
        }
    }

    /// Those on the field.
    pub fn standing(&self) -> u64 {
        self.mustered - self.lost - self.fled - self.waiting
    }

    #[inline(always)]
    pub fn is_routed(&self) -> bool {
        self.routed_at.is_some()
    }

    /// Whether it is wiped out or routed.
    pub fn is_beaten(&self) -> bool {
        self.is_routed() || self.lost == self.mustered
    }
}
