use std::time::{Duration, Instant};

use serde::Serialize;

use super::failure::{Failure, Outcome};
use super::output::{print, print_json, table, titles, with_bar};
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::sim::{Engine, Job, VectorKind, all_cores};
use crate::strategy::Strategy;
use crate::text::grouped;
use crate::war::{Formation, Plan, War};

const SEED: u64 = 1;

/// Measure this machine's speed, engine by engine
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dwemthy bench\n  dwemthy bench --json > machine.json")]
pub(super) struct Bench {
    /// Measure a hundredth of the work, roughly
    #[arg(long)]
    quick: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Speeds {
    engines: Vec<EngineSpeed>,
    wars: Vec<WarSpeed>,
}

#[derive(Serialize)]
struct EngineSpeed {
    engine: &'static str,
    threads: usize,
    turns_per_second: f64,
    checksum: String,
}

#[derive(Serialize)]
struct WarSpeed {
    formation: &'static str,
    creatures: u64,
    threads: usize,
    ms_per_tick: f64,
    checksum: String,
}

impl Bench {
    pub fn run(self, progress: &Progress) -> Outcome {
        let speeds = with_bar(progress, "measurements", || self.measure(progress))?;
        if self.json {
            print_json(&speeds)?;
        } else {
            print(readable(&speeds))?;
        }
        let engines_agree = speeds.engines.windows(2).all(|pair| pair[0].checksum == pair[1].checksum);
        let wars_agree = speeds
            .wars
            .windows(2)
            .all(|pair| pair[0].formation != pair[1].formation || pair[0].checksum == pair[1].checksum);
        if engines_agree && wars_agree {
            Ok(())
        } else {
            Err(Failure::Other("the checksums differ, so the engines played different fights".into()))
        }
    }

    fn measure(&self, progress: &Progress) -> Outcome<Speeds> {
        let mut thread_counts = vec![1, all_cores()];
        thread_counts.dedup();
        let engines: Vec<Engine> =
            [Engine::Ecs].into_iter().chain(VectorKind::available().into_iter().map(Engine::Fast)).collect();
        let formations = [("melee", Formation::Melee), ("lines", Formation::Lines)];
        progress.restart(((engines.len() + formations.len()) * thread_counts.len()) as u64);
        let advance = || {
            progress.advance(1);
            if progress.is_cancelled() { Err(Failure::Interrupted) } else { Ok(()) }
        };
        let mut speeds = Speeds { engines: Vec::new(), wars: Vec::new() };

        let classic = Scenario::open("classic")?;
        let mut job = Job::new(classic.clone(), Strategy::parse("farmer", &classic)?, SEED);
        if self.quick {
            job.max_turns = 1000.try_into().unwrap_or(job.max_turns);
        }
        for engine in engines {
            for &threads in &thread_counts {
                speeds.engines.push(self.time_engine(&Job { engine, threads, ..job.clone() }, &progress.part()));
                advance()?;
            }
        }

        let skirmish = Scenario::open("skirmish")?;
        let side = if self.quick { 5_000 } else { 500_000 };
        let plan = Plan::new(skirmish.clone(), Strategy::parse("default", &skirmish)?, side, side, SEED);
        for (name, formation) in formations {
            for &threads in &thread_counts {
                const TICKS: u32 = 50;
                let mut war = War::muster(&Plan { formation, threads, ..plan.clone() })?;
                let started = Instant::now();
                (0..TICKS).take_while(|_| !progress.is_cancelled()).for_each(|_| war.tick());
                let ms_per_tick = (started.elapsed() / TICKS).as_secs_f64() * 1e3;
                speeds.wars.push(WarSpeed {
                    formation: name,
                    creatures: 2 * side,
                    threads,
                    ms_per_tick,
                    checksum: format!("{:016x}", war.checksum()),
                });
                advance()?;
            }
        }
        Ok(speeds)
    }

    /// The engines differ 500-fold, so all play the same few runs for the checksum, and each as many as fit for the time.
    fn time_engine(&self, job: &Job, progress: &Progress) -> EngineSpeed {
        let checksum = format!("{:016x}", job.run(0..16, progress).checksum());
        let enough = Duration::from_millis(if self.quick { 10 } else { 1000 });
        let mut runs = job.threads as u64 * if job.engine == Engine::Ecs { 8 } else { 256 };
        loop {
            let started = Instant::now();
            let turns = job.run(0..runs, progress).turns();
            let elapsed = started.elapsed();
            if elapsed >= enough || progress.is_cancelled() {
                return EngineSpeed {
                    engine: job.engine.name(),
                    threads: job.threads,
                    turns_per_second: turns as f64 / elapsed.as_secs_f64(),
                    checksum,
                };
            }
            runs = (runs as f64 * (1.5 * enough.div_duration_f64(elapsed)).min(100.0)) as u64;
        }
    }
}

fn readable(speeds: &Speeds) -> String {
    let engine = |speed: &EngineSpeed| {
        vec![
            speed.engine.into(),
            speed.threads.to_string(),
            format!("{:.1}", speed.turns_per_second / 1e6),
            speed.checksum.clone(),
        ]
    };
    let war = |speed: &WarSpeed| {
        vec![
            speed.formation.into(),
            grouped(speed.creatures),
            speed.threads.to_string(),
            format!("{:.2}", speed.ms_per_tick),
            speed.checksum.clone(),
        ]
    };
    let engines: Vec<_> = [titles(["engine", "threads", "million turns/s", "checksum"])]
        .into_iter()
        .chain(speeds.engines.iter().map(engine))
        .collect();
    let wars: Vec<_> = [titles(["formation", "creatures", "threads", "ms a tick", "checksum"])]
        .into_iter()
        .chain(speeds.wars.iter().map(war))
        .collect();
    format!(
        "farmer on classic\n{}\nThe first ticks of a war on skirmish\n{}",
        table("<>><", &engines),
        table("<>>><", &wars)
    )
}
