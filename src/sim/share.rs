//! Shares runs among threads, and keeps the result of an unbroken range of them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use web_time::Instant;

use super::player::RunPlayer;
use super::tally::Tally;
use crate::parallel;
use crate::progress::Progress;

/// Claims grow until they take about this long: large for speed, small for progress and Ctrl-C.
const CLAIM_TIME: Duration = Duration::from_millis(150);
/// A claim is at most this many times the last, since a short one is timed badly.
const MAX_CLAIM_GROWTH: f64 = 16.0;

/// Runs that threads claim a stretch at a time.
pub(super) struct SharedRuns<'a> {
    pub runs: Range<u64>,
    pub threads: usize,
    /// Each claim is counted into a copy of this.
    pub empty_tally: &'a Tally,
    pub progress: &'a Progress,
}

impl SharedRuns<'_> {
    /// Plays them all, or after a cancellation as many from the first on as were finished.
    pub fn play<P: RunPlayer>(&self, new_player: impl Fn() -> P + Sync) -> Tally {
        let useful_threads = (self.runs.end - self.runs.start).div_ceil(P::MIN_CLAIM);
        let threads = useful_threads.min(self.threads as u64).max(1);
        let claims = Mutex::new(Claims {
            unclaimed: self.runs.clone(),
            threads,
            finished: BTreeMap::new(),
        });
        parallel::on_each_thread(threads as usize, || self.play_claims(new_player(), &claims));

        match lock(&claims).finished.remove(&self.runs.start) {
            Some(stretch) => stretch.tally,
            None => self.empty_tally.clone(),
        }
    }

    fn play_claims<P: RunPlayer>(&self, mut player: P, claims: &Mutex<Claims>) {
        let mut wanted_runs = P::MIN_CLAIM;
        loop {
            let claim = lock(claims).claim(wanted_runs, P::MIN_CLAIM);
            if claim.is_empty() {
                return;
            }
            let started = Instant::now();
            let mut tally = self.empty_tally.clone();
            let outcome = player.play(claim.clone(), &mut tally, self.progress);
            if outcome.is_err() {
                return;
            }

            let runs_played = claim.end - claim.start;
            self.progress.advance(runs_played);
            lock(claims).add_finished(claim, tally);

            let growth = CLAIM_TIME.div_duration_f64(started.elapsed());
            wanted_runs = (runs_played as f64 * growth.min(MAX_CLAIM_GROWTH)) as u64;
        }
    }
}

fn lock(claims: &Mutex<Claims>) -> MutexGuard<'_, Claims> {
    claims.lock().expect("no thread panics holding the claims")
}

struct Claims {
    unclaimed: Range<u64>,
    threads: u64,
    /// By first run. Neighbours are joined, so there are few.
    finished: BTreeMap<u64, FinishedStretch>,
}

struct FinishedStretch {
    end: u64,
    tally: Tally,
}

impl Claims {
    /// No claim is more than a thread's share of what is left, so that the threads end together.
    fn claim(&mut self, wanted_runs: u64, min_runs: u64) -> Range<u64> {
        let start = self.unclaimed.start;
        let runs_left = self.unclaimed.end - start;
        let fair_share = runs_left / self.threads;
        self.unclaimed.start += wanted_runs.min(fair_share).max(min_runs).min(runs_left);
        start..self.unclaimed.start
    }

    fn add_finished(&mut self, runs: Range<u64>, tally: Tally) {
        let mut stretch = FinishedStretch {
            end: runs.end,
            tally,
        };
        if let Some(following) = self.finished.remove(&runs.end) {
            stretch.extend(following);
        }
        match self.finished.range_mut(..runs.start).next_back() {
            Some((_, preceding)) if preceding.end == runs.start => preceding.extend(stretch),
            _ => {
                self.finished.insert(runs.start, stretch);
            }
        }
    }
}

impl FinishedStretch {
    fn extend(&mut self, following: Self) {
        self.end = following.end;
        self.tally.absorb(following.tally);
    }
}
