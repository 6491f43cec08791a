//! Replays many runs on all threads, and hands on their records in order.

use std::convert::Infallible;
use std::io::{self, Write};
use std::ops::Range;
use std::time::Duration;

use web_time::Instant;

use super::batch::{BatchCounter, max_counts};
use super::counts::RunSums;
use super::figures::Explanation;
use super::record::RunRecord;
use super::replay::RunReplayer;
use crate::machine::COUNT_LIMIT;
use crate::parallel;
use crate::progress::Progress;
use crate::rules::lanes::VectorKind;
use crate::scenario::Lineup;
use crate::sim::compiled::CompiledPlayer;
use crate::sim::engine::Engine;
use crate::sim::job::Job;
use crate::sim::player::{RunsCancelled, batches};
use crate::text::csv_text;

/// A wave's records wait in memory until it ends. Waves grow until they take about this long.
const WAVE_TIME: Duration = Duration::from_millis(200);
const MAX_RUNS_A_WAVE: u64 = 1 << 16;
/// The sums of a wave's batches wait likewise.
const BATCHES_A_WAVE: usize = 1 << 11;
/// So that the threads end a wave together.
const PARTS_A_THREAD: u64 = 4;

impl Job {
    /// Plays these runs again, and counts them in `progress`.
    /// After a cancellation it is of the unbroken range finished by then.
    pub(crate) fn explain(&self, runs: Range<u64>, progress: &Progress) -> Explanation {
        let lineup = self.scenario.lineup();
        let are_turns_countable = self.max_turns.get() < COUNT_LIMIT as u32;
        let sums = match self.engine.or_stand_in(&lineup) {
            Engine::Fast(vectors) if are_turns_countable => {
                self.count_in_batches(vectors, &lineup, runs, progress)
            }
            _ => self.count_one_by_one(runs, progress),
        };
        Explanation::new(self, &sums)
    }

    fn count_one_by_one(&self, runs: Range<u64>, progress: &Progress) -> RunSums {
        let Ok(sums) = self.replay(runs, progress, |_| Ok::<_, Infallible>(()));
        sums
    }

    fn count_in_batches(
        &self,
        vectors: VectorKind,
        lineup: &Lineup,
        runs: Range<u64>,
        progress: &Progress,
    ) -> RunSums {
        let entries = self.scenario.array.iter();
        let entry_ends = entries.scan(0, |foes, group| {
            *foes += group.count as usize;
            Some(*foes)
        });
        let entry_ends: Vec<usize> = entry_ends.collect();
        let replayer = RunReplayer::new(self);
        let max_counts = max_counts(self);
        let count = |player: &mut CompiledPlayer, batch: Range<u64>| {
            let mut counter = BatchCounter::new(self, vectors, &entry_ends, &batch);
            player.play_batch(batch.clone(), &mut counter, progress)?;
            let sums = match counter.finish() {
                Some(sums) => sums,
                None => replay_runs(&replayer, batch, progress)?.sums,
            };
            progress.advance(sums.runs);
            Ok::<_, RunsCancelled>(sums)
        };

        let mut sums = RunSums::default();
        let mut batches = batches(runs).peekable();
        while batches.peek().is_some() {
            let wave: Vec<Range<u64>> = batches.by_ref().take(BATCHES_A_WAVE).collect();
            let new_player = || CompiledPlayer::new(vectors, self, lineup, max_counts);
            let count = |player: &mut CompiledPlayer, index: usize| {
                RunsCancelled::check(progress)?;
                count(player, wave[index].clone())
            };
            for part in parallel::map_in_order(wave.len(), self.threads, new_player, count) {
                let Ok(part) = part else { return sums };
                sums.absorb(part);
            }
        }
        sums
    }

    /// Likewise one at a time, and writes a row of CSV for each run, in order.
    pub(crate) fn write_each(
        &self,
        runs: Range<u64>,
        progress: &Progress,
        out: &mut dyn Write,
    ) -> io::Result<Explanation> {
        let mut write_row = |cells| out.write_all(csv_text([cells]).as_bytes());
        write_row(RunRecord::COLUMNS.map(String::from))?;
        let sums = self.replay(runs, progress, |run| write_row(run.cells(&self.scenario)))?;
        Ok(Explanation::new(self, &sums))
    }

    fn replay<E>(
        &self,
        mut runs: Range<u64>,
        progress: &Progress,
        mut on_record: impl FnMut(&RunRecord) -> Result<(), E>,
    ) -> Result<RunSums, E> {
        let replayer = RunReplayer::new(self);
        let mut sums = RunSums::default();
        let mut runs_a_wave = self.threads.max(1) as u64;
        while !runs.is_empty() {
            let started = Instant::now();
            let wave = first_runs(runs.clone(), runs_a_wave);
            runs.start = wave.end;

            for part in replay_wave(&replayer, wave, self.threads, progress) {
                let Ok(part) = part else {
                    return Ok(sums);
                };
                sums.absorb(part.sums);
                for record in &part.records {
                    on_record(record)?;
                }
            }
            if started.elapsed() < WAVE_TIME {
                runs_a_wave = (2 * runs_a_wave).min(MAX_RUNS_A_WAVE);
            }
        }
        Ok(sums)
    }
}

/// Some runs in a row.
#[derive(Default)]
struct ReplayedRuns {
    sums: RunSums,
    records: Vec<RunRecord>,
}

/// The parts of a wave, in order.
fn replay_wave(
    replayer: &RunReplayer,
    wave: Range<u64>,
    threads: usize,
    progress: &Progress,
) -> Vec<Result<ReplayedRuns, RunsCancelled>> {
    let run_count = wave.end - wave.start;
    let runs_a_part = run_count.div_ceil(PARTS_A_THREAD * threads.max(1) as u64);
    let part_count = run_count.div_ceil(runs_a_part) as usize;

    let replay_part = |_: &mut (), index: usize| {
        let first_run = wave.start + index as u64 * runs_a_part;
        let part = replay_runs(
            replayer,
            first_runs(first_run..wave.end, runs_a_part),
            progress,
        )?;
        progress.advance(part.sums.runs);
        Ok(part)
    };
    parallel::map_in_order(part_count, threads, || (), replay_part)
}

fn replay_runs(
    replayer: &RunReplayer,
    runs: Range<u64>,
    progress: &Progress,
) -> Result<ReplayedRuns, RunsCancelled> {
    let mut part = ReplayedRuns::default();
    for run in runs {
        let record = replayer.replay(run, &mut part.sums, progress)?;
        part.records.push(record);
    }
    Ok(part)
}

/// At most `count` of the runs.
fn first_runs(runs: Range<u64>, count: u64) -> Range<u64> {
    runs.start..runs.end.min(runs.start.saturating_add(count))
}
