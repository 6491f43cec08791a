use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::rules::{Side, Stat, Stats};
use crate::scenario::{Creature, ItemId, Scenario};

/// A creature is dead at 0 or less.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Life(pub i32);

/// Added to [`Weapon`] in a damage roll.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strength(pub i32);

/// Bounds the magick roll, and the hero's lettuce.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charisma(pub i32);

/// Added to [`Strength`] in a damage roll. Each move sets the hero's.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weapon(pub i32);

/// Bombs left.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bombs(pub i32);

/// The items that a creature drops. A list is replaced, never changed in place, so no change reaches a sibling.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(opaque, Clone)]
pub struct Cargo(pub(crate) Arc<[ItemId]>);

impl Cargo {
    /// The items' keys, in the order in which they are picked up.
    pub fn keys<'a>(&'a self, cast: &'a Cast) -> impl Iterator<Item = &'a str> {
        cast.scenario.catalogue.cargo_keys(&self.0)
    }
}

/// Names a creature for the whole of a fight: 0 is the hero, then the array as it began, then those summoned.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CreatureId(pub u32);

impl CreatureId {
    /// The hero of a duel.
    pub const HERO: Self = Self(0);
}

/// Who a creature is.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub(crate) id: CreatureId,
    /// Where the [`Cast`] has what it was spawned from.
    pub(crate) role: u32,
}

impl Identity {
    pub(crate) const HERO_ROLE: u32 = 0;
    pub(crate) const HERO: Self = Self { id: CreatureId::HERO, role: Self::HERO_ROLE };

    /// The creature's stable id.
    pub fn id(self) -> CreatureId {
        self.id
    }

    pub(crate) fn side(self) -> Side {
        if self.role == Self::HERO_ROLE { Side::Hero } else { Side::Array }
    }
}

/// The scenario being fought, and what each creature was spawned from.
#[derive(Resource, Clone)]
pub struct Cast {
    pub(crate) scenario: Arc<Scenario>,
    pub(crate) summoned: Vec<Creature>,
}

impl Cast {
    pub(crate) fn new(scenario: Arc<Scenario>) -> Self {
        Self { scenario, summoned: Vec::new() }
    }

    /// A creature's shown name.
    pub fn name(&self, who: Identity) -> &str {
        &self.role(who.role).name
    }

    /// Roles run over the hero, the scenario's squads, then the summoned.
    pub(crate) fn role(&self, role: u32) -> &Creature {
        let array = &self.scenario.array;
        match (role as usize).checked_sub(1) {
            None => &self.scenario.hero,
            Some(index) => {
                array.get(index).map_or_else(|| &self.summoned[index - array.len()], |squad| &squad.creature)
            }
        }
    }

    pub(crate) fn roles(&self) -> u32 {
        (1 + self.scenario.array.len() + self.summoned.len()) as u32
    }

    /// The role of each creature of the scenario's array.
    pub(crate) fn array_roles(&self) -> impl Iterator<Item = u32> {
        self.scenario.array.iter().zip(1..).flat_map(|(squad, role)| std::iter::repeat_n(role, squad.count as usize))
    }

    pub(crate) fn body(&self, id: CreatureId, role: u32) -> Body {
        let Creature { stats, cargo, .. } = self.role(role);
        let Stats { life, strength, charisma, weapon, bombs } = *stats;
        (
            Identity { id, role },
            Life(life),
            Strength(strength),
            Charisma(charisma),
            Weapon(weapon),
            Bombs(bombs),
            Cargo(cargo.clone()),
        )
    }
}

pub(crate) type Body = (Identity, Life, Strength, Charisma, Weapon, Bombs, Cargo);

/// Finds a creature's entity by its [`CreatureId`].
#[derive(Resource, Default)]
pub(crate) struct Roster(pub Vec<Entity>);

impl Roster {
    pub fn find(world: &World, id: CreatureId) -> Option<EntityRef<'_>> {
        world.get_entity(*world.get_resource::<Self>()?.0.get(id.0 as usize)?).ok()
    }
}

pub(crate) fn read_stats(creature: EntityRef) -> Stats {
    Stats {
        life: creature.get::<Life>().map_or(0, |stat| stat.0),
        strength: creature.get::<Strength>().map_or(0, |stat| stat.0),
        charisma: creature.get::<Charisma>().map_or(0, |stat| stat.0),
        weapon: creature.get::<Weapon>().map_or(0, |stat| stat.0),
        bombs: creature.get::<Bombs>().map_or(0, |stat| stat.0),
    }
}

pub(super) fn write_stat(creature: &mut EntityWorldMut, stat: Stat, value: i32) {
    match stat {
        Stat::Life => creature.insert(Life(value)),
        Stat::Strength => creature.insert(Strength(value)),
        Stat::Charisma => creature.insert(Charisma(value)),
        Stat::Weapon => creature.insert(Weapon(value)),
        Stat::Bombs => creature.insert(Bombs(value)),
    };
}

/// Registers the components for reflection, by which the inspector shows them.
pub(crate) fn register_components(world: &mut World) {
    let registry = world.get_resource_or_init::<AppTypeRegistry>();
    let mut registry = registry.write();
    registry.register::<(Identity, Life, Strength, Charisma, Weapon, Bombs, Cargo)>();
}
