//! A creature as the table has it, from a duel's world or a war's.

use bevy::ecs::query::QueryData;
use bevy::prelude::{Entity, QueryState, World};

use crate::battle::{
    Bombs, Cargo, Cast, Charisma, CreatureId, DwemthysArray, Gauge, Identity, Life, Roster,
    Strength, Traits, Weapon,
};
use crate::rules::{MAX_COUNTERS, Side, Stat, Stats};
use crate::survey::{CreatureColumn, CreatureMeasure, Population, conditions, side_name};
use crate::text::{csv_text, grouped, spreadsheet_safe};
use crate::war::{ArrayPlace, Position};

/// Guard, poison, stun and the counters.
const MAX_CONDITIONS: usize = 3 + MAX_COUNTERS;
/// On the screen a long cargo is cut short.
const MAX_ITEMS_SHOWN: usize = 12;

#[derive(Clone)]
pub struct CreatureRow {
    pub identity: Identity,
    pub entity: Entity,
    /// From 1. The hero has none, nor have the fallen.
    pub place: Option<usize>,
    /// Only in a war, as are `traits`.
    pub position: Option<Position>,
    pub traits: Option<Traits>,
    pub stats: Stats,
    pub cargo: Cargo,
    /// In the order of [`conditions`].
    pub conditions: [i32; MAX_CONDITIONS],
}

impl CreatureRow {
    /// A cell, as it is shown.
    pub fn text(&self, column: CreatureColumn, population: &Population) -> String {
        self.cell(column, population, MAX_ITEMS_SHOWN, grouped)
    }

    /// A cell whole, as it would be typed.
    pub fn plain_text(&self, column: CreatureColumn, population: &Population) -> String {
        self.cell(column, population, usize::MAX, |number| number.to_string())
    }

    fn cell(
        &self,
        column: CreatureColumn,
        population: &Population,
        max_items: usize,
        number_text: fn(i64) -> String,
    ) -> String {
        let cast = &population.cast;
        let side = self.identity.side();
        let measure = match column {
            CreatureColumn::Name => return cast.name(self.identity).into(),
            CreatureColumn::Side => return side_name(side).into(),
            CreatureColumn::Regiment => {
                return population.regiment(self.identity.cast_id).name.clone();
            }
            CreatureColumn::Entity => return self.entity.to_string(),
            CreatureColumn::Number(measure) => measure,
        };

        match measure {
            CreatureMeasure::Id => number_text(self.identity.id.0.into()),
            CreatureMeasure::Stat(stat) => number_text(self.stats[stat].into()),
            CreatureMeasure::Place => match (self.place, side) {
                (Some(place), _) => number_text(place as i64),
                (None, Side::Hero) => String::new(),
                (None, Side::Array) => "fallen".into(),
            },
            CreatureMeasure::Cargo => {
                let items: Vec<_> = self.cargo.keys(cast).take(max_items).collect();
                items.join(" | ")
            }
            CreatureMeasure::X | CreatureMeasure::Y => match self.position {
                Some(cell) if measure == CreatureMeasure::X => cell.x.to_string(),
                Some(cell) => cell.y.to_string(),
                None => String::new(),
            },
            CreatureMeasure::Gauge(Gauge::Trait(place)) => self.trait_text(place, cast),
            CreatureMeasure::Conditions | CreatureMeasure::Gauge(_) => self.conditions_text(cast),
        }
    }

    /// With its dice, if it holds any.
    fn trait_text(&self, place: usize, cast: &Cast) -> String {
        let Some(Traits(numbers)) = &self.traits else {
            return String::new();
        };
        let mut value = cast.creature(self.identity.cast_id).profile.traits[place].clone();
        value.number = numbers[place];
        value.to_string()
    }

    fn conditions_text(&self, cast: &Cast) -> String {
        let mut held = Vec::new();
        for (gauge, value) in conditions(cast).zip(self.conditions) {
            if value != 0 {
                held.push(format!("{} {value}", gauge.name(cast)));
            }
        }
        held.join(", ")
    }
}

/// In the order of an export. A classic fight has no conditions, and a duel no regiments.
pub fn columns(population: &Population) -> Vec<CreatureColumn> {
    let mut columns = vec![
        CreatureColumn::ID,
        CreatureColumn::Name,
        CreatureColumn::Side,
        CreatureColumn::PLACE,
    ];
    columns.extend(Stat::ALL.map(CreatureColumn::of_stat));
    columns.push(CreatureColumn::CARGO);
    if population.cast.rulebook().rule_set.has_conditions {
        columns.push(CreatureColumn::CONDITIONS);
    }
    if population.is_war {
        columns.extend([CreatureColumn::Regiment, CreatureColumn::Entity]);
        columns.extend([CreatureColumn::X, CreatureColumn::Y]);
        columns.extend(CreatureColumn::traits(&population.cast));
    }
    columns
}

/// A war's rows end with the tick.
pub fn to_csv(rows: &[CreatureRow], population: &Population, time: u64) -> String {
    let columns = columns(population);
    let cell = |row: &CreatureRow, column: CreatureColumn| {
        let text = row.plain_text(column, population);
        if column.is_text() {
            spreadsheet_safe(&text)
        } else {
            text
        }
    };
    let tick = population.is_war.then(|| time.to_string());
    let cells = |row| {
        let cells = columns.iter().map(|&column| cell(row, column));
        cells.chain(tick.clone()).collect()
    };

    let titles = columns.iter().map(|column| column.title(&population.cast));
    let mut titles: Vec<String> = titles.collect();
    if population.is_war {
        titles.push("tick".into());
    }
    csv_text([titles].into_iter().chain(rows.iter().map(cells)))
}

#[derive(QueryData)]
struct RowComponents {
    identity: &'static Identity,
    life: &'static Life,
    strength: &'static Strength,
    charisma: &'static Charisma,
    weapon: &'static Weapon,
    bombs: &'static Bombs,
    cargo: &'static Cargo,
}

/// Reads rows by id, many times faster than a lookup for each component.
pub struct RowReader<'a> {
    world: &'a World,
    roster: &'a [Entity],
    /// A duel keeps its places here.
    queue: Option<&'a DwemthysArray>,
    query: QueryState<RowComponents>,
    conditions: Vec<Gauge>,
}

impl<'a> RowReader<'a> {
    pub fn new(world: &'a World) -> Self {
        Self {
            world,
            roster: &world.resource::<Roster>().0,
            queue: world.get_resource(),
            query: world.try_query().expect("a fight has spawned a creature"),
            conditions: conditions(world.resource()).collect(),
        }
    }

    /// `None` for a creature that has left the world.
    pub fn get(&self, id: CreatureId) -> Option<CreatureRow> {
        let entity = *self.roster.get(id.0 as usize)?;
        let creature = self.query.get_manual(self.world, entity).ok()?;

        let place = match self.queue {
            Some(queue) => queue.place(*creature.identity),
            None => {
                let place = self.world.get::<ArrayPlace>(entity);
                place.map(|place| place.0 as usize)
            }
        };
        let mut conditions = [0; MAX_CONDITIONS];
        for (value, gauge) in conditions.iter_mut().zip(&self.conditions) {
            if let Some(held) = gauge.read(self.world.entity(entity)) {
                *value = held;
            }
        }

        let position = self.world.get::<Position>(entity).copied();
        let traits = position.and_then(|_| self.world.get::<Traits>(entity));
        Some(CreatureRow {
            position,
            traits: traits.cloned(),
            identity: *creature.identity,
            entity,
            place,
            stats: Stats {
                life: creature.life.0,
                strength: creature.strength.0,
                charisma: creature.charisma.0,
                weapon: creature.weapon.0,
                bombs: creature.bombs.0,
            },
            cargo: creature.cargo.clone(),
            conditions,
        })
    }
}
