//! Creatures as the ECS stores them: a table to an archetype, and a slice to a component.

use std::ops::Range;

use bevy::prelude::{Component, Entity, World};

use crate::battle::{
    Bombs, Cargo, Cast, Charisma, Counters, DwemthysArray, Gauge, Guard, Identity, Life, MaxLife,
    Poison, Strength, Stun, Traits, Weapon,
};
use crate::rules::{Side, Stat};
use crate::war::ArrayPlace;

/// A number that every creature has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Id,
    /// In its array, from 1. A hero's is 0.
    Place,
    Stat(Stat),
    /// The number of its items.
    Cargo,
    /// The sum of its [`conditions`].
    Conditions,
    Gauge(Gauge),
}

/// What a table can be ordered by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Name,
    Side,
    Regiment,
    Entity,
    Number(Measure),
}

/// Guard, poison, stun and the counters, as far as a scenario has them.
pub fn conditions(cast: &Cast) -> impl Iterator<Item = Gauge> {
    Gauge::all(cast, Side::Array).filter(|gauge| gauge.is_condition())
}

impl Measure {
    pub const LIFE: Self = Self::Stat(Stat::Life);

    /// Those that are worth a chart: stats, conditions, traits, cargo and place.
    pub fn charted(cast: &Cast) -> impl Iterator<Item = Self> {
        let gauges = Gauge::all(cast, Side::Array).map(Self::Gauge);
        Stat::ALL
            .map(Self::Stat)
            .into_iter()
            .chain(gauges)
            .chain([Self::Cargo, Self::Place])
    }

    pub fn name(self, cast: &Cast) -> String {
        match self {
            Self::Id => "id".into(),
            Self::Place => "place".into(),
            Self::Stat(stat) => stat.name().into(),
            Self::Cargo => "cargo".into(),
            Self::Conditions => "conditions".into(),
            Self::Gauge(gauge) => gauge.name(cast),
        }
    }
}

/// The creatures of one archetype. A column that it lacks is empty, and reads as 0.
#[derive(Clone, Copy, Default)]
pub struct Table<'w> {
    pub entities: &'w [Entity],
    pub identity: &'w [Identity],
    pub life: &'w [Life],
    strength: &'w [Strength],
    charisma: &'w [Charisma],
    weapon: &'w [Weapon],
    bombs: &'w [Bombs],
    cargo: &'w [Cargo],
    place: &'w [ArrayPlace],
    max_life: &'w [MaxLife],
    guard: &'w [Guard],
    poison: &'w [Poison],
    stun: &'w [Stun],
    counters: &'w [Counters],
    traits: &'w [Traits],
    /// A duel keeps its places here.
    queue: Option<&'w DwemthysArray>,
}

/// The column of `C` in each table of creatures. Every call goes through the tables in one order.
fn columns<C: Component>(world: &World) -> Vec<&[C]> {
    let mut query = world.try_query::<(&Identity, Option<&C>)>();
    let tables = query
        .as_mut()
        .and_then(|query| query.contiguous_iter(world).ok())
        .into_iter()
        .flatten();
    tables
        .map(|(_, column)| column.unwrap_or_default())
        .collect()
}

impl<'w> Table<'w> {
    pub fn all(world: &'w World) -> Vec<Self> {
        let mut query = world.try_query::<(Entity, &Identity)>();
        let tables = query
            .as_mut()
            .and_then(|query| query.contiguous_iter(world).ok())
            .into_iter()
            .flatten();
        let mut tables: Vec<Self> = tables
            .map(|(entities, identity)| Self {
                entities,
                identity,
                queue: world.get_resource(),
                ..Self::default()
            })
            .collect();
        macro_rules! fill {
            ($($field:ident),*) => {$(
                tables.iter_mut().zip(columns(world)).for_each(|(table, column)| table.$field = column);
            )*};
        }
        fill!(
            life, strength, charisma, weapon, bombs, cargo, place, max_life, guard, poison, stun,
            counters, traits
        );
        tables
    }

    /// A war has a table for each side.
    pub fn by_side(world: &'w World) -> [Self; 2] {
        let tables = Self::all(world);
        let holds =
            |table: &Self, side| table.identity.first().is_some_and(|who| who.side() == side);
        Side::BOTH.map(|side| {
            tables
                .iter()
                .copied()
                .find(|table| holds(table, side))
                .unwrap_or_default()
        })
    }

    /// A duel's fallen keep their rows.
    #[inline(always)]
    pub fn is_standing(&self, row: usize) -> bool {
        self.value(Measure::LIFE, row) > 0
    }

    #[inline(always)]
    pub fn value(&self, measure: Measure, row: usize) -> i32 {
        let value = match measure {
            Measure::Id => Some(self.identity[row].id.0 as i32),
            Measure::Place => match (self.queue, self.identity[row]) {
                (Some(queue), who) if who.side() == Side::Array => {
                    Some(queue.place(who).map_or(i32::MAX, |place| place as i32))
                }
                _ => self.place.get(row).map(|place| place.0 as i32),
            },
            Measure::Stat(Stat::Life) => self.life.get(row).map(|stat| stat.0),
            Measure::Stat(Stat::Strength) => self.strength.get(row).map(|stat| stat.0),
            Measure::Stat(Stat::Charisma) => self.charisma.get(row).map(|stat| stat.0),
            Measure::Stat(Stat::Weapon) => self.weapon.get(row).map(|stat| stat.0),
            Measure::Stat(Stat::Bombs) => self.bombs.get(row).map(|stat| stat.0),
            Measure::Cargo => self.cargo.get(row).map(|cargo| cargo.0.len() as i32),
            Measure::Conditions => self.counters.get(row).map(|counters| {
                let held = [Gauge::Guard, Gauge::Poison, Gauge::Stun]
                    .map(|gauge| self.gauge(gauge, row).unwrap_or(0));
                held.into_iter()
                    .chain(counters.0)
                    .fold(0, i32::saturating_add)
            }),
            Measure::Gauge(gauge) => self.gauge(gauge, row),
        };
        value.unwrap_or(0)
    }

    #[inline(always)]
    fn gauge(&self, gauge: Gauge, row: usize) -> Option<i32> {
        match gauge {
            Gauge::MaxLife => self.max_life.get(row).map(|part| part.0),
            Gauge::Guard => self.guard.get(row).map(|part| part.0),
            Gauge::Poison => self.poison.get(row).map(|part| part.0),
            Gauge::Stun => self.stun.get(row).map(|part| part.0),
            Gauge::Counter(index) => self.counters.get(row)?.0.get(index).copied(),
            Gauge::Trait(index) => self.traits.get(row)?.0.get(index).copied(),
            Gauge::Uses(..) => None,
        }
    }
}

/// A walk over every row, which can be broken off and taken up again.
#[derive(Default)]
pub struct Pass {
    table: usize,
    row: usize,
}

impl Pass {
    /// So many rows are always visited, however little time there is.
    pub const STRIDE: usize = 2_048;

    /// Returns whether it has come to the end.
    pub fn advance(
        &mut self,
        tables: &[Table],
        has_time: &dyn Fn() -> bool,
        mut visit: impl FnMut(&Table, Range<usize>),
    ) -> bool {
        let mut visited = 0;
        while let Some(table) = tables.get(self.table) {
            let rows = self.row..table.identity.len().min(self.row + Self::STRIDE);
            if rows.is_empty() {
                *self = Self {
                    table: self.table + 1,
                    row: 0,
                };
            } else if visited >= Self::STRIDE && !has_time() {
                return false;
            } else {
                (self.row, visited) = (rows.end, visited + rows.len());
                visit(table, rows);
            }
        }
        true
    }
}
