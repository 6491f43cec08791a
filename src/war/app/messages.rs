//! What a war tells an app.

use bevy::prelude::*;

use crate::war::command::Winner;
use crate::war::components::{CreatureRef, Position};

/// A hero has died, or one foe of an array. In an array the next foe then has its entity.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fell {
    /// It has been despawned, unless another foe has stepped up.
    pub entity: Entity,
    /// Its id, and its place if it was a foe.
    pub who: CreatureRef,
    /// Where it died.
    pub position: Position,
    /// It is gone once so many ticks have been played.
    pub tick: u64,
    /// `None` if the app has killed it, or unless the plan asks for `detail`.
    pub killer: Option<CreatureRef>,
}

/// A routed hero, or a head with the rest of its array, has left the field.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fled {
    /// It has been despawned.
    pub entity: Entity,
    /// Its id, and its place if it was a foe.
    pub who: CreatureRef,
    /// Where it was last.
    pub position: Position,
    /// It is gone once so many ticks have been played.
    pub tick: u64,
}

/// A regiment's morale has broken.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Routed {
    /// Its name.
    pub regiment: String,
}

/// The war is over.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WarEnded {
    /// `None` for a draw or a stalemate.
    pub winner: Option<Winner>,
}

/// Whether the war is over, and who has won it.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WarOutcome {
    /// Whether a side has won, it is a draw, or nothing can change any more.
    pub is_over: bool,
    /// The side that has won, if either has.
    pub winner: Option<Winner>,
}
