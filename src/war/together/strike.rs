//! Moves take effect on their users, and then all blows land.

use bevy::prelude::*;
use rayon::prelude::*;

use super::conditions::{ConditionQueries, Conditions};
use super::matchup::{CastMatchup, Matchups};
use super::pending::{Change, ChangeKind, ChunkPending, LandedBlow, Pending};
use super::poisoners::{Poisoner, SharedPoisoners};
use crate::rules::action::{past_guard, poisoned, stunned};
use crate::rules::{MAX_CONDITION, MAX_HERO_MOVES, Vital};
use crate::war::columns::{Columns, SideColumns, VitalColumn};
use crate::war::field::Chunk;
use crate::war::ledger::{DamageLedger, HarmSums};
use crate::war::queries::CreatureQueries;
use crate::war::war_tables::WarTables;

const MIN_CHUNKS_A_TASK: usize = 4;

/// Every guard drops, and every stun falls by 1.
pub(in crate::war) fn begin_actions(
    war_tables: Res<WarTables>,
    conditions: Res<Conditions>,
    mut queries: ConditionQueries,
) {
    if conditions.are_any {
        queries.begin_actions(war_tables.vectors);
    }
}

pub(in crate::war) fn strike(
    war_tables: Res<WarTables>,
    matchups: Res<Matchups>,
    mut pending: ResMut<Pending>,
    mut conditions: ResMut<Conditions>,
    mut ledger: Option<ResMut<DamageLedger>>,
    mut creatures: CreatureQueries,
) {
    let any_change = |is_wanted: fn(ChangeKind) -> bool| {
        let mut changes = pending.chunks.iter().flat_map(|chunk| chunk.changes.iter());
        changes.any(|((_, kind), _)| is_wanted(kind))
    };
    let must_prepare =
        any_change(|kind| matches!(kind, ChangeKind::Magick | ChangeKind::Inflict(_)));
    conditions.are_any |= any_change(|kind| {
        matches!(
            kind,
            ChangeKind::Brace(Vital::Guard) | ChangeKind::Poison | ChangeKind::Stun
        )
    });

    let striker = Striker {
        war_tables: &war_tables,
        matchups: &matchups,
        columns: &creatures.columns(),
        poisoners: conditions.poisoners.shared(),
        has_detail: ledger.is_some(),
    };
    let chunks = &mut pending.chunks;
    chunks
        .par_iter()
        .with_min_len(MIN_CHUNKS_A_TASK)
        .for_each(|chunk| striker.brace(chunk));
    if must_prepare {
        each_apart(chunks, matchups.farthest_blow, |chunk| {
            striker.prepare_victims(chunk)
        });
    }
    each_apart(chunks, matchups.farthest_blow, |chunk| striker.land(chunk));

    if let Some(ledger) = &mut ledger {
        for chunk in chunks {
            ledger.take_from(&mut chunk.ledger);
        }
    }
}

/// Chunks that are far enough apart share no victim. They take turns in such sets, so that nothing
/// needs a lock and the order of the blows on one creature is the same on any number of threads.
fn each_apart(
    chunks: &mut [ChunkPending],
    farthest_blow: u32,
    work: impl Fn(&mut ChunkPending) + Sync,
) {
    let spacing = 1 + (2 * farthest_blow).div_ceil(Chunk::SIDE as u32) as i32;
    let set_of = |pending: &ChunkPending| (pending.chunk.0 % spacing).to_array();
    let mut chunks: Vec<&mut ChunkPending> = chunks.iter_mut().collect();
    chunks.sort_by_key(|pending| set_of(pending));
    for set in chunks.chunk_by_mut(|a, b| set_of(a) == set_of(b)) {
        set.par_iter_mut()
            .with_min_len(MIN_CHUNKS_A_TASK)
            .for_each(|pending| work(pending));
    }
}

struct Striker<'a> {
    war_tables: &'a WarTables,
    matchups: &'a Matchups,
    columns: &'a Columns<'a>,
    poisoners: SharedPoisoners<'a>,
    has_detail: bool,
}

impl Striker<'_> {
    fn brace(&self, pending: &ChunkPending) {
        for ((side, kind), changes) in pending.changes.iter() {
            let table = self.columns.of(side);
            match kind {
                // A `turn` trigger may have raised these since the move was rolled.
                ChangeKind::Brace(Vital::Life) => heal_all(changes, table),
                ChangeKind::Brace(Vital::Guard) => {
                    let add = |had: i32, added: i32| (had + added).min(MAX_CONDITION);
                    apply(changes, table.column(Vital::Guard), add);
                }
                ChangeKind::Brace(vital @ Vital::Counter(_)) => {
                    apply(changes, table.column(vital), |_, one_more| one_more - 1);
                }
                ChangeKind::Brace(vital) => {
                    apply(changes, table.column(vital), |had, added| had + added);
                }
                ChangeKind::Pattern => {
                    for &Change { row, value } in changes {
                        self.columns.set_pattern_place(row, value as usize - 1);
                    }
                }
                _ => {}
            }
        }
    }

    /// Magick comes before any damage, and a counter that is inflicted loses its old value.
    fn prepare_victims(&self, pending: &ChunkPending) {
        for ((side, kind), changes) in pending.changes.iter() {
            let table = self.columns.of(side);
            match kind {
                ChangeKind::Magick => heal_all(changes, table),
                ChangeKind::Inflict(counter) => {
                    apply(changes, table.column(Vital::Counter(counter)), |_, _| 0)
                }
                _ => {}
            }
        }
    }

    fn land(&self, pending: &mut ChunkPending) {
        for (index, blows) in pending.blows.iter() {
            let matchup = self.matchups.get(index, self.war_tables);
            if self.has_detail {
                self.wound_and_count(&matchup, blows, &mut pending.ledger);
            } else if matchup.target.do_strikers_matter {
                self.wound(&matchup, blows, |_, _, _| {});
            } else {
                self.wound(&matchup, blows, |blow, had, taken| {
                    if taken == had && taken > 0 {
                        pending.killed.push((matchup.target.side, blow.victim));
                    }
                });
            }
        }

        for ((side, kind), changes) in pending.changes.iter() {
            let table = self.columns.of(side);
            match kind {
                ChangeKind::Poison => apply(changes, table.column(Vital::Poison), poisoned),
                ChangeKind::Poisoner => {
                    for change in changes {
                        let row = change.value as u32 - 1;
                        let poisoner = Poisoner {
                            who: self.columns.creature(side.other(), row),
                            cast_id: self.columns.of(side.other()).cast_id(row),
                        };
                        let victim = table.identities[change.row as usize].id;
                        self.poisoners.set(victim, poisoner);
                    }
                }
                ChangeKind::Stun => apply(changes, table.column(Vital::Stun), stunned),
                ChangeKind::Inflict(counter) => {
                    apply(
                        changes,
                        table.column(Vital::Counter(counter)),
                        |had, one_more| had.max(one_more - 1),
                    );
                }
                _ => {}
            }
        }
    }

    /// Tells `count` of each blow, with the life that its victim had and the life that it has taken.
    #[inline(always)]
    fn wound(
        &self,
        matchup: &CastMatchup,
        blows: &[LandedBlow],
        mut count: impl FnMut(LandedBlow, i32, i32),
    ) {
        let victims = self.columns.of(matchup.target.side);
        let lives = victims.words(Vital::Life);
        let can_guard = matchup.target.varying.contains(Vital::Guard);
        let guards = can_guard.then(|| victims.words(Vital::Guard));
        for &blow in blows {
            let row = blow.victim as usize;
            let life = lives.get(row);
            let guard = guards.map_or(0, |guards| guards.get(row));
            let taken = past_guard(blow.damage, guard).min(life);
            lives.set(row, life - taken);
            count(blow, life, taken);
        }
    }

    fn wound_and_count(
        &self,
        matchup: &CastMatchup,
        blows: &[LandedBlow],
        ledger: &mut DamageLedger,
    ) {
        let mut by_choice = [HarmSums::default(); MAX_HERO_MOVES];
        self.wound(matchup, blows, |blow, _, taken| {
            let sums = &mut by_choice[blow.choice()];
            sums.hits += u64::from(blow.rank() >= LandedBlow::WOUNDING_RANK);
            sums.damage += taken as u64;
        });
        for (&played, sums) in matchup.moves().iter().zip(by_choice) {
            ledger.add(matchup.harm_kind(played), sums);
        }
    }
}

fn heal_all(changes: &[Change], table: &SideColumns) {
    let lives = table.column(Vital::Life);
    for &Change { row, value } in changes {
        let room = table.max_life(row) - lives.get(row);
        lives.set(row, lives.get(row) + value.min(room));
    }
}

/// `changed` gives a number's new value, from its old one and that of its change.
#[inline(always)]
fn apply(changes: &[Change], column: VitalColumn, changed: impl Fn(i32, i32) -> i32) {
    for &Change { row, value } in changes {
        column.set(row, changed(column.get(row), value));
    }
}
