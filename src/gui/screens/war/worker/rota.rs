//! How often a war may be looked at, so that looking never takes much of its time.

use std::time::Duration;

use crate::gui::platform::clock::Stopwatch;

/// An answer to the user's own act may take this share.
const URGENT_SHARE: f64 = 0.4;

/// The turns of one kind of work, which depends on the tick and on a `K`.
pub struct Rota<K> {
    /// Of the thread's time, while ticks are waiting.
    share: f64,
    /// The least time from one turn to the next.
    gap: Duration,
    /// What it was last done for, when that began, and what it took.
    last: Option<(u64, K, Stopwatch, Duration)>,
    /// Whether its last result is out of date.
    pub is_behind: bool,
}

impl<K: PartialEq + Clone> Rota<K> {
    pub fn new(share: f64, gap_milliseconds: u64) -> Self {
        Self {
            share,
            gap: Duration::from_millis(gap_milliseconds),
            last: None,
            is_behind: false,
        }
    }

    /// Does the work if it is due. `spare` is the time until the next tick, which is free to use.
    pub fn take_turn<T>(
        &mut self,
        tick: u64,
        key: &K,
        spare: Duration,
        work: impl FnOnce() -> T,
    ) -> Option<T> {
        if let Some((last_tick, last_key, started, cost)) = &self.last {
            let is_urgent = last_key != key;
            self.is_behind = is_urgent || *last_tick != tick;
            let (share, gap) = if is_urgent {
                (URGENT_SHARE, Duration::ZERO)
            } else {
                (self.share, self.gap)
            };
            let wait = if spare >= *cost {
                gap
            } else {
                gap.max(cost.div_f64(share))
            };
            if !self.is_behind || started.elapsed() < wait {
                return None;
            }
        }
        let (started, result) = (Stopwatch::start(), work());
        (self.last, self.is_behind) =
            (Some((tick, key.clone(), started, started.elapsed())), false);
        Some(result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gui::platform::threads::sleep;

    #[test]
    fn costly_work_waits_for_its_share_unless_there_is_time_to_spare() {
        let (mut rota, work) = (Rota::new(1e-6, 0), || sleep(Duration::from_millis(2)));
        assert!(rota.take_turn(0, &'a', Duration::ZERO, work).is_some());
        assert!(rota.take_turn(0, &'a', Duration::MAX, work).is_none() && !rota.is_behind);
        assert!(rota.take_turn(1, &'a', Duration::ZERO, work).is_none() && rota.is_behind);
        assert!(rota.take_turn(1, &'a', Duration::MAX, work).is_some());
        assert!(rota.take_turn(1, &'b', Duration::MAX, work).is_some());
    }
}
