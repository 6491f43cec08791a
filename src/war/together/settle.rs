//! Poison bites, and the dead give up their cargo and their places.

use std::cmp::Reverse;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use rayon::prelude::*;

use super::conditions::{ConditionQueries, Conditions};
use super::matchup::Matchups;
use super::pending::{ChunkPending, Pending};
use super::poisoners::Poisoners;
use super::roles::Role;
use crate::battle::LootedTriggers;
use crate::rules::action::is_dead;
use crate::rules::{DamageSource, Rulebook, Side, Vital};
use crate::war::casualties::{Casualties, DeadHead};
use crate::war::columns::Columns;
use crate::war::components::{CreatureRef, Position};
use crate::war::field::Battlefield;
use crate::war::ledger::{DamageLedger, HarmKind, HarmSums};
use crate::war::queries::{CreatureQueries, PositionQueries};
use crate::war::regiments::Activity;
use crate::war::war_tables::WarTables;

const MIN_CHUNKS_A_TASK: usize = 8;

#[derive(SystemParam)]
pub(in crate::war) struct Aftermath<'w> {
    field: ResMut<'w, Battlefield>,
    conditions: ResMut<'w, Conditions>,
    casualties: ResMut<'w, Casualties>,
    activity: ResMut<'w, Activity>,
    ledger: Option<ResMut<'w, DamageLedger>>,
}

/// Something that has happened in this tick to one who is now dead.
#[derive(Clone, Copy)]
struct FatalHarm {
    side: Side,
    row: u32,
    /// A blow or a trigger that hit it, if that matters. Otherwise it was a bite that killed it.
    blow: Option<FatalBlow>,
}

#[derive(Clone, Copy)]
struct FatalBlow {
    /// Its row.
    attacker: u32,
    rank: i32,
    flank: u8,
    by: DamageSource,
}

pub(in crate::war) fn settle(
    war_tables: Res<WarTables>,
    matchups: Res<Matchups>,
    pending: Res<Pending>,
    mut aftermath: Aftermath,
    mut queries: ParamSet<(ConditionQueries, CreatureQueries)>,
    mut positions: PositionQueries,
) {
    let mut harms = aftermath.let_poison_bite(&war_tables, &mut queries.p0(), positions.columns());
    let mut creatures = queries.p1();
    let mut columns = creatures.columns();
    let chunks = pending.chunks.par_iter().with_min_len(MIN_CHUNKS_A_TASK);
    let by_chunk: Vec<_> = chunks
        .map(|chunk| blows_on_the_dead(chunk, &columns, &matchups, &war_tables))
        .collect();
    harms.extend(by_chunk.into_iter().flatten());
    harms.extend(triggers_on_the_dead(&pending, &columns));
    harms.par_sort_by_key(|harm| {
        (
            harm.side,
            harm.row,
            Reverse(harm.blow.map(|blow| blow.rank)),
        )
    });

    let dead = harms.chunk_by(|a, b| (a.side, a.row) == (b.side, b.row));
    // All cargo is taken before any successor stands in a dead striker's row.
    for harms in dead.clone() {
        let FatalHarm { side, row, blow } = harms[0];
        let Some(blow) = blow else { continue };
        let role_of = |side, row| matchups.role(&war_tables, columns.of(side).cast_id(row));
        let dead = role_of(side, row);
        let taker = role_of(side.other(), blow.attacker);
        hand_over_cargo(
            dead,
            taker,
            blow.attacker,
            &mut columns,
            &war_tables.rulebook,
        );
        let is_by_poison = harms[harms.len() - 1].blow.is_none();
        if let Some(ledger) = &mut aftermath.ledger
            && !is_by_poison
        {
            let kind = HarmKind {
                attacker_cast_id: taker.cast_id,
                victim_cast_id: dead.cast_id,
                by: blow.by,
            };
            ledger.add(kind, HarmSums::KILL);
        }
    }

    // Likewise every killer is named first.
    let has_detail = aftermath.ledger.is_some();
    let poisoners = &aftermath.conditions.poisoners;
    let killer = |harms| has_detail.then(|| killer_of(harms, &columns, poisoners))?;
    let killers: Vec<Option<CreatureRef>> = dead.clone().map(killer).collect();

    aftermath.casualties.clear();
    for (harms, killer) in dead.zip(killers) {
        let FatalHarm { side, row, .. } = harms[0];
        let flanks = harms.iter().filter_map(|harm| Some(harm.blow?.flank));
        let flank = flanks.max().unwrap_or(0);
        let casualties = &mut aftermath.casualties;
        if side == Side::Hero {
            casualties.add_dead_hero(row, flank, killer);
            continue;
        }

        let entry = columns.heads.cast_id(row);
        let place = columns.array_place(row);
        let head = DeadHead {
            row,
            entry,
            place,
            flank,
            killer,
        };
        if let Some(successor) = casualties.add_kill(&war_tables, head) {
            let [dead, next] = [entry, successor].map(|entry| matchups.role(&war_tables, entry));
            columns.step_up(row, &next.creature.foe.vitals, dead.varying | next.varying);
        }
    }
}

/// `harms` are all those of one who is dead: the blows by rank, and then any bite.
fn killer_of(harms: &[FatalHarm], columns: &Columns, poisoners: &Poisoners) -> Option<CreatureRef> {
    let FatalHarm { side, row, blow } = harms[0];
    let is_by_poison = harms[harms.len() - 1].blow.is_none();
    if is_by_poison {
        let victim = columns.creature(side, row);
        return Some(poisoners.of(victim.id)?.who);
    }
    Some(columns.creature(side.other(), blow?.attacker))
}

impl Aftermath<'_> {
    /// Also brings the plane of the stunned up to date. Returns the bites that have killed.
    fn let_poison_bite(
        &mut self,
        war_tables: &WarTables,
        queries: &mut ConditionQueries,
        positions: [&mut [Position]; 2],
    ) -> Vec<FatalHarm> {
        let field = &mut *self.field;
        let conditions = &mut *self.conditions;
        conditions.clear_stunned(field);
        let mut fatal = Vec::new();
        if !std::mem::take(&mut conditions.are_any) {
            return fatal;
        }

        self.activity.has_changed = true;
        for side in Side::BOTH {
            for mut bites in queries.bite(side, war_tables.vectors, &conditions.poisoners) {
                conditions.are_any |= bites.are_conditions_left;
                fatal.extend(bites.killed.iter().map(|&row| FatalHarm {
                    side,
                    row,
                    blow: None,
                }));
                for row in bites.stunned {
                    conditions.mark_stunned(field, positions[side as usize][row as usize]);
                }
                if let Some(ledger) = &mut self.ledger {
                    ledger.take_from(&mut bites.ledger);
                }
            }
        }
        fatal
    }
}

fn triggers_on_the_dead<'a>(
    pending: &'a Pending,
    columns: &'a Columns,
) -> impl Iterator<Item = FatalHarm> + 'a {
    let wounds = pending.trigger_wounds.iter();
    let fatal = wounds
        .filter(|wound| is_dead(columns.of(wound.side).column(Vital::Life).get(wound.victim)));
    fatal.map(|wound| FatalHarm {
        side: wound.side,
        row: wound.victim,
        blow: Some(FatalBlow {
            attacker: wound.attacker,
            rank: wound.rank,
            flank: 0,
            by: DamageSource::Trigger(wound.by),
        }),
    })
}

fn blows_on_the_dead(
    pending: &ChunkPending,
    columns: &Columns,
    matchups: &Matchups,
    war_tables: &WarTables,
) -> Vec<FatalHarm> {
    let killed = pending.killed.iter();
    let mut harms: Vec<_> = killed
        .map(|&(side, row)| FatalHarm {
            side,
            row,
            blow: None,
        })
        .collect();
    for (matchup, blows) in pending.blows.iter() {
        let matchup = matchups.get(matchup, war_tables);
        let Role {
            side,
            do_strikers_matter: true,
            ..
        } = *matchup.target
        else {
            continue;
        };
        let lives = columns.of(side).words(Vital::Life);
        for &blow in blows {
            if is_dead(lives.get(blow.victim as usize)) {
                harms.push(FatalHarm {
                    side,
                    row: blow.victim,
                    blow: Some(FatalBlow {
                        attacker: blow.attacker,
                        rank: blow.rank(),
                        flank: blow.flank(),
                        by: DamageSource::Move(matchup.moves()[blow.choice()]),
                    }),
                });
            }
        }
    }
    harms
}

/// It is lost if the one who is to take it has died too.
fn hand_over_cargo(
    dead: &Role,
    taker: &Role,
    row: u32,
    columns: &mut Columns,
    rulebook: &Rulebook,
) {
    if !dead.has_cargo {
        return;
    }
    let table = columns.of_mut(taker.side);
    let raised = dead.changed_by_cargo;
    let vitals = table.read(row, taker.creature.foe.vitals, raised);
    if is_dead(vitals.life) {
        return;
    }

    table.write(row, &vitals.boosted(dead.creature.loot), raised);
    if !dead.creature.triggers.is_empty() {
        let profile = &taker.creature.foe.profile;
        let mut triggers = table.triggers(row, profile, rulebook);
        dead.creature.add_triggers(&mut triggers);
        table.set_looted_triggers(row, LootedTriggers::of(&triggers, profile));
    }
    if dead.creature.has_gains() {
        for (number, gain) in table.traits[row as usize]
            .0
            .iter_mut()
            .zip(&*dead.creature.gains)
        {
            *number = gain.applied_to(*number);
        }
    }
}
