//! Holds every number within its limits, and finds the dead and what the engine didn't expect.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use rayon::prelude::*;

use super::starts::CastStarts;
use crate::rules::action::is_dead;
use crate::rules::{Side, Vital, VitalSet};
use crate::war::casualties::{Casualties, DeadHead};
use crate::war::columns::{Columns, SideColumns};
use crate::war::queries::CreatureQueries;
use crate::war::together::Matchups;
use crate::war::war_tables::WarTables;

const MIN_ROWS_A_TASK: usize = 1 << 14;

#[derive(Default)]
pub(super) struct NumberFindings {
    /// By [`Side`].
    pub written: [VitalSet; 2],
    /// They are the casualties now.
    pub are_any_dead: bool,
}

pub(super) fn mend_numbers(
    war_tables: Res<WarTables>,
    matchups: Option<Res<Matchups>>,
    mut casualties: ResMut<Casualties>,
    mut creatures: CreatureQueries,
) -> NumberFindings {
    let columns = creatures.columns();
    let starts = CastStarts::new(&war_tables, matchups.as_deref());
    let mut findings = NumberFindings::default();
    casualties.clear();

    for side in Side::BOTH {
        let table = columns.of(side);
        let check = TableCheck::new(&war_tables, &starts, side, table);
        let rows = (0..table.identities.len() as u32).into_par_iter();
        let rows = rows.with_min_len(MIN_ROWS_A_TASK);
        let odd_rows: Vec<u32> = rows.filter(|&row| !check.is_as_expected(row)).collect();
        for row in odd_rows {
            if is_dead(table.column(Vital::Life).get(row)) {
                findings.are_any_dead = true;
                check.clear_place(&columns, &starts, row, &mut casualties);
            } else {
                findings.written[side as usize] |= check.mend(row);
            }
        }
    }
    findings
}

struct TableCheck<'a> {
    war_tables: &'a WarTables,
    side: Side,
    table: &'a SideColumns<'a>,
    vitals: Vec<Vital>,
    /// By place in the cast, and then as `vitals`: the values that the engine is ready for.
    expected: Vec<RangeInclusive<i32>>,
}

impl<'a> TableCheck<'a> {
    fn new(
        war_tables: &'a WarTables,
        starts: &CastStarts,
        side: Side,
        table: &'a SideColumns<'a>,
    ) -> Self {
        let vitals: Vec<Vital> = starts.vitals_of(war_tables, table).iter().collect();
        let written = war_tables.written[side as usize];
        let mut expected = Vec::new();
        for (start, varying) in &starts.0 {
            expected.extend(vitals.iter().map(|&vital| {
                if varying.contains(vital) {
                    vital.range(start, &war_tables.rulebook, written)
                } else {
                    start.get(vital)..=start.get(vital)
                }
            }));
        }
        Self {
            war_tables,
            side,
            table,
            vitals,
            expected,
        }
    }

    /// The numbers of a row that the engine isn't ready for.
    #[inline(always)]
    fn unexpected(&self, row: u32) -> impl Iterator<Item = Vital> {
        let cast_place = self.war_tables.cast_place(self.table.cast_id(row));
        let expected = &self.expected[cast_place * self.vitals.len()..];
        let numbers = self.vitals.iter().zip(expected);
        let odd = numbers
            .filter(move |&(&vital, range)| !range.contains(&self.table.column(vital).get(row)));
        odd.map(|(&vital, _)| vital)
    }

    #[inline(always)]
    fn is_as_expected(&self, row: u32) -> bool {
        self.table.column(Vital::Life).get(row) <= self.table.max_life(row)
            && self.unexpected(row).next().is_none()
    }

    /// Returns the numbers that are still not as expected.
    fn mend(&self, row: u32) -> VitalSet {
        for &vital in &self.vitals {
            let limits = vital.limits(&self.war_tables.rulebook);
            let column = self.table.column(vital);
            column.set(row, column.get(row).clamp(*limits.start(), *limits.end()));
        }
        let lives = self.table.column(Vital::Life);
        lives.set(row, lives.get(row).min(self.table.max_life(row)));
        // Life is always read. It is out of range only where `max_life` is too.
        self.unexpected(row)
            .filter(|&vital| vital != Vital::Life)
            .collect()
    }

    /// Nobody has killed it, so nobody takes its cargo.
    fn clear_place(
        &self,
        columns: &Columns,
        starts: &CastStarts,
        row: u32,
        casualties: &mut Casualties,
    ) {
        if self.side == Side::Hero {
            return casualties.add_dead_hero(row, 0, None);
        }
        let head = DeadHead {
            row,
            entry: self.table.cast_id(row),
            place: columns.array_place(row),
            flank: 0,
            killer: None,
        };
        if let Some(successor) = casualties.add_kill(self.war_tables, head) {
            let (start, _) = &starts.0[self.war_tables.cast_place(successor)];
            columns.step_up(row, start, self.vitals.iter().copied().collect());
        }
    }
}
