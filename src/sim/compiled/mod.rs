//! The vector engine of a fight with rules of its own.
//!
//! A [`program::Program`] plays a turn for a block of runs at a time, and files each run by how the turn went.

mod machine;
mod program;
mod stage;
mod table;
mod trace;

use std::ops::Range;
use std::sync::Arc;

use machine::{Machine, Pass};
use stage::{CompiledStage, Round};
use table::{CLOCK, HERO_BOMBS, HERO_LIFE, KEY, Layout, RUN, Standing, TURN, Table};

use super::tally::{End, Finishes, Tally};
use super::{Job, Player, batches};
use crate::progress::Progress;
use crate::rules::Vitals;
use crate::rules::dice::{Keyed, Stream};
use crate::rules::lanes::{Kernel, Lanes, VectorKind, lane_numbers};
use crate::scenario::{Encounter, Lineup};

/// The foes whose programs are kept from batch to batch.
const STAGES_KEPT: usize = 1024;

pub(crate) fn is_within_limits(lineup: &Lineup) -> bool {
    let profiles = lineup
        .foe_groups
        .iter()
        .map(|foe_group| &*foe_group.foe.profile)
        .chain([&*lineup.hero.profile]);
    crate::rules::program::is_within_limits(&lineup.rulebook, profiles)
}

pub(super) struct CompiledPlayer<'a> {
    vectors: VectorKind,
    job: &'a Job,
    lineup: &'a Lineup,
    machine: Machine,
    /// By the number of foes fallen.
    stages: Vec<Arc<CompiledStage>>,
    foes: usize,
    /// In this batch. No run has begun more turns.
    passes: u64,
}

impl Player for CompiledPlayer<'_> {
    const LEAST_CLAIM: u64 = 256;

    fn play(&mut self, runs: Range<u64>, tally: &mut Tally, progress: &Progress) -> Option<()> {
        batches(runs).try_for_each(|batch| self.play_batch(batch, tally, progress))
    }
}

impl<'a> CompiledPlayer<'a> {
    pub fn new(vectors: VectorKind, job: &'a Job, lineup: &'a Lineup) -> Self {
        Self {
            vectors,
            job,
            lineup,
            machine: Machine::new(),
            stages: Vec::new(),
            foes: lineup.len(),
            passes: 0,
        }
    }

    fn play_batch(
        &mut self,
        runs: Range<u64>,
        tally: &mut Tally,
        progress: &Progress,
    ) -> Option<()> {
        let table = self.machine.table(Standing::BetweenActions);
        self.vectors.run(Seeding {
            seed: self.job.seed,
            runs: runs.clone(),
            table,
        });
        self.passes = 0;
        let (mut previous, mut fallen) = (None, 0);
        for encounter in self.lineup.encounters() {
            let stage = self.stage(fallen, &encounter, previous.take());
            self.fight(&stage, &encounter, progress)?;
            for (end, standing) in [
                (End::Lost, Standing::Lost),
                (End::Unfinished, Standing::Unfinished),
            ] {
                self.drain(standing, (end, fallen), runs.start, tally);
            }
            (previous, fallen) = (Some(stage), fallen + 1);
            if Standing::VICTORS.map(|standing| take_loot(self.machine.table(standing), &encounter))
                == [0; 2]
            {
                break;
            }
        }
        for standing in Standing::VICTORS {
            self.drain(standing, (End::Won, fallen), runs.start, tally);
        }
        Some(())
    }

    fn drain(
        &mut self,
        standing: Standing,
        (end, fallen): (End, usize),
        first_run: u64,
        tally: &mut Tally,
    ) {
        let table = self.machine.table(standing);
        let [offsets, turns, lives] =
            [RUN, TURN, HERO_LIFE].map(|column| &table.column(column)[..table.len]);
        self.vectors.run(Tallying(
            Finishes {
                end,
                fallen,
                first_run,
                offsets,
                turns,
                lives,
            },
            tally,
        ));
        table.len = 0;
    }

    fn stage(
        &mut self,
        fallen: usize,
        encounter: &Encounter,
        previous: Option<Arc<CompiledStage>>,
    ) -> Arc<CompiledStage> {
        if let Some(kept) = self.stages.get(fallen) {
            return kept.clone();
        }
        let fresh = Layout::known([encounter.hero.vitals, encounter.foe_group.foe.vitals]);
        let entry = previous
            .as_ref()
            .map_or(fresh, |previous| fresh.with_hero_of(&previous.leaving));
        let is_last = fallen + 1 == self.foes;
        let stage = (previous
            .filter(|previous| previous.serves(self.job, encounter, &entry, is_last)))
        .unwrap_or_else(|| Arc::new(CompiledStage::new(self.job, encounter, entry, is_last)));
        if fallen < STAGES_KEPT {
            self.stages.push(stage.clone());
        }
        stage
    }

    /// Plays until every run has beaten this foe, or has ended. They go through its pattern in step.
    fn fight(
        &mut self,
        stage: &CompiledStage,
        encounter: &Encounter,
        progress: &Progress,
    ) -> Option<()> {
        self.machine.swap(Standing::Fighting, Standing::AfterHit);
        for &(column, value) in &stage.fills {
            self.machine
                .table(Standing::Fighting)
                .rows_mut(column)
                .fill(value);
        }
        self.pass(&stage.opening, Standing::BetweenActions, encounter);
        for round in stage.rounds.iter().cycle() {
            if progress.is_cancelled() {
                return None;
            } else if self.machine.table(Standing::Fighting).len == 0 {
                break;
            }
            self.pass(round, Standing::Fighting, encounter);
        }
        Some(())
    }

    fn pass(&mut self, round: &Round, from: Standing, encounter: &Encounter) {
        let Self {
            vectors,
            job,
            machine,
            passes,
            ..
        } = self;
        let program = if *passes < job.max_turns.get().into() {
            &round.early
        } else {
            &round.late
        };
        vectors.run(Pass {
            machine,
            program,
            from,
            job,
            encounter,
        });
        *passes += 1;
    }
}

/// Returns how many runs there are.
fn take_loot(
    victors: &mut Table,
    Encounter {
        hero, foe_group, ..
    }: &Encounter,
) -> usize {
    if foe_group.loot.0.life != 0 {
        for life in victors.rows_mut(HERO_LIFE) {
            *life = Vitals {
                life: *life,
                ..hero.vitals
            }
            .boosted(foe_group.loot)
            .life;
        }
    }
    if foe_group.loot.0.bombs != 0 {
        for bombs in victors.rows_mut(HERO_BOMBS) {
            *bombs = Vitals {
                bombs: *bombs,
                ..hero.vitals
            }
            .boosted(foe_group.loot)
            .bombs;
        }
    }
    victors.len
}

/// Lets the tally's loops use the vector kind's instructions.
struct Tallying<'a>(Finishes<'a>, &'a mut Tally);

impl Kernel for Tallying<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        self.1.add(self.0);
    }
}

/// Starts runs as if at the end of a turn 0.
struct Seeding<'a> {
    seed: u64,
    runs: Range<u64>,
    table: &'a mut Table,
}

impl Kernel for Seeding<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { seed, runs, table } = self;
        table.len = (runs.end - runs.start) as usize;
        for at in (0..table.len).step_by(L::WIDTH) {
            let run = lane_numbers(lanes, at);
            let Keyed { clock, key } = Keyed::new(Stream::for_runs(seed, runs.start, run));
            run.store(&mut table.column_mut(RUN)[at..]);
            lanes.splat(0).store(&mut table.column_mut(TURN)[at..]);
            clock
                .minus(lanes.splat(1))
                .store(&mut table.column_mut(CLOCK)[at..]);
            key.store(&mut table.column_mut(KEY)[at..]);
        }
    }
}
