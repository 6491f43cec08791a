//! How often a war may be looked at, so that looking never takes much of its time.

use std::time::Duration;

use crate::gui::platform::clock::Stopwatch;

/// An answer to the user's own act may take this share of the thread's time.
const URGENT_SHARE: f64 = 0.4;

/// Spaces out one kind of work, whose result depends on the war's revision and on an `Input` from the user.
pub struct Throttle<Input> {
    /// Of the thread's time, while ticks are waiting.
    share: f64,
    /// The shortest time from one run to the next.
    min_gap: Duration,
    last: Option<ThrottledRun<Input>>,
}

struct ThrottledRun<Input> {
    revision: u64,
    input: Input,
    started: Stopwatch,
    cost: Duration,
}

impl<Input: PartialEq + Clone> Throttle<Input> {
    pub fn new(share: f64, min_gap: Duration) -> Self {
        Self {
            share,
            min_gap,
            last: None,
        }
    }

    /// Whether the last result is of another revision, or of other input.
    pub fn is_behind(&self, revision: u64, input: &Input) -> bool {
        let last = self.last.as_ref();
        last.is_none_or(|last| last.revision != revision || last.input != *input)
    }

    /// Does the work if it is due. `spare` is the time until the next tick, which is free to use.
    pub fn run_if_due<T>(
        &mut self,
        revision: u64,
        input: &Input,
        spare: Duration,
        work: impl FnOnce() -> T,
    ) -> Option<T> {
        if !self.is_behind(revision, input) || self.must_wait(input, spare) {
            return None;
        }

        let started = Stopwatch::start();
        let result = work();
        self.last = Some(ThrottledRun {
            revision,
            input: input.clone(),
            started,
            cost: started.elapsed(),
        });
        Some(result)
    }

    fn must_wait(&self, input: &Input, spare: Duration) -> bool {
        let Some(last) = &self.last else { return false };
        let is_urgent = last.input != *input;
        let share = if is_urgent { URGENT_SHARE } else { self.share };

        let mut gap = if is_urgent {
            Duration::ZERO
        } else {
            self.min_gap
        };
        if last.cost > spare {
            gap = gap.max(last.cost.div_f64(share));
        }
        last.started.elapsed() < gap
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gui::platform::threads::sleep;

    #[test]
    fn costly_work_waits_for_its_share_unless_there_is_time_to_spare() {
        let work = || sleep(Duration::from_millis(2));
        let mut throttle = Throttle::new(1e-6, Duration::ZERO);
        assert!(throttle.run_if_due(0, &'a', Duration::ZERO, work).is_some());

        assert!(throttle.run_if_due(0, &'a', Duration::MAX, work).is_none());
        assert!(!throttle.is_behind(0, &'a'));

        assert!(throttle.run_if_due(1, &'a', Duration::ZERO, work).is_none());
        assert!(throttle.is_behind(1, &'a'));

        assert!(throttle.run_if_due(1, &'a', Duration::MAX, work).is_some());
        assert!(throttle.run_if_due(1, &'b', Duration::MAX, work).is_some());
    }
}
