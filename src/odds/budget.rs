use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::Shortfall;
use crate::progress::Progress;

/// What a solve may still spend. Work is counted in cells swept, the same on every machine.
pub(super) struct Budget {
    started: Instant,
    time: Option<Duration>,
    work: u64,
    spent: AtomicU64,
    progress: Progress,
}

impl Budget {
    pub fn new(time: Option<Duration>, work: u64, progress: &Progress) -> Self {
        Self {
            started: Instant::now(),
            time,
            work,
            spent: AtomicU64::new(0),
            progress: progress.clone(),
        }
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    pub fn spend(&self, cells: u64) -> Result<(), Shortfall> {
        self.progress.advance(cells);
        self.progress.add_cells_solved(cells);
        if self.spent.fetch_add(cells, Relaxed) + cells > self.work {
            Err(Shortfall::Work)
        } else if self.progress.is_cancelled() {
            Err(Shortfall::Cancelled)
        } else if self.time.is_some_and(|time| self.started.elapsed() > time) {
            Err(Shortfall::Time)
        } else {
            Ok(())
        }
    }
}
