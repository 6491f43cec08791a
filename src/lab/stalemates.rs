//! Plays runs without playing a stalemate out to the turn limit, which is a million turns for each.

use std::num::NonZeroU32;
use std::ops::Range;

use crate::odds::Stalemate;
use crate::progress::Progress;

use crate::sim::{Doubts, End, Extent, Job, Tally};
use crate::text::{grouped, plural};

/// Runs are played only this far, until one is found to need more.
const TRIAL_TURNS: NonZeroU32 = NonZeroU32::new(1_000).unwrap();
const PROBED_RUNS: Range<u64> = 0..100;
/// A batch is played again if it has such a run, so the first is small and the rest are brief.
const FIRST_BATCH_RUNS: u64 = 16_384;
const BATCH_TURNS_A_THREAD: f64 = 3e7;
/// What the solver may spend on a proof: milliseconds at first, and then about a second.
const QUICK_PROOF_WORK: u64 = 3_000_000;
const FULL_PROOF_WORK: u64 = 3_000_000_000;

/// Plays the runs of one job, and remembers how far they need playing.
///
/// Its tallies have the same wins as the job's own. Only the lengths of stalemates differ.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum StalemateGuard {
    /// Every run so far has ended within [`TRIAL_TURNS`].
    #[default]
    Short,
    /// Some runs are longer, and may be won at any time.
    Long,
    Proved(Stalemate),
}

impl StalemateGuard {
    /// Plays the job's first few runs, to see what its fights are like. They count as no progress.
    pub fn probe(job: &Job, progress: &Progress) -> (Self, Tally) {
        let mut guard = Self::default();
        let tally = guard.run(job, PROBED_RUNS, &progress.part());
        (guard, tally)
    }

    /// The guard that [`Self::probe`] gives, without playing long runs to their ends.
    pub fn of(job: &Job, progress: &Progress) -> Self {
        let progress = progress.part();
        let trial = with_turn_limit(job, TRIAL_TURNS).run(PROBED_RUNS, &progress);
        match trial.first_with(End::Unfinished) {
            Some(long_run) => Self::judge(job, long_run, &progress),
            None => Self::Short,
        }
    }

    /// As [`Job::run`].
    pub fn run(&mut self, job: &Job, runs: Range<u64>, progress: &Progress) -> Tally {
        self.run_by(Job::run, job, runs, progress)
    }

    /// As [`Job::run_listing_winners`].
    pub fn run_listing_winners(
        &mut self,
        job: &Job,
        runs: Range<u64>,
        progress: &Progress,
    ) -> Tally {
        self.run_by(Job::run_listing_winners, job, runs, progress)
    }

    /// Plays an extent, up to its target error if it has one.
    pub fn run_extent(&mut self, job: &Job, extent: Extent, progress: &Progress) -> Tally {
        if extent.target_error.is_none() {
            let runs = extent.first_run..extent.first_run + extent.runs;
            return self.run(job, runs, progress);
        }
        let mut tally = Tally::default();
        for runs in extent.stretches(u64::MAX) {
            tally.absorb(self.run(job, runs, progress));
            if progress.is_cancelled() || extent.is_met(&Doubts::of([&tally])) {
                break;
            }
        }
        tally
    }

    pub fn stalemate(self) -> Option<Stalemate> {
        match self {
            Self::Proved(stalemate) => Some(stalemate),
            Self::Short | Self::Long => None,
        }
    }

    /// Whether the runs that it leaves unfinished are known never to end.
    pub fn is_endless(self) -> bool {
        matches!(self, Self::Proved(Stalemate::Endless { .. }))
    }

    /// The job, with a turn limit that stops a proved stalemate.
    pub fn limited(self, job: &Job) -> Job {
        let needed = match self.stalemate() {
            None => return job.clone(),
            Some(Stalemate::Endless { after_turns }) => after_turns,
            // The hero gets time to lose.
            Some(Stalemate::Unwinnable { after_turns }) => after_turns.max(TRIAL_TURNS.get()),
        };
        with_turn_limit(job, NonZeroU32::new(needed).unwrap_or(NonZeroU32::MIN))
    }

    fn run_by(
        &mut self,
        play: fn(&Job, Range<u64>, &Progress) -> Tally,
        job: &Job,
        mut runs: Range<u64>,
        progress: &Progress,
    ) -> Tally {
        if job.max_turns <= TRIAL_TURNS {
            *self = Self::Long;
        }
        let mut tally = Tally::default();
        let mut batch_runs = FIRST_BATCH_RUNS;
        while matches!(self, Self::Short) && !runs.is_empty() {
            let batch = runs.start..runs.end.min(runs.start.saturating_add(batch_runs));
            let trial_job = with_turn_limit(job, TRIAL_TURNS);
            let trial = play(&trial_job, batch.clone(), &progress.part());
            if progress.is_cancelled() {
                return tally;
            }
            if let Some(long_run) = trial.first_with(End::Unfinished) {
                *self = Self::judge(job, long_run, &progress.part());
                break;
            }
            progress.advance(trial.runs());
            batch_runs =
                (BATCH_TURNS_A_THREAD * job.threads.max(1) as f64 / trial.mean_turns()) as u64;
            runs.start = batch.end;
            tally.absorb(trial);
        }
        if !runs.is_empty() {
            tally.absorb(play(&self.limited(job), runs, progress));
        }
        tally
    }

    /// Tells a stalemate from fights that are merely long, by the cheapest means first.
    fn judge(job: &Job, long_run: u64, progress: &Progress) -> Self {
        let lineup = job.scenario.lineup();
        let prove = |work| Stalemate::find(&lineup, &job.pilot, work, progress);
        let stalemate = match prove(QUICK_PROOF_WORK) {
            Some(stalemate) => Some(stalemate),
            None if job.run(long_run..long_run + 1, progress).unfinished() == 0 => None,
            None => prove(FULL_PROOF_WORK.min(proof_is_worth(job))),
        };
        match stalemate {
            Some(stalemate) if stalemate.after_turns() <= job.max_turns.get() => {
                Self::Proved(stalemate)
            }
            _ => Self::Long,
        }
    }
}

/// The job, with a turn limit that stops any stalemate that its first runs reach, of which it warns.
pub(crate) fn stop_at_stalemate(job: &Job, progress: &Progress) -> Job {
    let guard = StalemateGuard::of(job, progress);
    let limited = guard.limited(job);
    if guard.stalemate().is_some() {
        let mut caveats = Caveats::default();
        caveats.add(&limited.run(PROBED_RUNS, &progress.part()), guard);
        caveats.report_stalemates(progress);
    }
    limited
}

/// About the work of playing a thousand runs to the turn limit.
fn proof_is_worth(job: &Job) -> u64 {
    const WORK_A_TURN: u64 = 4;
    1_000 * WORK_A_TURN * u64::from(job.max_turns.get())
}

fn with_turn_limit(job: &Job, limit: NonZeroU32) -> Job {
    Job {
        max_turns: limit.min(job.max_turns),
        ..job.clone()
    }
}

/// The [`Doubts`] about an answer, and its stalemates, which no higher turn limit would settle.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Caveats {
    pub doubts: Doubts,
    runs: u64,
    endless: u64,
    unwinnable: u64,
}

impl Caveats {
    pub fn add(&mut self, tally: &Tally, guard: StalemateGuard) {
        self.add_unfinished(tally, guard);
        self.doubts.add_precision(tally);
    }

    /// For runs whose interval isn't part of the answer.
    pub fn add_unfinished(&mut self, tally: &Tally, guard: StalemateGuard) {
        self.runs += tally.runs();
        match guard.stalemate() {
            None => self.doubts.add_unfinished(tally),
            Some(Stalemate::Endless { .. }) => self.endless += tally.unfinished(),
            Some(Stalemate::Unwinnable { .. }) => self.unwinnable += tally.unfinished(),
        }
    }

    /// The runs that were neither won nor lost.
    pub fn unfinished(&self) -> u64 {
        self.doubts.unfinished + self.endless + self.unwinnable
    }

    pub fn report(self, job: &Job, extent: Extent, progress: &Progress) {
        self.report_stalemates(progress);
        self.doubts.report(job, extent, progress);
    }

    pub fn report_stalemates(&self, progress: &Progress) {
        let kinds = [
            (self.endless, "these fights never end"),
            (self.unwinnable, "the hero can't harm the foe"),
        ];
        for (count, why) in kinds {
            if count > 0 {
                progress.warnings().add(format!(
                    "{} of {} reached a stalemate, and count as not won: {why}",
                    grouped(count),
                    plural(self.runs, "run")
                ));
            }
        }
    }
}
