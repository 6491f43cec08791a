//! A hash of everyone on the field.

use bevy::prelude::*;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::components::{ArrayPlace, Position};
use crate::battle::{
    Bombs, Charisma, Cooldowns, Counters, Guard, HoldsGuard, Identity, Intent, Life,
    LootedTriggers, PatternPlace, Poison, Strength, Stun, Traits, Uses, Weapon,
};

const MIN_ROWS_A_TASK: usize = 4096;
const COUNTERS_ALWAYS_HASHED: usize = 4;

type Hashed = (
    (
        &'static Identity,
        &'static Position,
        Option<&'static ArrayPlace>,
    ),
    (
        &'static Life,
        &'static Strength,
        &'static Charisma,
        &'static Weapon,
        &'static Bombs,
    ),
    Option<(
        &'static Guard,
        &'static Poison,
        &'static Stun,
        &'static Counters,
        &'static Traits,
    )>,
    Option<&'static Uses>,
    Option<&'static PatternPlace>,
    Option<(
        &'static Cooldowns,
        &'static HoldsGuard,
        &'static Intent,
        &'static LootedTriggers,
    )>,
);

/// The sum of each creature's hash, so that the order of table rows doesn't matter. Users keep
/// checksums, so the order and width of a creature's numbers are fixed.
pub(super) fn checksum(world: &World) -> u64 {
    let query = world.try_query::<Hashed>();
    let mut query = query.expect("a war registers every component");
    let mut sum = 0_u64;
    for table in query
        .contiguous_iter(world)
        .expect("all is stored in tables")
    {
        let (
            (identities, positions, array_places),
            stats,
            conditions,
            uses,
            pattern_places,
            reactions,
        ) = table;
        let (lives, strengths, charismas, weapons, bombs) = stats;

        let hash_of = |bytes: &mut Vec<u8>, row: usize| {
            bytes.clear();
            let mut add = |number: i32| bytes.extend_from_slice(&number.to_le_bytes());
            add(identities[row].id.0 as i32);
            add(positions[row].x.into());
            add(positions[row].y.into());
            add(array_places.map_or(0, |places| places[row].0 as i32));
            add(pattern_places.map_or(0, |places| places[row].0 as i32));
            [
                lives[row].0,
                strengths[row].0,
                charismas[row].0,
                weapons[row].0,
                bombs[row].0,
            ]
            .into_iter()
            .for_each(&mut add);
            if let Some((guards, poisons, stuns, counters, traits)) = conditions {
                [guards[row].0, poisons[row].0, stuns[row].0]
                    .into_iter()
                    .for_each(&mut add);
                let (first, more) = counters[row].0.split_at(COUNTERS_ALWAYS_HASHED);
                let more = if more.iter().any(|&value| value != 0) {
                    more
                } else {
                    &[]
                };
                first
                    .iter()
                    .chain(&traits[row].0)
                    .chain(more)
                    .copied()
                    .for_each(&mut add);
            }
            if let Some(uses) = uses {
                uses[row].0.into_iter().for_each(&mut add);
            }
            if let Some((cooldowns, holds_guard, intents, looted)) = reactions {
                cooldowns[row].0.into_iter().for_each(&mut add);
                add(holds_guard[row].0);
                add(intents[row].0);
                looted[row].0.into_iter().for_each(&mut add);
            }
            xxh3_64(bytes)
        };
        let rows = (0..identities.len())
            .into_par_iter()
            .with_min_len(MIN_ROWS_A_TASK);
        sum = sum.wrapping_add(
            rows.map_init(Vec::new, hash_of)
                .reduce(|| 0, u64::wrapping_add),
        );
    }
    sum
}
