//! Reading a fight from its world.

use std::sync::Arc;

use bevy::prelude::*;

use super::parts::{PartsReadOnly, PartsReadOnlyItem, parts_of, read_stats};
use super::schedule::turn;
use super::turn::{Fighting, Turn};
use super::{Bombs, Cargo, Cast, DwemthysArray, Identity, Life};
use crate::input::InputError;
use crate::rules::{Move, MoveCounters, Profile, Side, Stats, Vitals};
use crate::scenario::{Creature, CreatureGroup, CreatureState, FoeGroup, Lineup, State};
use crate::strategy::Situation;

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
    let stats = |fighting: &Fighting| {
        world
            .get_entity(fighting.entity)
            .map(read_stats)
            .unwrap_or_default()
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

fn nobody() -> Vitals<i32> {
    Vitals::new(0, &Stats::default(), MoveCounters::default())
}

/// Reads all of a fighter that a choice can depend on, and returns its place in its pattern.
#[inline]
fn glance(world: &World, turn: &Turn, side: Side, vitals: &mut Vitals<i32>) -> Option<usize> {
    let Fighting {
        entity, profile, ..
    } = &turn.fighters[side as usize];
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
    in_situation(
        world,
        |&Situation {
             foe_index,
             hero,
             foe,
             ..
         },
         place| State {
            foe_index,
            hero: *hero,
            foe: *foe,
            place,
        },
    )
}

pub(super) fn in_situation<T>(world: &World, look: impl FnOnce(&Situation<i32>, usize) -> T) -> T {
    let (turn, hero, foe) = (turn(world), &mut nobody(), &mut nobody());
    glance(world, turn, Side::Hero, hero);
    let place = glance(world, turn, Side::Array, foe).unwrap_or(0);
    let situation = Situation {
        rulebook: &turn.rulebook,
        hero_moves: &turn.hero().profile.moves,
        hero,
        foe,
        start_lives: [turn.hero().start_life, turn.foe().start_life],
        foe_index: turn.foe_index,
        kind: turn.foe().kind,
        intent: turn.foe().profile.intent(place),
    };
    look(&situation, place)
}

pub(super) fn uses_left(world: &World, id: Move) -> Option<i32> {
    in_situation(world, |situation, _| {
        situation
            .rulebook
            .uses_left(id, situation.hero_moves, situation.hero)
    })
}

/// Like creatures in a row, as they now are.
struct Standing<'a> {
    who: Identity,
    parts: PartsReadOnlyItem<'a, 'a>,
    cargo: Option<&'a Cargo>,
    count: u32,
}

impl Standing<'_> {
    fn is_like(&self, other: &Self, cast: &Cast) -> bool {
        let (rulebook, profile) = (cast.rulebook(), &cast.role(self.who.role).profile);
        let look = |Self { who, parts, .. }: &Self| {
            (who.role, parts.vitals(rulebook), parts.place(profile))
        };
        look(self) == look(other)
            && self.cargo == other.cargo
            && self.parts.own.as_ref().map(|own| own.traits)
                == other.parts.own.as_ref().map(|own| own.traits)
    }

    fn creature(&self, cast: &Cast) -> Creature {
        let (role, vitals) = (cast.role(self.who.role), self.parts.vitals(cast.rulebook()));
        let profile = Profile {
            moves: role.profile.moves.clone(),
            max_life: vitals.max_life,
            traits: self.parts.traits(&role.profile).collect(),
        };
        Creature {
            stats: vitals.stats(),
            cargo: self
                .cargo
                .iter()
                .flat_map(|cargo| cargo.items(cast))
                .collect(),
            profile: if profile == *role.profile {
                role.profile.clone()
            } else {
                Arc::new(profile)
            },
            ..role.clone()
        }
    }

    fn foe_group(&self, cast: &Cast) -> FoeGroup {
        let (foe_group, start_life) = (
            cast.scenario.foe_group(&self.creature(cast), self.count),
            cast.role(self.who.role).stats.life,
        );
        let (vitals, place) = (
            self.parts.vitals(cast.rulebook()),
            self.parts.place(&foe_group.foe.profile),
        );
        FoeGroup {
            foe: CreatureState {
                vitals,
                place,
                start_life,
                ..foe_group.foe
            },
            ..foe_group
        }
    }
}

/// Reads the hero, and up to `limit` of the foes that are alive.
fn read_all<T>(world: &World, limit: usize, read: impl Fn(&Standing) -> T) -> (Option<T>, Vec<T>) {
    let (cast, hero) = (world.resource::<Cast>(), turn(world).hero());
    let Some(query) = world.try_query::<(PartsReadOnly, Option<&Cargo>)>() else {
        return (None, Vec::new());
    };
    let standing = |(entity, who): (Entity, Identity)| {
        query
            .get_manual(world, entity)
            .ok()
            .map(|(parts, cargo)| Standing {
                who,
                parts,
                cargo,
                count: 1,
            })
    };
    let foes = world
        .resource::<DwemthysArray>()
        .standing()
        .iter()
        .copied()
        .filter_map(standing);
    let mut foes = foes
        .filter(|foe| foe.parts.stats.life.0 > 0)
        .take(limit)
        .peekable();
    let mut rows = Vec::new();
    while let Some(mut first) = foes.next() {
        while foes.next_if(|next| first.is_like(next, cast)).is_some() {
            first.count += 1;
        }
        rows.push(read(&first));
    }
    (
        standing((hero.entity, hero.who)).map(|hero| read(&hero)),
        rows,
    )
}

pub(super) fn lineup(world: &World, limit: usize) -> Lineup {
    let cast = world.resource::<Cast>();
    let (hero, foe_groups) = read_all(world, limit, |standing| standing.foe_group(cast));
    let gone = || CreatureState {
        vitals: nobody(),
        ..cast.scenario.creature_state(&cast.scenario.hero)
    };
    let (rulebook, fallen) = (
        cast.scenario.catalogue.rulebook.clone(),
        world.resource::<DwemthysArray>().fallen as u32,
    );
    Lineup::new(
        rulebook,
        hero.map_or_else(gone, |hero| hero.foe),
        fallen,
        foe_groups.into_iter(),
    )
}

pub(super) fn to_toml(world: &World) -> Result<String, InputError> {
    let cast = world.resource::<Cast>();
    let (hero, mut groups) = read_all(world, usize::MAX, |standing| CreatureGroup {
        creature: standing.creature(cast),
        count: standing.count,
    });
    groups.dedup_by(|next, kept| {
        kept.count += if next.creature == kept.creature {
            next.count
        } else {
            0
        };
        next.creature == kept.creature
    });
    cast.scenario.to_toml(
        &hero
            .ok_or_else(|| InputError::new("the hero is gone"))?
            .creature,
        &groups,
    )
}
