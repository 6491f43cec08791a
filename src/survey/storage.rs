//! The ECS itself: what a world holds, and in how much memory.

use bevy::ecs::archetype::Archetype;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentInfo;
use bevy::ecs::resource::IsResource;
use bevy::prelude::{Entity, World};

pub struct StoredArchetype {
    pub id: usize,
    pub entities: u64,
    /// What its table has reserved, with the ticks of change detection, and less what components keep on the heap.
    pub bytes: u64,
    pub first_entity: Entity,
    pub components: Vec<String>,
}

#[derive(Default)]
pub struct Storage {
    /// Those that hold anything, the fullest first.
    pub archetypes: Vec<StoredArchetype>,
    /// Each with its own size, less what it keeps on the heap. This crate's come first.
    pub resources: Vec<(String, u64)>,
}

fn short_name(component: &ComponentInfo) -> String {
    component.name().shortname().to_string()
}

impl Storage {
    pub fn of(world: &World) -> Self {
        let is_resource = |archetype: &Archetype| {
            world
                .component_id::<IsResource>()
                .is_some_and(|id| archetype.contains(id))
        };
        let describe = |archetype: &Archetype| {
            let components = || {
                archetype
                    .iter_components()
                    .filter_map(|id| world.components().get_info(id))
            };
            let row: usize = components()
                .map(|component| component.layout().size() + 2 * size_of::<Tick>())
                .sum();
            let rows = world.storages().tables[archetype.table_id()].entity_capacity();
            Some(StoredArchetype {
                id: archetype.id().index(),
                entities: archetype.len().into(),
                bytes: (rows * (row + size_of::<Entity>())) as u64,
                first_entity: archetype.entities().first()?.id(),
                components: components().map(short_name).collect(),
            })
        };
        let archetypes = world
            .archetypes()
            .iter()
            .filter(|archetype| !is_resource(archetype));
        let mut archetypes: Vec<_> = archetypes.filter_map(describe).collect();
        archetypes.sort_by_key(|archetype| std::cmp::Reverse(archetype.entities));

        let describe = |resource: &ComponentInfo| {
            (
                !resource.name().starts_with(env!("CARGO_CRATE_NAME")),
                short_name(resource),
                resource.layout().size(),
            )
        };
        let mut resources: Vec<_> = world
            .iter_resources()
            .map(|(resource, _)| describe(resource))
            .collect();
        resources.sort_unstable();
        Self {
            archetypes,
            resources: resources
                .into_iter()
                .map(|(_, name, bytes)| (name, bytes as u64))
                .collect(),
        }
    }
}
