//! The first Ctrl-C asks a command to stop, and a later one insists.

use std::time::{Duration, Instant};

use crate::progress::Progress;

/// Two signals this close together are one, as `timeout` sends it to a process and to its group.
const ECHO: Duration = Duration::from_millis(500);

pub(super) struct CtrlC {
    progress: Progress,
    cancelled_at: Instant,
}

#[derive(PartialEq, Eq)]
pub(super) enum Urgency {
    Asks,
    Insists,
}

impl CtrlC {
    pub fn new(progress: Progress) -> Self {
        Self {
            progress,
            cancelled_at: Instant::now(),
        }
    }

    pub fn press(&mut self) -> Urgency {
        if !self.progress.is_cancelled() {
            self.cancelled_at = Instant::now();
            self.progress.cancel();
        }
        if self.cancelled_at.elapsed() > ECHO {
            Urgency::Insists
        } else {
            Urgency::Asks
        }
    }
}
