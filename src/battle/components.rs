//! What a creature is made of.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::rules::{
    MAX_COUNTERS, MAX_HERO_MOVES, MAX_TRIGGERS, Profile, Rulebook, Side, TraitValue, TriggerId,
    TriggerList,
};
use crate::scenario::ItemId;

/// Marks the hero.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component)]
pub struct Hero;

/// Marks every creature of the array, the fallen too. The one that fights is [`super::DwemthysArray::head`].
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component)]
pub struct Foe;

/// A creature is dead at 0 or less.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct Life(pub i32);

/// Added to [`Weapon`] in a damage roll.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct Strength(pub i32);

/// Bounds the magick roll, and the hero's lettuce.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct Charisma(pub i32);

/// Added to [`Strength`] in a damage roll. Each move sets the hero's, unless the scenario has rules of its own.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct Weapon(pub i32);

/// Bombs left.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct Bombs(pub i32);

/// The items that a creature drops.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(Component)]
pub struct Cargo(pub(crate) SmallVec<[ItemId; Cargo::INLINE]>);

impl Cargo {
    /// So many items need no memory of their own.
    pub(crate) const INLINE: usize = 4;

    #[inline]
    pub(crate) fn of(items: &[ItemId]) -> Self {
        Self(small_list(items, ItemId(0), |&item| item))
    }
}

/// Where every gain of life stops. Like the components below, it is there only if the scenario has rules of its own.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct MaxLife(pub i32);

/// Taken off every hit, until the creature next acts.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct Guard(pub i32);

/// The life lost at the end of the turn, after which it falls by 1.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct Poison(pub i32);

/// The actions that the creature will lose.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct Stun(pub i32);

/// The scenario's counters, in the order of their keys.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component)]
pub(crate) struct Counters(pub [i32; MAX_COUNTERS]);

/// The scenario's traits, in the order of their keys. For one that holds dice, this is what is added to them.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub(crate) struct Traits(pub SmallVec<[i32; 4]>);

impl Traits {
    #[inline]
    pub fn of(values: &[TraitValue]) -> Self {
        Self(small_list(values, 0, |value| value.number))
    }
}

/// A short one is built in registers. Collecting it took a fifth of the time of mustering a war.
#[inline(always)]
fn small_list<S, T: Copy>(sources: &[S], filler: T, item: impl Fn(&S) -> T) -> SmallVec<[T; 4]> {
    if sources.len() > 4 {
        return sources.iter().map(item).collect();
    }
    let items = std::array::from_fn(|index| sources.get(index).map_or(filler, &item));
    SmallVec::from_buf_and_len(items, sources.len())
}

/// What is left of each of the hero's moves that has `uses`, by its place in the hero's list.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub(crate) struct Uses(pub [i32; MAX_HERO_MOVES]);

/// Which move of its list a foe plays next, from 0.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub(crate) struct PatternPlace(pub u32);

/// By a move's place in the hero's list, the whole turns that must end before it can be chosen.
/// Like the next three, it is there only if the scenario has rules that react.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component)]
pub(crate) struct Cooldowns(pub [i32; MAX_HERO_MOVES]);

/// 1 if the hero's guard has dropped already in this whole turn.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component)]
pub(crate) struct HoldsGuard(pub i32);

/// What a foe with a strategy has picked. See [`crate::rules::intent`].
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component)]
pub(crate) struct Intent(pub i32);

/// The triggers that loot has given, in order. Each is 1 more than its place in the rulebook, and 0 is none.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component)]
pub(crate) struct LootedTriggers(pub [i32; MAX_TRIGGERS]);

impl LootedTriggers {
    /// Those of `all` that the profile lacks.
    pub fn of(all: &TriggerList, profile: &Profile) -> Self {
        let mut looted = Self::default();
        for (word, id) in looted.0.iter_mut().zip(&all[profile.triggers.len()..]) {
            *word = i32::from(id.0) + 1;
        }
        looted
    }

    /// The profile's, and then these. A number that names no trigger is passed over.
    pub fn with_own(self, profile: &Profile, rulebook: &Rulebook) -> TriggerList {
        let known = 1..=rulebook.triggers.len() as i32;
        let mut all = profile.triggers;
        for word in self.0.into_iter().filter(|word| known.contains(word)) {
            all.add(&[TriggerId((word - 1) as u16)]);
        }
        all
    }
}

/// Names a creature for the whole of a fight: 0 is the hero, then the array as it began, then those summoned.
#[derive(
    Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct CreatureId(pub u32);

impl CreatureId {
    /// The hero of a duel.
    pub const HERO: Self = Self(0);
}

/// Who a creature is.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct Identity {
    pub(crate) id: CreatureId,
    /// Where the [`Cast`](super::Cast) has what it was spawned from. Foes count up from 1, and a war's heroes down from 0.
    pub(crate) cast_id: u32,
}

impl Identity {
    pub(crate) const HERO_CAST_ID: u32 = 0;
    pub(crate) const HERO: Self = Self {
        id: CreatureId::HERO,
        cast_id: Self::HERO_CAST_ID,
    };

    /// The creature's stable id.
    pub fn id(self) -> CreatureId {
        self.id
    }

    pub(crate) fn side(self) -> Side {
        Self::side_of(self.cast_id)
    }

    pub(crate) fn side_of(cast_id: u32) -> Side {
        if cast_id.cast_signed() <= 0 {
            Side::Hero
        } else {
            Side::Array
        }
    }

    pub(crate) fn hero_cast_id(regiment: usize) -> u32 {
        (regiment as u32).wrapping_neg()
    }

    /// Undoes [`Self::hero_cast_id`].
    #[inline(always)]
    pub(crate) fn hero_regiment(cast_id: u32) -> usize {
        cast_id.wrapping_neg() as usize
    }
}

/// Registers the components for reflection, by which an inspector shows them.
pub(crate) fn register_components(world: &mut World) {
    let registry = world.get_resource_or_init::<AppTypeRegistry>();
    let mut registry = registry.write();
    registry.register::<(
        Identity,
        Hero,
        Foe,
        Name,
        Life,
        Strength,
        Charisma,
        Weapon,
        Bombs,
        Cargo,
    )>();
    registry.register::<(
        MaxLife,
        Guard,
        Poison,
        Stun,
        Counters,
        Traits,
        Uses,
        PatternPlace,
    )>();
    registry.register::<(Cooldowns, HoldsGuard, Intent, LootedTriggers)>();
}
