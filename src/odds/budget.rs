//! The time and work that a solve may spend.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use web_time::Instant;

use super::limits::Shortfall;
use crate::progress::Progress;

/// What a solve may still spend. Work is counted in cells swept, the same on every machine.
pub(super) struct Budget {
    started: Instant,
    max_time: Option<Duration>,
    max_cells: u64,
    cells_spent: AtomicU64,
    progress: Progress,
}

impl Budget {
    pub fn of_time(max_time: Duration, progress: &Progress) -> Self {
        Self {
            max_time: Some(max_time),
            ..Self::of_work(u64::MAX, progress)
        }
    }

    /// With no clock, so that every machine gives the same answer.
    pub fn of_work(max_cells: u64, progress: &Progress) -> Self {
        Self {
            started: Instant::now(),
            max_time: None,
            max_cells,
            cells_spent: AtomicU64::new(0),
            progress: progress.clone(),
        }
    }

    pub fn spent(&self) -> u64 {
        self.cells_spent.load(Ordering::Relaxed)
    }

    /// Counts some work, and fails if the solve must stop.
    pub fn spend(&self, cells: u64) -> Result<(), Shortfall> {
        self.progress.advance(cells);
        self.progress.add_cells_solved(cells);
        let spent = self.cells_spent.fetch_add(cells, Ordering::Relaxed) + cells;

        if spent > self.max_cells {
            Err(Shortfall::Work)
        } else if self.progress.is_cancelled() {
            Err(Shortfall::Cancelled)
        } else if self.is_out_of_time() {
            Err(Shortfall::Time)
        } else {
            Ok(())
        }
    }

    fn is_out_of_time(&self) -> bool {
        self.max_time
            .is_some_and(|max_time| self.started.elapsed() > max_time)
    }
}
