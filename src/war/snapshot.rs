//! Everyone on the field, one by one.

use super::census::RegimentCensus;
use super::components::{ArrayPlace, Position};
use super::regiments::Regiments;
use super::war_tables::WarTables;
use super::world::War;
use crate::battle::{Cast, CreatureId, Identity, Life, Roster};

/// A hero, or the head of an array.
pub(crate) struct StandingCreature<'a> {
    pub id: CreatureId,
    pub regiment: &'a RegimentCensus,
    /// Its template's key.
    pub key: &'a str,
    pub position: Position,
    pub life: i32,
    /// A head's place in its array, from 1.
    pub array_place: Option<u32>,
}

impl War {
    /// In the order of their ids.
    pub(crate) fn standing(&self) -> impl Iterator<Item = StandingCreature<'_>> {
        let world = self.world();
        let cast = world.resource::<Cast>();
        let war_tables = world.resource::<WarTables>();
        let regiments = world.resource::<Regiments>();
        // The roster also lists those who have been despawned.
        let entities = world.resource::<Roster>().0.iter();
        let creatures = entities.filter_map(|&entity| world.get_entity(entity).ok());

        creatures.map(|creature| {
            let (identity, position, life, place) = creature
                .get_components::<(&Identity, &Position, &Life, Option<&ArrayPlace>)>()
                .expect("every creature of a war has these");
            let template = cast.creature(identity.cast_id).template;
            StandingCreature {
                id: identity.id,
                regiment: &regiments[war_tables.regiment_of(identity.cast_id)].census,
                key: &cast.scenario.catalogue.template(template).key,
                position: *position,
                life: life.0,
                array_place: place.map(|place| place.0),
            }
        })
    }
}
