//! What every task sees of a war during one tick.

use super::columns::SideColumns;
use crate::battle::{Identity, Traits};
use crate::rules::Side;
use crate::rules::lanes::Lanes;
use crate::war::engage::Sector;
use crate::war::field::{BitGrid, Direction};
use crate::war::shared::SharedColumn;
use crate::war::war_tables::WarTables;

pub(super) struct FightScene<'a> {
    pub grid: BitGrid,
    /// The table row of the creature in each cell.
    pub occupants: &'a [i32],
    pub war_tables: &'a WarTables,
    pub tick: u64,
    pub has_detail: bool,
    pub heroes: SideColumns<'a>,
    /// Empty where the rules have no traits.
    pub hero_traits: &'a [Traits],
    pub heads: SideColumns<'a>,
    /// Each head's place in its array, from 1.
    pub array_places: SharedColumn<'a>,
    /// `None` where every foe only retaliates.
    pub pattern_places: Option<SharedColumn<'a>>,
}

/// A hero and the head that it attacks, by their table rows.
#[derive(Clone, Copy, Default)]
pub(super) struct Pairing {
    pub hero: u32,
    pub head: u32,
}

impl<'a> FightScene<'a> {
    #[inline(always)]
    pub fn columns(&self, side: Side) -> &SideColumns<'a> {
        match side {
            Side::Hero => &self.heroes,
            Side::Array => &self.heads,
        }
    }

    /// Writes the table rows of each hero of a sector who faces one way, and of its target.
    /// Returns how many there are. The columns need a vector's slack.
    #[inline(always)]
    pub fn list_attacks<L: Lanes>(
        &self,
        lanes: L,
        sector: &Sector,
        facing: Direction,
        hero_rows: &mut [i32],
        head_rows: &mut [i32],
    ) -> usize {
        sector.list_attacks(
            lanes,
            facing,
            self.grid,
            self.occupants,
            hero_rows,
            head_rows,
        )
    }

    #[inline(always)]
    pub fn regiment_of(&self, hero: u32) -> usize {
        Identity::hero_regiment(self.heroes.identities[hero as usize].cast_id)
    }

    /// What keys a hero's dice.
    #[inline(always)]
    pub fn dice_id_of(&self, hero: u32) -> i32 {
        self.heroes.identities[hero as usize].id.0 as i32
    }

    /// A head's entry, which its identity may lag behind until the tick ends.
    /// An emptied array has none.
    #[inline(always)]
    pub fn entry_of(&self, head: u32) -> Option<u32> {
        let entry_as_tick_began = self.heads.identities[head as usize].cast_id;
        self.war_tables
            .entry_at(entry_as_tick_began, self.array_place(head))
    }

    #[inline(always)]
    pub fn array_place(&self, head: u32) -> u32 {
        self.array_places.get(head as usize) as u32
    }

    #[inline(always)]
    pub fn set_array_place(&self, head: u32, place: u32) {
        self.array_places.set(head as usize, place as i32);
    }

    #[inline(always)]
    pub fn pattern_place(&self, head: u32) -> usize {
        match self.pattern_places {
            Some(places) => places.get(head as usize) as usize,
            None => 0,
        }
    }

    #[inline(always)]
    pub fn set_pattern_place(&self, head: u32, place: usize) {
        match self.pattern_places {
            Some(places) => places.set(head as usize, place as i32),
            None => debug_assert_eq!(place, 0, "a pattern of one move has one place"),
        }
    }
}
