//! The impacts are applied, poison bites, and the dead give up their cargo and their places.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use rayon::prelude::*;

use super::impacts::{Impacts, SPAN_ROWS, SharedImpacts, Striker};
use super::matchup::Matchups;
use super::roles::Role;
use crate::rules::action::is_dead;
use crate::rules::{Side, Stats, Vital, Vitals};
use crate::war::casualties::{Casualties, DeadHead};
use crate::war::columns::{Columns, SideColumns};
use crate::war::field::{Battlefield, BlockCells};
use crate::war::ledger::{DamageLedger, HarmKind, HarmSums};
use crate::war::queries::{CreatureQueries, PositionQueries};
use crate::war::regiments::Activity;
use crate::war::war_tables::WarTables;

const SPANS_A_TASK: usize = 128;

#[derive(SystemParam)]
pub(in crate::war) struct Aftermath<'w> {
    field: ResMut<'w, Battlefield>,
    casualties: ResMut<'w, Casualties>,
    activity: ResMut<'w, Activity>,
    ledger: Option<ResMut<'w, DamageLedger>>,
}

/// What one task has found among some rows of one side.
#[derive(Default)]
struct Settled {
    dead: Vec<Dead>,
    stunned: Vec<u32>,
    has_conditions: bool,
    poison_ledger: DamageLedger,
}

#[derive(Clone, Copy)]
struct Dead {
    side: Side,
    row: u32,
    striker: Striker,
    is_by_poison: bool,
}

pub(in crate::war) fn settle(
    war_tables: Res<WarTables>,
    matchups: Res<Matchups>,
    mut impacts: ResMut<Impacts>,
    mut aftermath: Aftermath,
    mut creatures: CreatureQueries,
    mut positions: PositionQueries,
    mut stunned: Local<Vec<BlockCells>>,
) {
    let mut columns = creatures.columns();
    let positions = positions.columns();
    let field = &mut *aftermath.field;
    for was_stunned in stunned.drain(..) {
        field.stunned[field.grid.word(was_stunned.block)] = 0;
    }

    let mut dead = Vec::new();
    for side in Side::BOTH {
        // The rows of those who left in the last tick have gone to others, who may have conditions.
        for departure in &aftermath.casualties.departures[side as usize] {
            impacts.lend()[side as usize].mark(departure.row);
        }
        let spans = impacts.take_marked_spans(side);
        let settler = Settler {
            side,
            table: columns.of(side),
            impacts: impacts.lend()[side as usize],
            has_conditions: war_tables.rulebook.rule_set.has_conditions,
            has_detail: aftermath.ledger.is_some(),
        };
        let tasks = spans
            .par_chunks(SPANS_A_TASK)
            .map(|spans| settler.settle_spans(spans));
        for mut settled in tasks.collect::<Vec<_>>() {
            dead.append(&mut settled.dead);
            aftermath.activity.has_changed |= settled.has_conditions;
            for row in settled.stunned {
                let cell = field
                    .grid
                    .locate(positions[side as usize][row as usize].cell());
                field.stunned[field.grid.word(cell.block)] |= cell.cells;
                stunned.push(cell);
            }
            if let Some(ledger) = &mut aftermath.ledger {
                ledger.take_from(&mut settled.poison_ledger);
            }
        }
    }

    let undertaker = Undertaker {
        war_tables: &war_tables,
        matchups: &matchups,
    };
    aftermath.casualties.clear();
    aftermath.activity.has_changed |= !dead.is_empty();
    // All cargo is taken before any successor stands in a dead striker's row.
    for &dead in &dead {
        undertaker.hand_over_cargo(dead, &mut columns);
        if let Some(ledger) = &mut aftermath.ledger {
            count_kill(dead, &columns, ledger);
        }
    }
    for &dead in &dead {
        undertaker.clear_place(dead, &columns, &mut aftermath.casualties);
    }
}

#[derive(Clone, Copy)]
struct Settler<'a> {
    side: Side,
    table: &'a SideColumns<'a>,
    impacts: SharedImpacts<'a>,
    has_conditions: bool,
    has_detail: bool,
}

impl Settler<'_> {
    fn settle_spans(self, spans: &[usize]) -> Settled {
        let mut settled = Settled::default();
        for &span in spans {
            let end = self.table.identities.len().min((span + 1) * SPAN_ROWS);
            let rows = (span * SPAN_ROWS) as u32..end as u32;
            let mut conditions = 0;
            for row in rows.clone() {
                conditions |= self.settle_row(row, &mut settled);
            }
            if conditions != 0 {
                self.impacts.mark(rows.start);
                settled.has_conditions = true;
            }
        }
        settled
    }

    /// Returns 0 unless the creature is left with a condition.
    #[inline(always)]
    fn settle_row(self, row: u32, settled: &mut Settled) -> i32 {
        let table = self.table;
        let place = row as usize;
        let (impact, striker) = self.impacts.take(row);
        let mut creature = Vitals::new(0, &Stats::default(), ());
        creature.life = table.words(Vital::Life).get(place);
        creature.max_life = table.max_life(row);
        if self.has_conditions {
            creature.poison = table.words(Vital::Poison).get(place);
            creature.stun = table.words(Vital::Stun).get(place);
        }

        let bitten = impact.settle(&mut creature);
        table.words(Vital::Life).set(place, creature.life);
        if self.has_conditions {
            table.words(Vital::Guard).set(place, creature.guard);
            table.words(Vital::Poison).set(place, creature.poison);
            table.words(Vital::Stun).set(place, creature.stun);
        }
        for counter in 0..self.impacts.counters {
            if let Some(value) = self.impacts.take_inflicted(row, counter) {
                table.column(Vital::Counter(counter)).set(row, value);
            }
        }

        if self.has_detail && bitten > 0 {
            self.count_bite(
                row,
                bitten,
                is_dead(creature.life),
                &mut settled.poison_ledger,
            );
        }
        if is_dead(creature.life) {
            let side = self.side;
            settled.dead.push(Dead {
                side,
                row,
                striker,
                is_by_poison: bitten > 0,
            });
        } else if creature.stun > 0 {
            settled.stunned.push(row);
        }
        creature.guard | creature.poison | creature.stun
    }

    fn count_bite(self, row: u32, bitten: i32, is_fatal: bool, ledger: &mut DamageLedger) {
        let victim = self.table.identities[row as usize];
        let kind = HarmKind {
            attacker_cast_id: self.impacts.poisoners.get(victim.id.0 as usize) as u32,
            victim_cast_id: victim.cast_id,
            by: None,
        };
        let mut sums = if is_fatal {
            HarmSums::KILL
        } else {
            HarmSums::default()
        };
        sums.add_loss(bitten);
        ledger.add(kind, sums);
    }
}

fn count_kill(dead: Dead, columns: &Columns, ledger: &mut DamageLedger) {
    if !dead.is_by_poison {
        let kind = HarmKind {
            attacker_cast_id: columns.of(dead.side.other()).cast_id(dead.striker.row),
            victim_cast_id: columns.of(dead.side).cast_id(dead.row),
            by: Some(dead.striker.by),
        };
        ledger.add(kind, HarmSums::KILL);
    }
}

struct Undertaker<'a> {
    war_tables: &'a WarTables,
    matchups: &'a Matchups,
}

impl Undertaker<'_> {
    fn role(&self, cast_id: u32) -> &Role {
        &self.matchups.roles[self.war_tables.cast_place(cast_id)]
    }

    /// It is lost if nobody struck the dead in this tick, or if the one who is picked has died too.
    fn hand_over_cargo(&self, dead: Dead, columns: &mut Columns) {
        let victim = self.role(columns.of(dead.side).cast_id(dead.row));
        if !victim.has_cargo || dead.striker.rank == 0 {
            return;
        }
        let row = dead.striker.row;
        let table = columns.of_mut(dead.side.other());
        let taker = self.role(table.cast_id(row));
        let vitals = table.read(row, taker.creature.foe.vitals, taker.varying);
        if is_dead(vitals.life) {
            return;
        }

        table.write(row, &vitals.boosted(victim.creature.loot), taker.varying);
        for &index in &taker.varying_traits {
            let number = &mut table.traits[row as usize].0[index];
            *number = victim.creature.gains[index].applied_to(*number);
        }
    }

    /// A head's successor steps up unhurt.
    fn clear_place(&self, dead: Dead, columns: &Columns, casualties: &mut Casualties) {
        let Dead { row, striker, .. } = dead;
        let flank = striker.highest_flank;
        if dead.side == Side::Hero {
            casualties.add_dead_hero(row, flank);
            return;
        }

        let entry = columns.heads.cast_id(row);
        let next_place = columns.array_place(row) + 1;
        let successor = self.war_tables.entry_at(entry, next_place);
        casualties.add_kill(self.war_tables, DeadHead { row, entry, flank }, successor);
        if let Some(successor) = successor {
            let role = self.role(successor);
            columns.heads.write(
                row,
                &role.creature.foe.vitals,
                role.varying | self.role(entry).varying,
            );
            columns.set_array_place(row, next_place);
            columns.set_pattern_place(row, 0);
        }
    }
}
