//! Changes from outside the rules. Each keeps the limits of a scenario, and touches one creature.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::array::DwemthysArray;
use super::cast::{Cast, Roster};
use super::components::{Cargo, CreatureId, Identity};
use super::gauge::Gauge;
use super::parts::{read_stats, write_stat};
use crate::input::unknown;
use crate::rules::{LIFE_CAP, Side, Stat, Stats};
use crate::scenario::{Key, Overrides, limits};
use crate::text::grouped;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Edit {
    Set {
        creature: CreatureId,
        stat: Stat,
        value: i64,
    },
    /// Sets a [`Gauge`], by its name.
    Adjust {
        creature: CreatureId,
        gauge: String,
        value: i64,
    },
    Cargo {
        creature: CreatureId,
        items: Vec<Key>,
    },
    /// A place counts from 1, the head of the queue.
    Summon {
        template: Key,
        traits: Box<Overrides>,
        place: usize,
    },
    Remove {
        creature: CreatureId,
    },
    Reorder {
        creature: CreatureId,
        place: usize,
    },
}

impl Edit {
    /// Makes the edit, or leaves the world as it was and says why not.
    pub(super) fn apply(&self, world: &mut World) -> Result<(), String> {
        match self {
            Self::Set {
                creature,
                stat,
                value,
            } => set_stat(world, *creature, *stat, *value),
            Self::Adjust {
                creature,
                gauge,
                value,
            } => set_gauge(world, *creature, gauge, *value),
            Self::Cargo { creature, items } => set_cargo(world, *creature, items),
            Self::Summon {
                template,
                traits,
                place,
            } => summon(world, template, traits, *place),
            Self::Remove { creature } => remove(world, *creature),
            Self::Reorder { creature, place } => reorder(world, *creature, *place),
        }
    }
}

fn set_stat(world: &mut World, id: CreatureId, stat: Stat, value: i64) -> Result<(), String> {
    let (entity, who) = living(world, id)?;
    let creature = world.entity(entity);
    let mut stats = read_stats(creature);
    stats[stat] = stat.check(value)?;
    let max_life = Gauge::MaxLife.read(creature).unwrap_or(LIFE_CAP);
    check_fit(world, who, &stats, max_life)?;
    write_stat(&mut world.entity_mut(entity), stat, stats[stat]);
    Ok(())
}

fn set_gauge(world: &mut World, id: CreatureId, name: &str, value: i64) -> Result<(), String> {
    let (entity, who) = living(world, id)?;
    let cast = world.resource::<Cast>();
    let Some(gauge) = Gauge::find(cast, who.side(), name) else {
        let gauges = Gauge::all(cast, who.side());
        let known: Vec<String> = gauges.map(|gauge| gauge.name(cast)).collect();
        return Err(unknown(
            "condition or trait",
            name,
            known.iter().map(String::as_str),
        ));
    };
    let value = limits::within(name, value, gauge.limits(cast))?;
    if gauge == Gauge::MaxLife {
        check_fit(world, who, &read_stats(world.entity(entity)), value)?;
    }
    let written = gauge.write(&mut world.entity_mut(entity), value);
    written.ok_or_else(|| "that creature has lost a component".into())
}

fn set_cargo(world: &mut World, id: CreatureId, items: &[Key]) -> Result<(), String> {
    let (entity, _) = living(world, id)?;
    let catalogue = &world.resource::<Cast>().scenario.catalogue;
    let cargo = catalogue.cargo(items).map_err(|error| error.to_string())?;
    let carried = world.get::<Cargo>(entity).map_or(0, |cargo| cargo.0.len());
    check_room(world, 0, cargo.len().saturating_sub(carried))?;
    world.entity_mut(entity).insert(Cargo((*cargo).into()));
    Ok(())
}

fn summon(
    world: &mut World,
    template: &Key,
    overrides: &Overrides,
    place: usize,
) -> Result<(), String> {
    check_place(place, world.resource::<DwemthysArray>().len() + 1)?;
    let catalogue = &world.resource::<Cast>().scenario.catalogue;
    let creature = catalogue
        .creature(template, overrides, Side::Array)
        .map_err(|error| error.to_string())?;
    check_room(world, 1, creature.cargo.len())?;

    let who = Identity {
        id: CreatureId(world.resource::<Roster>().0.len() as u32),
        cast_id: world.resource::<Cast>().next_cast_id(),
    };
    let mut spawned = Vec::new();
    world.resource_scope(|world, mut cast: Mut<Cast>| {
        cast.summoned.push(creature);
        let named = std::iter::once(cast.named(who));
        cast.spawn(world, Side::Array, named, &mut spawned);
    });
    let entity = spawned[0];
    world.resource_mut::<Roster>().0.push(entity);
    world
        .resource_mut::<DwemthysArray>()
        .insert(place, (entity, who));
    Ok(())
}

fn remove(world: &mut World, id: CreatureId) -> Result<(), String> {
    let place = place_in_queue(world, id)?;
    let mut array = world.resource_mut::<DwemthysArray>();
    if array.len() == 1 {
        return Err("the last foe can't be removed; it has to be beaten".into());
    }
    let (entity, _) = array.remove(place);
    world.despawn(entity);
    Ok(())
}

fn reorder(world: &mut World, id: CreatureId, place: usize) -> Result<(), String> {
    check_place(place, world.resource::<DwemthysArray>().len())?;
    let old_place = place_in_queue(world, id)?;
    let mut array = world.resource_mut::<DwemthysArray>();
    let foe = array.remove(old_place);
    array.insert(place, foe);
    Ok(())
}

/// The hero, or a foe that still stands.
fn living(world: &World, id: CreatureId) -> Result<(Entity, Identity), String> {
    let creature = Roster::find(world, id)
        .and_then(|creature| Some((creature.id(), *creature.get::<Identity>()?)));
    let (entity, who) = creature.ok_or_else(|| format!("there is no creature {}", id.0))?;
    if who.side() == Side::Array && world.resource::<DwemthysArray>().place(who).is_none() {
        return Err("that creature has fallen, and can't be changed".into());
    }
    Ok((entity, who))
}

fn check_fit(world: &World, who: Identity, stats: &Stats, max_life: i32) -> Result<(), String> {
    world
        .resource::<Cast>()
        .creature(who.cast_id)
        .profile
        .check(stats, max_life, who.side())
}

fn place_in_queue(world: &World, id: CreatureId) -> Result<usize, String> {
    let (_, who) = living(world, id)?;
    world
        .resource::<DwemthysArray>()
        .place(who)
        .ok_or_else(|| "the hero is not in the queue".into())
}

fn check_place(place: usize, last: usize) -> Result<(), String> {
    if (1..=last).contains(&place) {
        Ok(())
    } else {
        Err(format!(
            "the place must be from 1 to {}, not {place}",
            grouped(last)
        ))
    }
}

fn check_room(world: &World, creatures: u64, items: usize) -> Result<(), String> {
    let array = world.resource::<DwemthysArray>();
    let mut cargo = items;
    // Counting takes time in step with the array, and only new items can break the limit.
    if items > 0 {
        let cargoes = array.iter().filter_map(|foe| world.get::<Cargo>(foe));
        cargo += cargoes.map(|cargo| cargo.0.len()).sum::<usize>();
    }
    limits::check_array(array.len() as u64 + creatures, cargo as u64)
}
