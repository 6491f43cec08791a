//! A creature as the table has it, from a duel's world or a war's.

use bevy::prelude::{Entity, QueryState, World};

use crate::battle::{
    Bombs, Cargo, Cast, Charisma, CreatureId, DwemthysArray, Gauge, Identity, Life, Roster,
    Strength, Weapon,
};
use crate::rules::{MAX_COUNTERS, Stat, Stats};
use crate::survey::{Column, Measure, Population, conditions};
use crate::text::{csv_text, grouped, spreadsheet_safe};
use crate::war::ArrayPlace;

pub const ID: Column = Column::Number(Measure::Id);
pub const PLACE: Column = Column::Number(Measure::Place);
pub const CARGO: Column = Column::Number(Measure::Cargo);
pub const CONDITIONS: Column = Column::Number(Measure::Conditions);

/// A classic fight has no conditions, and a duel no regiments.
pub fn columns(population: &Population) -> impl Iterator<Item = Column> + use<> {
    [ID, Column::Name, Column::Side, PLACE]
        .into_iter()
        .chain(Stat::ALL.map(|stat| Column::Number(Measure::Stat(stat))))
        .chain([CARGO])
        .chain((population.cast.rulebook().rule_set.has_conditions).then_some(CONDITIONS))
        .chain(
            population
                .is_war
                .then_some([Column::Regiment, Column::Entity])
                .into_iter()
                .flatten(),
        )
}

pub fn title(column: Column, cast: &Cast) -> String {
    match column {
        Column::Name => "name".into(),
        Column::Side => "side".into(),
        Column::Regiment => "regiment".into(),
        Column::Entity => "entity".into(),
        Column::Number(measure) => measure.name(cast),
    }
}

pub fn is_text(column: Column) -> bool {
    matches!(
        column,
        Column::Name | Column::Side | Column::Regiment | CARGO | CONDITIONS
    )
}

#[derive(Clone)]
pub struct Row {
    pub who: Identity,
    pub entity: Entity,
    /// From 1. The hero has none, nor have the fallen.
    pub place: Option<usize>,
    pub stats: Stats,
    pub cargo: Cargo,
    /// In the order of [`conditions`].
    pub conditions: [i32; 3 + MAX_COUNTERS],
}

type Parts = (
    &'static Identity,
    (
        &'static Life,
        &'static Strength,
        &'static Charisma,
        &'static Weapon,
        &'static Bombs,
    ),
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
            None => self
                .world
                .get::<ArrayPlace>(entity)
                .map(|place| place.0 as usize),
        };
        let stats = Stats {
            life: life.0,
            strength: strength.0,
            charisma: charisma.0,
            weapon: weapon.0,
            bombs: bombs.0,
        };
        let mut conditions = [0; _];
        for (value, gauge) in conditions.iter_mut().zip(&self.conditions) {
            *value = gauge.read(self.world.entity(entity)).unwrap_or(0);
        }
        Some(Row {
            who,
            entity,
            place,
            stats,
            cargo: cargo.clone(),
            conditions,
        })
    }
}

impl Row {
    /// A cell. `most` cuts a long cargo short.
    fn cell(
        &self,
        column: Column,
        population: &Population,
        most: usize,
        number: fn(i64) -> String,
    ) -> String {
        let (cast, side) = (&population.cast, self.who.side());
        match column {
            Column::Name => cast.name(self.who).into(),
            Column::Side => ["hero", "array"][side as usize].into(),
            Column::Regiment => population.regiment(self.who.role).name.clone(),
            Column::Entity => self.entity.to_string(),
            Column::Number(Measure::Id) => number(self.who.id.0.into()),
            Column::Number(Measure::Stat(stat)) => number(self.stats[stat].into()),
            Column::Number(Measure::Place) => self.place.map_or_else(
                || ["", "fallen"][side as usize].into(),
                |place| number(place as i64),
            ),
            Column::Number(Measure::Cargo) => self
                .cargo
                .keys(cast)
                .take(most)
                .collect::<Vec<_>>()
                .join(" | "),
            Column::Number(Measure::Conditions | Measure::Gauge(_)) => {
                let held = conditions(cast)
                    .zip(self.conditions)
                    .filter(|&(_, value)| value != 0);
                held.map(|(gauge, value)| format!("{} {value}", gauge.name(cast)))
                    .collect::<Vec<_>>()
                    .join(", ")
            }
        }
    }

    pub fn text(&self, column: Column, population: &Population) -> String {
        self.cell(column, population, 12, grouped)
    }

    /// A cell whole, as it would be typed.
    pub fn plain(&self, column: Column, population: &Population) -> String {
        self.cell(column, population, usize::MAX, |number| number.to_string())
    }
}

pub fn to_csv(rows: &[Row], population: &Population) -> String {
    let cell = |row: &Row, column| match row.plain(column, population) {
        text if is_text(column) => spreadsheet_safe(&text),
        number => number,
    };
    let header: Vec<String> = columns(population)
        .map(|column| title(column, &population.cast))
        .collect();
    csv_text([header].into_iter().chain(rows.iter().map(|row| {
        columns(population)
            .map(|column| cell(row, column))
            .collect()
    })))
}
