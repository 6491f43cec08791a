//! What a tick's turns leave for the systems that follow.

use bevy::prelude::*;

use crate::battle::Traits;
use crate::scenario::Direction;
use crate::war::casualties::Casualties;
use crate::war::ledger::DamageLedger;

/// One for each task. They are kept from tick to tick, for their memory.
#[derive(Resource, Default)]
pub(in crate::war) struct Reports(pub(super) Vec<TaskReport>);

/// What one task did.
#[derive(Default)]
pub(super) struct TaskReport {
    pub casualties: Casualties,
    pub turns: u64,
    /// The rows of heroes whose traits loot may have changed, each with what they have become.
    pub looted_traits: Vec<(u32, Traits)>,
    /// Regiments, each with the side from which a blow came at it. They are noted only where facing matters.
    pub blows_taken: Vec<(usize, Direction)>,
    pub ledger: DamageLedger,
}
