//! Criterion measures one thing at a time, and every target is a ratio. A shared machine drifts from
//! second to second, so the two sides of a ratio are also timed in turns.

use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput};

const ROUNDS: usize = 25;
const SLOW_ROUNDS: usize = 5;
/// A side's turn in a round lasts at least this long.
const MIN_TURN_TIME: Duration = Duration::from_millis(60);

pub struct Bench {
    criterion: Criterion,
    ratios: Vec<String>,
}

/// A benchmark that can be run again. It is empty if the command line didn't choose it.
pub struct Case(Option<Work>);

/// Gives one call's time, and the units of work that it did.
type Work = Box<dyn FnMut() -> (Duration, u64)>;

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
    pub fn turns<State: 'static>(
        &mut self,
        name: &str,
        set_up: impl FnOnce() -> State,
        work: impl Fn(&mut State) -> u64 + 'static,
    ) -> Case {
        self.measure(name, 1_000_000, set_up, move |state| timed(|| work(state)))
    }

    /// Times whole calls of `work`.
    pub fn calls<State: 'static>(
        &mut self,
        name: &str,
        set_up: impl FnOnce() -> State,
        work: impl Fn(&mut State) + 'static,
    ) -> Case {
        self.measure(name, 1, set_up, move |state| {
            let (time, ()) = timed(|| work(state));
            (time, 1)
        })
    }

    /// Times so many `units` of work that keeps its own clock.
    pub fn measure<State: 'static>(
        &mut self,
        name: &str,
        units: u64,
        set_up: impl FnOnce() -> State,
        work: impl Fn(&mut State) -> (Duration, u64) + 'static,
    ) -> Case {
        let (group, function) = name.split_once('/').expect("a name has a group");
        let mut start = Some(|| -> Work {
            let mut state = set_up();
            Box::new(move || work(&mut state))
        });
        let mut started = None;

        let mut group = self.criterion.benchmark_group(group);
        group.sampling_mode(SamplingMode::Flat);
        group.throughput(Throughput::Elements(units));
        group.bench_function(function, |bencher| {
            let work = started.get_or_insert_with(|| start.take().expect("a case starts once")());
            bencher.iter_custom(|iterations| {
                let wanted = iterations * units;
                let seconds = seconds_a_unit(work, |_, done| done >= wanted);
                Duration::from_secs_f64(seconds * wanted as f64)
            });
        });
        Case(started)
    }

    /// Reports the time of `over` divided by the time of `under`.
    pub fn ratio(&mut self, what: &str, over: &mut Case, under: &mut Case) {
        let (Some(over), Some(under)) = (&mut over.0, &mut under.0) else {
            return;
        };
        let take_turn = |work: &mut Work| {
            // The other side has had the caches.
            work();
            seconds_a_unit(work, |time, _| time >= MIN_TURN_TIME)
        };
        let mut ratios: [f64; ROUNDS] = std::array::from_fn(|_| take_turn(over) / take_turn(under));
        ratios.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 2, 3].map(|quarter| ratios[ROUNDS * quarter / 4]);
        self.report(format!("{median:>8.3}  ({low:.3} to {high:.3})  {what}"));
    }

    /// As [`Self::ratio`], of work that takes seconds and keeps its own clock.
    pub fn slow_ratio(
        &mut self,
        what: &str,
        mut over: impl FnMut() -> f64,
        mut under: impl FnMut() -> f64,
    ) {
        if !is_chosen(what) {
            return;
        }
        let ratio_of = |round: &[f64; 2]| round[0] / round[1];
        let mut rounds: [[f64; 2]; SLOW_ROUNDS] = std::array::from_fn(|_| [over(), under()]);
        rounds.sort_by(|a, b| ratio_of(a).total_cmp(&ratio_of(b)));

        let low = ratio_of(&rounds[0]);
        let high = ratio_of(&rounds[SLOW_ROUNDS - 1]);
        let [over, under] = rounds[SLOW_ROUNDS / 2];
        let median = over / under;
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
        println!("Ratios of {ROUNDS} rounds in turns: the median, and the middle half");
        println!("{}", self.ratios.join("\n"));
    }
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let started = Instant::now();
    let result = work();
    (started.elapsed(), result)
}

/// Calls `work` until `is_enough` holds of the time and the units so far.
fn seconds_a_unit(work: &mut Work, is_enough: impl Fn(Duration, u64) -> bool) -> f64 {
    let mut time = Duration::ZERO;
    let mut units = 0;
    while !is_enough(time, units) {
        let (spent, done) = work();
        time += spent;
        units += done;
    }
    time.as_secs_f64() / units as f64
}

/// Whether the name holds every filter on the command line.
fn is_chosen(name: &str) -> bool {
    let mut arguments = std::env::args().skip(1);
    arguments.all(|argument| argument.starts_with('-') || name.contains(&argument))
}
