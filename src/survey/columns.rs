//! Creatures as the ECS stores them: a table to an archetype, and a slice to a component.

use std::ops::Range;

use bevy::prelude::{Component, Entity, World};

use super::measure::CreatureMeasure;
use crate::battle::{
    Bombs, Cargo, Charisma, Counters, DwemthysArray, Gauge, Guard, Identity, Life, MaxLife, Poison,
    Strength, Stun, Traits, Weapon,
};
use crate::rules::{Side, Stat};
use crate::war::{ArrayPlace, Position};

/// The creatures of one archetype. A column that it lacks is empty, and reads as 0.
#[derive(Clone, Copy, Default)]
pub struct CreatureTable<'w> {
    pub entities: &'w [Entity],
    pub identity: &'w [Identity],
    pub life: &'w [Life],
    strength: &'w [Strength],
    charisma: &'w [Charisma],
    weapon: &'w [Weapon],
    bombs: &'w [Bombs],
    cargo: &'w [Cargo],
    place: &'w [ArrayPlace],
    position: &'w [Position],
    max_life: &'w [MaxLife],
    guard: &'w [Guard],
    poison: &'w [Poison],
    stun: &'w [Stun],
    counters: &'w [Counters],
    traits: &'w [Traits],
    /// A duel keeps its places here.
    queue: Option<&'w DwemthysArray>,
}

impl<'w> CreatureTable<'w> {
    pub fn all(world: &'w World) -> Vec<Self> {
        let Some(mut query) = world.try_query::<(Entity, &Identity)>() else {
            return Vec::new();
        };
        let found = query.contiguous_iter(world);
        let mut tables = Vec::new();
        for (entities, identity) in found.expect("all is stored in tables") {
            tables.push(Self {
                entities,
                identity,
                queue: world.get_resource(),
                ..Self::default()
            });
        }

        fill_column(world, &mut tables, |table| &mut table.life);
        fill_column(world, &mut tables, |table| &mut table.strength);
        fill_column(world, &mut tables, |table| &mut table.charisma);
        fill_column(world, &mut tables, |table| &mut table.weapon);
        fill_column(world, &mut tables, |table| &mut table.bombs);
        fill_column(world, &mut tables, |table| &mut table.cargo);
        fill_column(world, &mut tables, |table| &mut table.place);
        fill_column(world, &mut tables, |table| &mut table.position);
        fill_column(world, &mut tables, |table| &mut table.max_life);
        fill_column(world, &mut tables, |table| &mut table.guard);
        fill_column(world, &mut tables, |table| &mut table.poison);
        fill_column(world, &mut tables, |table| &mut table.stun);
        fill_column(world, &mut tables, |table| &mut table.counters);
        fill_column(world, &mut tables, |table| &mut table.traits);
        tables
    }

    /// A war has a table for each side. That of a side which is wiped out is empty.
    pub fn by_side(world: &'w World) -> [Self; 2] {
        let mut by_side = [Self::default(); 2];
        for table in Self::all(world) {
            if let Some(first) = table.identity.first() {
                by_side[first.side() as usize] = table;
            }
        }
        by_side
    }

    /// A duel's fallen keep their rows.
    #[inline(always)]
    pub fn is_standing(&self, row: usize) -> bool {
        self.value(CreatureMeasure::LIFE, row) > 0
    }

    #[inline(always)]
    pub fn value(&self, measure: CreatureMeasure, row: usize) -> i32 {
        let value = match measure {
            CreatureMeasure::Id => Some(self.identity[row].id.0 as i32),
            CreatureMeasure::Place => self.place(row),
            CreatureMeasure::X => self.position.get(row).map(|cell| cell.x.into()),
            CreatureMeasure::Y => self.position.get(row).map(|cell| cell.y.into()),
            CreatureMeasure::Stat(stat) => self.stat(stat, row),
            CreatureMeasure::Cargo => self.cargo.get(row).map(|cargo| cargo.0.len() as i32),
            CreatureMeasure::Conditions => self.sum_of_conditions(row),
            CreatureMeasure::Gauge(gauge) => self.gauge(gauge, row),
        };
        value.unwrap_or(0)
    }

    /// The least and the most life in some rows.
    pub(super) fn range_of_life(&self, rows: Range<usize>) -> [i64; 2] {
        let lives = self.life[rows].iter().map(|life| life.0);
        let least = lives.clone().fold(i32::MAX, i32::min);
        let most = lives.fold(i32::MIN, i32::max);
        [least.into(), most.into()]
    }

    #[inline(always)]
    fn place(&self, row: usize) -> Option<i32> {
        /// A duel's fallen foes sort after all who stand.
        const FALLEN: i32 = i32::MAX;

        let identity = self.identity[row];
        match self.queue {
            Some(queue) if identity.side() == Side::Array => {
                Some(queue.place(identity).map_or(FALLEN, |place| place as i32))
            }
            _ => self.place.get(row).map(|place| place.0 as i32),
        }
    }

    #[inline(always)]
    fn stat(&self, stat: Stat, row: usize) -> Option<i32> {
        Some(match stat {
            Stat::Life => self.life.get(row)?.0,
            Stat::Strength => self.strength.get(row)?.0,
            Stat::Charisma => self.charisma.get(row)?.0,
            Stat::Weapon => self.weapon.get(row)?.0,
            Stat::Bombs => self.bombs.get(row)?.0,
        })
    }

    #[inline(always)]
    fn sum_of_conditions(&self, row: usize) -> Option<i32> {
        let counters = self.counters.get(row)?.0;
        let mut sum = counters.into_iter().fold(0, i32::saturating_add);
        for gauge in [Gauge::Guard, Gauge::Poison, Gauge::Stun] {
            if let Some(value) = self.gauge(gauge, row) {
                sum = sum.saturating_add(value);
            }
        }
        Some(sum)
    }

    #[inline(always)]
    fn gauge(&self, gauge: Gauge, row: usize) -> Option<i32> {
        Some(match gauge {
            Gauge::MaxLife => self.max_life.get(row)?.0,
            Gauge::Guard => self.guard.get(row)?.0,
            Gauge::Poison => self.poison.get(row)?.0,
            Gauge::Stun => self.stun.get(row)?.0,
            Gauge::Counter(index) => *self.counters.get(row)?.0.get(index)?,
            Gauge::Trait(index) => *self.traits.get(row)?.0.get(index)?,
            Gauge::Uses(..) | Gauge::Cooldown(..) => return None,
        })
    }
}

/// Gives each table its column of `C`. Every query of creatures meets the tables in one order.
fn fill_column<'w, C: Component>(
    world: &'w World,
    tables: &mut [CreatureTable<'w>],
    field: impl for<'t> Fn(&'t mut CreatureTable<'w>) -> &'t mut &'w [C],
) {
    // There is no query for a component that the world has never seen.
    let Some(mut query) = world.try_query::<(&Identity, Option<&C>)>() else {
        return;
    };
    let found = query.contiguous_iter(world);
    let found = found.expect("all is stored in tables");
    for (table, (identity, column)) in tables.iter_mut().zip(found) {
        debug_assert!(std::ptr::eq(table.identity, identity));
        if let Some(column) = column {
            *field(table) = column;
        }
    }
}

/// A walk over every row, which can be broken off and taken up again.
#[derive(Clone, Default)]
pub struct RowWalk {
    table: usize,
    row: usize,
}

impl RowWalk {
    /// So many rows are always visited, however little time there is.
    pub const ROWS_A_STEP: usize = 2_048;

    /// Returns whether it has come to the end.
    pub fn advance(
        &mut self,
        tables: &[CreatureTable],
        has_time: &dyn Fn() -> bool,
        mut visit: impl FnMut(&CreatureTable, Range<usize>),
    ) -> bool {
        let mut visited = 0;
        while let Some(table) = tables.get(self.table) {
            let rows = self.row..table.identity.len().min(self.row + Self::ROWS_A_STEP);
            if rows.is_empty() {
                self.table += 1;
                self.row = 0;
                continue;
            }
            if visited >= Self::ROWS_A_STEP && !has_time() {
                return false;
            }

            self.row = rows.end;
            visited += rows.len();
            visit(table, rows);
        }
        true
    }
}
