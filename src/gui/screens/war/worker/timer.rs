//! When the next tick is due.

use std::time::Duration;

use super::mailbox::WarControls;
use crate::gui::platform::clock::Stopwatch;

pub struct TickTimer {
    clock: Stopwatch,
    /// By that clock.
    next_tick: Duration,
    period: Duration,
    pub is_playing: bool,
    steps_taken: u64,
}

impl TickTimer {
    pub fn new() -> Self {
        Self {
            clock: Stopwatch::start(),
            next_tick: Duration::ZERO,
            period: Duration::ZERO,
            is_playing: false,
            steps_taken: 0,
        }
    }

    /// A war `is_stopped` if it is over, or has just paused itself.
    pub fn follow(&mut self, controls: &WarControls, is_stopped: bool) {
        // A quicker speed doesn't wait out the slower one's period.
        if controls.period != self.period || !controls.is_playing {
            self.next_tick = self.next_tick.min(self.clock.elapsed() + controls.period);
        }
        self.period = controls.period;
        self.is_playing = controls.is_playing && !is_stopped;
        if is_stopped {
            self.steps_taken = controls.steps;
        }
    }

    pub fn until_tick(&self) -> Duration {
        if self.is_playing {
            self.next_tick.saturating_sub(self.clock.elapsed())
        } else {
            Duration::MAX
        }
    }

    /// Whether other work can go on beside the war without slowing it.
    pub fn has_leisure(&self) -> bool {
        self.until_tick() > self.period / 2
    }

    /// Whether to tick, because it is time or because a single step has been asked for.
    pub fn take_tick_if_due(&mut self, steps_asked: u64) -> bool {
        if self.steps_taken < steps_asked {
            self.steps_taken += 1;
        } else if !self.until_tick().is_zero() {
            return false;
        }

        // A tick that is late doesn't put off the next, nor is more than one made up for.
        let earliest = self.clock.elapsed() + self.period / 2;
        self.next_tick = (self.next_tick + self.period).max(earliest);
        true
    }
}
