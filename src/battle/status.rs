//! The hero and its foe, read from their world.

use bevy::prelude::*;

use super::array::DwemthysArray;
use super::components::{Bombs, Identity, Life};
use super::ledger::Outcome;
use super::parts::{parts_of, read_stats};
use super::schedule::turn;
use super::turn::{ActiveCreature, Turn};
use crate::rules::{Move, Side, Stats, Vitals};
use crate::scenario::State;
use crate::strategy::Situation;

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
    let turn = turn(world);
    let array = world.resource::<DwemthysArray>();
    let stats = |active: &ActiveCreature| {
        match world.get_entity(active.entity) {
            Ok(creature) => read_stats(creature),
            // An app may despawn the fallen.
            Err(_) => Stats::default(),
        }
    };
    Status {
        turns: turn.ledger.record.turns(),
        hero: turn.hero().who,
        hero_stats: stats(turn.hero()),
        foe: turn.foe().who,
        foe_stats: stats(turn.foe()),
        fallen: array.fallen,
        standing: array.len(),
        outcome: turn.ledger.outcome,
    }
}

/// Reads all of a creature that a choice can depend on, and returns its place in its pattern.
/// A creature that an app has despawned is left blank.
#[inline]
fn read_for_choice(
    world: &World,
    turn: &Turn,
    side: Side,
    vitals: &mut Vitals<i32>,
) -> Option<usize> {
    let ActiveCreature {
        entity, profile, ..
    } = &turn.sides[side as usize];
    if turn.rulebook.rule_set.has_conditions {
        let parts = parts_of(world, *entity)?;
        *vitals = parts.vitals(&turn.rulebook);
        return Some(parts.place(profile));
    }
    let creature = world.get_entity(*entity).ok()?;
    vitals.life = creature.get::<Life>()?.0;
    if side == Side::Hero {
        vitals.bombs = creature.get::<Bombs>()?.0;
    }
    Some(0)
}

pub(super) fn state(world: &World) -> State {
    in_situation(world, |situation, place| State {
        foe_index: situation.foe_index,
        hero: *situation.hero,
        foe: *situation.foe,
        place,
    })
}

pub(super) fn in_situation<T>(world: &World, look: impl FnOnce(&Situation<i32>, usize) -> T) -> T {
    let turn = turn(world);
    let hero = &mut Vitals::blank();
    let foe = &mut Vitals::blank();
    read_for_choice(world, turn, Side::Hero, hero);
    let place = read_for_choice(world, turn, Side::Array, foe).unwrap_or(0);
    let situation = Situation {
        rulebook: &turn.rulebook,
        hero_moves: &turn.hero().profile.moves,
        hero,
        foe,
        start_lives: [turn.hero().start_life, turn.foe().start_life],
        foe_index: turn.foe_index,
        distance: 1,
        kind: turn.foe().kind,
        intent: turn.foe().profile.next_move(place, foe).in_lanes(0),
    };
    look(&situation, place)
}

pub(super) fn cooling_for(world: &World, id: Move) -> i32 {
    in_situation(world, |situation, _| {
        let rulebook = situation.rulebook;
        rulebook.cooling_for(id, situation.hero_moves, situation.hero)
    })
}

pub(super) fn uses_left(world: &World, id: Move) -> Option<i32> {
    in_situation(world, |situation, _| {
        situation
            .rulebook
            .uses_left(id, situation.hero_moves, situation.hero)
    })
}
