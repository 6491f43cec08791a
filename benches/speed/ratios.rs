//! Criterion measures one thing at a time, and every target is a ratio. This keeps the samples, and divides.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput};

pub struct Bench {
    criterion: Criterion,
    /// Seconds for each unit of work, by benchmark.
    samples: BTreeMap<String, Vec<f64>>,
    ratios: Vec<(String, String, String)>,
}

impl Bench {
    pub fn new() -> Self {
        let criterion = Criterion::default()
            .sample_size(10)
            .warm_up_time(Duration::from_millis(200))
            .measurement_time(Duration::from_secs(2));
        Self { criterion: criterion.configure_from_args(), samples: BTreeMap::new(), ratios: Vec::new() }
    }

    /// Times `work`, which returns how many units it did. `set_up` runs once, and only if the benchmark is chosen.
    pub fn measure<S>(&mut self, name: &str, set_up: impl Fn() -> S, work: impl Fn(&mut S) -> u64) {
        const UNITS: u64 = 1_000_000;
        let (group, function) = name.split_once('/').expect("a name has a group");
        let mut group = self.criterion.benchmark_group(group);
        let (samples, mut state) = (self.samples.entry(name.into()).or_default(), None);
        // Criterion is told the time of a million units, so that its throughput is in units a second.
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(UNITS)).bench_function(
            function,
            |bencher| {
                let state = state.get_or_insert_with(&set_up);
                bencher.iter_custom(|iterations| {
                    let (started, mut units) = (Instant::now(), 0);
                    while units < iterations * UNITS {
                        units += work(state);
                    }
                    let each = started.elapsed().as_secs_f64() / units as f64;
                    samples.push(each);
                    Duration::from_secs_f64(each * (iterations * UNITS) as f64)
                });
            },
        );
    }

    /// Times whole calls of `work`.
    pub fn measure_calls<S>(&mut self, name: &str, set_up: impl Fn() -> S, work: impl Fn(&mut S)) {
        self.measure_timed(name, set_up, |state| {
            let started = Instant::now();
            work(state);
            started.elapsed()
        });
    }

    /// Takes the time of each call of `work` from the call itself.
    pub fn measure_timed<S>(&mut self, name: &str, set_up: impl Fn() -> S, work: impl Fn(&mut S) -> Duration) {
        let (group, function) = name.split_once('/').expect("a name has a group");
        let (samples, mut state) = (self.samples.entry(name.into()).or_default(), None);
        self.criterion.benchmark_group(group).sampling_mode(SamplingMode::Flat).bench_function(function, |bencher| {
            let state = state.get_or_insert_with(&set_up);
            bencher.iter_custom(|iterations| {
                let elapsed: Duration = (0..iterations).map(|_| work(state)).sum();
                samples.push(elapsed.as_secs_f64() / iterations as f64);
                elapsed
            });
        });
    }

    /// Reports the time of `over` divided by the time of `under`.
    pub fn ratio(&mut self, what: &str, over: &str, under: &str) {
        self.ratios.push((what.into(), over.into(), under.into()));
    }

    pub fn finish(self) {
        self.criterion.final_summary();
        let median = |name: &str| {
            let mut samples: Vec<f64> = self.samples.get(name)?.iter().rev().take(10).copied().collect();
            samples.sort_by(f64::total_cmp);
            samples.get(samples.len() / 2).copied()
        };
        println!("Ratios of medians, from this run:");
        for (what, over, under) in &self.ratios {
            if let Some((over, under)) = median(over).zip(median(under)) {
                println!("{:>10.3}  {what}", over / under);
            }
        }
    }
}
