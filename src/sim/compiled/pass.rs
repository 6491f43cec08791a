//! Empties a table of runs through a program.

use std::ops::Range;

use super::stage::{ResumePoint, destination};
use super::table::{RunTables, SLACK, TableId};
use crate::machine::{BLOCK_LANES, CompiledExit, Host, LaneSet, Program, Register, StateColumn};
use crate::rules::lanes::{Kernel, Lanes};
use crate::rules::{Move, Vitals};
use crate::scenario::Encounter;
use crate::sim::job::Job;
use crate::strategy::Situation;

/// Runs that return to the table that is being emptied land on rows that have been read already.
pub(super) struct TablePass<'a> {
    pub program: &'a Program,
    pub registers: &'a mut Vec<Register>,
    pub tables: &'a mut RunTables,
    pub source: TableId,
    /// Those of the stage, by the numbers of their tables.
    pub points: &'a [ResumePoint],
    pub job: &'a Job,
    pub encounter: &'a Encounter,
}

impl Kernel for TablePass<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let row_count = std::mem::take(&mut self.tables.get_mut(self.source).len);
        let mut host = TableHost {
            tables: self.tables,
            source: self.source,
            points: self.points,
            first_row: 0,
            job: self.job,
            encounter: self.encounter,
        };
        self.program
            .run(lanes, self.registers, 0..row_count, &mut host);
    }
}

struct TableHost<'a> {
    tables: &'a mut RunTables,
    source: TableId,
    points: &'a [ResumePoint],
    /// Of the block that is being played.
    first_row: usize,
    job: &'a Job,
    encounter: &'a Encounter,
}

impl Host for TableHost<'_> {
    const MAX_ROWS_IN_SHORT_BLOCKS: usize = BLOCK_LANES / 2;

    #[inline(always)]
    fn begin_block<L: Lanes>(&mut self, _: L, rows: Range<usize>) {
        self.first_row = rows.start;
    }

    #[inline(always)]
    fn load<L: Lanes, const SIZE: usize>(
        &self,
        lanes: L,
        column: StateColumn,
        register: &mut Register,
    ) {
        let column = self.tables.get(self.source).whole_column(column);
        copy::<L, SIZE>(lanes, &column[self.first_row..][..SIZE], &mut register.0);
    }

    #[inline]
    fn choose_move(&self, hero: &Vitals<i32>, foe: &Vitals<i32>, pattern_place: usize) -> Move {
        let rulebook = self.job.scenario.rulebook();
        let situation = Situation::during(self.encounter, rulebook, [hero, foe], pattern_place);
        self.job.pilot.choose(&situation, pattern_place)
    }

    /// Appends the runs to the exit's table.
    #[inline(always)]
    fn store<L: Lanes, const SIZE: usize>(
        &mut self,
        lanes: L,
        exit: &CompiledExit,
        leaving: LaneSet,
        registers: &[Register],
    ) {
        let table = self
            .tables
            .get_mut(destination(exit.kind, exit.pattern_place, self.points));
        let first_free_row = table.len;
        let count = leaving.count();
        table.len += count;

        for output in &exit.outputs {
            let values = &registers[output.register].0;
            // A slice of a known length spares each store a check of its bounds.
            let free_rows = &mut table.whole_column_mut(output.column)[first_free_row..][..SLACK];
            if count == SIZE {
                copy::<L, SIZE>(lanes, values, free_rows);
                continue;
            }
            let mut row = 0;
            for at in (0..SIZE).step_by(L::WIDTH) {
                let bits = leaving.bits_at::<L>(at);
                let vector = lanes.load(&values[at..]);
                vector.store_packed(bits, &mut free_rows[row..]);
                row += bits.count_ones() as usize;
            }
        }
    }
}

/// Copies `SIZE` words a vector at a time.
#[inline(always)]
fn copy<L: Lanes, const SIZE: usize>(lanes: L, from: &[i32], to: &mut [i32]) {
    for vector in 0..SIZE / L::WIDTH {
        let at = vector * L::WIDTH;
        lanes.load(&from[at..]).store(&mut to[at..]);
    }
}
