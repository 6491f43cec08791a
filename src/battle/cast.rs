//! What creatures are spawned from, and how they are found again.

use std::sync::Arc;

use bevy::ecs::bundle::NoBundleEffect;
use bevy::prelude::*;

use super::components::*;
use crate::rules::{Rulebook, Side, Stats, Vitals};
use crate::scenario::{Creature, Scenario};

/// What every creature has.
pub(crate) type Body = (Identity, Life, Strength, Charisma, Weapon, Bombs, Cargo);
/// What every creature has if the scenario has rules of its own.
pub(super) type OwnBody = (MaxLife, Guard, Poison, Stun, Counters, Traits);

/// The scenario being fought, and what each creature was spawned from.
#[derive(Resource, Clone)]
pub struct Cast {
    pub(crate) scenario: Arc<Scenario>,
    pub(crate) summoned: Vec<Creature>,
    /// In a war, by [`Side`], those who stand in for the scenario's hero and squads.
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

    /// A creature's shown name.
    pub fn name(&self, who: Identity) -> &str {
        &self.role(who.role).name
    }

    /// Roles run over the hero, the scenario's squads, then the summoned.
    pub(crate) fn role(&self, role: u32) -> &Creature {
        if let Some([heroes, foes]) = self.enlisted.as_deref() {
            return heroes
                .get(Identity::hero_regiment(role))
                .unwrap_or_else(|| &foes[role as usize - 1]);
        }
        let array = &self.scenario.array;
        match (role as usize).checked_sub(1) {
            None => &self.scenario.hero,
            Some(index) => match array.get(index) {
                Some(group) => &group.creature,
                // An inspector may have changed the role to one that isn't there.
                None => self
                    .summoned
                    .get(index - array.len())
                    .unwrap_or(&array[0].creature),
            },
        }
    }

    /// The role that the next creature summoned will have.
    pub(crate) fn next_role(&self) -> u32 {
        (1 + self.scenario.array.len() + self.summoned.len()) as u32
    }

    /// Every role, the heroes' first.
    pub(crate) fn roles(&self) -> impl Iterator<Item = u32> + use<> {
        let duel = [1, self.next_role() as usize - 1];
        let [heroes, foes] = self
            .enlisted
            .as_deref()
            .map_or(duel, |sides| sides.each_ref().map(Vec::len));
        (0..heroes).map(Identity::hero_role).chain(1..=foes as u32)
    }

    /// A role's place among [`Self::roles`].
    pub(crate) fn place_of(&self, role: u32) -> usize {
        let heroes = self
            .enlisted
            .as_deref()
            .map_or(1, |[heroes, _]| heroes.len());
        Some(Identity::hero_regiment(role))
            .filter(|&regiment| regiment < heroes)
            .unwrap_or(heroes + role as usize - 1)
    }

    /// The role of each creature of the scenario's array.
    pub(crate) fn array_roles(&self) -> impl Iterator<Item = u32> {
        self.scenario
            .array
            .iter()
            .zip(1..)
            .flat_map(|(group, role)| std::iter::repeat_n(role, group.count as usize))
    }

    pub(crate) fn rulebook(&self) -> &Rulebook {
        self.scenario.rulebook()
    }

    /// A creature as it enters the fight.
    pub(crate) fn vitals(&self, who: Identity) -> Vitals<i32> {
        let Creature { stats, profile, .. } = self.role(who.role);
        profile.vitals(stats, self.rulebook())
    }

    pub(crate) fn body(&self, who: Identity) -> Body {
        let Creature { stats, cargo, .. } = self.role(who.role);
        let Stats {
            life,
            strength,
            charisma,
            weapon,
            bombs,
        } = *stats;
        (
            who,
            Life(life),
            Strength(strength),
            Charisma(charisma),
            Weapon(weapon),
            Bombs(bombs),
            Cargo((**cargo).into()),
        )
    }

    pub(super) fn own_body(&self, who: Identity) -> OwnBody {
        let profile = &self.role(who.role).profile;
        (
            MaxLife(profile.max_life),
            Guard(0),
            Poison(0),
            Stun(0),
            Counters::default(),
            Traits::of(&profile.traits),
        )
    }

    /// Spawns creatures of one side, each with some more components.
    pub(crate) fn spawn<B: Bundle<Effect: NoBundleEffect>>(
        &self,
        world: &mut World,
        side: Side,
        creatures: impl Iterator<Item = (Identity, B)>,
        entities: &mut Vec<Entity>,
    ) {
        let bodies = creatures.map(|(who, more)| (who, (self.body(who), more)));
        match (side, !self.rulebook().rule_set.has_conditions) {
            (Side::Hero, true) => {
                entities.extend(world.spawn_batch(bodies.map(|(_, body)| (body, Hero))))
            }
            (Side::Array, true) => {
                entities.extend(world.spawn_batch(bodies.map(|(_, body)| (body, Foe))))
            }
            (Side::Hero, false) => {
                let whole = |(who, body)| {
                    (
                        body,
                        Hero,
                        self.own_body(who),
                        Uses(self.vitals(who).counters.uses),
                    )
                };
                entities.extend(world.spawn_batch(bodies.map(whole)));
            }
            (Side::Array, false) => {
                let whole = |(who, body)| (body, Foe, self.own_body(who), PatternPlace(0));
                entities.extend(world.spawn_batch(bodies.map(whole)));
            }
        }
    }

    /// A creature of a duel, with its name.
    pub(super) fn named(&self, who: Identity) -> (Identity, Name) {
        (who, self.name(who).into())
    }
}

/// Finds a creature's entity by its [`CreatureId`].
#[derive(Resource, Default)]
pub(crate) struct Roster(pub Vec<Entity>);

impl Roster {
    pub fn find(world: &World, id: CreatureId) -> Option<EntityRef<'_>> {
        world
            .get_entity(*world.get_resource::<Self>()?.0.get(id.0 as usize)?)
            .ok()
    }
}
