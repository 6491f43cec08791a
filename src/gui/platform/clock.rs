//! The time of a frame, the date, and a stopwatch.

use std::time::{Duration, SystemTime};

use bevy::prelude::*;
use bevy::time::{TimeReceiver, TimeSystems};
use web_time::Instant;

use crate::expedition::Today;

pub fn plugin(app: &mut App) {
    app.init_resource::<Clock>()
        .add_systems(Startup, ignore_render_time)
        .add_systems(First, update_clock.after(TimeSystems));
}

const SHORTEST_BUDGET: Duration = Duration::from_millis(8);
const LONGEST_BUDGET: Duration = Duration::from_millis(50);

/// The time of this frame.
#[derive(Resource, Clone, Copy, Default)]
pub struct Clock {
    /// In seconds.
    pub now: f64,
    /// The time that the frame may spend on work that can wait.
    pub budget: Duration,
}

/// Bevy dates a frame by the end of the last one's drawing, which after an idle wait is long ago:
/// a brief press would seem to have lasted the whole wait. Without the receiver it reads the clock.
fn ignore_render_time(mut commands: Commands) {
    commands.remove_resource::<TimeReceiver>();
}

fn update_clock(time: Res<Time<Real>>, mut clock: ResMut<Clock>) {
    // A slow renderer leaves time over, so work may take more where frames are long anyway.
    let budget = (time.delta() / 2).clamp(SHORTEST_BUDGET, LONGEST_BUDGET);
    *clock = Clock {
        now: time.elapsed_secs_f64(),
        budget,
    };
}

pub fn today() -> Today {
    let since_1970 = web_time::UNIX_EPOCH.elapsed().unwrap_or_default();
    Today::at(SystemTime::UNIX_EPOCH + since_1970)
}

/// Times work within a frame, or on another thread.
#[derive(Clone, Copy)]
pub struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn elapsed(self) -> Duration {
        self.0.elapsed()
    }
}
