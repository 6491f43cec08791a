//! Sizes a query before it is run. `bevy_remote` builds a whole answer in memory, while the war waits.

use bevy::ecs::archetype::Archetype;
use bevy::ecs::component::ComponentId;
use bevy::prelude::*;
use bevy_remote::builtin_methods::{BrpQuery, BrpQueryFilter, BrpQueryParams, ComponentSelector};

use crate::memory;
use crate::text::grouped;

/// An entity is one value, and so is each component shown of it.
const MAX_VALUES: u64 = 2_000_000;
/// As JSON in memory. A query of positions took 1,650.
const BYTES_A_VALUE: u64 = 2_000;
/// `has` repeats its names in every row, known or not.
const MAX_NAME_BYTES: usize = 200;
const MAX_NAMES: usize = 200;

/// The values that the queries of one batch have asked for.
#[derive(Default)]
pub struct QueryBudget {
    spent: u64,
}

impl QueryBudget {
    /// The error says why the query can't be afforded. `None` asks for every entity.
    pub fn spend(&mut self, query: Option<BrpQueryParams>, world: &World) -> Result<(), String> {
        let (data, filter) = query
            .map(|query| (query.data, query.filter))
            .unwrap_or_default();
        check_names(&data, &filter)?;

        let values = self.spent + count_values(&data, &filter, world);
        let advice = "ask for fewer components, or narrow the filter";
        if values > MAX_VALUES {
            return Err(format!(
                "the answer would hold {} entities and components, and the limit is {}; {advice}",
                grouped(values),
                grouped(MAX_VALUES)
            ));
        }
        if !memory::is_available(values * BYTES_A_VALUE) {
            return Err(format!("there isn't the memory for the answer; {advice}"));
        }
        self.spent = values;
        Ok(())
    }
}

fn check_names(data: &BrpQuery, filter: &BrpQueryFilter) -> Result<(), String> {
    let mut lists = vec![&data.components, &data.has, &filter.with, &filter.without];
    if let ComponentSelector::Paths(optional) = &data.option {
        lists.push(optional);
    }
    let names: Vec<&String> = lists.into_iter().flatten().collect();
    if names.len() > MAX_NAMES || names.iter().any(|name| name.len() > MAX_NAME_BYTES) {
        return Err(format!(
            "a query names at most {MAX_NAMES} components, each in at most {MAX_NAME_BYTES} bytes"
        ));
    }
    Ok(())
}

fn count_values(data: &BrpQuery, filter: &BrpQueryFilter, world: &World) -> u64 {
    let registry = world.resource::<AppTypeRegistry>().read();
    let id_of = |name: &String| -> Option<ComponentId> {
        let registration = registry.get_with_type_path(name)?;
        world.components().get_valid_id(registration.type_id())
    };

    let values_in = |archetype: &Archetype| {
        let has = |name: &String| id_of(name).is_some_and(|id| archetype.contains(id));
        let mut required = data.components.iter().chain(&filter.with);
        if !required.all(has) || filter.without.iter().any(has) {
            return 0;
        }
        let optional = match &data.option {
            ComponentSelector::All => archetype.component_count(),
            ComponentSelector::Paths(names) => names.iter().filter(|name| has(name)).count(),
        };
        let values_a_row = 1 + data.components.len() + optional + data.has.len();
        u64::from(archetype.len()) * values_a_row as u64
    };
    world.archetypes().iter().map(values_in).sum()
}
