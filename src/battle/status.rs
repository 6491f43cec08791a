//! Reading a fight from its world.

use bevy::prelude::*;

use super::components::read_stats;
use super::schedule::turn;
use super::{Bombs, Cargo, Cast, DwemthysArray, Identity, Life};
use crate::input::InputError;
use crate::odds::Pilot;
use crate::rules::{Move, Stats};
use crate::scenario::{Creature, Lineup, Squad, State};
use crate::strategy::{self, Situation};

/// How a fight ended, for everything that keeps score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The array is empty, and the hero never died.
    Won,
    /// The hero has died, even if lettuce brought it back.
    Lost,
}

/// A fight at a glance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// The turns played.
    pub turns: u64,
    /// Who the hero is.
    pub hero: Identity,
    /// The hero's numbers.
    pub hero_stats: Stats,
    /// The array's head, or its last creature once the fight is won.
    pub foe: Identity,
    /// That creature's numbers.
    pub foe_stats: Stats,
    /// The foes that have died.
    pub fallen: usize,
    /// The foes that still stand.
    pub standing: usize,
    /// `None` while the fight is undecided.
    pub outcome: Option<Outcome>,
}

impl Status {
    /// Whether nothing is left to play for: the array is empty, or the hero lies dead.
    pub(crate) fn is_over(&self) -> bool {
        self.standing == 0 || self.hero_stats.life < 1
    }
}

pub(super) fn status(world: &World) -> Status {
    let (turn, array) = (turn(world), world.resource::<DwemthysArray>());
    Status {
        turns: turn.ledger.record.turns(),
        hero: turn.hero.1,
        hero_stats: read_stats(world.entity(turn.hero.0)),
        foe: turn.foe.1,
        foe_stats: read_stats(world.entity(turn.foe.0)),
        fallen: array.fallen,
        standing: array.len(),
        outcome: turn.ledger.outcome,
    }
}

pub(super) fn state(world: &World) -> State {
    let turn = turn(world);
    let (hero, life) = (world.entity(turn.hero.0), |life: Option<&Life>| life.map_or(0, |life| life.0));
    State {
        foe_index: world.resource::<DwemthysArray>().fallen as i32 + 1,
        life: life(hero.get()),
        bombs: hero.get::<Bombs>().map_or(0, |bombs| bombs.0),
        foe_life: life(world.get(turn.foe.0)),
    }
}

pub(super) fn choose(world: &World, pilot: &Pilot) -> Move {
    match pilot {
        Pilot::Best(policy) => policy.choose(state(world)),
        Pilot::Strategy(strategy) => strategy.choose(&situation(world)),
    }
}

pub(super) fn situation(world: &World) -> Situation<i32> {
    let state = state(world);
    let kind = world.resource::<Cast>().role(turn(world).foe.1.role).template;
    strategy::situation(state.life, state.bombs, state.foe_life, state.foe_index, kind.0 as i32)
}

/// A creature as it is now.
fn creature(world: &World, (entity, who): (Entity, Identity)) -> Creature {
    let body = world.entity(entity);
    let cargo = body.get::<Cargo>().map(|cargo| cargo.0.clone()).unwrap_or_default();
    Creature { stats: read_stats(body), cargo, ..world.resource::<Cast>().role(who.role).clone() }
}

/// The standing foes as they are now, up to `limit` of them, with like ones counted together.
fn squads(world: &World, limit: usize) -> Vec<Squad> {
    let (array, cast) = (world.resource::<DwemthysArray>(), world.resource::<Cast>());
    let is_pristine = turn(world).ledger.record.edits() == 0;
    let standing = &array.standing()[..array.len().min(limit)];
    // Without edits only the head has changed, and a vast array needs no visit to each entity.
    let (read, untouched) = standing.split_at(if is_pristine { standing.len().min(1) } else { standing.len() });
    let mut squads: Vec<Squad> = Vec::new();
    for creature in read.iter().map(|&foe| creature(world, foe)) {
        match squads.last_mut() {
            Some(last) if last.creature == creature => last.count += 1,
            _ => squads.push(Squad { creature, count: 1 }),
        }
    }
    let alike = untouched.chunk_by(|a, b| a.1.role == b.1.role);
    squads.extend(alike.map(|run| Squad { creature: cast.role(run[0].1.role).clone(), count: run.len() as u32 }));
    squads
}

pub(super) fn lineup(world: &World, limit: usize) -> Lineup {
    let foe = |Squad { creature, count }| (world.resource::<Cast>().scenario.foe(&creature), count);
    let hero = read_stats(world.entity(turn(world).hero.0));
    Lineup::new(hero, world.resource::<DwemthysArray>().fallen as u32, squads(world, limit).into_iter().map(foe))
}

pub(super) fn to_toml(world: &World) -> Result<String, InputError> {
    world.resource::<Cast>().scenario.to_toml(&creature(world, turn(world).hero), &squads(world, usize::MAX))
}
