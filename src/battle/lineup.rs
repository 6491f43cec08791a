//! A whole fight, read from its world as plain values: for the solver, or for a scenario's file.

use std::sync::Arc;

use bevy::prelude::*;

use super::array::DwemthysArray;
use super::cast::Cast;
use super::components::{Cargo, Identity};
use super::parts::{PartsReadOnly, PartsReadOnlyItem};
use super::schedule::turn;
use crate::input::InputError;
use crate::rules::{Profile, Vitals};
use crate::scenario::{Creature, CreatureGroup, CreatureState, FoeGroup, Lineup};

/// The fight from here on, with up to `limit` of the foes that are alive.
pub(super) fn lineup(world: &World, limit: usize) -> Lineup {
    let cast = world.resource::<Cast>();
    let (hero, foe_groups) = read_all(world, limit, |group| group.foe_group(cast));
    let hero = match hero {
        Some(group) => group.foe,
        // A hero that an app has despawned counts as dead.
        None => CreatureState {
            vitals: Vitals::blank(),
            ..cast.scenario.creature_state(&cast.scenario.hero)
        },
    };
    let rulebook = cast.scenario.catalogue.rulebook.clone();
    let fallen = world.resource::<DwemthysArray>().fallen as u32;
    Lineup::new(rulebook, hero, fallen, foe_groups.into_iter())
}

/// A scenario's file that starts where the fight stands.
pub(super) fn to_toml(world: &World) -> Result<String, InputError> {
    let cast = world.resource::<Cast>();
    let (hero, mut groups) = read_all(world, usize::MAX, |group| CreatureGroup {
        creature: group.creature(cast),
        count: group.count,
    });
    let hero = hero.ok_or_else(|| InputError::new("the hero is gone"))?;
    // A file has no conditions, so groups that differ only in those are one.
    groups.dedup_by(|next, kept| {
        let is_same = next.creature == kept.creature;
        if is_same {
            kept.count += next.count;
        }
        is_same
    });
    cast.scenario.to_toml(&hero.creature, &groups)
}

/// Like creatures in a row, as they now are.
struct LiveGroup<'a> {
    who: Identity,
    parts: PartsReadOnlyItem<'a, 'a>,
    cargo: Option<&'a Cargo>,
    count: u32,
}

impl LiveGroup<'_> {
    fn is_like(&self, other: &Self, cast: &Cast) -> bool {
        let rulebook = cast.rulebook();
        let profile = &cast.creature(self.who.cast_id).profile;
        self.who.cast_id == other.who.cast_id
            && self.parts.vitals(rulebook) == other.parts.vitals(rulebook)
            && self.parts.place(profile) == other.parts.place(profile)
            && self.cargo == other.cargo
            && self.parts.own.as_ref().map(|own| own.traits)
                == other.parts.own.as_ref().map(|own| own.traits)
    }

    fn creature(&self, cast: &Cast) -> Creature {
        let as_spawned = cast.creature(self.who.cast_id);
        let vitals = self.parts.vitals(cast.rulebook());
        let profile = Profile {
            max_life: vitals.max_life,
            traits: self.parts.traits(&as_spawned.profile).collect(),
            triggers: self.parts.triggers(&as_spawned.profile, cast.rulebook()),
            ..Profile::clone(&as_spawned.profile)
        };
        let profile = if profile == *as_spawned.profile {
            as_spawned.profile.clone()
        } else {
            Arc::new(profile)
        };
        let cargo = self.cargo.iter().flat_map(|cargo| cargo.items(cast));
        Creature {
            stats: vitals.stats(),
            cargo: cargo.collect(),
            profile,
            ..as_spawned.clone()
        }
    }

    fn foe_group(&self, cast: &Cast) -> FoeGroup {
        let mut group = cast.scenario.foe_group(&self.creature(cast), self.count);
        group.foe.vitals = self.parts.vitals(cast.rulebook());
        group.foe.place = self.parts.place(&group.foe.profile);
        group.foe.start_life = cast.creature(self.who.cast_id).stats.life;
        group
    }
}

/// Reads the hero, and up to `limit` of the foes that are alive.
fn read_all<T>(world: &World, limit: usize, read: impl Fn(&LiveGroup) -> T) -> (Option<T>, Vec<T>) {
    let cast = world.resource::<Cast>();
    let Some(query) = world.try_query::<(PartsReadOnly, Option<&Cargo>)>() else {
        return (None, Vec::new());
    };
    let group_of_one = |entity: Entity, who: Identity| {
        let (parts, cargo) = query.get_manual(world, entity).ok()?;
        Some(LiveGroup {
            who,
            parts,
            cargo,
            count: 1,
        })
    };

    let standing = world.resource::<DwemthysArray>().standing();
    let mut foes = standing
        .iter()
        .filter_map(|&(entity, who)| group_of_one(entity, who))
        .filter(|foe| foe.parts.stats.life.0 > 0)
        .take(limit)
        .peekable();
    let mut groups = Vec::new();
    while let Some(mut group) = foes.next() {
        while foes.next_if(|next| group.is_like(next, cast)).is_some() {
            group.count += 1;
        }
        groups.push(read(&group));
    }

    let hero = turn(world).hero();
    let hero = group_of_one(hero.entity, hero.who);
    (hero.as_ref().map(read), groups)
}
