//! What creatures are spawned from, and how they are found again.

use std::sync::Arc;

use bevy::ecs::bundle::NoBundleEffect;
use bevy::prelude::*;

use super::components::*;
use crate::rules::{Rulebook, Side, Vitals};
use crate::scenario::{Creature, ItemId, Scenario};

/// What every creature has.
pub(crate) type Body = (Identity, Life, Strength, Charisma, Weapon, Bombs, Cargo);
/// What every creature has if the scenario has rules of its own.
pub(crate) type OwnBody = (MaxLife, Guard, Poison, Stun, Counters, Traits);
/// What every creature has if any of those rules react.
pub(crate) type ReactingBody = (Cooldowns, HoldsGuard, Intent, LootedTriggers);

/// The scenario being fought, and what each creature was spawned from.
#[derive(Resource, Clone)]
pub struct Cast {
    pub(crate) scenario: Arc<Scenario>,
    pub(crate) summoned: Vec<Creature>,
    /// In a war, by [`Side`], those who stand in for the scenario's hero and array.
    enlisted: Option<Arc<[Vec<Creature>; 2]>>,
}

impl Cast {
    pub(crate) fn new(scenario: Arc<Scenario>) -> Self {
        Self {
            scenario,
            summoned: Vec::new(),
            enlisted: None,
        }
    }

    pub(crate) fn of_war(scenario: Arc<Scenario>, enlisted: [Vec<Creature>; 2]) -> Self {
        Self {
            enlisted: Some(Arc::new(enlisted)),
            ..Self::new(scenario)
        }
    }

    #[cfg(feature = "gui")]
    pub(crate) fn is_of_war(&self) -> bool {
        self.enlisted.is_some()
    }

    /// A creature's shown name.
    pub fn name(&self, who: Identity) -> &str {
        &self.creature(who.cast_id).name
    }

    /// Cast ids run over the hero, the array's groups, then the summoned.
    pub(crate) fn creature(&self, cast_id: u32) -> &Creature {
        if let Some([heroes, foes]) = self.enlisted.as_deref() {
            return heroes
                .get(Identity::hero_regiment(cast_id))
                .unwrap_or_else(|| &foes[cast_id as usize - 1]);
        }
        let array = &self.scenario.array;
        match (cast_id as usize).checked_sub(1) {
            None => &self.scenario.hero,
            Some(index) => match array.get(index) {
                Some(group) => &group.creature,
                // An inspector may have changed the cast id to one that isn't there.
                None => self
                    .summoned
                    .get(index - array.len())
                    .unwrap_or(&array[0].creature),
            },
        }
    }

    /// The cast id that the next creature summoned will have.
    pub(crate) fn next_cast_id(&self) -> u32 {
        (1 + self.scenario.array.len() + self.summoned.len()) as u32
    }

    /// Every cast id, the heroes' first.
    pub(crate) fn cast_ids(&self) -> impl Iterator<Item = u32> + use<> {
        let [heroes, foes] = match self.enlisted.as_deref() {
            Some(sides) => sides.each_ref().map(Vec::len),
            None => [1, self.next_cast_id() as usize - 1],
        };
        (0..heroes)
            .map(Identity::hero_cast_id)
            .chain(1..=foes as u32)
    }

    /// A cast id's place among [`Self::cast_ids`].
    pub(crate) fn place_of(&self, cast_id: u32) -> usize {
        let heroes = self
            .enlisted
            .as_deref()
            .map_or(1, |[heroes, _]| heroes.len());
        let regiment = Identity::hero_regiment(cast_id);
        if regiment < heroes {
            regiment
        } else {
            heroes + cast_id as usize - 1
        }
    }

    /// The cast id of each creature of the scenario's array.
    pub(crate) fn array_cast_ids(&self) -> impl Iterator<Item = u32> {
        self.scenario
            .array
            .iter()
            .zip(1..)
            .flat_map(|(group, cast_id)| std::iter::repeat_n(cast_id, group.count as usize))
    }

    pub(crate) fn rulebook(&self) -> &Rulebook {
        self.scenario.rulebook()
    }

    /// A creature as it enters the fight.
    pub(crate) fn vitals(&self, who: Identity) -> Vitals<i32> {
        let Creature { stats, profile, .. } = self.creature(who.cast_id);
        profile.vitals(stats, self.rulebook())
    }

    pub(crate) fn body(&self, who: Identity) -> Body {
        let Creature { stats, cargo, .. } = self.creature(who.cast_id);

        (
            who,
            Life(stats.life),
            Strength(stats.strength),
            Charisma(stats.charisma),
            Weapon(stats.weapon),
            Bombs(stats.bombs),
            Cargo::of(cargo),
        )
    }

    pub(super) fn own_body(&self, who: Identity) -> OwnBody {
        let profile = &self.creature(who.cast_id).profile;
        (
            MaxLife(profile.max_life),
            Guard(0),
            Poison(0),
            Stun(0),
            Counters::default(),
            Traits::of(&profile.traits),
        )
    }

    /// Whether a creature that is spawned now gets a [`ReactingBody`].
    pub(crate) fn has_reactions(&self) -> bool {
        let newest = self.summoned.last();
        self.scenario.has_reactions || newest.is_some_and(|foe| foe.profile.strategy.is_some())
    }

    /// Spawns creatures of one side, each with some more components.
    pub(crate) fn spawn<B: Bundle<Effect: NoBundleEffect>>(
        &self,
        world: &mut World,
        side: Side,
        creatures: impl Iterator<Item = (Identity, B)>,
        entities: &mut Vec<Entity>,
    ) {
        if self.has_reactions() {
            let reacting = creatures.map(|(who, more)| (who, (more, ReactingBody::default())));
            self.spawn_bodies(world, side, reacting, entities);
        } else {
            self.spawn_bodies(world, side, creatures, entities);
        }
    }

    fn spawn_bodies<B: Bundle<Effect: NoBundleEffect>>(
        &self,
        world: &mut World,
        side: Side,
        creatures: impl Iterator<Item = (Identity, B)>,
        entities: &mut Vec<Entity>,
    ) {
        let bodies = creatures.map(|(who, more)| (who, (self.body(who), more)));
        let has_conditions = self.rulebook().rule_set.has_conditions;
        match side {
            Side::Hero if !has_conditions => {
                entities.extend(world.spawn_batch(bodies.map(|(_, body)| (body, Hero))))
            }
            Side::Array if !has_conditions => {
                entities.extend(world.spawn_batch(bodies.map(|(_, body)| (body, Foe))))
            }
            Side::Hero => {
                let whole = |(who, body)| {
                    let uses = Uses(self.vitals(who).counters.uses);
                    (body, Hero, self.own_body(who), uses)
                };
                entities.extend(world.spawn_batch(bodies.map(whole)));
            }
            Side::Array => {
                let whole = |(who, body)| (body, Foe, self.own_body(who), PatternPlace(0));
                entities.extend(world.spawn_batch(bodies.map(whole)));
            }
        }
    }

    /// A creature of a duel, with its name.
    pub(super) fn named(&self, who: Identity) -> (Identity, Name) {
        (who, self.name(who).into())
    }

    /// A creature's own triggers, and then those from loot.
    #[cfg(feature = "gui")]
    pub(crate) fn triggers_of(
        &self,
        creature: EntityRef,
        who: Identity,
    ) -> crate::rules::TriggerList {
        let looted = creature
            .get::<LootedTriggers>()
            .copied()
            .unwrap_or_default();
        looted.with_own(&self.creature(who.cast_id).profile, self.rulebook())
    }
}

impl Cargo {
    /// The items' keys, in the order in which they are picked up.
    pub fn keys<'a>(&'a self, cast: &'a Cast) -> impl Iterator<Item = &'a str> {
        self.items(cast)
            .map(|id| cast.scenario.catalogue.item(id).key.as_str())
    }

    /// An inspector can type in any number. One that names no item is passed over.
    pub(crate) fn items(&self, cast: &Cast) -> impl Iterator<Item = ItemId> {
        self.0
            .iter()
            .copied()
            .filter(|id| (id.0 as usize) < cast.scenario.catalogue.items.len())
    }
}

/// Finds a creature's entity by its [`CreatureId`].
#[derive(Resource, Default)]
pub(crate) struct Roster(pub Vec<Entity>);

impl Roster {
    pub fn find(world: &World, id: CreatureId) -> Option<EntityRef<'_>> {
        let roster = world.get_resource::<Self>()?;
        let entity = *roster.0.get(id.0 as usize)?;
        world.get_entity(entity).ok()
    }
}
