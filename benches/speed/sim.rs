//! The engines against hard-coded loops. The unit is a turn.

use std::process::{Command, Stdio};

use dwemthy::sim::{Engine, Job, VectorKind};
use dwemthy::{Progress, Scenario, Strategy};

use crate::baseline::{self, Rng};
use crate::own_baseline;
use crate::ratios::Bench;

fn job(scenario: Scenario, strategy: &str) -> Job {
    let strategy = Strategy::parse(strategy, &scenario).unwrap();
    let mut job = Job::new(scenario, strategy, 1);
    job.threads = 1;
    job
}

fn against_baseline(
    bench: &mut Bench,
    group: &str,
    job: &Job,
    runs: u64,
    fight: impl Fn(&mut Rng) -> (u64, bool) + Copy + 'static,
) {
    // A baseline counts only if it plays the same game.
    let check = || {
        let (tally, (turns, wins)) = (
            job.run(0..runs, &Progress::default()),
            baseline::play(runs, fight),
        );
        let noise = 8.0 / (runs as f64).sqrt();
        assert!(
            (turns as f64 / tally.turns() as f64 - 1.0).abs() < noise
                && (wins as f64 / runs as f64 - tally.win_rate()).abs() < noise / 2.0
        );
    };
    let mut scalar = bench.turns(&format!("{group}/baseline"), check, move |()| {
        baseline::play(runs / 16, fight).0
    });
    for engine in VectorKind::available()
        .into_iter()
        .rev()
        .map(Engine::Fast)
        .chain([Engine::Ecs])
    {
        let mut job = job.clone();
        job.engine = engine;
        let runs = match engine {
            Engine::Ecs => runs / 512,
            Engine::Fast(VectorKind::Scalar) => runs / 16,
            _ => runs,
        };
        let name = format!("{group}/{}", engine.name());
        let mut case = bench.turns(
            &name,
            || job,
            move |job| job.run(0..runs, &Progress::default()).turns(),
        );
        bench.ratio(
            &format!("{name}: speed, in baselines"),
            &mut scalar,
            &mut case,
        );
    }
}

/// The turns of `processes` separate simulations at once, each on `threads` threads.
fn in_processes(processes: u64, threads: u64) -> u64 {
    let start = |index: u64| {
        let flags = format!(
            "sim classic --strategy farmer --json --seed {index} --threads {threads} --runs {}",
            12_000 * threads
        );
        Command::new(env!("CARGO_BIN_EXE_dwemthy"))
            .args(flags.split(' '))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = (0..processes).map(start).collect();
    let turns = |child: std::process::Child| {
        serde_json::from_slice::<serde_json::Value>(&child.wait_with_output().unwrap().stdout)
            .unwrap()["turns"]
            .as_u64()
            .unwrap()
    };
    children.into_iter().map(turns).sum()
}

pub fn measure(bench: &mut Bench) {
    let caravan = Scenario::from_toml(include_str!("caravan.toml")).unwrap();
    against_baseline(
        bench,
        "farmer",
        &job(Scenario::open("classic").unwrap(), "farmer"),
        4096,
        baseline::farmer_on_classic,
    );
    against_baseline(
        bench,
        "scuba",
        &job(Scenario::open("scuba").unwrap(), "bomb"),
        1 << 23,
        baseline::bomb_on_scuba,
    );
    against_baseline(
        bench,
        "caravan",
        &job(caravan, baseline::FIVE_RULES),
        1 << 19,
        baseline::five_rules_on_caravan,
    );
    let open = |name: &str| Scenario::open(name).unwrap();
    against_baseline(
        bench,
        "crypt",
        &job(open("crypt"), own_baseline::CRYPT),
        1 << 20,
        own_baseline::crypt,
    );
    against_baseline(
        bench,
        "marsh",
        &job(open("marsh"), own_baseline::MARSH),
        1 << 20,
        own_baseline::marsh,
    );

    let mut one = bench.turns("threads/one", || (), |()| in_processes(1, 1));
    let mut processes = bench.turns("threads/two_processes", || (), |()| in_processes(2, 1));
    let mut threads = bench.turns("threads/two_threads", || (), |()| in_processes(1, 2));
    bench.ratio(
        "two threads: speed, in one thread's",
        &mut one,
        &mut threads,
    );
    bench.ratio(
        "two threads: speed, in two processes'",
        &mut processes,
        &mut threads,
    );
}
