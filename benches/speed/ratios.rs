//! Criterion measures one thing at a time, and every target is a ratio. A shared machine drifts from
//! second to second, so the two sides of a ratio are also timed in turns.

use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput};

const ROUNDS: usize = 25;
/// A side's turn in a round lasts at least this long.
const STINT: Duration = Duration::from_millis(60);

/// One call's time, and the units of work that it did.
type Work = Box<dyn FnMut() -> (Duration, u64)>;

/// A benchmark that can be run again. It is empty if the command line didn't choose it.
pub struct Case(Option<Work>);

fn seconds_a_unit(work: &mut Work, is_enough: impl Fn(Duration, u64) -> bool) -> f64 {
    let (mut time, mut units) = (Duration::ZERO, 0);
    while !is_enough(time, units) {
        let (spent, done) = work();
        (time, units) = (time + spent, units + done);
    }
    time.as_secs_f64() / units as f64
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let started = Instant::now();
    let result = work();
    (started.elapsed(), result)
}

pub struct Bench {
    criterion: Criterion,
    ratios: Vec<String>,
}

impl Bench {
    pub fn new() -> Self {
        let criterion = Criterion::default()
            .sample_size(10)
            .warm_up_time(Duration::from_millis(200))
            .measurement_time(Duration::from_secs(1));
        Self {
            criterion: criterion.configure_from_args(),
            ratios: Vec::new(),
        }
    }

    /// Times a million of the turns that `work` counts. `set_up` runs once, and only if the benchmark is chosen.
    pub fn turns<S: 'static>(
        &mut self,
        name: &str,
        set_up: impl FnOnce() -> S,
        work: impl Fn(&mut S) -> u64 + 'static,
    ) -> Case {
        self.measure(name, 1_000_000, set_up, move |state| timed(|| work(state)))
    }

    /// Times whole calls of `work`.
    pub fn calls<S: 'static>(
        &mut self,
        name: &str,
        set_up: impl FnOnce() -> S,
        work: impl Fn(&mut S) + 'static,
    ) -> Case {
        self.measure(name, 1, set_up, move |state| (timed(|| work(state)).0, 1))
    }

    /// Times so many `units` of work that keeps its own clock.
    pub fn measure<S: 'static>(
        &mut self,
        name: &str,
        units: u64,
        set_up: impl FnOnce() -> S,
        work: impl Fn(&mut S) -> (Duration, u64) + 'static,
    ) -> Case {
        let (group, function) = name.split_once('/').expect("a name has a group");
        let mut start = Some(|| -> Work {
            let mut state = set_up();
            Box::new(move || work(&mut state))
        });
        let mut case = None;
        let mut group = self.criterion.benchmark_group(group);
        group
            .sampling_mode(SamplingMode::Flat)
            .throughput(Throughput::Elements(units));
        group.bench_function(function, |bencher| {
            let work = case.get_or_insert_with(|| start.take().expect("a case starts once")());
            bencher.iter_custom(|iterations| {
                let wanted = iterations * units;
                Duration::from_secs_f64(
                    seconds_a_unit(work, |_, done| done >= wanted) * wanted as f64,
                )
            });
        });
        Case(case)
    }

    /// Reports the time of `over` divided by the time of `under`.
    pub fn ratio(&mut self, what: &str, over: &mut Case, under: &mut Case) {
        let (Some(over), Some(under)) = (&mut over.0, &mut under.0) else {
            return;
        };
        let stint = |work: &mut Work| {
            // The other side has had the caches.
            work();
            seconds_a_unit(work, |time, _| time >= STINT)
        };
        let mut ratios = [(); ROUNDS].map(|()| stint(over) / stint(under));
        ratios.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 2, 3].map(|quarter| ratios[ROUNDS * quarter / 4]);
        self.report(format!("{median:>8.3}  ({low:.3} to {high:.3})  {what}"));
    }

    /// As [`Self::ratio`], of work that takes seconds and keeps its own clock. It runs if the command line names no other.
    pub fn slow_ratio(
        &mut self,
        what: &str,
        mut over: impl FnMut() -> f64,
        mut under: impl FnMut() -> f64,
    ) {
        const SLOW_ROUNDS: usize = 5;
        if std::env::args()
            .skip(1)
            .any(|filter| !filter.starts_with('-') && !what.contains(&filter))
        {
            return;
        }
        let mut rounds = [(); SLOW_ROUNDS].map(|()| (over(), under()));
        rounds.sort_by(|a, b| f64::total_cmp(&(a.0 / a.1), &(b.0 / b.1)));
        let [low, median, high] =
            [0, SLOW_ROUNDS / 2, SLOW_ROUNDS - 1].map(|round| rounds[round].0 / rounds[round].1);
        let (over, under) = rounds[SLOW_ROUNDS / 2];
        self.report(format!(
            "{median:>8.3}  ({low:.3} to {high:.3}, all of {SLOW_ROUNDS})  {what}: {over:.3} over {under:.3}"
        ));
    }

    fn report(&mut self, line: String) {
        println!("{line}");
        self.ratios.push(line);
    }

    pub fn finish(self) {
        self.criterion.final_summary();
        println!(
            "Ratios of {ROUNDS} rounds in turns: the median, and the middle half\n{}",
            self.ratios.join("\n")
        );
    }
}
