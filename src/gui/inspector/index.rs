//! The table's order. Keys are gathered a slice of time at once and sorted on another thread,
//! so a million rows never hold up a frame.

use std::time::Duration;

use bevy::prelude::World;

use super::filter::Filter;
use super::row::{Column, Rows};
use crate::battle::{Cast, CreatureId, Identity, Roster};
use crate::gui::platform::clock::Stopwatch;
use crate::gui::platform::threads::Task;
use crate::input::folded;

/// Up to this many creatures are ordered there and then.
const SMALL: usize = 2_000;
/// A large table that keeps changing is ordered again after this pause.
const REST: Duration = Duration::from_secs(2);

#[derive(Clone, Default)]
pub struct Query {
    pub column: Column,
    pub is_descending: bool,
    pub filter: Filter,
}

struct Gathering {
    next: usize,
    filter: Filter,
    keys: Vec<(i64, CreatureId)>,
}

#[derive(Default)]
pub struct Index {
    query: Query,
    /// `None` while every creature shows, by id.
    order: Option<Vec<CreatureId>>,
    /// The revision that was last gathered, and when its order was ready.
    gathered: Option<u64>,
    ready_at: Option<Stopwatch>,
    gathering: Option<Gathering>,
    sorting: Task<Vec<CreatureId>>,
    creatures: usize,
    is_behind: bool,
}

impl Index {
    pub fn query(&self) -> &Query {
        &self.query
    }

    pub fn ask(&mut self, query: Query) {
        *self = Self { query, order: self.order.take(), creatures: self.creatures, is_behind: true, ..Self::default() };
    }

    pub fn len(&self) -> usize {
        self.order.as_ref().map_or(self.creatures, Vec::len)
    }

    pub fn id(&self, row: usize) -> Option<CreatureId> {
        self.order
            .as_ref()
            .map_or((row < self.creatures).then_some(CreatureId(row as u32)), |order| order.get(row).copied())
    }

    /// Whether the order is older than the query or the world.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// Whether what was asked for has yet to show at all.
    pub fn is_answering(&self) -> bool {
        self.is_behind && self.ready_at.is_none()
    }

    pub fn advance(&mut self, world: &World, revision: u64, budget: Duration) {
        let (roster, cast) = (&world.resource::<Roster>().0, world.resource::<Cast>());
        self.creatures = roster.len();
        let Query { column, is_descending, ref filter } = self.query;
        if column == Column::Id && !is_descending && filter.is_empty() && creatures_in(world) == roster.len() {
            (self.order, self.is_behind) = (None, false);
            return;
        }
        if let Some(Ok(order)) = self.sorting.poll() {
            (self.order, self.ready_at) = (Some(order), Some(Stopwatch::start()));
        }
        let is_small = roster.len() <= SMALL;
        let has_rested = is_small || self.ready_at.is_none_or(|at| at.elapsed() > REST);
        if self.gathering.is_none() && !self.sorting.is_busy() && self.gathered != Some(revision) && has_rested {
            self.gathered = Some(revision);
            self.gathering =
                Some(Gathering { next: 0, filter: filter.clone(), keys: Vec::with_capacity(roster.len()) });
        }
        if let Some(Gathering { next, filter, keys }) = &mut self.gathering {
            let (started, rows) = (Stopwatch::start(), Rows::new(world));
            while *next < roster.len() && (is_small || started.elapsed() < budget) {
                let slice = *next..roster.len().min(*next + 256);
                let rows = slice.clone().filter_map(|id| rows.get(CreatureId(id as u32)));
                keys.extend(rows.filter(|row| filter.passes(row, cast)).map(|row| (row.number(column), row.who.id)));
                *next += slice.len();
            }
        }
        if let Some(Gathering { keys, .. }) = self.gathering.take_if(|gathering| gathering.next >= roster.len()) {
            let cast = cast.clone();
            let sort = move || sorted(keys, column, is_descending, &cast);
            if is_small {
                (self.order, self.ready_at) = (Some(sort()), Some(Stopwatch::start()));
            } else {
                self.sorting = Task::start(move |_| Ok::<_, String>(sort()));
            }
        }
        self.is_behind = self.gathering.is_some() || self.sorting.is_busy() || self.gathered != Some(revision);
    }
}

/// Fewer than there are ids, once any has been despawned.
fn creatures_in(world: &World) -> usize {
    let Some(identity) = world.component_id::<Identity>() else { return 0 };
    world
        .archetypes()
        .iter()
        .filter(|archetype| archetype.contains(identity))
        .map(|archetype| archetype.len() as usize)
        .sum()
}

fn sorted(mut keys: Vec<(i64, CreatureId)>, column: Column, is_descending: bool, cast: &Cast) -> Vec<CreatureId> {
    if column == Column::Name {
        let mut roles: Vec<u32> = cast.roles().collect();
        roles.sort_by_cached_key(|&role| folded(&cast.role(role).name));
        let mut ranks = vec![0; roles.len()];
        roles.into_iter().zip(0..).for_each(|(role, rank)| ranks[cast.place_of(role)] = rank);
        // A role may have been rewound away since it was gathered.
        keys.iter_mut().for_each(|(key, _)| *key = ranks.get(cast.place_of(*key as u32)).copied().unwrap_or(0));
    }
    keys.sort_unstable_by_key(|&(key, id)| (if is_descending { -key } else { key }, id));
    keys.into_iter().map(|(_, id)| id).collect()
}
