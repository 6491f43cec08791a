//! What was measured, as it is printed and as it is saved.

use std::cmp::Reverse;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::build::BuildFacts;
use crate::cli::output::{table, titles};
use crate::text::{grouped, plural, printable};

pub(super) const KIND: &str = "bench";
pub(super) const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Speeds {
    pub dwemthy: String,
    pub format: u32,
    #[serde(flatten)]
    pub build: BuildFacts,
    pub cpu: String,
    pub cores: usize,
    /// The names of the scenarios that were simulated, and sent to war.
    pub scenarios: [String; 2],
    /// A hash of all that decides the work.
    pub workload: String,
    pub engines: Vec<EngineSpeed>,
    /// At full size, on one thread and on all.
    pub wars: Vec<WarSpeed>,
    /// At the other sizes and counts of threads.
    pub scaling: Vec<WarSpeed>,
    #[serde(default)]
    pub gauges: Vec<GaugeSpeed>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct EngineSpeed {
    pub engine: String,
    pub threads: usize,
    /// The median.
    pub turns_per_second: f64,
    pub samples: Samples,
    pub checksum: String,
}

impl EngineSpeed {
    pub fn name(&self) -> String {
        format!("{} on {}", self.engine, plural(self.threads, "thread"))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct WarSpeed {
    pub formation: String,
    pub creatures: u64,
    pub threads: usize,
    /// Those that were timed.
    pub ticks: u64,
    /// Those that weren't, since nobody fought in them.
    #[serde(default)]
    pub idle_ticks: u64,
    /// The turns fought.
    #[serde(default)]
    pub turns: u64,
    /// The median.
    pub ms_per_tick: f64,
    pub samples: Samples,
    /// Older files have none.
    pub tick_ms: Option<TickTimes>,
    pub checksum: String,
}

/// The milliseconds of single ticks, among those of all rounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TickTimes {
    pub median: f64,
    pub p99: f64,
    pub worst: f64,
}

impl TickTimes {
    /// Each figure is the time of a real tick, by nearest rank. It sorts `ticks`, which must not be empty.
    pub fn of(ticks: &mut [Duration]) -> Self {
        ticks.sort_unstable();
        let percentile = |percent: usize| {
            let rank = (ticks.len() * percent).div_ceil(100);
            ticks[rank - 1].as_secs_f64() * 1e3
        };
        Self {
            median: percentile(50),
            p99: percentile(99),
            worst: percentile(100),
        }
    }
}

impl WarSpeed {
    pub fn name(&self) -> String {
        let creatures = grouped(self.creatures);
        let threads = plural(self.threads, "thread");
        format!("{} of {creatures} on {threads}", self.formation)
    }

    fn is_same_war_as(&self, other: &Self) -> bool {
        self.formation == other.formation && self.creatures == other.creatures
    }
}

/// The speed of a fixed loop, in tasks a second.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct GaugeSpeed {
    pub gauge: String,
    pub threads: usize,
    pub samples: Samples,
}

impl Speeds {
    /// By formation, size and threads.
    pub fn all_wars(&self) -> Vec<&WarSpeed> {
        let mut wars: Vec<&WarSpeed> = self.wars.iter().chain(&self.scaling).collect();
        wars.sort_by_key(|war| (Reverse(&war.formation), war.creatures, war.threads));
        wars
    }

    /// Whether every engine played the same fights, and every count of threads the same wars.
    pub fn do_checksums_agree(&self) -> bool {
        let wars = self.all_wars();
        let mut engine_pairs = self.engines.windows(2);
        let mut war_pairs = (wars.windows(2)).filter(|pair| pair[0].is_same_war_as(pair[1]));
        engine_pairs.all(|pair| pair[0].checksum == pair[1].checksum)
            && war_pairs.all(|pair| pair[0].checksum == pair[1].checksum)
    }

    fn engine_table(&self) -> String {
        let header = ["engine", "threads", "million turns/s", "range", "checksum"];
        let mut rows = vec![titles(header)];
        for speed in &self.engines {
            let [median, range] = speed.samples.cells(1e6, 1);
            rows.push(vec![
                speed.engine.clone(),
                speed.threads.to_string(),
                median,
                range,
                speed.checksum.clone(),
            ]);
        }
        table("<>>><", &rows)
    }

    fn war_table(&self) -> String {
        let mut rows = vec![titles([
            "formation",
            "creatures",
            "ticks",
            "turns",
            "threads",
            "ms a tick",
            "range",
            "ns a creature",
            "speed-up",
            "checksum",
        ])];
        for war in self.all_wars() {
            let [median, range] = war.samples.cells(1.0, 3);
            rows.push(vec![
                war.formation.clone(),
                grouped(war.creatures),
                grouped(war.ticks),
                grouped(war.turns),
                grouped(war.threads),
                median,
                range,
                format!("{:.1}", war.ms_per_tick * 1e6 / war.creatures as f64),
                self.speed_up(war),
                war.checksum.clone(),
            ]);
        }
        table("<>>>>>>>><", &rows)
    }

    fn tick_table(&self) -> String {
        let mut rows = vec![titles([
            "formation",
            "creatures",
            "threads",
            "median",
            "99th percentile",
            "worst",
        ])];
        for war in self.all_wars() {
            let mut row = vec![
                war.formation.clone(),
                grouped(war.creatures),
                grouped(war.threads),
            ];
            if let Some(TickTimes { median, p99, worst }) = war.tick_ms {
                row.extend([median, p99, worst].map(|time| format!("{time:.3}")));
            }
            rows.push(row);
        }
        table("<>>>>>", &rows)
    }

    /// Over the same war on one thread. It is blank for that one.
    fn speed_up(&self, war: &WarSpeed) -> String {
        let mut wars = self.all_wars().into_iter();
        match wars.find(|other| other.is_same_war_as(war) && other.threads == 1) {
            Some(alone) if war.threads > 1 => format!("{:.2}", alone.ms_per_tick / war.ms_per_tick),
            _ => String::new(),
        }
    }
}

impl fmt::Display for Speeds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [simulated, sent_to_war] = self.scenarios.each_ref().map(|name| printable(name));
        writeln!(
            f,
            "{}, {} cores, {}. Each figure is the median of its rounds.\n",
            printable(&self.cpu),
            self.cores,
            self.build
        )?;
        writeln!(f, "Fights of {simulated}\n{}", self.engine_table())?;
        writeln!(f, "The first ticks of fighting in wars of {sent_to_war}")?;
        writeln!(f, "{}", self.war_table())?;
        writeln!(f, "Their single ticks in all rounds, in ms")?;
        f.write_str(&self.tick_table())
    }
}

/// One figure from each round, sorted. Only a case that was cancelled has none.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Samples(Vec<f64>);

impl Samples {
    pub fn add(&mut self, sample: f64) {
        let place = self.0.partition_point(|&known| known < sample);
        self.0.insert(place, sample);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether samples that were read from a file could have been measured.
    pub fn are_sound(&self) -> bool {
        self.0.first().is_some_and(|&lowest| lowest > 0.0) && self.0.is_sorted()
    }

    pub fn median(&self) -> f64 {
        self.0[self.len() / 2]
    }

    pub fn minimum(&self) -> f64 {
        self.0[0]
    }

    pub fn maximum(&self) -> f64 {
        self.0[self.len() - 1]
    }

    /// Speeds from times.
    pub fn inverted(&self) -> Self {
        Self(self.0.iter().rev().map(|sample| 1.0 / sample).collect())
    }

    /// The median and the range, in `unit`s.
    fn cells(&self, unit: f64, decimals: usize) -> [String; 2] {
        let show = |sample: f64| format!("{:.decimals$}", sample / unit);
        let range = format!("{} to {}", show(self.minimum()), show(self.maximum()));
        [show(self.median()), range]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let of_seconds = |count: u64| {
            let mut ticks: Vec<Duration> = (1..=count).rev().map(Duration::from_secs).collect();
            let times = TickTimes::of(&mut ticks);
            [times.median, times.p99, times.worst].map(|time| time / 1e3)
        };
        assert_eq!(of_seconds(1), [1.0, 1.0, 1.0]);
        assert_eq!(of_seconds(350), [175.0, 347.0, 350.0]);
    }
}
