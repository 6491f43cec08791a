//! Each system's time, tick by tick or turn by turn.

use std::time::Duration;

use crate::gui::look::chart::Series;

#[derive(Clone, Default)]
pub struct Timings {
    /// Each system, with its time in all as of the last sample.
    totals: Vec<(&'static str, Duration)>,
    /// The tick or turn of the last sample.
    time: u64,
    /// At each time, every system's mean microseconds a tick since the sample before.
    samples: Series<(u64, Vec<f64>)>,
}

impl Timings {
    /// From each system's time in all, after so many ticks.
    pub fn note_totals(
        &mut self,
        time: u64,
        totals: impl Iterator<Item = (&'static str, Duration)>,
    ) {
        if time > self.time {
            let before = std::mem::replace(&mut self.totals, totals.collect());
            let ticks = (time - std::mem::replace(&mut self.time, time)) as f64;
            let before = before
                .into_iter()
                .map(|(_, spent)| spent)
                .chain(std::iter::repeat(Duration::ZERO));
            let means = self
                .totals
                .iter()
                .zip(before)
                .map(|(&(_, now), before)| microseconds(now - before) / ticks);
            self.samples.push((time, means.collect()));
        }
    }

    /// From each system's time in one turn. A turn that ends early leaves out the last.
    pub fn note_turn(&mut self, time: u64, systems: Vec<(&'static str, Duration)>) {
        self.samples.push((
            time,
            systems
                .iter()
                .map(|&(_, spent)| microseconds(spent))
                .collect(),
        ));
        if systems.len() > self.totals.len() {
            self.totals = systems;
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.totals.iter().map(|&(name, _)| name)
    }

    pub(super) fn samples(&self) -> &[(u64, Vec<f64>)] {
        self.samples.samples()
    }
}

fn microseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e6
}
