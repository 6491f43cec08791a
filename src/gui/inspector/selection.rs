//! The selected creature, as it is read from its world.

use bevy::prelude::*;
use bevy::reflect::ReflectRef;

use super::history::Sample;
use super::row::{CARGO, Row};
use crate::battle::{Cargo, Counters, Gauge, Traits, Uses};
use crate::gui::look::chart::Series;
use crate::survey::Population;

/// A number that a creature has beside its five stats.
#[derive(Clone)]
pub struct Reading {
    pub gauge: Gauge,
    pub value: i32,
    /// With a trait's dice.
    pub text: String,
}

/// The selected creature, as it was last seen.
#[derive(Clone)]
pub struct Detail {
    pub row: Row,
    pub gauges: Vec<Reading>,
    /// Its entity's place in the ECS, and then each reflected component's name and value.
    pub components: Vec<(&'static str, String)>,
    /// Its entity has left the world.
    pub is_gone: bool,
    /// Its life at each reading since it was selected.
    pub lives: Series<Sample>,
}

impl Detail {
    pub fn read(
        world: &World,
        population: &Population,
        row: Row,
        time: u64,
        mut lives: Series<Sample>,
    ) -> Self {
        if lives.samples().last().is_none_or(|last| last.time != time) {
            lives.push(Sample {
                time,
                life: row.stats.life,
                ..Sample::default()
            });
        }
        let (cast, creature) = (&population.cast, world.entity(row.entity));
        let read = |gauge: Gauge| {
            Some(Reading {
                gauge,
                value: gauge.read(creature)?,
                text: gauge.text(creature, cast)?,
            })
        };
        let gauges: Vec<Reading> = Gauge::of(cast, row.who).filter_map(read).collect();
        let (archetype, table_row) = (
            creature.archetype().id().index(),
            creature.location().table_row.index(),
        );
        let mut components = vec![(
            "Entity",
            format!(
                "{}, in row {table_row} of archetype {archetype}",
                row.entity
            ),
        )];
        components.extend(reflected(world, population, &row, &gauges));
        Self {
            components,
            gauges,
            row,
            is_gone: false,
            lives,
        }
    }
}

/// Every component of an entity that is registered for reflection, whoever registered it.
fn reflected(
    world: &World,
    population: &Population,
    row: &Row,
    gauges: &[Reading],
) -> Vec<(&'static str, String)> {
    let (registry, entity) = (world.resource::<AppTypeRegistry>().read(), row.entity);
    let read = |component: &bevy::ecs::component::ComponentInfo| {
        let (name, value) = (
            registry
                .get(component.type_id()?)?
                .type_info()
                .type_path_table()
                .short_path(),
            world.get_reflect(entity, component.type_id()?).ok()?,
        );
        let cast = &population.cast;
        let named = |is_wanted: fn(Gauge) -> bool| {
            let wanted = gauges.iter().filter(|reading| is_wanted(reading.gauge));
            wanted
                .map(|reading| format!("{}: {}", reading.gauge.name(cast), reading.text))
                .collect::<Vec<_>>()
                .join(", ")
        };
        // These hold ids and bare lists, which mean nothing without the cast.
        let text = match () {
            () if value.is::<Cargo>() => row.text(CARGO, population),
            () if value.is::<Counters>() => named(|gauge| matches!(gauge, Gauge::Counter(_))),
            () if value.is::<Traits>() => named(|gauge| matches!(gauge, Gauge::Trait(_))),
            () if value.is::<Uses>() => named(|gauge| matches!(gauge, Gauge::Uses(..))),
            () => describe(value.as_partial_reflect()),
        };
        Some((name, text))
    };
    world
        .inspect_entity(entity)
        .into_iter()
        .flatten()
        .filter_map(read)
        .collect()
}

fn describe(value: &dyn PartialReflect) -> String {
    let parts: Vec<String> = match value.reflect_ref() {
        ReflectRef::Struct(fields) => (0..fields.field_len())
            .filter_map(|index| {
                Some(format!(
                    "{}: {}",
                    fields.name_at(index)?,
                    describe(fields.field_at(index)?)
                ))
            })
            .collect(),
        ReflectRef::TupleStruct(fields) => fields.iter_fields().map(describe).collect(),
        _ => return format!("{value:?}"),
    };
    parts.join(", ")
}
