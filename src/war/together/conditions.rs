//! Guard, stun and poison run their course in everyone who has them, engaged or not.

use bevy::ecs::query::ArchetypeFilter;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use rayon::prelude::*;

use super::poisoners::Poisoners;
use crate::battle::{Guard, Identity, Life, Poison, Stun};
use crate::rules::action::{begin_action, bite, is_dead};
use crate::rules::lanes::{VectorKind, set_lanes};
use crate::rules::{DamageSource, Side, Stats, Vital, Vitals};
use crate::war::columns::Columns;
use crate::war::components::{HeadTable, HeroTable, Position};
use crate::war::field::{Battlefield, BlockCells};
use crate::war::ledger::{DamageLedger, HarmKind, HarmSums};

const ROWS_A_TASK: usize = 1 << 15;
/// The rows that are passed over together if none has a condition.
const SPAN: usize = 64;

#[derive(Resource)]
pub(in crate::war) struct Conditions {
    /// Whether anyone may have any. If not, no column is gone through.
    pub are_any: bool,
    /// The bits that are set in the field's plane of the stunned.
    stunned: Vec<BlockCells>,
    pub poisoners: Poisoners,
}

impl Conditions {
    pub fn new(poisoners: Poisoners) -> Self {
        Self {
            are_any: false,
            stunned: Vec::new(),
            poisoners,
        }
    }

    /// Takes in conditions that the rules haven't given. `positions` are by [`Side`].
    pub fn find_in(
        &mut self,
        columns: &Columns,
        positions: [&[Position]; 2],
        field: &mut Battlefield,
    ) {
        self.clear_stunned(field);
        for side in Side::BOTH {
            let table = columns.of(side);
            if !table.has(Vital::Stun) {
                continue;
            }
            let [guards, poisons, stuns] =
                [Vital::Guard, Vital::Poison, Vital::Stun].map(|vital| table.words(vital));
            for (row, &position) in positions[side as usize].iter().enumerate() {
                self.are_any |= guards.get(row) | poisons.get(row) | stuns.get(row) != 0;
                if stuns.get(row) > 0 {
                    self.mark_stunned(field, position);
                }
            }
        }
    }

    pub(super) fn clear_stunned(&mut self, field: &mut Battlefield) {
        for was_stunned in self.stunned.drain(..) {
            field.stunned[field.grid.word(was_stunned.block)] = 0;
        }
    }

    pub(super) fn mark_stunned(&mut self, field: &mut Battlefield, position: Position) {
        let cell = field.grid.locate(position.cell());
        field.stunned[field.grid.word(cell.block)] |= cell.cells;
        self.stunned.push(cell);
    }
}

type ConditionsToRun = (
    &'static Identity,
    &'static mut Life,
    &'static mut Guard,
    &'static mut Poison,
    &'static mut Stun,
);

#[derive(SystemParam)]
pub(in crate::war) struct ConditionQueries<'w, 's> {
    heroes: Query<'w, 's, ConditionsToRun, HeroTable>,
    heads: Query<'w, 's, ConditionsToRun, HeadTable>,
}

impl ConditionQueries<'_, '_> {
    /// Cut into tasks.
    fn rows(&mut self, side: Side) -> Vec<ConditionRows<'_>> {
        match side {
            Side::Hero => rows_of(&mut self.heroes),
            Side::Array => rows_of(&mut self.heads),
        }
    }

    /// Every guard drops, and every stun falls by 1.
    pub(super) fn begin_actions(&mut self, vectors: VectorKind) {
        for side in Side::BOTH {
            let tasks = self.rows(side).into_par_iter();
            tasks.for_each(|mut rows| {
                vectors.enable(
                    #[inline(always)]
                    || rows.begin_actions(),
                )
            });
        }
    }

    pub(super) fn bite(
        &mut self,
        side: Side,
        vectors: VectorKind,
        poisoners: &Poisoners,
    ) -> Vec<Bites> {
        let tasks = self.rows(side).into_par_iter();
        tasks
            .map(|mut rows| {
                vectors.enable(
                    #[inline(always)]
                    || rows.bite(poisoners),
                )
            })
            .collect()
    }
}

fn rows_of<'a, F: ArchetypeFilter>(
    query: &'a mut Query<ConditionsToRun, F>,
) -> Vec<ConditionRows<'a>> {
    fn parts<T>(column: ContiguousMut<'_, T>) -> std::slice::ChunksMut<'_, T> {
        ContiguousMut::bypass_change_detection_split(column)
            .0
            .chunks_mut(ROWS_A_TASK)
    }

    let mut tasks = Vec::new();
    let tables = query.contiguous_iter_mut();
    for (identities, lives, guards, poisons, stuns) in tables.expect("all is stored in tables") {
        let columns = parts(lives)
            .zip(parts(guards))
            .zip(parts(poisons).zip(parts(stuns)));
        for (identities, ((lives, guards), (poisons, stuns))) in
            identities.chunks(ROWS_A_TASK).zip(columns)
        {
            let first_row = tasks.len() * ROWS_A_TASK;
            tasks.push(ConditionRows {
                first_row,
                identities,
                lives,
                guards,
                poisons,
                stuns,
            });
        }
    }
    tasks
}

/// What poison has done in some rows, and what they are left with.
#[derive(Default)]
pub(super) struct Bites {
    pub killed: Vec<u32>,
    /// Of the living.
    pub stunned: Vec<u32>,
    pub are_conditions_left: bool,
    pub ledger: DamageLedger,
}

struct ConditionRows<'a> {
    first_row: usize,
    identities: &'a [Identity],
    lives: &'a mut [Life],
    guards: &'a mut [Guard],
    poisons: &'a mut [Poison],
    stuns: &'a mut [Stun],
}

#[inline(always)]
fn blank() -> Vitals<i32, ()> {
    Vitals::new(0, &Stats::default(), ())
}

impl ConditionRows<'_> {
    #[inline(always)]
    fn begin_actions(&mut self) {
        for (guard, stun) in self.guards.iter_mut().zip(&mut *self.stuns) {
            let mut creature = Vitals {
                guard: guard.0,
                stun: stun.0,
                ..blank()
            };
            begin_action(&mut creature);
            guard.0 = creature.guard;
            stun.0 = creature.stun;
        }
    }

    #[inline(always)]
    fn bite(&mut self, poisoners: &Poisoners) -> Bites {
        let mut bites = Bites::default();
        for start in (0..self.lives.len()).step_by(SPAN) {
            let span = start..self.lives.len().min(start + SPAN);
            let mut guards = 0;
            let mut poisoned = 0;
            let mut stunned = 0;
            let conditions = self.guards[span.clone()]
                .iter()
                .zip(&self.poisons[span.clone()])
                .zip(&self.stuns[span]);
            for (bit, ((guard, poison), stun)) in conditions.enumerate() {
                guards |= guard.0;
                poisoned |= u64::from(poison.0 > 0) << bit;
                stunned |= u64::from(stun.0 > 0) << bit;
            }
            bites.are_conditions_left |= guards != 0 || poisoned | stunned != 0;

            for bit in set_lanes(poisoned) {
                self.bite_one(start + bit, poisoners, &mut bites);
            }
            for place in set_lanes(stunned).map(|bit| start + bit) {
                if !is_dead(self.lives[place].0) {
                    bites.stunned.push((self.first_row + place) as u32);
                }
            }
        }
        bites
    }

    #[inline(always)]
    fn bite_one(&mut self, place: usize, poisoners: &Poisoners, bites: &mut Bites) {
        let had = self.lives[place].0;
        if is_dead(had) {
            return;
        }
        let mut creature = Vitals {
            life: had,
            poison: self.poisons[place].0,
            ..blank()
        };
        bite(&mut creature);
        self.lives[place].0 = creature.life;
        self.poisons[place].0 = creature.poison;
        if is_dead(creature.life) {
            bites.killed.push((self.first_row + place) as u32);
        }

        let victim = self.identities[place];
        if let Some(poisoner) = poisoners.of(victim.id) {
            let kind = HarmKind {
                attacker_cast_id: poisoner.cast_id,
                victim_cast_id: victim.cast_id,
                by: DamageSource::Poison,
            };
            let sums = HarmSums {
                hits: 1,
                damage: (had - creature.life.max(0)) as u64,
                kills: is_dead(creature.life).into(),
            };
            bites.ledger.add(kind, sums);
        }
    }
}
