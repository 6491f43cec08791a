//! Triggers land together: first all that they do to their owners, and then all that they do to others.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use rayon::prelude::*;

use super::act::Act;
use super::conditions::Conditions;
use super::pending::{Pending, TriggerWound};
use super::poisoners::Poisoner;
use super::scene::{ActContext, ActScene};
use super::trigger_rolls::{RolledTrigger, TriggerHit, TriggerPair};
use crate::rules::action::{past_guard, poisoned, stunned};
use crate::rules::{DamageSource, MAX_CONDITION, MAX_COUNTERS, Side, TriggerEvent, Vital};
use crate::war::census::Census;
use crate::war::columns::Columns;
use crate::war::ledger::{DamageLedger, HarmKind, HarmSums};
use crate::war::queries::{CreatureQueries, PositionQueries};
use crate::war::regiments::{Activity, Regiments};

const ROWS_A_TASK: usize = 1 << 12;

#[derive(SystemParam)]
pub(in crate::war) struct TriggerField<'w, 's> {
    context: ActContext<'w>,
    census: Res<'w, Census>,
    regiments: Res<'w, Regiments>,
    creatures: CreatureQueries<'w, 's>,
    outcome: TriggerOutcome<'w>,
}

/// All that triggers change beside the creatures.
#[derive(SystemParam)]
struct TriggerOutcome<'w> {
    pending: ResMut<'w, Pending>,
    conditions: ResMut<'w, Conditions>,
    activity: ResMut<'w, Activity>,
    ledger: Option<ResMut<'w, DamageLedger>>,
}

/// Everyone's run, engaged or not. An opponent is whoever a creature acts on in this tick.
pub(in crate::war) fn turn_triggers(mut field: TriggerField, mut positions: PositionQueries) {
    field.outcome.pending.trigger_wounds.clear();
    let positions = positions.columns();
    field.play(|scene, pending| {
        if !scene.war_tables.rulebook.has_trigger_on(TriggerEvent::Turn) {
            return Vec::new();
        }
        let mut acts: [Vec<Option<Act>>; 2] =
            positions.each_ref().map(|side| vec![None; side.len()]);
        for &(side, act) in pending.chunks.iter().flat_map(|chunk| &chunk.acts) {
            acts[side as usize][act.actor as usize] = Some(act);
        }

        let mut rolled = Vec::new();
        for side in Side::BOTH {
            let tasks = acts[side as usize].par_chunks(ROWS_A_TASK).enumerate();
            rolled.par_extend(tasks.flat_map_iter(|(task, acts)| {
                let mut rolled = Vec::new();
                for (row, &act) in (task * ROWS_A_TASK..).zip(acts) {
                    let cell = positions[side as usize][row].cell();
                    let row = row as u32;
                    let pair = TriggerPair {
                        scene,
                        side,
                        row,
                        cell,
                        act,
                    };
                    pair.roll_turn_triggers(&mut rolled);
                }
                rolled
            }));
        }
        // Rows are in another order once a war has been saved, and the ledger would tell.
        let id_of = |trigger: &RolledTrigger| scene.columns.creature(trigger.side, trigger.row).id;
        rolled.par_sort_by_key(id_of);
        rolled
    });
}

pub(in crate::war) fn blow_triggers(mut field: TriggerField) {
    field.play(|scene, pending| {
        let by_chunk = pending.chunks.par_iter().flat_map_iter(|chunk| {
            let origin = scene.field.grid.corner(chunk.chunk.block(0));
            let mut rolled = Vec::new();
            for cue in &chunk.cues {
                let pair = TriggerPair {
                    scene,
                    side: cue.side,
                    row: cue.act.actor,
                    cell: origin + cue.act.cell_in_chunk(),
                    act: Some(cue.act),
                };
                pair.roll_blow_triggers(cue.blow, cue.damage, &mut rolled);
            }
            rolled
        });
        by_chunk.collect()
    });
}

impl TriggerField<'_, '_> {
    fn play(&mut self, roll: impl FnOnce(&ActScene, &Pending) -> Vec<RolledTrigger>) {
        let columns = self.creatures.columns();
        let scene = self
            .context
            .scene(self.census.tick, &columns, &self.regiments, false);
        let rolled = roll(&scene, &self.outcome.pending);
        let hits = || {
            let triggers = rolled.iter();
            triggers.filter_map(|trigger| Some((trigger, trigger.hit.as_ref()?)))
        };

        let outcome = &mut self.outcome;
        for trigger in &rolled {
            outcome.heal(&columns, trigger.side, trigger.row, trigger.heal);
            let guard = |had: i32| (had + trigger.guard).min(MAX_CONDITION);
            outcome.change(&columns, (trigger.side, trigger.row), Vital::Guard, guard);
        }
        let set = rolled
            .iter()
            .map(|trigger| ((trigger.side, trigger.row), &trigger.set));
        outcome.set_counters(&columns, set);

        for (trigger, hit) in hits() {
            outcome.heal(&columns, trigger.side.other(), hit.victim, hit.magick);
        }
        for (trigger, hit) in hits() {
            outcome.land(&columns, trigger, hit);
        }
        let inflicted =
            hits().map(|(trigger, hit)| ((trigger.side.other(), hit.victim), &hit.inflict));
        outcome.set_counters(&columns, inflicted);
    }
}

/// A side, and a row of its table.
type TriggerRow = (Side, u32);

impl TriggerOutcome<'_> {
    fn change(
        &mut self,
        columns: &Columns,
        (side, row): TriggerRow,
        vital: Vital,
        changed: impl Fn(i32) -> i32,
    ) {
        let column = columns.of(side).column(vital);
        let had = column.get(row);
        let value = changed(had);
        if value != had {
            column.set(row, value);
            self.activity.has_changed = true;
            self.conditions.are_any |= matches!(vital, Vital::Guard | Vital::Poison | Vital::Stun);
        }
    }

    fn heal(&mut self, columns: &Columns, side: Side, row: u32, gain: i32) {
        let max_life = columns.of(side).max_life(row);
        let healed = |life: i32| life.saturating_add(gain).min(max_life);
        self.change(columns, (side, row), Vital::Life, healed);
    }

    /// Of several values for one counter, the highest stands.
    fn set_counters<'a>(
        &mut self,
        columns: &Columns,
        values: impl Iterator<Item = (TriggerRow, &'a [Option<i32>; MAX_COUNTERS])>,
    ) {
        let mut all = Vec::new();
        for (row, values) in values {
            let set = values.iter().enumerate();
            all.extend(set.filter_map(|(counter, &value)| Some((row, counter, value?))));
        }
        all.sort_unstable();
        for alike in all.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (row, counter, highest) = alike[alike.len() - 1];
            self.change(columns, row, Vital::Counter(counter), |_| highest);
        }
    }

    fn land(&mut self, columns: &Columns, trigger: &RolledTrigger, hit: &TriggerHit) {
        let side = trigger.side.other();
        let victim = (side, hit.victim);
        let table = columns.of(side);
        let attacker_cast_id = columns.of(trigger.side).cast_id(trigger.row);
        self.change(columns, victim, Vital::Poison, |had| {
            poisoned(had, hit.poison)
        });
        self.change(columns, victim, Vital::Stun, |had| stunned(had, hit.stun));
        if hit.poison > 0 && self.ledger.is_some() {
            let poisoner = Poisoner {
                who: columns.creature(trigger.side, trigger.row),
                cast_id: attacker_cast_id,
            };
            let id = table.identities[hit.victim as usize].id;
            self.conditions.poisoners.shared().set(id, poisoner);
        }

        let Some(rank) = hit.rank else { return };
        let [life, guard] =
            [Vital::Life, Vital::Guard].map(|vital| table.column(vital).get(hit.victim));
        let taken = past_guard(hit.damage, guard).min(life);
        self.change(columns, victim, Vital::Life, |life| life - taken);
        self.pending.trigger_wounds.push(TriggerWound {
            side,
            victim: hit.victim,
            attacker: trigger.row,
            rank,
            by: trigger.id,
        });
        if let Some(ledger) = &mut self.ledger {
            let kind = HarmKind {
                attacker_cast_id,
                victim_cast_id: table.cast_id(hit.victim),
                by: DamageSource::Trigger(trigger.id),
            };
            let mut sums = HarmSums::default();
            sums.add_loss(taken);
            ledger.add(kind, sums);
        }
    }
}
