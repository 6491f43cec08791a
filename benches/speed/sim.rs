//! The engines against hard-coded loops. The unit is a turn.

use dwemthy::sim::{Engine, Job, VectorKind};
use dwemthy::{Progress, Scenario, Strategy};

use crate::baseline::{self, FightEnd, Rng};
use crate::command::{EARLIER_BUILD, THIS_BUILD};
use crate::ratios::{Bench, timed};
use crate::{command, own_baseline};

/// The slower players get fewer runs, so that every call takes about as long.
const SCALAR_SLOWDOWN: u64 = 16;
const ECS_SLOWDOWN: u64 = 512;

pub fn measure(bench: &mut Bench) {
    let open = |name: &str| Scenario::open(name).unwrap();

    let farmer = job(open("classic"), "farmer");
    against_baseline(bench, "farmer", &farmer, 4096, baseline::farmer_on_classic);

    let scuba = job(open("scuba"), "bomb");
    against_baseline(bench, "scuba", &scuba, 1 << 23, baseline::bomb_on_scuba);

    let caravan = Scenario::from_toml(include_str!("caravan.toml")).unwrap();
    let caravan = job(caravan, baseline::FIVE_RULES);
    let fight = baseline::five_rules_on_caravan;
    against_baseline(bench, "caravan", &caravan, 1 << 19, fight);

    let crypt = job(open("crypt"), own_baseline::CRYPT);
    against_baseline(bench, "crypt", &crypt, 1 << 20, own_baseline::crypt);

    let marsh = job(open("marsh"), own_baseline::MARSH);
    against_baseline(bench, "marsh", &marsh, 1 << 20, own_baseline::marsh);

    let briar = job(open("tests/data/reactions/briar.toml"), own_baseline::BRIAR);
    against_baseline(bench, "briar", &briar, 1 << 20, own_baseline::briar);

    threads_against_processes(bench);
    whole_commands(bench);
}

/// Each takes about half a second.
const WHOLE_JOBS: [(&str, &str); 6] = [
    ("farmer", "classic --strategy farmer --runs 4096"),
    ("scuba", "scuba --strategy bomb --runs 30000000"),
    ("crypt", "crypt --runs 5000000"),
    ("marsh", "marsh --runs 5000000"),
    ("mixed", "mixed --runs 5000000"),
    ("spire", "spire --runs 5000000"),
];

fn whole_commands(bench: &mut Bench) {
    let seconds = |program: &str, job: &str, flags: &str| {
        let line = format!("sim {job} --seed 1 --threads 1{flags}");
        let (time, _) = timed(|| command::wait_for_json(command::start_build(program, &line)));
        time.as_secs_f64()
    };
    for (name, job) in WHOLE_JOBS {
        bench.slow_ratio(
            &format!("sim/why/{name}: time with --why, in that without; s"),
            || seconds(THIS_BUILD, job, " --why"),
            || seconds(THIS_BUILD, job, ""),
        );
        if let Ok(earlier) = std::env::var(EARLIER_BUILD) {
            bench.slow_ratio(
                &format!("sim/earlier/{name}: speed, in the earlier build's; s"),
                || seconds(&earlier, job, ""),
                || seconds(THIS_BUILD, job, ""),
            );
        }
    }
}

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
    fight: impl Fn(&mut Rng) -> FightEnd + Copy + 'static,
) {
    let mut hard_coded = bench.turns(
        &format!("{group}/baseline"),
        || assert_same_game(job, runs, fight),
        move |()| baseline::play(runs / SCALAR_SLOWDOWN, fight).turns,
    );

    let widest_first = VectorKind::available().into_iter().rev();
    for engine in widest_first.map(Engine::Fast).chain([Engine::Ecs]) {
        let mut job = job.clone();
        job.engine = engine;
        let runs = match engine {
            Engine::Ecs => runs / ECS_SLOWDOWN,
            Engine::Fast(VectorKind::Scalar) => runs / SCALAR_SLOWDOWN,
            _ => runs,
        };
        let name = format!("{group}/{}", engine.name());
        let play = move |job: &mut Job| job.run(0..runs, &Progress::default()).turns();
        let mut case = bench.turns(&name, || job, play);
        let what = format!("{name}: speed, in baselines");
        bench.ratio(&what, &mut hard_coded, &mut case);
    }
}

/// A baseline counts only if it plays the same game.
fn assert_same_game(job: &Job, runs: u64, fight: impl Fn(&mut Rng) -> FightEnd) {
    let tally = job.run(0..runs, &Progress::default());
    let totals = baseline::play(runs, fight);
    let noise = 8.0 / (runs as f64).sqrt();
    assert!((totals.turns as f64 / tally.turns() as f64 - 1.0).abs() < noise);
    assert!((totals.wins as f64 / runs as f64 - tally.win_rate()).abs() < noise / 2.0);
}

fn threads_against_processes(bench: &mut Bench) {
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

/// The turns of `processes` separate simulations at once, each on `threads` threads.
fn in_processes(processes: u64, threads: u64) -> u64 {
    let runs = 12_000 * threads;
    let start = |seed: u64| {
        command::start(&format!(
            "sim classic --strategy farmer --seed {seed} --threads {threads} --runs {runs}"
        ))
    };
    let children: Vec<_> = (0..processes).map(start).collect();
    let results = children.into_iter().map(command::wait_for_json);
    results.map(|json| json["turns"].as_u64().unwrap()).sum()
}
