use std::time::{Duration, Instant};

use super::Shortfall;
use crate::progress::Progress;

/// What a solve may still spend. Work is counted in cells swept, the same on every machine.
pub(super) struct Budget {
    started: Instant,
    time: Option<Duration>,
    work_left: u64,
    progress: Progress,
}

impl Budget {
    pub fn new(time: Option<Duration>, work: u64, progress: &Progress) -> Self {
        Self { started: Instant::now(), time, work_left: work, progress: progress.clone() }
    }

    pub fn spend(&mut self, cells: u64) -> Result<(), Shortfall> {
        self.progress.advance(cells);
        self.work_left = self.work_left.checked_sub(cells).ok_or(Shortfall::Work)?;
        if self.progress.is_cancelled() {
            Err(Shortfall::Cancelled)
        } else if self.time.is_some_and(|time| self.started.elapsed() > time) {
            Err(Shortfall::Time)
        } else {
            Ok(())
        }
    }
}
