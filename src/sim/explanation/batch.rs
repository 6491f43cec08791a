//! Counts what happens in a batch of runs, as the compiled machine plays them.

use std::collections::BTreeMap;
use std::ops::Range;

use super::counts::{Counted, RunSums};
use super::mean::Sums;
use crate::machine::{COUNT_LIMIT, StateColumn, TurnCount};
use crate::rules::lanes::VectorKind;
use crate::rules::turn::Cause;
use crate::rules::{DamageSource, MAX_TRIGGERS, Side};
use crate::scenario::Encounter;
use crate::sim::compiled::{
    BatchWatcher, FOE_LIFE, HERO_LIFE, RUN_OFFSET, RunTable, RunTables, TableId,
};
use crate::sim::job::Job;
use crate::sim::tally::End;

/// No more than this are counted against any one of a job's foes.
pub(super) fn max_counts(job: &Job) -> usize {
    let scenario = &job.scenario;
    let of_pilot = match job.pilot.strategy() {
        Some(strategy) => strategy.moves_by_rule(scenario).count(),
        None => scenario.hero_moves().len(),
    };
    let foes = scenario.array.iter();
    let foe_moves = foes.map(|group| group.creature.profile.all_moves().count());
    of_pilot + scenario.hero_moves().len() + foe_moves.max().unwrap_or(0) + 2 * (MAX_TRIGGERS + 1)
}

/// Each run's amount of something, by its offset in the batch.
type ByRun = Vec<u32>;

pub(super) struct BatchCounter<'a> {
    job: &'a Job,
    vectors: VectorKind,
    /// For each of the array's entries, the foes up to its last.
    entry_ends: &'a [usize],
    sums: RunSums,
    amounts: BTreeMap<Counted, ByRun>,
    /// By [`Side`], the life that it had lost as the present entry was met.
    lost_before: [ByRun; 2],
    /// Whether an amount has been too large to count.
    is_short: bool,
}

impl<'a> BatchCounter<'a> {
    pub fn new(
        job: &'a Job,
        vectors: VectorKind,
        entry_ends: &'a [usize],
        runs: &Range<u64>,
    ) -> Self {
        let count = runs.end - runs.start;
        let mut sums = RunSums::of_runs(count);
        let first_life = job.scenario.hero.stats.life as u64;
        sums.add_sums(
            Counted::LifeOnMeeting(0),
            Sums::of_like_values(first_life, count),
        );
        Self {
            job,
            vectors,
            entry_ends,
            sums,
            amounts: BTreeMap::new(),
            lost_before: [vec![0; count as usize], vec![0; count as usize]],
            is_short: false,
        }
    }

    /// `None` if an amount has been too large to count.
    pub fn finish(mut self) -> Option<RunSums> {
        let mut amounts = std::mem::take(&mut self.amounts);
        if let Some(strategy) = self.job.pilot.strategy() {
            for (rule, choice) in strategy.moves_by_rule(&self.job.scenario).enumerate() {
                let Some(fired) = amounts.get(&Counted::Fired(rule)).cloned() else {
                    continue;
                };
                match amounts.get_mut(&Counted::Plays(choice)) {
                    Some(plays) => self.add_all(plays, &fired),
                    None => _ = amounts.insert(Counted::Plays(choice), fired),
                }
            }
        }
        let by_side = Side::BOTH.map(Counted::LifeLostBy);
        amounts.extend(
            by_side
                .into_iter()
                .zip(std::mem::take(&mut self.lost_before)),
        );
        for (counted, by_run) in amounts {
            self.sum_up(counted, by_run.iter().copied());
        }
        (!self.is_short).then_some(self.sums)
    }

    fn add_all(&self, totals: &mut ByRun, more: &ByRun) {
        self.vectors.enable(
            #[inline(always)]
            || {
                for (total, &more) in totals.iter_mut().zip(more) {
                    *total = total.saturating_add(more);
                }
            },
        );
    }

    fn sum_up(&mut self, counted: Counted, values: impl ExactSizeIterator<Item = u32>) {
        let (sums, largest) = self.vectors.enable(
            #[inline(always)]
            || Sums::of_values(values),
        );
        self.is_short |= largest >= COUNT_LIMIT as u32;
        self.sums.add_sums(counted, sums);
    }

    fn sum_up_lives(&mut self, counted: Counted, lives: &[i32]) {
        self.sum_up(counted, lives.iter().map(|&life| life.max(0) as u32));
    }

    fn amounts_of(&mut self, counted: Counted) -> &mut ByRun {
        let run_count = self.sums.runs as usize;
        self.amounts
            .entry(counted)
            .or_insert_with(|| vec![0; run_count])
    }

    /// Each run in the table has seen a creature of this side killed.
    fn count_kills(&mut self, victim: Side, table: &RunTable, counts: &[(usize, TurnCount)]) {
        let offsets = table.rows(RUN_OFFSET);
        let killers = table.rows(StateColumn::Killer(victim));
        for &(index, count) in counts {
            if let TurnCount::LifeLostTo(side, source) = count
                && side == victim
            {
                let kills = self.amounts_of(Counted::KilledBy(victim, source));
                for (&offset, &killer) in offsets.iter().zip(killers) {
                    kills[offset as usize] += u32::from(killer == index as i32);
                }
            }
        }
    }

    /// No run fights this entry any more.
    fn leave_entry(&mut self, entry: usize) {
        for side in Side::BOTH {
            let mut lost = vec![0; self.sums.runs as usize];
            for (counted, by_run) in &self.amounts {
                if matches!(counted, Counted::LifeLostTo(victim, _) if *victim == side) {
                    self.add_all(&mut lost, by_run);
                }
            }
            let before = std::mem::take(&mut self.lost_before[side as usize]);
            let lost_here = lost.iter().zip(&before).map(|(now, before)| now - before);
            self.sum_up(Counted::LifeLostAt(entry, side), lost_here);
            self.lost_before[side as usize] = lost;
        }
    }

    fn entry_after(&self, foes_beaten: usize) -> usize {
        self.entry_ends.partition_point(|&end| end <= foes_beaten)
    }
}

impl BatchWatcher for BatchCounter<'_> {
    fn counted(&self, job: &Job, encounter: &Encounter) -> Vec<TurnCount> {
        let hero_moves = job.scenario.hero_moves().iter();
        let mut counted: Vec<TurnCount> = match job.pilot.strategy() {
            Some(strategy) => (0..strategy.moves_by_rule(&job.scenario).count())
                .map(TurnCount::Fired)
                .collect(),
            None => hero_moves.copied().map(TurnCount::Plays).collect(),
        };
        let profiles = encounter.opponents(job.scenario.rulebook()).profiles;
        for (side, profile) in Side::BOTH.into_iter().zip(profiles) {
            let moves = profile.all_moves().map(DamageSource::Move);
            let triggers = profile.triggers.iter().copied().map(DamageSource::Trigger);
            let sources = moves.chain(triggers).chain([DamageSource::Poison]);
            counted.extend(sources.map(|source| TurnCount::LifeLostTo(side.other(), source)));
        }
        counted
    }

    fn fought(&mut self, foes_beaten: usize, tables: &RunTables, counts: &[(usize, TurnCount)]) {
        let victors = Cause::ALL.map(|cause| tables.get(TableId::Victors(cause)));
        let victors = victors.into_iter().filter(|table| table.len > 0);
        let lost = tables.get(TableId::Lost);
        for &(index, count) in counts {
            let totals = self.amounts_of(count.into());
            for table in victors
                .clone()
                .chain([lost, tables.get(TableId::Unfinished)])
            {
                let values = table.rows(StateColumn::Count(index));
                for (&offset, &value) in table.rows(RUN_OFFSET).iter().zip(values) {
                    let total = &mut totals[offset as usize];
                    *total = total.saturating_add(value as u32);
                }
            }
        }
        self.count_kills(Side::Hero, lost, counts);
        for table in victors.clone() {
            self.count_kills(Side::Array, table, counts);
        }

        let entry = self.entry_after(foes_beaten);
        let next_entry = self.entry_after(foes_beaten + 1);
        if next_entry != entry || victors.clone().next().is_none() {
            self.leave_entry(entry);
        }
        if next_entry != entry && next_entry < self.entry_ends.len() {
            for table in victors {
                self.sum_up_lives(Counted::LifeOnMeeting(next_entry), table.rows(HERO_LIFE));
            }
        }
    }

    fn ended(&mut self, end: End, foes_beaten: usize, table: &RunTable) {
        match end {
            End::Won => self.sum_up_lives(Counted::LifeOnWinning, table.rows(HERO_LIFE)),
            End::Lost => {
                self.sum_up_lives(Counted::FoeLifeOnLosing, table.rows(FOE_LIFE));
                let deaths = Counted::DeathsAt(self.entry_after(foes_beaten));
                self.sums
                    .add_sums(deaths, Sums::of_like_values(1, table.len as u64));
            }
            End::Unfinished => {}
        }
    }
}
