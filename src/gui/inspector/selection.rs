//! The selected creature, as it is read from its world.

use bevy::prelude::*;
use bevy::reflect::ReflectRef;

use super::history::CreatureSample;
use super::row::CreatureRow;
use crate::battle::{Cargo, Cooldowns, Counters, Gauge, LootedTriggers, Traits, Uses};
use crate::gui::look::chart::ThinnedSeries;
use crate::rules::TriggerList;
use crate::survey::{CreatureColumn, Population};

/// The selected creature, as it was last seen.
#[derive(Clone)]
pub struct SelectedCreature {
    pub row: CreatureRow,
    pub gauges: Vec<GaugeReading>,
    /// Its own, and then those from loot.
    pub triggers: TriggerList,
    /// Its entity's place in the ECS, and then each reflected component's name and value.
    pub components: Vec<(&'static str, String)>,
    /// Its entity has left the world.
    pub is_gone: bool,
    /// Its life at each reading since it was selected.
    pub lives: ThinnedSeries<CreatureSample>,
}

/// A number that a creature has beside its five stats.
#[derive(Clone)]
pub struct GaugeReading {
    pub gauge: Gauge,
    pub value: i32,
    /// With a trait's dice.
    pub text: String,
}

impl SelectedCreature {
    /// `lives` are those of the earlier readings.
    pub fn read(
        world: &World,
        population: &Population,
        row: CreatureRow,
        time: u64,
        mut lives: ThinnedSeries<CreatureSample>,
    ) -> Self {
        if lives.samples().last().is_none_or(|last| last.time != time) {
            lives.push(CreatureSample::first(time, row.stats.life));
        }

        let cast = &population.cast;
        let creature = world.entity(row.entity);
        let mut gauges = Vec::new();
        for gauge in Gauge::of(cast, row.identity) {
            if let Some(value) = gauge.read(creature)
                && let Some(text) = gauge.text(creature, cast)
            {
                gauges.push(GaugeReading { gauge, value, text });
            }
        }

        let mut selected = Self {
            components: vec![("Entity", place_in_ecs(creature))],
            gauges,
            triggers: cast.triggers_of(creature, row.identity),
            row,
            is_gone: false,
            lives,
        };
        selected.read_components(world, population);
        selected
    }

    /// Adds every component that is registered for reflection, whoever registered it.
    fn read_components(&mut self, world: &World, population: &Population) {
        let registry = world.resource::<AppTypeRegistry>().read();
        let entity = self.row.entity;
        let components = world.inspect_entity(entity);

        for component in components.expect("its row has just been read") {
            if let Some(type_id) = component.type_id()
                && let Some(registration) = registry.get(type_id)
                && let Ok(value) = world.get_reflect(entity, type_id)
            {
                let name = registration.type_info().type_path_table().short_path();
                let text = self.component_text(value, population);
                self.components.push((name, text));
            }
        }
    }

    fn component_text(&self, component: &dyn Reflect, population: &Population) -> String {
        let gauges_text = |is_wanted: fn(Gauge) -> bool| {
            let mut texts = Vec::new();
            for reading in &self.gauges {
                if is_wanted(reading.gauge) {
                    let name = reading.gauge.name(&population.cast);
                    texts.push(format!("{name}: {}", reading.text));
                }
            }
            texts.join(", ")
        };

        // These hold ids and bare lists, which mean nothing without the cast.
        if component.is::<Cargo>() {
            self.row.text(CreatureColumn::CARGO, population)
        } else if component.is::<Counters>() {
            gauges_text(|gauge| matches!(gauge, Gauge::Counter(_)))
        } else if component.is::<Traits>() {
            gauges_text(|gauge| matches!(gauge, Gauge::Trait(_)))
        } else if component.is::<Uses>() {
            gauges_text(|gauge| matches!(gauge, Gauge::Uses(..)))
        } else if component.is::<Cooldowns>() {
            gauges_text(|gauge| matches!(gauge, Gauge::Cooldown(..)))
        } else if component.is::<LootedTriggers>() {
            let cast = &population.cast;
            let own = cast.creature(self.row.identity.cast_id).profile.triggers;
            let looted = cast.rulebook().trigger_keys(&self.triggers[own.len()..]);
            looted.join(", ")
        } else {
            describe(component.as_partial_reflect())
        }
    }
}

fn place_in_ecs(creature: EntityRef) -> String {
    let entity = creature.id();
    let archetype = creature.archetype().id().index();
    let table_row = creature.location().table_row.index();
    format!("{entity}, in row {table_row} of archetype {archetype}")
}

/// A value's fields, without the names of its types.
fn describe(value: &dyn PartialReflect) -> String {
    let mut parts = Vec::new();
    match value.reflect_ref() {
        ReflectRef::Struct(fields) => {
            for index in 0..fields.field_len() {
                if let Some(name) = fields.name_at(index)
                    && let Some(field) = fields.field_at(index)
                {
                    parts.push(format!("{name}: {}", describe(field)));
                }
            }
        }
        ReflectRef::TupleStruct(fields) => parts.extend(fields.iter_fields().map(describe)),
        _ => parts.push(format!("{value:?}")),
    }
    parts.join(", ")
}
