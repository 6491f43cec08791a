//! Each system's time, tick by tick or turn by turn.

use std::time::Duration;

use crate::gui::look::chart::ThinnedSeries;

#[derive(Clone, Default)]
pub struct Timings {
    /// Each system's name, with its time in all as of the last sample.
    totals: Vec<(&'static str, Duration)>,
    /// The tick of the last sample.
    last_tick: u64,
    samples: ThinnedSeries<TimingSample>,
}

#[derive(Clone)]
pub(super) struct TimingSample {
    /// The tick, or the turn.
    pub time: u64,
    /// Each system's mean since the sample before.
    pub microseconds: Vec<f64>,
}

impl Timings {
    /// From each system's time in all, after so many ticks of a war.
    pub fn note_totals(
        &mut self,
        tick: u64,
        totals: impl Iterator<Item = (&'static str, Duration)>,
    ) {
        if tick <= self.last_tick {
            return;
        }

        let ticks = (tick - self.last_tick) as f64;
        let earlier_totals = std::mem::replace(&mut self.totals, totals.collect());
        let mut means = Vec::new();
        for (index, &(_, total)) in self.totals.iter().enumerate() {
            let since = match earlier_totals.get(index) {
                Some(&(_, earlier)) => total - earlier,
                None => total,
            };
            means.push(microseconds(since) / ticks);
        }

        self.last_tick = tick;
        self.samples.push(TimingSample {
            time: tick,
            microseconds: means,
        });
    }

    /// For a war that has jumped to a tick, and whose totals may have started again.
    pub fn note_jump(&mut self, tick: u64, totals: impl Iterator<Item = (&'static str, Duration)>) {
        self.samples.cut_back_to(|sample| sample.time <= tick);
        self.totals = totals.collect();
        self.last_tick = tick;
    }

    /// From each system's time in one turn of a duel. A turn that ends early leaves out the last.
    pub fn note_turn(&mut self, turn: u64, systems: Vec<(&'static str, Duration)>) {
        let times = systems.iter().map(|&(_, spent)| microseconds(spent));
        self.samples.push(TimingSample {
            time: turn,
            microseconds: times.collect(),
        });
        if systems.len() > self.totals.len() {
            self.totals = systems;
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.totals.iter().map(|&(name, _)| name)
    }

    pub(super) fn samples(&self) -> &[TimingSample] {
        self.samples.samples()
    }
}

fn microseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e6
}
