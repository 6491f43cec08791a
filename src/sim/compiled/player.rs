//! Takes a batch of runs through the array, foe by foe.

use std::ops::Range;
use std::rc::Rc;

use super::pass::TablePass;
use super::stage::{CompiledStage, StageArrival, TurnPrograms};
use super::table::{RUN_OFFSET, RunTable, RunTables, TALLIED_COLUMNS, TableId};
use crate::machine::{Register, StateColumn, dice_before_first_turn};
use crate::progress::Progress;
use crate::rules::dice::Stream;
use crate::rules::lanes::{Kernel, Lanes, VectorKind, lane_numbers};
use crate::rules::turn::Cause;
use crate::rules::{Side, Vital, VitalSet};
use crate::scenario::{Encounter, Lineup};
use crate::sim::job::Job;
use crate::sim::player::{RunPlayer, RunsCancelled, batches};
use crate::sim::tally::{End, EndedRuns, Tally};

/// The programs of this many foes are kept from batch to batch.
const MAX_STAGES_KEPT: usize = 1024;

pub(in crate::sim) struct CompiledPlayer<'a> {
    vectors: VectorKind,
    job: &'a Job,
    lineup: &'a Lineup,
    foe_count: usize,
    /// By the number of foes beaten.
    stages: Vec<Rc<CompiledStage>>,
    registers: Vec<Register>,
    tables: RunTables,
    /// Of the batch that is being played.
    first_run: u64,
    /// In that batch. No run has begun more turns.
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
            self.play_batch(batch, tally, progress)?;
        }
        Ok(())
    }
}

impl<'a> CompiledPlayer<'a> {
    pub fn new(vectors: VectorKind, job: &'a Job, lineup: &'a Lineup) -> Self {
        Self {
            vectors,
            job,
            lineup,
            foe_count: lineup.len(),
            stages: Vec::new(),
            registers: Vec::new(),
            tables: RunTables::new(),
            first_run: 0,
            passes: 0,
        }
    }

    fn play_batch(
        &mut self,
        runs: Range<u64>,
        tally: &mut Tally,
        progress: &Progress,
    ) -> Result<(), RunsCancelled> {
        self.first_run = runs.start;
        self.passes = 0;
        self.vectors.run(StartRuns {
            seed: self.job.seed,
            runs,
            table: self.tables.get_mut(TableId::Victors(Cause::Close)),
        });

        let victors = Cause::ALL.map(TableId::Victors);
        let mut previous_stage = None;
        let mut foes_beaten = 0;
        for encounter in self.lineup.encounters() {
            let stage = self.stage(foes_beaten, &encounter, previous_stage);
            self.fight(&stage, &encounter, progress)?;
            self.move_to_tally(TableId::Lost, End::Lost, foes_beaten, tally);
            self.move_to_tally(TableId::Unfinished, End::Unfinished, foes_beaten, tally);

            if victors.iter().all(|&kind| self.tables.get(kind).len == 0) {
                return Ok(());
            }
            for kind in victors {
                take_loot(self.tables.get_mut(kind), &encounter);
            }
            previous_stage = Some(stage);
            foes_beaten += 1;
        }
        for kind in victors {
            self.move_to_tally(kind, End::Won, foes_beaten, tally);
        }
        Ok(())
    }

    /// A foe's programs, which are compiled only if neither a batch nor the foe before had them.
    fn stage(
        &mut self,
        foes_beaten: usize,
        encounter: &Encounter,
        previous: Option<Rc<CompiledStage>>,
    ) -> Rc<CompiledStage> {
        if let Some(kept) = self.stages.get(foes_beaten) {
            return kept.clone();
        }
        let is_last_foe = foes_beaten + 1 == self.foe_count;
        let arrival = StageArrival::new(self.job, encounter, previous.as_deref(), is_last_foe);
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
        let program = if self.passes < self.job.max_turns.get().into() {
            &programs.without_turn_limit
        } else {
            &programs.with_turn_limit
        };
        self.vectors.run(TablePass {
            program,
            registers: &mut self.registers,
            tables: &mut self.tables,
            source,
            points: &stage.points,
            job: self.job,
            encounter,
        });
        self.passes += 1;
    }

    fn move_to_tally(&mut self, kind: TableId, end: End, foes_beaten: usize, tally: &mut Tally) {
        let table = self.tables.get_mut(kind);
        let [offsets, turns, lives] = TALLIED_COLUMNS.map(|column| table.rows(column));
        let runs = EndedRuns {
            end,
            foes_beaten,
            first_run: self.first_run,
            offsets,
            turns,
            lives,
        };
        self.vectors.run(AddToTally { runs, tally });
        table.len = 0;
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
    for value in victors.rows_mut(StateColumn::Vital(Side::Hero, vital)) {
        let mut hero = encounter.hero.vitals;
        *hero.get_mut(vital) = *value;
        *value = hero.boosted(encounter.foe_group.loot).get(vital);
    }
}

/// Lets the tally's loops use the vector kind's instructions.
struct AddToTally<'a> {
    runs: EndedRuns<'a>,
    tally: &'a mut Tally,
}

impl Kernel for AddToTally<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        self.tally.add(self.runs);
    }
}

/// Fills a table with runs that stand as if at the end of a turn 0.
struct StartRuns<'a> {
    seed: u64,
    runs: Range<u64>,
    table: &'a mut RunTable,
}

impl Kernel for StartRuns<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { seed, runs, table } = self;
        table.len = (runs.end - runs.start) as usize;
        table.rows_mut(StateColumn::TurnsBegun).fill(0);
        for at in (0..table.len).step_by(L::WIDTH) {
            let offsets = lane_numbers(lanes, at);
            let [clock, key] = dice_before_first_turn(Stream::for_runs(seed, runs.start, offsets));
            offsets.store(&mut table.whole_column_mut(RUN_OFFSET)[at..]);
            clock.store(&mut table.whole_column_mut(StateColumn::DiceWord(0))[at..]);
            key.store(&mut table.whole_column_mut(StateColumn::DiceWord(1))[at..]);
        }
    }
}
