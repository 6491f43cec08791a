//! When the next frame is needed. An idle window draws none.

use std::time::Duration;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<Pace>();
}

/// Frames drawn after a change, for the layout and the renderer to catch up.
const SETTLING_FRAMES: u8 = 2;
/// Between looks at background work.
pub const POLL_WAIT: Duration = Duration::from_millis(120);
const IDLE_WAIT: Duration = Duration::from_secs(600);

/// Systems ask for frames here. A plain widget calls egui's `request_repaint`, which comes to the same.
#[derive(Resource, Default)]
pub struct Pace {
    wait: Option<Duration>,
    frames_owed: u8,
}

impl Pace {
    pub fn within(&mut self, wait: Duration) {
        self.wait = Some(self.wait.map_or(wait, |asked| asked.min(wait)));
    }

    pub fn at_once(&mut self) {
        self.within(Duration::ZERO);
    }

    /// Looks in on background work a few times a second.
    pub fn poll_if(&mut self, is_busy: bool) {
        if is_busy {
            self.within(POLL_WAIT);
        }
    }

    /// How long the window may sleep after this frame, if no input comes.
    pub fn take(&mut self) -> Duration {
        let wait = self.wait.take().unwrap_or(IDLE_WAIT);
        let owes_frame = self.frames_owed > 0;
        self.frames_owed = if wait.is_zero() {
            SETTLING_FRAMES
        } else {
            self.frames_owed.saturating_sub(1)
        };
        if owes_frame { Duration::ZERO } else { wait }
    }
}
