//! A creature's components, read as the rules' [`Vitals`] and written back.
//!
//! Anyone may have changed a component, so each is read as the nearest value that a scenario allows.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::components::*;
use crate::rules::{
    LIFE_CAP, MAX_CONDITION, MAX_TRAIT, MAX_USES, Profile, Rulebook, Stat, Stats, TraitValue,
    TriggerId, TriggerList, Vital, Vitals,
};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Parts {
    pub who: &'static Identity,
    pub stats: StatParts,
    pub own: Option<OwnParts>,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct StatParts {
    pub life: &'static mut Life,
    strength: &'static mut Strength,
    charisma: &'static mut Charisma,
    weapon: &'static mut Weapon,
    bombs: &'static mut Bombs,
}

/// Those that only a fight with rules of its own has.
#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct OwnParts {
    max_life: &'static mut MaxLife,
    guard: &'static mut Guard,
    poison: &'static mut Poison,
    stun: &'static mut Stun,
    counters: &'static mut Counters,
    pub traits: &'static mut Traits,
    uses: Option<&'static mut Uses>,
    pub place: Option<&'static mut PatternPlace>,
    reacting: Option<ReactingParts>,
}

/// Those that only a fight with rules that react has.
#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct ReactingParts {
    cooldowns: &'static mut Cooldowns,
    holds_guard: &'static mut HoldsGuard,
    intent: &'static mut Intent,
    looted: &'static mut LootedTriggers,
}

fn clamped(stat: Stat, value: i32) -> i32 {
    value.clamp(*stat.limits().start(), *stat.limits().end())
}

/// A creature as the steps that take a hit see it. They read no other stat.
#[inline]
pub(super) fn as_victim(
    life: &Life,
    charisma: i32,
    max_life: Option<&MaxLife>,
    guard: Option<&Guard>,
) -> Vitals<i32> {
    let stats = Stats {
        life: clamped_life(life),
        charisma: clamped(Stat::Charisma, charisma),
        ..Stats::default()
    };
    Vitals {
        max_life: max_life.map_or(LIFE_CAP, |max_life| clamped_max_life(max_life, stats.life)),
        guard: guard.map_or(0, |guard| clamped_condition(guard.0)),
        ..Vitals::of(&stats)
    }
}

/// Likewise as a classic foe's hit sees it.
#[inline]
pub(super) fn as_attacker(strength: &Strength, weapon: &Weapon) -> Vitals<i32> {
    Vitals::of(&Stats {
        strength: clamped(Stat::Strength, strength.0),
        weapon: clamped(Stat::Weapon, weapon.0),
        ..Stats::default()
    })
}

fn clamped_life(life: &Life) -> i32 {
    life.0.clamp(-LIFE_CAP, LIFE_CAP)
}

fn clamped_max_life(max_life: &MaxLife, life: i32) -> i32 {
    max_life.0.clamp(life.max(1), LIFE_CAP)
}

fn clamped_condition(value: i32) -> i32 {
    value.clamp(0, MAX_CONDITION)
}

/// Bevy makes one item type for a mutable query and another for a read-only one. Both read alike.
macro_rules! readers {
    ($($parts:ident $stats:ident $own:ident;)*) => {$(
        impl $stats<'_, '_> {
            #[inline]
            pub fn vitals(&self) -> Vitals<i32> {
                let stats = Stats {
                    life: clamped_life(&self.life),
                    strength: clamped(Stat::Strength, self.strength.0),
                    charisma: clamped(Stat::Charisma, self.charisma.0),
                    weapon: clamped(Stat::Weapon, self.weapon.0),
                    bombs: clamped(Stat::Bombs, self.bombs.0),
                };
                Vitals::of(&stats)
            }
        }

        impl $own<'_, '_> {
            #[inline]
            pub fn read_into(&self, vitals: &mut Vitals<i32>, rulebook: &Rulebook) {
                vitals.max_life = clamped_max_life(&self.max_life, vitals.life);
                vitals.guard = clamped_condition(self.guard.0);
                vitals.poison = clamped_condition(self.poison.0);
                vitals.stun = clamped_condition(self.stun.0);
                for (index, counter) in rulebook.counters.iter().enumerate() {
                    vitals.counters.values[index] = self.counters.0[index].clamp(0, counter.maximum);
                }
                if let Some(uses) = &self.uses {
                    vitals.counters.uses = uses.0.map(|left| left.clamp(0, MAX_USES));
                }
                if let Some(parts) = &self.reacting {
                    let held = |vital: Vital, value: i32| {
                        let limits = vital.limits(rulebook);
                        value.clamp(*limits.start(), *limits.end())
                    };
                    let counters = &mut vitals.counters;
                    counters.cooldowns = parts.cooldowns.0.map(|left| held(Vital::Cooldown(0), left));
                    counters.holds_guard = held(Vital::HoldsGuard, parts.holds_guard.0);
                    counters.intent = held(Vital::Intent, parts.intent.0);
                }
            }

            /// The profile's, and any from loot.
            pub fn triggers(&self, profile: &Profile, rulebook: &Rulebook) -> TriggerList {
                match &self.reacting {
                    Some(parts) => parts.looted.with_own(profile, rulebook),
                    None => profile.triggers,
                }
            }

            /// Where a foe is in its pattern.
            pub fn place(&self, profile: &Profile) -> usize {
                self.place.as_ref().map_or(0, |place| place.0 as usize % profile.moves.len())
            }
        }

        impl $parts<'_, '_> {
            #[inline]
            pub fn vitals(&self, rulebook: &Rulebook) -> Vitals<i32> {
                let mut vitals = self.stats.vitals();
                if rulebook.rule_set.has_conditions && let Some(own) = &self.own {
                    own.read_into(&mut vitals, rulebook);
                }
                vitals
            }
        }
    )*};
}
readers! {
    PartsItem StatPartsItem OwnPartsItem;
    PartsReadOnlyItem StatPartsReadOnlyItem OwnPartsReadOnlyItem;
}

/// The profile's dice, with the creature's own numbers.
pub(super) fn traits(profile: &Profile, numbers: &[i32]) -> impl Iterator<Item = TraitValue> {
    profile.traits.iter().enumerate().map(|(index, value)| {
        let number = *numbers.get(index).unwrap_or(&value.number);
        TraitValue {
            dice: value.dice.clone(),
            number: number.clamp(-MAX_TRAIT, MAX_TRAIT),
        }
    })
}

/// A component that stays as it was read isn't touched.
macro_rules! write_back {
    ($parts:ident, $before:ident, $after:ident: $($part:ident = $($field:ident).+),*) => {$(
        if $after.$($field).+ != $before.$($field).+ {
            $parts.$part.0 = $after.$($field).+;
        }
    )*};
}

impl StatPartsItem<'_, '_> {
    pub fn reset(&mut self, stats: &Stats) {
        self.life.0 = stats.life;
        self.strength.0 = stats.strength;
        self.charisma.0 = stats.charisma;
        self.weapon.0 = stats.weapon;
        self.bombs.0 = stats.bombs;
    }

    #[inline]
    pub fn write(&mut self, before: &Vitals<i32>, after: &Vitals<i32>) {
        write_back!(self, before, after:
            life = life,
            strength = strength,
            charisma = charisma,
            weapon = weapon,
            bombs = bombs
        );
    }
}

impl OwnPartsItem<'_, '_> {
    #[inline]
    pub fn write(&mut self, before: &Vitals<i32>, after: &Vitals<i32>) {
        write_back!(self, before, after:
            max_life = max_life,
            guard = guard,
            poison = poison,
            stun = stun,
            counters = counters.values
        );
        if after.counters.uses != before.counters.uses
            && let Some(uses) = &mut self.uses
        {
            uses.0 = after.counters.uses;
        }
        if let Some(parts) = &mut self.reacting {
            write_back!(parts, before, after:
                cooldowns = counters.cooldowns,
                holds_guard = counters.holds_guard,
                intent = counters.intent
            );
        }
    }

    pub fn add_triggers(&mut self, more: &[TriggerId], profile: &Profile, rulebook: &Rulebook) {
        let mut all = self.triggers(profile, rulebook);
        all.add(more);
        if let Some(parts) = &mut self.reacting {
            parts.looted.set_if_neq(LootedTriggers::of(&all, profile));
        }
    }

    pub fn set_place(&mut self, next: usize) {
        if let Some(place) = &mut self.place {
            place.set_if_neq(PatternPlace(next as u32));
        }
    }

    fn set_traits(&mut self, values: &[TraitValue]) {
        let numbers = || values.iter().map(|value| value.number);
        if !self.traits.0.iter().copied().eq(numbers()) {
            self.traits.0.clear();
            self.traits.0.extend(numbers());
        }
    }

    /// Makes them as they were spawned.
    pub fn reset(&mut self, vitals: &Vitals<i32>, profile: &Profile) {
        self.max_life.0 = vitals.max_life;
        self.guard.0 = 0;
        self.poison.0 = 0;
        self.stun.0 = 0;
        self.counters.0 = vitals.counters.values;
        if let Some(uses) = &mut self.uses {
            uses.0 = vitals.counters.uses;
        }
        if let Some(parts) = &mut self.reacting {
            *parts.cooldowns = default();
            *parts.holds_guard = default();
            *parts.intent = default();
            *parts.looted = default();
        }
        self.set_place(0);
        self.set_traits(&profile.traits);
    }
}

impl PartsReadOnlyItem<'_, '_> {
    pub fn traits(&self, profile: &Profile) -> impl Iterator<Item = TraitValue> {
        traits(
            profile,
            self.own.as_ref().map_or(&[][..], |own| &own.traits.0),
        )
    }

    pub fn triggers(&self, profile: &Profile, rulebook: &Rulebook) -> TriggerList {
        let own = self.own.as_ref();
        own.map_or(profile.triggers, |own| own.triggers(profile, rulebook))
    }

    pub fn place(&self, profile: &Profile) -> usize {
        self.own.as_ref().map_or(0, |own| own.place(profile))
    }

    /// Whether it has every component that this fight gives a creature.
    pub fn is_whole(&self, rulebook: &Rulebook) -> bool {
        !rulebook.rule_set.has_conditions
            || self
                .own
                .as_ref()
                .is_some_and(OwnPartsReadOnlyItem::is_whole)
    }
}

impl OwnPartsReadOnlyItem<'_, '_> {
    pub fn is_whole(&self) -> bool {
        self.uses.is_some() || self.place.is_some()
    }
}

impl PartsItem<'_, '_> {
    /// Changes its vitals, and writes back those that differ.
    #[inline]
    pub fn change<T>(
        &mut self,
        rulebook: &Rulebook,
        change: impl FnOnce(&mut Vitals<i32>) -> T,
    ) -> T {
        let before = self.vitals(rulebook);
        let mut after = before;
        let result = change(&mut after);
        self.stats.write(&before, &after);
        if let Some(own) = &mut self.own {
            own.write(&before, &after);
        }
        result
    }
}

/// A creature's components, outside a system.
pub(crate) fn parts_of(world: &World, entity: Entity) -> Option<PartsReadOnlyItem<'_, 'static>> {
    world
        .get_entity(entity)
        .ok()?
        .get_components::<PartsReadOnly>()
        .ok()
}

/// Just as the components have them, with 0 for one that an app has taken away.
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
