//! Shares runs among threads, and keeps the result of an unbroken range of them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::{Player, Tally};
use crate::parallel;
use crate::progress::Progress;

/// Claims grow until they take about this long: large for speed, small for progress and Ctrl-C.
const CLAIM_TIME: Duration = Duration::from_millis(150);

struct Board {
    unclaimed: Range<u64>,
    /// Finished stretches by first run, with their ends. Neighbours are joined, so there are few.
    finished: BTreeMap<u64, (u64, Tally)>,
}

impl Board {
    fn claim(&mut self, wanted: u64, least: u64, threads: u64) -> Range<u64> {
        let left = self.unclaimed.end - self.unclaimed.start;
        let size = wanted.min(left / threads).max(least).min(left);
        self.unclaimed.start += size;
        self.unclaimed.start - size..self.unclaimed.start
    }

    fn file(&mut self, mut runs: Range<u64>, mut tally: Tally) {
        if let Some((end, after)) = self.finished.remove(&runs.end) {
            tally.absorb(after);
            runs.end = end;
        }
        match self.finished.range_mut(..runs.start).next_back() {
            Some((_, (end, before))) if *end == runs.start => {
                before.absorb(tally);
                *end = runs.end;
            }
            _ => drop(self.finished.insert(runs.start, (runs.end, tally))),
        }
    }
}

/// Plays `runs`, or after a cancellation as many from the first on as were finished. `blank` starts each claim.
pub(super) fn play<P: Player>(
    runs: Range<u64>,
    threads: usize,
    blank: &Tally,
    progress: &Progress,
    player: impl Fn() -> P + Sync,
) -> Tally {
    let threads = (threads as u64)
        .min((runs.end - runs.start).div_ceil(P::LEAST_CLAIM))
        .max(1);
    let board = Mutex::new(Board {
        unclaimed: runs.clone(),
        finished: BTreeMap::new(),
    });
    let lock = || board.lock().unwrap_or_else(PoisonError::into_inner);
    let work = || {
        let mut player = player();
        let mut wanted = P::LEAST_CLAIM;
        loop {
            let claim = lock().claim(wanted, P::LEAST_CLAIM, threads);
            let (started, mut tally) = (Instant::now(), blank.clone());
            if claim.is_empty() || player.play(claim.clone(), &mut tally, progress).is_none() {
                return;
            }
            let size = claim.end - claim.start;
            progress.advance(size);
            lock().file(claim, tally);
            wanted =
                (size as f64 * CLAIM_TIME.div_duration_f64(started.elapsed()).min(16.0)) as u64;
        }
    };
    parallel::on_each_thread(threads as usize, work);
    lock()
        .finished
        .remove(&runs.start)
        .map_or_else(|| blank.clone(), |(_, tally)| tally)
}
