//! The work that is timed. Every case takes its turn in each round, so that a machine's drift shows in all of their spreads.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::figures::{EngineSpeed, FORMAT, KIND, Samples, Speeds, WarSpeed};
use crate::cli::failure::Outcome;
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::sim::{Engine, Job, VectorKind, all_cores};
use crate::strategy::{self, Strategy};
use crate::war::{Formation, Plan, War};

const SEED: u64 = 1;
pub(super) const ROUNDS: usize = 7;
const CHECKSUM_TICK: u64 = 50;
/// A scenario's fights may never end, and then a run must still be short.
const MAX_TURNS: NonZeroU32 = NonZeroU32::new(10_000).unwrap();
const QUICK_MAX_TURNS: NonZeroU32 = NonZeroU32::new(1_000).unwrap();

pub(super) struct Workload {
    job: Job,
    plan: Plan,
    is_quick: bool,
}

/// A way to start, and the ticks that are timed: enough for many to die.
struct Opening {
    name: &'static str,
    formation: Formation,
    ticks: u64,
}

const FORMATIONS: [Opening; 2] = [
    Opening {
        name: "melee",
        formation: Formation::Melee,
        ticks: 200,
    },
    Opening {
        name: "lines",
        formation: Formation::Lines,
        ticks: 900,
    },
];
const REGIMENTS: [Opening; 1] = [Opening {
    name: "regiments",
    formation: Formation::Lines,
    ticks: 200,
}];

impl Workload {
    pub fn usual(is_quick: bool) -> Outcome<Self> {
        let [classic, skirmish] = [Scenario::open("classic")?, Scenario::open("skirmish")?];
        let mut job = Job::new(classic.clone(), Strategy::parse("farmer", &classic)?, SEED);
        job.max_turns = if is_quick {
            QUICK_MAX_TURNS
        } else {
            job.max_turns
        };
        let plan = Plan::new(
            skirmish.clone(),
            Strategy::parse(strategy::DEFAULT, &skirmish)?,
            1,
            1,
            SEED,
        );
        Ok(Self {
            job,
            plan,
            is_quick,
        })
    }

    pub fn of(
        scenario: Scenario,
        strategy: Option<&str>,
        is_quick: bool,
        progress: &Progress,
    ) -> Outcome<Self> {
        let plan = Plan::of_scenario(scenario.clone().into(), strategy, SEED, progress.warnings())?;
        let strategy = match plan.has_regiments() {
            true => Strategy::from_argument(
                strategy.unwrap_or(strategy::DEFAULT),
                &scenario,
                progress.warnings(),
            )?,
            false => plan.strategy.clone(),
        };
        let job = Job {
            max_turns: if is_quick { QUICK_MAX_TURNS } else { MAX_TURNS },
            ..Job::new(scenario, strategy, SEED)
        };
        Ok(Self {
            job,
            plan,
            is_quick,
        })
    }

    pub fn inputs(&self) -> Vec<PathBuf> {
        self.job.inputs()
    }

    pub fn scenarios(&self) -> [String; 2] {
        [&self.job.scenario, &self.plan.scenario].map(|scenario| scenario.name().to_owned())
    }

    pub fn fingerprint(&self) -> String {
        let words = [
            self.job.fingerprint(),
            self.plan.scenario.fingerprint(),
            self.is_quick.into(),
        ];
        format!(
            "{:016x}",
            xxhash_rust::xxh3::xxh3_64(words.map(u64::to_le_bytes).as_flattened())
        )
    }

    /// After a cancellation, it has the cases that were timed at least once.
    pub fn measure(&self, progress: &Progress) -> Outcome<Speeds> {
        let (cores, most) = (all_cores(), if self.is_quick { 10_000 } else { 1_000_000 });
        let mut ends = vec![1, cores];
        ends.dedup();
        let engines = [Engine::Ecs]
            .into_iter()
            .chain(VectorKind::available().into_iter().map(Engine::Fast));
        let mut engines: Vec<_> = engines
            .flat_map(|engine| {
                ends.iter()
                    .map(move |&threads| EngineCase::new(self, engine, threads))
            })
            .collect();
        let mut wars = Vec::new();
        for opening in if self.plan.has_regiments() {
            &REGIMENTS[..]
        } else {
            &FORMATIONS
        } {
            let smaller = (3..)
                .map(|power| 10_u64.pow(power))
                .take_while(|&size| size < most)
                .map(|size| (size, 1));
            let threads = (0..)
                .map(|power| 1 << power)
                .take_while(|&threads| threads < cores)
                .chain([cores]);
            wars.extend(
                smaller
                    .chain(threads.map(|threads| (most, threads)))
                    .map(|(size, threads)| WarCase::new(self, opening, size, threads)),
            );
        }

        progress.restart((ROUNDS * (engines.len() + wars.len())) as u64);
        for _ in 0..ROUNDS {
            for case in &mut engines {
                case.sample(&progress.part());
                progress.advance(1);
            }
            for case in wars.iter_mut().take_while(|_| !progress.is_cancelled()) {
                case.sample(progress)?;
                progress.advance(1);
            }
        }
        let wars = wars
            .into_iter()
            .map(|case| case.speed)
            .filter(|speed| speed.samples.len() > 0);
        let (wars, scaling) =
            wars.partition(|speed| speed.creatures == most && ends.contains(&speed.threads));
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let brand = system
            .cpus()
            .first()
            .map(|cpu| cpu.brand().trim().to_owned())
            .filter(|brand| !brand.is_empty());
        Ok(Speeds {
            dwemthy: KIND.into(),
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            cpu: brand.unwrap_or_else(System::cpu_arch),
            cores,
            scenarios: self.scenarios(),
            workload: self.fingerprint(),
            engines: engines
                .into_iter()
                .map(|case| case.speed)
                .filter(|speed| speed.samples.len() > 0)
                .collect(),
            wars,
            scaling,
        })
    }
}

struct EngineCase {
    job: Job,
    runs: u64,
    enough: Duration,
    speed: EngineSpeed,
}

impl EngineCase {
    fn new(workload: &Workload, engine: Engine, threads: usize) -> Self {
        let (name, samples) = (engine.name().into(), Samples::default());
        Self {
            job: Job {
                engine,
                threads,
                ..workload.job.clone()
            },
            runs: threads as u64 * if engine == Engine::Ecs { 4 } else { 256 },
            enough: Duration::from_millis(if workload.is_quick { 2 } else { 150 }),
            speed: EngineSpeed {
                engine: name,
                threads,
                turns_per_second: 0.0,
                samples,
                checksum: String::new(),
            },
        }
    }

    /// The engines differ 500-fold, so all play the same few runs for the checksum, and each as many as fit for the time.
    fn sample(&mut self, progress: &Progress) {
        if self.speed.checksum.is_empty() {
            self.speed.checksum = format!("{:016x}", self.job.run(0..16, progress).checksum());
        }
        while !progress.is_cancelled() {
            let started = Instant::now();
            let turns = self.job.run(0..self.runs, progress).turns();
            let elapsed = started.elapsed();
            if elapsed >= self.enough && !progress.is_cancelled() {
                self.speed.samples.add(turns as f64 / elapsed.as_secs_f64());
                self.speed.turns_per_second = self.speed.samples.median();
                return;
            }
            self.runs = (self.runs as f64
                * (1.5 * self.enough.div_duration_f64(elapsed)).min(100.0))
                as u64;
        }
    }
}

struct WarCase {
    plan: Plan,
    ticks: u64,
    speed: WarSpeed,
}

impl WarCase {
    fn new(workload: &Workload, opening: &Opening, creatures: u64, threads: usize) -> Self {
        let mut plan = workload.plan.clone();
        plan.heroes =
            (creatures * plan.heroes / (plan.heroes + plan.arrays)).clamp(1, creatures - 1);
        (plan.arrays, plan.formation, plan.threads) =
            (creatures - plan.heroes, opening.formation, threads);
        let (formation, samples, checksum) =
            (opening.name.into(), Samples::default(), String::new());
        let speed = WarSpeed {
            formation,
            creatures,
            threads,
            ticks: 0,
            ms_per_tick: 0.0,
            samples,
            checksum,
        };
        Self {
            plan,
            ticks: if workload.is_quick {
                CHECKSUM_TICK
            } else {
                opening.ticks
            },
            speed,
        }
    }

    fn sample(&mut self, progress: &Progress) -> Outcome {
        let (mut war, mut elapsed) = (War::muster(&self.plan)?, Duration::ZERO);
        for until in [CHECKSUM_TICK, self.ticks] {
            let started = Instant::now();
            war.tick_while(|census| census.tick < until && !progress.is_cancelled());
            elapsed += started.elapsed();
            if self.speed.checksum.is_empty() {
                self.speed.checksum = format!("{:016x}", war.checksum());
            }
        }
        if !progress.is_cancelled() {
            self.speed.ticks = war.census().tick;
            self.speed
                .samples
                .add(elapsed.as_secs_f64() * 1e3 / self.speed.ticks as f64);
            self.speed.ms_per_tick = self.speed.samples.median();
        }
        Ok(())
    }
}
