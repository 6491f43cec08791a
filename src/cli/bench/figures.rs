//! What was measured, as it is printed and as it is saved.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::cli::output::{table, titles};
use crate::text::{grouped, printable};

pub(super) const KIND: &str = "bench";
pub(super) const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Speeds {
    pub dwemthy: String,
    pub format: u32,
    pub version: String,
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
}

/// One figure from each round, sorted.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Samples(Vec<f64>);

impl Samples {
    pub fn add(&mut self, sample: f64) {
        self.0
            .insert(self.0.partition_point(|&known| known < sample), sample);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn median(&self) -> f64 {
        self.0.get(self.0.len() / 2).copied().unwrap_or(f64::NAN)
    }

    /// The least and the most.
    pub fn range(&self) -> [f64; 2] {
        [self.0.first(), self.0.last()].map(|sample| sample.copied().unwrap_or(f64::NAN))
    }

    pub fn inverted(&self) -> Self {
        Self(self.0.iter().rev().map(|sample| 1.0 / sample).collect())
    }

    fn cells(&self, unit: f64, decimals: usize) -> [String; 2] {
        let [low, high] = self.range().map(|sample| sample / unit);
        [
            format!("{:.decimals$}", self.median() / unit),
            format!("{low:.decimals$} to {high:.decimals$}"),
        ]
    }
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

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct WarSpeed {
    pub formation: String,
    pub creatures: u64,
    pub threads: usize,
    pub ticks: u64,
    /// The median.
    pub ms_per_tick: f64,
    pub samples: Samples,
    pub checksum: String,
}

impl WarSpeed {
    pub fn work(&self) -> (&str, u64) {
        (&self.formation, self.creatures)
    }
}

impl Speeds {
    pub fn all_wars(&self) -> impl Iterator<Item = &WarSpeed> {
        let mut wars: Vec<&WarSpeed> = self.wars.iter().chain(&self.scaling).collect();
        wars.sort_by_key(|war| {
            (
                std::cmp::Reverse(&war.formation),
                war.creatures,
                war.threads,
            )
        });
        wars.into_iter()
    }
}

impl fmt::Display for Speeds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let engine = |speed: &EngineSpeed| {
            let [median, range] = speed.samples.cells(1e6, 1);
            vec![
                speed.engine.clone(),
                speed.threads.to_string(),
                median,
                range,
                speed.checksum.clone(),
            ]
        };
        let war = |speed: &WarSpeed| {
            let [median, range] = speed.samples.cells(1.0, 3);
            let alone = self.all_wars().find(|other| {
                other.work() == speed.work() && other.threads == 1 && speed.threads > 1
            });
            let gain = alone
                .map(|alone| format!("{:.2}", alone.ms_per_tick / speed.ms_per_tick))
                .unwrap_or_default();
            let each = format!("{:.1}", speed.ms_per_tick * 1e6 / speed.creatures as f64);
            let [creatures, ticks, threads] =
                [speed.creatures, speed.ticks, speed.threads as u64].map(grouped);
            vec![
                speed.formation.clone(),
                creatures,
                ticks,
                threads,
                median,
                range,
                each,
                gain,
                speed.checksum.clone(),
            ]
        };
        let engines = [titles([
            "engine",
            "threads",
            "million turns/s",
            "range",
            "checksum",
        ])]
        .into_iter()
        .chain(self.engines.iter().map(engine));
        let wars = titles([
            "formation",
            "creatures",
            "ticks",
            "threads",
            "ms a tick",
            "range",
            "ns a creature",
            "speed-up",
            "checksum",
        ]);
        write!(
            f,
            "{}, {} cores. Each figure is the median of its rounds.\n\nFights of {}\n{}\nThe first ticks of wars of {}\n{}",
            printable(&self.cpu),
            self.cores,
            printable(&self.scenarios[0]),
            table("<>>><", &engines.collect::<Vec<_>>()),
            printable(&self.scenarios[1]),
            table(
                "<>>>>>>><",
                &[wars]
                    .into_iter()
                    .chain(self.all_wars().map(war))
                    .collect::<Vec<_>>()
            ),
        )
    }
}
