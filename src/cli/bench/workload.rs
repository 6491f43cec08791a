//! The work that is timed. Every case takes its turn in each round, so that a machine's drift shows
//! in all of their spreads.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::build::BuildFacts;
use super::cases::{EngineCase, WarCase};
use super::figures::{FORMAT, KIND, Speeds};
use super::gauges::Gauges;
use crate::cli::failure::CommandResult;
use crate::parallel::all_cores;
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::sim::{Engine, Job, VectorKind};
use crate::strategy::{self, Strategy};
use crate::war::{Formation, Plan};

pub(super) const ROUNDS: usize = 7;
const SEED: u64 = 1;
const SMALLEST_WAR: u64 = 1_000;

/// How much is measured.
struct WorkloadSize {
    /// A scenario's fights may never end, and then a run must still be short.
    max_turns: NonZeroU32,
    engine_time: Duration,
    largest_war: u64,
    max_ticks: u64,
}

impl WorkloadSize {
    const FULL: Self = Self {
        max_turns: NonZeroU32::new(10_000).unwrap(),
        engine_time: Duration::from_millis(150),
        largest_war: 1_000_000,
        max_ticks: u64::MAX,
    };
    const QUICK: Self = Self {
        max_turns: NonZeroU32::new(1_000).unwrap(),
        engine_time: Duration::from_millis(2),
        largest_war: 10_000,
        max_ticks: 50,
    };

    fn of(is_quick: bool) -> Self {
        if is_quick { Self::QUICK } else { Self::FULL }
    }
}

/// A way for a war to start, and the ticks of fighting that are timed: enough for many to die.
struct WarOpening {
    name: &'static str,
    formation: Formation,
    ticks: u64,
}

const MELEE: WarOpening = WarOpening {
    name: "melee",
    formation: Formation::Melee,
    ticks: 200,
};
const LINES: WarOpening = WarOpening {
    name: "lines",
    formation: Formation::Lines,
    ticks: 900,
};
const REGIMENTS: WarOpening = WarOpening {
    name: "regiments",
    formation: Formation::Lines,
    ticks: 200,
};

pub(super) struct Workload {
    job: Job,
    plan: Plan,
    is_quick: bool,
}

impl Workload {
    /// `farmer` on `classic`, and wars on `skirmish`.
    pub fn usual(is_quick: bool) -> CommandResult<Self> {
        let classic = Scenario::open("classic")?;
        let farmer = Strategy::parse("farmer", &classic)?;
        let mut job = Job::new(classic, farmer, SEED);
        if is_quick {
            job.max_turns = WorkloadSize::QUICK.max_turns;
        }

        let skirmish = Scenario::open("skirmish")?;
        let strategy = Strategy::parse(strategy::DEFAULT, &skirmish)?;
        Ok(Self {
            job,
            plan: Plan::new(skirmish, strategy, 1, 1, SEED),
            is_quick,
        })
    }

    pub fn of(
        scenario: Scenario,
        strategy: Option<&str>,
        is_quick: bool,
        progress: &Progress,
    ) -> CommandResult<Self> {
        let warnings = progress.warnings();
        let plan = Plan::of_scenario(scenario.clone().into(), strategy, SEED, warnings)?;
        plan.warn_of_slow_engine(warnings);
        // A regiment's strategy may be for another hero than the duel's.
        let strategy = if plan.has_regiments() {
            Strategy::from_argument(strategy.unwrap_or(strategy::DEFAULT), &scenario, warnings)?
        } else {
            plan.strategy.clone()
        };
        let job = Job {
            max_turns: WorkloadSize::of(is_quick).max_turns,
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

    pub fn fingerprint(&self) -> String {
        let words = [
            self.job.fingerprint(),
            self.plan.scenario.fingerprint(),
            self.is_quick.into(),
        ];
        let hash = xxhash_rust::xxh3::xxh3_64(words.map(u64::to_le_bytes).as_flattened());
        format!("{hash:016x}")
    }

    /// After a cancellation, it has the cases that were timed at least once.
    pub fn measure(&self, max_threads: usize, progress: &Progress) -> CommandResult<Speeds> {
        self.play_rounds(ROUNDS, max_threads, progress)
    }

    pub fn play_one_round(&self, max_threads: usize, progress: &Progress) -> CommandResult {
        self.play_rounds(1, max_threads, progress).map(drop)
    }

    fn play_rounds(
        &self,
        rounds: usize,
        max_threads: usize,
        progress: &Progress,
    ) -> CommandResult<Speeds> {
        let mut one_and_all = vec![1, max_threads];
        one_and_all.dedup();
        let mut gauges = Gauges::new(&one_and_all, self.is_quick);
        let mut engines = self.engine_cases(&one_and_all);
        let mut wars = self.war_cases(max_threads);

        progress.restart((rounds * (engines.len() + wars.len())) as u64);
        for _ in (0..rounds).take_while(|_| !progress.is_cancelled()) {
            gauges.sample();
            for case in &mut engines {
                case.sample(&progress.part());
                progress.advance(1);
            }
            for case in wars.iter_mut().take_while(|_| !progress.is_cancelled()) {
                case.sample(progress)?;
                progress.advance(1);
            }
        }

        let engines = engines.into_iter().map(|case| case.speed);
        let largest_war = WorkloadSize::of(self.is_quick).largest_war;
        let (wars, scaling) = wars
            .into_iter()
            .map(|case| case.speed)
            .filter(|war| !war.samples.is_empty())
            .partition(|war| war.creatures == largest_war && one_and_all.contains(&war.threads));
        Ok(Speeds {
            dwemthy: KIND.into(),
            format: FORMAT,
            build: BuildFacts::of_this_build(),
            cpu: cpu_name(),
            cores: all_cores(),
            scenarios: [&self.job.scenario, &self.plan.scenario].map(|each| each.name().into()),
            workload: self.fingerprint(),
            engines: engines.filter(|speed| !speed.samples.is_empty()).collect(),
            wars,
            scaling,
            gauges: gauges.into_speeds(),
        })
    }

    fn engine_cases(&self, thread_counts: &[usize]) -> Vec<EngineCase> {
        let min_time = WorkloadSize::of(self.is_quick).engine_time;
        let mut engines = vec![Engine::Ecs];
        engines.extend(VectorKind::available().into_iter().map(Engine::Fast));

        let mut cases = Vec::new();
        for engine in engines {
            for &threads in thread_counts {
                let job = Job {
                    engine,
                    threads,
                    ..self.job.clone()
                };
                // Another engine's speed must not be shown under this one's name.
                if job.playing_engine() == engine {
                    cases.push(EngineCase::new(job, min_time));
                }
            }
        }
        cases
    }

    /// Each size on one thread, and then the largest on ever more threads.
    fn war_cases(&self, max_threads: usize) -> Vec<WarCase> {
        let size = WorkloadSize::of(self.is_quick);
        let openings: &[WarOpening] = if self.plan.has_regiments() {
            &[REGIMENTS]
        } else {
            &[MELEE, LINES]
        };

        let mut cases = Vec::new();
        for opening in openings {
            let mut add_case = |creatures, threads| {
                let plan = self.scaled_plan(opening.formation, creatures, threads);
                let ticks = opening.ticks.min(size.max_ticks);
                cases.push(WarCase::new(opening.name, plan, ticks));
            };
            let mut creatures = SMALLEST_WAR;
            while creatures < size.largest_war {
                add_case(creatures, 1);
                creatures *= 10;
            }
            let mut threads = 1;
            while threads < max_threads {
                add_case(size.largest_war, threads);
                threads *= 2;
            }
            add_case(size.largest_war, max_threads);
        }
        cases
    }

    /// The sides keep their proportions.
    fn scaled_plan(&self, formation: Formation, creatures: u64, threads: usize) -> Plan {
        let mut plan = self.plan.clone();
        let heroes = creatures * plan.heroes / (plan.heroes + plan.arrays);
        plan.heroes = heroes.clamp(1, creatures - 1);
        plan.arrays = creatures - plan.heroes;
        plan.formation = formation;
        plan.threads = threads;
        plan
    }
}

/// Its brand, or else its architecture.
fn cpu_name() -> String {
    let cpus_only = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system = System::new_with_specifics(cpus_only);
    match system.cpus().first().map(|cpu| cpu.brand().trim()) {
        Some("") | None => System::cpu_arch(),
        Some(brand) => brand.into(),
    }
}
