//! What a tick's turns leave for the systems that follow.

use bevy::prelude::*;

use crate::battle::Traits;
use crate::rules::Side;
use crate::war::ledger::DamageLedger;
use crate::war::war_tables::WarTables;

/// One for each task. They are kept from tick to tick, for their memory.
#[derive(Resource, Default)]
pub(in crate::war) struct Reports(pub Vec<TaskReport>);

/// What one task did.
#[derive(Default)]
pub(in crate::war) struct TaskReport {
    /// By [`Side`]: the table rows of dead heroes, and of emptied arrays.
    pub gone: [Vec<u32>; 2],
    pub kills: Vec<Kill>,
    pub(super) turns: u64,
    /// The rows of heroes whose traits loot may have changed, each with what they have become.
    pub(super) looted_traits: Vec<(u32, Traits)>,
    pub(super) ledger: DamageLedger,
}

/// A head's death. Its life, conditions and place are already those of its successor.
pub(in crate::war) struct Kill {
    pub row: u32,
    pub regiment: u32,
    /// The entry of the creature that steps up.
    pub successor: Option<u32>,
}

impl TaskReport {
    pub(super) fn forget_deaths(&mut self) {
        for rows in &mut self.gone {
            rows.clear();
        }
        self.kills.clear();
    }

    pub(super) fn add_dead_hero(&mut self, row: u32) {
        self.gone[Side::Hero as usize].push(row);
    }

    /// `next_place` is that of the next creature, in the array that `entry` belongs to.
    pub(super) fn add_kill(
        &mut self,
        war_tables: &WarTables,
        row: u32,
        entry: u32,
        next_place: u32,
    ) {
        let successor = war_tables.entry_at(entry, next_place);
        self.kills.push(Kill {
            row,
            regiment: war_tables.foe(entry).regiment as u32,
            successor,
        });
        if successor.is_none() {
            self.gone[Side::Array as usize].push(row);
        }
    }
}
