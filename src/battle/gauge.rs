//! The numbers that a creature has beside its five stats, if its scenario has rules of its own.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use super::cast::Cast;
use super::components::{
    Cooldowns, Counters, Guard, Identity, MaxLife, Poison, Stun, Traits, Uses,
};
use crate::rules::{MAX_TRAIT, Move, Side, Vital};
use crate::text::grouped;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Gauge {
    MaxLife,
    Guard,
    Poison,
    Stun,
    Counter(usize),
    Trait(usize),
    /// The move's place in the hero's list, and the move.
    Uses(usize, Move),
    /// Likewise.
    Cooldown(usize, Move),
}

impl Gauge {
    /// Those that a side's creatures have in a duel.
    pub fn all(cast: &Cast, side: Side) -> impl Iterator<Item = Self> {
        let choices = match side {
            Side::Hero => cast.scenario.hero_moves(),
            Side::Array => &[],
        };
        Self::with_choices(cast, choices)
    }

    /// Those that one creature has. A war's heroes may differ in their moves.
    pub fn of(cast: &Cast, who: Identity) -> impl Iterator<Item = Self> {
        let choices = match who.side() {
            Side::Hero => &*cast.creature(who.cast_id).profile.moves,
            Side::Array => &[],
        };
        Self::with_choices(cast, choices)
    }

    fn with_choices(cast: &Cast, moves: &[Move]) -> impl Iterator<Item = Self> {
        let rulebook = cast.rulebook();
        let limited = moves
            .iter()
            .enumerate()
            .filter(|&(_, &id)| rulebook.rule(id).uses.is_some());
        let cooling = moves.iter().enumerate();
        let cooling = cooling.filter(|&(_, &id)| rulebook.rule(id).cools());
        let conditions: &[Self] = if rulebook.rule_set.has_conditions {
            &[Self::MaxLife, Self::Guard, Self::Poison, Self::Stun]
        } else {
            &[]
        };
        conditions
            .iter()
            .copied()
            .chain((0..rulebook.counters.len()).map(Self::Counter))
            .chain((0..rulebook.traits.len()).map(Self::Trait))
            .chain(limited.map(|(place, &id)| Self::Uses(place, id)))
            .chain(cooling.map(|(place, &id)| Self::Cooldown(place, id)))
    }

    pub fn find(cast: &Cast, side: Side, name: &str) -> Option<Self> {
        Self::all(cast, side).find(|gauge| gauge.name(cast) == name)
    }

    /// Saves store it.
    pub fn name(self, cast: &Cast) -> String {
        let rulebook = cast.rulebook();
        match self {
            Self::MaxLife => "max_life".into(),
            Self::Guard => "guard".into(),
            Self::Poison => "poison".into(),
            Self::Stun => "stun".into(),
            Self::Counter(index) => rulebook.counters[index].key.clone(),
            Self::Trait(index) => rulebook.traits[index].clone(),
            Self::Uses(_, id) => format!("uses of {}", rulebook.rule(id).key),
            Self::Cooldown(_, id) => format!("cooldown of {}", rulebook.rule(id).key),
        }
    }

    /// Whether it comes and goes in a fight, and is worth showing only while it is above 0.
    pub fn is_condition(self) -> bool {
        matches!(
            self,
            Self::Guard | Self::Poison | Self::Stun | Self::Counter(_)
        )
    }

    /// `None` for a trait.
    pub fn vital(self) -> Option<Vital> {
        match self {
            Self::MaxLife => Some(Vital::MaxLife),
            Self::Guard => Some(Vital::Guard),
            Self::Poison => Some(Vital::Poison),
            Self::Stun => Some(Vital::Stun),
            Self::Counter(index) => Some(Vital::Counter(index)),
            Self::Uses(place, _) => Some(Vital::Uses(place)),
            Self::Cooldown(place, _) => Some(Vital::Cooldown(place)),
            Self::Trait(_) => None,
        }
    }

    pub fn limits(self, cast: &Cast) -> RangeInclusive<i32> {
        match self.vital() {
            Some(vital) => vital.limits(cast.rulebook()),
            None => -MAX_TRAIT..=MAX_TRAIT,
        }
    }

    pub fn read(self, creature: EntityRef) -> Option<i32> {
        match self {
            Self::MaxLife => creature.get::<MaxLife>().map(|part| part.0),
            Self::Guard => creature.get::<Guard>().map(|part| part.0),
            Self::Poison => creature.get::<Poison>().map(|part| part.0),
            Self::Stun => creature.get::<Stun>().map(|part| part.0),
            Self::Counter(index) => creature.get::<Counters>()?.0.get(index).copied(),
            Self::Trait(index) => creature.get::<Traits>()?.0.get(index).copied(),
            Self::Uses(place, _) => creature.get::<Uses>()?.0.get(place).copied(),
            Self::Cooldown(place, _) => creature.get::<Cooldowns>()?.0.get(place).copied(),
        }
    }

    /// The value, with its dice if it is a trait that holds any.
    pub fn text(self, creature: EntityRef, cast: &Cast) -> Option<String> {
        let number = self.read(creature)?;
        let who = creature.get::<Identity>()?;
        let dice = match self {
            Self::Trait(index) => cast.creature(who.cast_id).profile.traits[index]
                .dice
                .as_ref(),
            _ => None,
        };
        match dice {
            Some(dice) => Some(dice.plus(number).to_string()),
            None => Some(grouped(number)),
        }
    }

    pub(super) fn write(self, creature: &mut EntityWorldMut, value: i32) -> Option<()> {
        match self {
            Self::MaxLife => creature.get_mut::<MaxLife>()?.0 = value,
            Self::Guard => creature.get_mut::<Guard>()?.0 = value,
            Self::Poison => creature.get_mut::<Poison>()?.0 = value,
            Self::Stun => creature.get_mut::<Stun>()?.0 = value,
            Self::Counter(index) => *creature.get_mut::<Counters>()?.0.get_mut(index)? = value,
            Self::Trait(index) => *creature.get_mut::<Traits>()?.0.get_mut(index)? = value,
            Self::Uses(place, _) => *creature.get_mut::<Uses>()?.0.get_mut(place)? = value,
            Self::Cooldown(place, _) => *creature.get_mut::<Cooldowns>()?.0.get_mut(place)? = value,
        }
        Some(())
    }
}
