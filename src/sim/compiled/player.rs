//! Takes a batch of runs through the array, foe by foe.

use std::ops::Range;
use std::rc::Rc;

use super::pass::TablePass;
use super::stage::{CompiledStage, StageArrival, TurnPrograms};
use super::table::{RUN_OFFSET, RunTable, RunTables, TableId};
use super::watcher::{BatchTally, BatchWatcher};
use crate::machine::{Register, Routine, StateColumn, dice_before_first_turn};
use crate::progress::Progress;
use crate::rules::dice::{DiceScheme, Stream};
use crate::rules::lanes::{Kernel, Lanes, VectorKind, lane_numbers};
use crate::rules::turn::Cause;
use crate::rules::{Side, Vital, VitalSet};
use crate::scenario::{Encounter, Lineup};
use crate::sim::job::Job;
use crate::sim::player::{RunPlayer, RunsCancelled, batches};
use crate::sim::tally::{End, Tally};

/// The programs of this many foes are kept from batch to batch.
const MAX_STAGES_KEPT: usize = 1024;
/// Making native code takes about as long as interpreting a few thousand turns.
const RUNS_WORTH_NATIVE_CODE: u64 = 1024;

pub(in crate::sim) struct CompiledPlayer<'a> {
    vectors: VectorKind,
    job: &'a Job,
    lineup: &'a Lineup,
    foe_count: usize,
    /// By the number of foes beaten.
    stages: Vec<Rc<CompiledStage>>,
    registers: Vec<Register>,
    tables: RunTables,
    /// In all batches so far.
    runs_begun: u64,
    /// In the present one. No run has begun more turns.
    passes: u64,
}

impl RunPlayer for CompiledPlayer<'_> {
    const MIN_CLAIM: u64 = 256;

    fn play(
        &mut self,
        runs: Range<u64>,
        tally: &mut Tally,
        progress: &Progress,
    ) -> Result<(), RunsCancelled> {
        for batch in batches(runs) {
            let mut watcher = BatchTally {
                tally,
                first_run: batch.start,
                vectors: self.vectors,
            };
            self.play_batch(batch, &mut watcher, progress)?;
        }
        Ok(())
    }
}

impl<'a> CompiledPlayer<'a> {
    /// Its watcher may ask for up to `max_counts` against each foe.
    pub fn new(vectors: VectorKind, job: &'a Job, lineup: &'a Lineup, max_counts: usize) -> Self {
        Self {
            vectors,
            job,
            lineup,
            foe_count: lineup.len(),
            stages: Vec::new(),
            registers: Vec::new(),
            tables: RunTables::new(max_counts),
            runs_begun: 0,
            passes: 0,
        }
    }

    /// Every batch must have a watcher of one kind.
    pub fn play_batch(
        &mut self,
        runs: Range<u64>,
        watcher: &mut impl BatchWatcher,
        progress: &Progress,
    ) -> Result<(), RunsCancelled> {
        self.runs_begun += runs.end - runs.start;
        self.passes = 0;
        self.vectors.run(StartRuns {
            seed: self.job.seed,
            scheme: self.lineup.rulebook.rule_set.dice,
            runs,
            table: self.tables.get_mut(TableId::Victors(Cause::Close)),
        });

        let victors = Cause::ALL.map(TableId::Victors);
        let mut previous_stage = None;
        let mut foes_beaten = 0;
        for encounter in self.lineup.encounters() {
            let stage = self.stage(foes_beaten, &encounter, previous_stage, watcher);
            self.fight(&stage, &encounter, progress)?;
            for kind in victors {
                take_loot(self.tables.get_mut(kind), &encounter);
            }
            watcher.fought(foes_beaten, &self.tables, &stage.counts);
            self.end(TableId::Lost, End::Lost, foes_beaten, watcher);
            self.end(TableId::Unfinished, End::Unfinished, foes_beaten, watcher);

            if victors.iter().all(|&kind| self.tables.get(kind).len == 0) {
                return Ok(());
            }
            previous_stage = Some(stage);
            foes_beaten += 1;
        }
        for kind in victors {
            self.end(kind, End::Won, foes_beaten, watcher);
        }
        Ok(())
    }

    /// A foe's programs, which are compiled only if neither a batch nor the foe before had them.
    fn stage(
        &mut self,
        foes_beaten: usize,
        encounter: &Encounter,
        previous: Option<Rc<CompiledStage>>,
        watcher: &impl BatchWatcher,
    ) -> Rc<CompiledStage> {
        if let Some(kept) = self.stages.get(foes_beaten) {
            return kept.clone();
        }
        let is_last_foe = foes_beaten + 1 == self.foe_count;
        let counted = watcher.counted(self.job, encounter);
        let arrival = StageArrival::new(
            self.job,
            encounter,
            previous.as_deref(),
            is_last_foe,
            counted,
        );
        let stage = match previous {
            Some(previous) if previous.also_serves(&arrival) => previous,
            _ => Rc::new(CompiledStage::new(&arrival)),
        };
        if foes_beaten < MAX_STAGES_KEPT {
            self.stages.push(stage.clone());
        }
        stage
    }

    /// Plays until every run has beaten this foe, or has ended.
    fn fight(
        &mut self,
        stage: &CompiledStage,
        encounter: &Encounter,
        progress: &Progress,
    ) -> Result<(), RunsCancelled> {
        self.tables
            .make_room_for(TableId::Fighting(stage.points.len()));
        for &(cause, _) in &stage.openings {
            self.tables
                .swap(TableId::Victors(cause), TableId::Arrivals(cause));
        }
        for (cause, programs) in &stage.openings {
            self.pass(stage, programs, TableId::Arrivals(*cause), encounter);
        }

        let sources = (0..).map(TableId::Fighting).zip(&stage.turns);
        while sources
            .clone()
            .any(|(source, _)| self.tables.get(source).len > 0)
        {
            for (source, programs) in sources.clone() {
                RunsCancelled::check(progress)?;
                self.pass(stage, programs, source, encounter);
            }
        }
        Ok(())
    }

    fn pass(
        &mut self,
        stage: &CompiledStage,
        programs: &TurnPrograms,
        source: TableId,
        encounter: &Encounter,
    ) {
        if self.tables.get(source).len == 0 {
            return;
        }
        let turn = if self.passes < self.job.max_turns.get().into() {
            &programs.without_turn_limit
        } else {
            &programs.with_turn_limit
        };
        self.passes += 1;
        let compile = || Routine::compile(&turn.program, self.vectors, &&stage.points[..]);
        if self.runs_begun >= RUNS_WORTH_NATIVE_CODE
            && let Some(routine) = turn.routine.get_or_init(compile)
        {
            let source = RunTables::index(source);
            return routine.run(&mut self.tables.all, source, &mut self.registers);
        }
        self.vectors.run(TablePass {
            program: &turn.program,
            registers: &mut self.registers,
            tables: &mut self.tables,
            source,
            points: &stage.points,
            job: self.job,
            encounter,
        });
    }

    fn end(
        &mut self,
        kind: TableId,
        end: End,
        foes_beaten: usize,
        watcher: &mut impl BatchWatcher,
    ) {
        let table = self.tables.get_mut(kind);
        if table.len > 0 {
            watcher.ended(end, foes_beaten, table);
            table.len = 0;
        }
    }
}

/// The hero's other stats are the same in every run, so the next foe's programs have them looted.
fn take_loot(victors: &mut RunTable, encounter: &Encounter) {
    let looted = VitalSet::changed_by_loot(encounter.foe_group.loot);
    if looted.contains(Vital::Life) {
        raise_by_loot(victors, Vital::Life, encounter);
    }
    if looted.contains(Vital::Bombs) {
        raise_by_loot(victors, Vital::Bombs, encounter);
    }
}

/// Inlined, so that the loop is compiled for its one number.
#[inline(always)]
fn raise_by_loot(victors: &mut RunTable, vital: Vital, encounter: &Encounter) {
    let mut hero = encounter.hero.vitals;
    for value in victors.rows_mut(StateColumn::Vital(Side::Hero, vital)) {
        *hero.get_mut(vital) = *value;
        *value = hero.boosted(encounter.foe_group.loot).get(vital);
    }
}

/// Fills a table with runs that stand as if at the end of a turn 0.
struct StartRuns<'a> {
    seed: u64,
    scheme: DiceScheme,
    runs: Range<u64>,
    table: &'a mut RunTable,
}

impl Kernel for StartRuns<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self {
            seed,
            scheme,
            runs,
            table,
        } = self;
        table.len = (runs.end - runs.start) as usize;
        table.rows_mut(StateColumn::TurnsBegun).fill(0);
        for at in (0..table.len).step_by(L::WIDTH) {
            let offsets = lane_numbers(lanes, at);
            offsets.store(&mut table.whole_column_mut(RUN_OFFSET)[at..]);
            let words = dice_before_first_turn(scheme, Stream::for_runs(seed, runs.start, offsets));
            for (index, word) in words.into_iter().enumerate() {
                word.store(&mut table.whole_column_mut(StateColumn::DiceWord(index))[at..]);
            }
        }
    }
}
