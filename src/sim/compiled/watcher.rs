//! Whoever is told how a batch of runs goes.

use super::table::{RunTable, RunTables, TALLIED_COLUMNS};
use crate::machine::TurnCount;
use crate::rules::lanes::VectorKind;
use crate::scenario::Encounter;
use crate::sim::job::Job;
use crate::sim::tally::{End, EndedRuns, Tally};

pub(in crate::sim) trait BatchWatcher {
    /// What is to be counted in each run against one foe.
    fn counted(&self, _job: &Job, _encounter: &Encounter) -> Vec<TurnCount> {
        Vec::new()
    }

    /// Every run that met a foe has beaten it and has its loot, or has ended. `counts` are those
    /// that the tables hold, each with the number of its column.
    fn fought(&mut self, _foes_beaten: usize, _tables: &RunTables, _counts: &[(usize, TurnCount)]) {
    }

    /// These runs are over.
    fn ended(&mut self, end: End, foes_beaten: usize, table: &RunTable);
}

pub(super) struct BatchTally<'a> {
    pub tally: &'a mut Tally,
    pub first_run: u64,
    pub vectors: VectorKind,
}

impl BatchWatcher for BatchTally<'_> {
    fn ended(&mut self, end: End, foes_beaten: usize, table: &RunTable) {
        let [offsets, turns, lives] = TALLIED_COLUMNS.map(|column| table.rows(column));
        let runs = EndedRuns {
            end,
            foes_beaten,
            first_run: self.first_run,
            offsets,
            turns,
            lives,
        };
        self.vectors.enable(
            #[inline(always)]
            || self.tally.add(runs),
        );
    }
}
