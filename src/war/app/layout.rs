//! How the creatures lie in an app's tables.

use bevy::ecs::archetype::Archetype;
use bevy::ecs::component::ComponentId;
use bevy::prelude::*;

use crate::battle::{Body, Cast, Identity, Life, OwnBody, Roster};
use crate::rules::LIFE_CAP;
use crate::war::census::Census;
use crate::war::components::{ArrayPlace, OnField, Position};
use crate::war::war_tables::WarTables;

pub(super) struct CreatureLayout {
    identity: ComponentId,
    position: ComponentId,
    array_place: ComponentId,
    /// What every creature of this war is spawned with.
    needed: Vec<ComponentId>,
    identities: QueryState<(Entity, &'static Identity, Has<ArrayPlace>), OnField>,
    lives: QueryState<&'static Life, OnField>,
}

impl CreatureLayout {
    pub fn new(world: &mut World) -> Self {
        let mut needed = world
            .register_bundle::<Body>()
            .explicit_components()
            .to_vec();
        if world.resource::<Cast>().rulebook().rule_set.has_conditions {
            needed.extend(world.register_bundle::<OwnBody>().explicit_components());
        }
        Self {
            identity: world.register_component::<Identity>(),
            position: world.register_component::<Position>(),
            array_place: world.register_component::<ArrayPlace>(),
            needed,
            identities: world.query_filtered(),
            lives: world.query_filtered(),
        }
    }

    /// Whether a quick look finds nothing that the app can have done: no creature added to,
    /// despawned or killed.
    pub fn seems_untouched(&mut self, world: &World) -> bool {
        let census = world.resource::<Census>();
        let count: u64 = self
            .archetypes(world)
            .map(|archetype| u64::from(archetype.len()))
            .sum();
        if self.archetypes(world).count() > 2 || count != census.heroes + census.arrays {
            return false;
        }

        let vectors = world.resource::<WarTables>().vectors;
        let mut tables = self
            .lives
            .contiguous_iter(world)
            .expect("all is stored in tables");
        tables.all(|lives| {
            let highest_less_one =
                |highest: u32, life: &Life| highest.max(life.0.wrapping_sub(1).cast_unsigned());
            // Any life of 0 or less wraps round to more than the cap.
            vectors.enable(
                #[inline(always)]
                || lives.iter().fold(0, highest_less_one) < LIFE_CAP.cast_unsigned(),
            )
        })
    }

    /// Whether each side is one table that holds its creatures and no others, as a tick needs.
    pub fn is_one_table_a_side(&mut self, world: &World) -> bool {
        let mut tables = [None; 2];
        for archetype in self
            .archetypes(world)
            .filter(|archetype| !archetype.is_empty())
        {
            let side = usize::from(archetype.contains(self.array_place));
            if *tables[side].get_or_insert(archetype.table_id()) != archetype.table_id()
                || !self
                    .needed
                    .iter()
                    .all(|&component| archetype.contains(component))
            {
                return false;
            }
        }

        let roster = &world.resource::<Roster>().0;
        self.identities.iter(world).all(|(entity, who, is_head)| {
            roster.get(who.id.0 as usize) == Some(&entity)
                && usize::from(is_head) == who.side() as usize
        })
    }

    fn archetypes<'w>(&self, world: &'w World) -> impl Iterator<Item = &'w Archetype> {
        let archetypes = world.archetypes().iter();
        archetypes.filter(|archetype| {
            archetype.contains(self.identity) && archetype.contains(self.position)
        })
    }
}
