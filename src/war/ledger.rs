//! Who has harmed whom, and by which move.

use std::collections::BTreeMap;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::battle::{Cast, Identity};
use crate::plain_turn::Harm;
use crate::rules::{Move, Side};

/// What one kind of creature has done to another by one move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Toll {
    /// The attacker's.
    pub side: Side,
    pub attacker: String,
    pub victim: String,
    /// A move's key, or `poison`.
    pub by: String,
    pub hits: u64,
    pub damage: u64,
    pub kills: u64,
}

/// Hits, damage and kills, by the attacker's role, the victim's and the move.
#[derive(Resource, Default)]
pub(crate) struct Ledger(HashMap<(u32, u32, Option<Move>), [u64; 3]>);

fn add(sums: &mut [u64; 3], more: [u64; 3]) {
    sums.iter_mut()
        .zip(more)
        .for_each(|(sum, more)| *sum += more);
}

impl Ledger {
    /// `roles` are by [`Side`]. Poison is put down to the enemy that its victim is fighting as it bites.
    pub fn record(
        &mut self,
        roles: [u32; 2],
        Harm {
            victim,
            by,
            loss,
            is_fatal,
            ..
        }: Harm,
    ) {
        let key = (roles[victim.other() as usize], roles[victim as usize], by);
        add(
            self.0.entry(key).or_default(),
            [1, loss as u64, is_fatal.into()],
        );
    }

    pub fn take_from(&mut self, other: &mut Self) {
        other
            .0
            .drain()
            .for_each(|(key, more)| add(self.0.entry(key).or_default(), more));
    }

    pub fn of_attackers(&self, chosen: impl Fn(u32) -> bool) -> Self {
        Self(
            self.0
                .iter()
                .filter(|(key, _)| chosen(key.0))
                .map(|(&key, &sums)| (key, sums))
                .collect(),
        )
    }

    /// The heroes' first, and then the deadliest.
    pub fn tolls(&self, cast: &Cast) -> Vec<Toll> {
        let kind = |role: u32| {
            &cast
                .scenario
                .catalogue
                .template(cast.role(role).template)
                .key
        };
        let mut by_kind = BTreeMap::new();
        for (&(attacker, victim, by), &sums) in &self.0 {
            let (side, by) = (
                Identity::side_of(attacker),
                by.map_or("poison", |id| &cast.rulebook().rule(id).key),
            );
            add(
                by_kind
                    .entry((side, kind(attacker), kind(victim), by))
                    .or_default(),
                sums,
            );
        }
        let toll = |((side, attacker, victim, by), [hits, damage, kills]): (
            (_, &String, &String, &str),
            [u64; 3],
        )| {
            Toll {
                side,
                attacker: attacker.clone(),
                victim: victim.clone(),
                by: by.into(),
                hits,
                damage,
                kills,
            }
        };
        let mut tolls: Vec<Toll> = by_kind.into_iter().map(toll).collect();
        tolls.sort_by_key(|toll| (toll.side, std::cmp::Reverse((toll.kills, toll.damage))));
        tolls
    }
}
