//! The ECS itself: what a world holds, and in how much memory.

use std::cmp::Reverse;

use bevy::ecs::archetype::Archetype;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentInfo;
use bevy::ecs::resource::IsResource;
use bevy::prelude::{Entity, World};

/// No size here counts what a value keeps on the heap.
pub struct WorldStorage {
    /// Those that hold anything, the fullest first.
    pub archetypes: Vec<StoredArchetype>,
    /// This crate's come first.
    pub resources: Vec<StoredResource>,
}

pub struct StoredArchetype {
    pub id: usize,
    pub entities: u64,
    /// What its table has reserved, with the ticks of change detection.
    pub bytes: u64,
    pub first_entity: Entity,
    pub components: Vec<String>,
}

/// They sort in the order of the fields.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct StoredResource {
    is_of_another_crate: bool,
    pub name: String,
    pub bytes: u64,
}

impl WorldStorage {
    pub fn of(world: &World) -> Self {
        // Bevy keeps each resource on an entity.
        let resource_marker = world.component_id::<IsResource>();
        let mut archetypes = Vec::new();
        for archetype in world.archetypes().iter() {
            if !resource_marker.is_some_and(|marker| archetype.contains(marker)) {
                archetypes.extend(StoredArchetype::of(archetype, world));
            }
        }
        archetypes.sort_by_key(|archetype| Reverse(archetype.entities));

        let mut resources = Vec::new();
        for (resource, _) in world.iter_resources() {
            resources.push(StoredResource {
                is_of_another_crate: !resource.name().starts_with(env!("CARGO_CRATE_NAME")),
                name: short_name(resource),
                bytes: resource.layout().size() as u64,
            });
        }
        resources.sort_unstable();

        Self {
            archetypes,
            resources,
        }
    }
}

impl StoredArchetype {
    /// `None` if it is empty.
    fn of(archetype: &Archetype, world: &World) -> Option<Self> {
        /// When a component was added, and when it last changed.
        const TICK_BYTES: usize = 2 * size_of::<Tick>();

        let first_entity = archetype.entities().first()?.id();
        let mut row_bytes = size_of::<Entity>();
        let mut components = Vec::new();
        for id in archetype.iter_components() {
            let component = world.components().get_info(id);
            let component = component.expect("an archetype's components are registered");
            row_bytes += component.layout().size() + TICK_BYTES;
            components.push(short_name(component));
        }

        let reserved_rows = world.storages().tables[archetype.table_id()].entity_capacity();
        Some(Self {
            id: archetype.id().index(),
            entities: archetype.len().into(),
            bytes: (reserved_rows * row_bytes) as u64,
            first_entity,
            components,
        })
    }
}

fn short_name(component: &ComponentInfo) -> String {
    component.name().shortname().to_string()
}
