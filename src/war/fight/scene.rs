//! What every task sees of a war during one tick.

use super::engage::ChunkContacts;
use crate::battle::Identity;
use crate::rules::Side;
use crate::rules::lanes::Lanes;
use crate::scenario::Direction;
use crate::war::columns::Columns;
use crate::war::components::{CreatureRef, Position};
use crate::war::field::{Battlefield, Occupants};
use crate::war::regiments::Regiments;
use crate::war::war_tables::WarTables;

pub(super) struct FightScene<'a> {
    pub field: &'a Battlefield,
    pub occupants: &'a Occupants,
    pub war_tables: &'a WarTables,
    pub regiments: &'a Regiments,
    pub tick: u64,
    pub has_detail: bool,
    pub columns: &'a Columns<'a>,
    /// By side, where it matters to a turn where its two stand.
    pub positions: Option<[&'a [Position]; 2]>,
}

/// A hero and the head that it attacks, by their table rows.
#[derive(Clone, Copy, Default)]
pub(super) struct Pairing {
    pub hero: u32,
    pub head: u32,
}

impl FightScene<'_> {
    /// Writes the table rows of each hero of a chunk who faces one way, and of its target.
    /// Returns how many there are. The columns need a vector's slack.
    #[inline(always)]
    pub fn list_attacks<L: Lanes>(
        &self,
        lanes: L,
        contacts: &ChunkContacts,
        facing: Direction,
        hero_rows: &mut [i32],
        head_rows: &mut [i32],
    ) -> usize {
        contacts.list_attacks(
            lanes,
            facing,
            self.field.grid,
            self.occupants,
            hero_rows,
            head_rows,
        )
    }

    #[inline(always)]
    pub fn regiment_of(&self, hero: u32) -> usize {
        Identity::hero_regiment(self.columns.heroes.cast_id(hero))
    }

    /// What keys a hero's dice.
    #[inline(always)]
    pub fn dice_id_of(&self, hero: u32) -> i32 {
        self.columns.heroes.identities[hero as usize].id.0 as i32
    }

    /// A head's entry, which its identity may lag behind until the tick ends.
    /// An emptied array has none.
    #[inline(always)]
    pub fn entry_of(&self, head: u32) -> Option<u32> {
        let entry_as_tick_began = self.columns.heads.cast_id(head);
        self.war_tables
            .entry_at(entry_as_tick_began, self.columns.array_place(head))
    }

    /// The creature in a row, if the war keeps count of killers.
    #[inline(always)]
    pub fn killer(&self, side: Side, row: u32) -> Option<CreatureRef> {
        self.has_detail.then(|| self.columns.creature(side, row))
    }
}
