//! A creature as the table has it, from a duel's world or a war's.

use bevy::prelude::{Entity, QueryState, World};

use crate::battle::{
    Bombs, Cargo, Cast, Charisma, CreatureId, DwemthysArray, Gauge, Identity, Life, Roster, Strength, Weapon,
};
use crate::rules::{MAX_COUNTERS, Side, Stat, Stats};
use crate::text::{grouped, spreadsheet_safe};
use crate::war::ArrayPlace;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Column {
    #[default]
    Id,
    Name,
    Side,
    Place,
    Stat(Stat),
    Cargo,
    Conditions,
}

/// Guard, poison, stun and the counters, as far as a scenario has them.
pub fn conditions(cast: &Cast) -> impl Iterator<Item = Gauge> {
    Gauge::all(cast, Side::Array).filter(|gauge| gauge.is_condition())
}

impl Column {
    /// A classic fight has no conditions.
    pub fn all(is_classic: bool) -> impl Iterator<Item = Self> {
        [Self::Id, Self::Name, Self::Side, Self::Place]
            .into_iter()
            .chain(Stat::ALL.map(Self::Stat))
            .chain([Self::Cargo])
            .chain((!is_classic).then_some(Self::Conditions))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::Name => "name",
            Self::Side => "side",
            Self::Place => "place",
            Self::Stat(stat) => stat.name(),
            Self::Cargo => "cargo",
            Self::Conditions => "conditions",
        }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Name | Self::Side | Self::Cargo | Self::Conditions)
    }
}

#[derive(Clone)]
pub struct Row {
    pub who: Identity,
    /// From 1. The hero has none, nor have the fallen.
    pub place: Option<usize>,
    pub stats: Stats,
    pub cargo: Cargo,
    /// In the order of [`conditions`].
    pub conditions: [i32; 3 + MAX_COUNTERS],
}

type Parts = (
    &'static Identity,
    (&'static Life, &'static Strength, &'static Charisma, &'static Weapon, &'static Bombs),
    &'static Cargo,
);

/// Reads rows by id, many times faster than a lookup for each component.
pub struct Rows<'a> {
    world: &'a World,
    roster: &'a [Entity],
    array: Option<&'a DwemthysArray>,
    query: Option<QueryState<Parts>>,
    conditions: Vec<Gauge>,
}

impl<'a> Rows<'a> {
    pub fn new(world: &'a World) -> Self {
        Self {
            world,
            roster: &world.resource::<Roster>().0,
            array: world.get_resource(),
            query: world.try_query(),
            conditions: conditions(world.resource()).collect(),
        }
    }

    pub fn get(&self, id: CreatureId) -> Option<Row> {
        let entity = *self.roster.get(id.0 as usize)?;
        let (&who, (life, strength, charisma, weapon, bombs), cargo) =
            self.query.as_ref()?.get_manual(self.world, entity).ok()?;
        let place = match self.array {
            Some(array) => array.place(who),
            None => self.world.get::<ArrayPlace>(entity).map(|place| place.0 as usize),
        };
        let stats =
            Stats { life: life.0, strength: strength.0, charisma: charisma.0, weapon: weapon.0, bombs: bombs.0 };
        let mut conditions = [0; _];
        for (value, gauge) in conditions.iter_mut().zip(&self.conditions) {
            *value = gauge.read(self.world.entity(entity)).unwrap_or(0);
        }
        Some(Row { who, place, stats, cargo: cargo.clone(), conditions })
    }
}

impl Row {
    /// What a column sorts and filters by. Names stand in by their role.
    pub fn number(&self, column: Column) -> i64 {
        match column {
            Column::Id => self.who.id.0.into(),
            Column::Name => self.who.role.into(),
            Column::Side => self.who.side() as i64,
            Column::Place => self
                .place
                .map_or(if self.who.side() == Side::Hero { 0 } else { i64::from(i32::MAX) }, |place| place as i64),
            Column::Stat(stat) => self.stats[stat].into(),
            Column::Cargo => self.cargo.0.len() as i64,
            Column::Conditions => self.conditions.into_iter().map(i64::from).sum(),
        }
    }

    pub fn side_name(&self) -> &'static str {
        if self.who.side() == Side::Hero { "hero" } else { "array" }
    }

    /// A cell. `most` cuts a long cargo short.
    fn cell(&self, column: Column, cast: &Cast, most: usize, number: fn(i64) -> String) -> String {
        match (column, self.place, self.who.side()) {
            (Column::Name, ..) => cast.name(self.who).into(),
            (Column::Side, ..) => self.side_name().into(),
            (Column::Place, None, Side::Hero) => String::new(),
            (Column::Place, None, Side::Array) => "fallen".into(),
            (Column::Cargo, ..) => self.cargo.keys(cast).take(most).collect::<Vec<_>>().join(" | "),
            (Column::Conditions, ..) => {
                let held = conditions(cast).zip(self.conditions).filter(|&(_, value)| value != 0);
                held.map(|(gauge, value)| format!("{} {value}", gauge.name(cast))).collect::<Vec<_>>().join(", ")
            }
            _ => number(self.number(column)),
        }
    }

    pub fn text(&self, column: Column, cast: &Cast) -> String {
        self.cell(column, cast, 12, grouped)
    }

    /// A cell whole, as it would be typed.
    pub fn plain(&self, column: Column, cast: &Cast) -> String {
        self.cell(column, cast, usize::MAX, |number| number.to_string())
    }

    pub fn csv_cells(&self, cast: &Cast) -> Vec<String> {
        let cell = |column: Column| {
            if column.is_text() { spreadsheet_safe(&self.plain(column, cast)) } else { self.plain(column, cast) }
        };
        Column::all(cast.book().is_classic).map(cell).collect()
    }
}
