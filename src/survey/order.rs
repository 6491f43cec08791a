//! Creatures in an order that is worked out only as far as it is asked for.

use std::ops::Range;
use std::sync::Arc;

use super::columns::CreatureTable;
use super::measure::CreatureColumn;
use super::population::{Grouping, Population};
use crate::battle::CreatureId;
use crate::input::folded;

/// By which column creatures are sorted, and which way. Ties go by id, whichever way that is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sorting {
    pub column: CreatureColumn,
    pub is_descending: bool,
}

impl Sorting {
    pub const BY_ID: Self = Self {
        column: CreatureColumn::ID,
        is_descending: false,
    };

    /// For a name this is the creature's place in the cast, until [`CreatureOrder`] ranks the names.
    #[inline(always)]
    pub(super) fn key(self, population: &Population, table: &CreatureTable, row: usize) -> SortKey {
        let identity = table.identity[row];
        let value = match self.column {
            CreatureColumn::Name => {
                return SortKey::new(population.place_of(identity.cast_id) as u32, identity.id);
            }
            CreatureColumn::Side => identity.side() as i32,
            CreatureColumn::Regiment => {
                population.index_in(Grouping::Regiment, identity.cast_id) as i32
            }
            CreatureColumn::Entity => table.entities[row].index_u32() as i32,
            CreatureColumn::Number(measure) => table.value(measure, row),
        };
        self.key_of_value(value, identity.id)
    }

    #[inline(always)]
    fn key_of_value(self, value: i32, id: CreatureId) -> SortKey {
        let value = if self.is_descending { !value } else { value };
        // With the sign bit flipped, negative numbers sort first as unsigned ones.
        SortKey::new((value ^ i32::MIN).cast_unsigned(), id)
    }
}

/// A rank above an id, in one word so that it sorts quickly.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortKey(u64);

impl SortKey {
    #[inline(always)]
    fn new(rank: u32, id: CreatureId) -> Self {
        Self(u64::from(rank) << u32::BITS | u64::from(id.0))
    }

    fn rank(self) -> u32 {
        (self.0 >> u32::BITS) as u32
    }

    fn id(self) -> CreatureId {
        CreatureId(self.0 as u32)
    }
}

pub struct CreatureOrder {
    keys: Vec<SortKey>,
    sorting: Sorting,
    population: Arc<Population>,
    /// Whether the keys still hold places in the cast, which stand for their names.
    has_unranked_names: bool,
    is_sorted: bool,
}

impl CreatureOrder {
    pub(super) fn new(keys: Vec<SortKey>, sorting: Sorting, population: Arc<Population>) -> Self {
        Self {
            keys,
            sorting,
            population,
            has_unranked_names: sorting.column == CreatureColumn::Name,
            is_sorted: false,
        }
    }

    pub fn sort(&mut self) {
        self.rank_names();
        self.keys.sort_unstable();
        self.is_sorted = true;
    }

    /// Those at some places of the order. Short of a sort, it takes time in step with the creatures.
    pub fn page(&mut self, places: Range<usize>) -> impl Iterator<Item = CreatureId> {
        self.rank_names();
        let start = places.start.min(self.keys.len());
        let end = places.end.min(self.keys.len());
        if !self.is_sorted && start < end {
            self.keys.select_nth_unstable(end - 1);
            self.keys[..end].select_nth_unstable(start);
            self.keys[start..end].sort_unstable();
        }
        self.keys[start..end].iter().map(|key| key.id())
    }

    fn rank_names(&mut self) {
        if !std::mem::take(&mut self.has_unranked_names) {
            return;
        }

        let cast = &self.population.cast;
        let mut cast_ids: Vec<u32> = cast.cast_ids().collect();
        cast_ids.sort_by_cached_key(|&cast_id| folded(&cast.creature(cast_id).name));
        let mut rank_by_place = vec![0; cast_ids.len()];
        for (cast_id, rank) in cast_ids.into_iter().zip(0..) {
            rank_by_place[self.population.place_of(cast_id)] = rank;
        }

        for key in &mut self.keys {
            let rank = rank_by_place[key.rank() as usize];
            *key = self.sorting.key_of_value(rank, key.id());
        }
    }
}
