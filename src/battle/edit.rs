//! Changes from outside the rules. Each keeps the limits of a scenario, and touches one creature.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::parts::{read_stats, write_stat};
use super::{Cargo, Cast, CreatureId, DwemthysArray, Gauge, Identity, Roster};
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
        traits: Overrides,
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
        let standing = world.resource::<DwemthysArray>().len();
        match *self {
            Self::Set {
                creature,
                stat,
                value,
            } => {
                let (entity, who) = living(world, creature)?;
                let mut stats = read_stats(world.entity(entity));
                stats[stat] = stat.check(value)?;
                check_fit(
                    world,
                    who,
                    &stats,
                    Gauge::MaxLife
                        .read(world.entity(entity))
                        .unwrap_or(LIFE_CAP),
                )?;
                write_stat(&mut world.entity_mut(entity), stat, stats[stat]);
            }
            Self::Adjust {
                creature,
                gauge: ref name,
                value,
            } => {
                let ((entity, who), cast) = (living(world, creature)?, world.resource::<Cast>());
                let gauge = Gauge::find(cast, who.side(), name).ok_or_else(|| {
                    let known: Vec<String> = Gauge::all(cast, who.side())
                        .map(|gauge| gauge.name(cast))
                        .collect();
                    unknown("condition or trait", name, known.iter().map(String::as_str))
                })?;
                let value = limits::within(name, value, gauge.limits(cast))?;
                if gauge == Gauge::MaxLife {
                    check_fit(world, who, &read_stats(world.entity(entity)), value)?;
                }
                gauge
                    .write(&mut world.entity_mut(entity), value)
                    .ok_or("that creature has lost a component")?;
            }
            Self::Cargo {
                creature,
                ref items,
            } => {
                let (entity, _) = living(world, creature)?;
                let cargo = world
                    .resource::<Cast>()
                    .scenario
                    .catalogue
                    .cargo(items)
                    .map_err(|error| error.to_string())?;
                let held = world.get::<Cargo>(entity).map_or(0, |cargo| cargo.0.len());
                check_room(world, 0, cargo.len().saturating_sub(held))?;
                world.entity_mut(entity).insert(Cargo((*cargo).into()));
            }
            Self::Summon {
                ref template,
                ref traits,
                place,
            } => {
                check_place(place, standing + 1)?;
                let catalogue = &world.resource::<Cast>().scenario.catalogue;
                let creature = catalogue
                    .creature(template, traits, Side::Array)
                    .map_err(|error| error.to_string())?;
                check_room(world, 1, creature.cargo.len())?;
                let who = world.resource_scope(|world, mut cast: Mut<Cast>| {
                    let who = Identity {
                        id: CreatureId(world.resource::<Roster>().0.len() as u32),
                        role: cast.next_role(),
                    };
                    cast.summoned.push(creature);
                    let mut spawned = Vec::new();
                    cast.spawn(
                        world,
                        Side::Array,
                        std::iter::once(cast.named(who)),
                        &mut spawned,
                    );
                    world.resource_mut::<Roster>().0.extend(spawned);
                    who
                });
                let entity = world.resource::<Roster>().0[who.id.0 as usize];
                world
                    .resource_mut::<DwemthysArray>()
                    .insert(place, (entity, who));
            }
            Self::Remove { creature } => {
                let place = queued(world, creature)?;
                if standing == 1 {
                    return Err("the last foe can't be removed; it has to be beaten".into());
                }
                let (entity, _) = world.resource_mut::<DwemthysArray>().remove(place);
                world.despawn(entity);
            }
            Self::Reorder { creature, place } => {
                check_place(place, standing)?;
                let from = queued(world, creature)?;
                let mut array = world.resource_mut::<DwemthysArray>();
                let foe = array.remove(from);
                array.insert(place, foe);
            }
        }
        Ok(())
    }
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
        .role(who.role)
        .profile
        .check(stats, max_life, who.side())
}

fn queued(world: &World, id: CreatureId) -> Result<usize, String> {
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
    let held = || {
        array
            .iter()
            .filter_map(|foe| world.get::<Cargo>(foe))
            .map(|cargo| cargo.0.len())
            .sum::<usize>()
    };
    let cargo = if items > 0 { held() + items } else { 0 };
    limits::check_array(array.len() as u64 + creatures, cargo as u64)
}
