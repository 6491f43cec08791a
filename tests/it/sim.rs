//! `sim` and `merge`, on the built-in moves.

use std::ops::Range;

use dwemthy::sim::{Engine, Job, Tally, VectorKind};
use dwemthy::{Progress, Scenario, Strategy};
use proptest::prelude::{any, prop_assert_eq, proptest};
use serde_json::{Value, json};

use crate::odds::reference_rows;
use crate::random;
use crate::support::{Folder, as_saved, run, watch_this_test};

/// The first run whose number has a high word. Batches of runs are split there.
pub const FIRST_LONG_RUN_NUMBER: u64 = 1 << 32;

pub fn job(scenario: &Scenario, strategy: &str, seed: u64) -> Job {
    let strategy = Strategy::parse(strategy, scenario).unwrap();
    Job::new(scenario.clone(), strategy, seed)
}

/// Plays the runs, under a deadline.
pub fn play(job: &Job, runs: Range<u64>) -> Tally {
    watch_this_test();
    job.run(runs, &Progress::default())
}

/// Whether a count is within five deviations of a chance between the bounds.
pub fn is_plausible(wins: u64, runs: u64, lower: f64, upper: f64) -> bool {
    let runs = runs as f64;
    let slack = |chance: f64| 5.0 * (runs * chance * (1.0 - chance)).sqrt() + 3.0;
    let plausible = lower * runs - slack(lower)..=upper * runs + slack(upper);
    plausible.contains(&(wins as f64))
}

proptest! {
    #![proptest_config(random::seeded(150))]

    #[test]
    fn every_engine_and_thread_count_plays_the_same_fights(
        text in random::scenario(true),
        strategy in random::strategy(),
        seed in any::<u64>(),
        runs_before_split in 0..300_u64,
        run_count in 1..600_u64,
        max_turns in 1..60_u32,
        threads in 1..5_usize,
    ) {
        let mut job = job(&Scenario::from_toml(&text).unwrap(), &strategy, seed);
        job.max_turns = max_turns.try_into().unwrap();
        let first_run = FIRST_LONG_RUN_NUMBER - runs_before_split;
        let runs = first_run..first_run + run_count;

        job.engine = Engine::Ecs;
        job.threads = 1 + threads % 2;
        let expected = play(&job, runs.clone());
        prop_assert_eq!(expected.runs(), run_count);

        job.threads = threads;
        for vectors in VectorKind::available() {
            job.engine = Engine::Fast(vectors);
            prop_assert_eq!(&play(&job, runs.clone()), &expected, "{:?}", vectors);
        }
    }
}

#[test]
fn vectors_that_the_cpu_lacks_are_reported_as_the_scalars_that_play() {
    let mut job = job(&Scenario::open("scuba").unwrap(), "bomb", 1);
    for vectors in [VectorKind::Neon, VectorKind::Avx2, VectorKind::Avx512] {
        job.engine = Engine::Fast(vectors);
        let expected = if VectorKind::available().contains(&vectors) {
            vectors
        } else {
            VectorKind::Scalar
        };
        assert_eq!(job.playing_engine(), Engine::Fast(expected));
    }
}

#[test]
fn win_rates_agree_with_the_reference_odds() {
    for (scenario, strategy, [lower, upper]) in reference_rows() {
        let Some(strategy) = strategy else { continue };
        let tally = play(&job(&scenario, &strategy, 3), 0..500_000);
        assert!(
            is_plausible(tally.wins(), tally.runs(), lower, upper),
            "{} with {strategy}: {}",
            scenario.name(),
            tally.win_rate()
        );
    }
}

#[test]
fn the_farmer_outlasts_the_monkey_as_often_as_the_reference_says() {
    let line = "sim classic --strategy farmer --runs 20000 --max-turns 2000 --seed 1 --json";
    let result = run(line).json();
    let unfinished = result["unfinished"].as_u64().unwrap();
    assert!(
        is_plausible(unfinished, 20_000, 0.435_987, 0.435_988),
        "{result}"
    );
}

#[test]
fn a_run_is_the_very_fight_that_play_shows() {
    const FIGHT: &str = "scuba --strategy careful --seed 9 --json";
    let mut wins = 0;
    for number in 0..8 {
        let result = run(&format!("sim {FIGHT} --first-run {number} --runs 1")).json();
        let turns = run(&format!("play {FIGHT} --run {number}")).turns();
        let is_won = turns.last().unwrap()["foe_life"].as_i64().unwrap() < 1;

        assert_eq!(result["turns"], turns.len());
        assert_eq!(result["first_win"], json!(is_won.then_some(number)));
        wins += u32::from(is_won);
    }
    assert!((1..8).contains(&wins), "both endings must be tried");
}

#[test]
fn the_report_has_every_key_and_a_fresh_seed_plays_again() {
    let first = run("sim fighters --runs 2000 --json").json();
    let seed = first["seed"].as_u64().unwrap();
    assert!(seed < 1 << 53);
    for key in ["seconds", "turns_per_second", "threads", "engine"] {
        assert!(!first["timing"][key].is_null(), "{key}");
    }

    let line = format!("sim fighters --runs 2000 --seed {seed} --engine ecs --threads 3 --json");
    let again = run(&line).untimed();
    let keys = "runs wins losses unfinished turns win_rate interval deaths first_win first_run \
        job checksum";
    for key in keys.split_whitespace() {
        assert_eq!(again.get(key), Some(&first[key]), "{key}");
    }

    let deaths: Vec<u64> = serde_json::from_value(first["deaths"].clone()).unwrap();
    assert_eq!(deaths.len(), 3);
    assert_eq!(first["losses"], deaths.iter().sum::<u64>());
}

#[test]
fn the_readable_report_has_every_part() {
    let text = run("sim scuba --seed 1").ok();
    for part in [
        "Win rate",
        "95% interval",
        "Where the hero dies",
        "Scuba Argentine",
        "Fight lengths",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
}

#[test]
fn a_target_error_stops_at_the_same_count_on_any_thread_count() {
    let result_with = |flags: &str| {
        let line = format!("sim scuba --seed 2 --target-error 0.003 --json {flags}");
        run(&line).untimed()
    };
    let result = result_with("--threads 1");
    let [lower, upper]: [f64; 2] = serde_json::from_value(result["interval"].clone()).unwrap();
    assert!((0.004..=0.006).contains(&(upper - lower)));
    assert!(result["runs"].as_u64().unwrap() > 10_000);

    assert_eq!(result_with("--threads 3"), result);
    assert_eq!(result_with("--runs 1500")["runs"], 1500);
}

fn write_shard(folder: &Folder, name: &str, flags: &str) {
    folder.write(name, folder.run(&format!("sim scuba --json {flags}")).ok());
}

/// The shards `a`, `b` and `c`, of the first 3,000 runs of seed 5.
fn folder_of_shards() -> Folder {
    let folder = Folder::new();
    let default_strategy = "--strategy 'SWORD if foe_digit>=5 ;bomb;^'";
    write_shard(&folder, "a", "--seed 5 --runs 700");
    write_shard(
        &folder,
        "b",
        "--seed 5 --runs 1300 --first-run 700 --engine ecs",
    );
    write_shard(
        &folder,
        "c",
        &format!("--seed 5 --runs 1000 --first-run 2000 {default_strategy}"),
    );
    folder
}

#[test]
fn shards_merge_to_exactly_the_whole_job() {
    let folder = folder_of_shards();
    let whole = folder.run("sim scuba --seed 5 --runs 3000 --json");
    assert_eq!(folder.run("merge c a b --json").untimed(), whole.untimed());
}

#[test]
fn merged_shards_name_every_engine_that_played() {
    let folder = folder_of_shards();
    folder.write("ab", folder.run("merge a b --json").ok());
    let merged = folder.run("merge ab c --json").json();
    let fastest = VectorKind::best().name();
    assert_eq!(merged["timing"]["engine"], format!("{fastest}+ecs"));
}

#[test]
fn shards_that_dont_fit_together_are_refused() {
    let folder = folder_of_shards();
    folder.run("merge a c").refused(&["gap", "700 to 1999"]);
    folder.run("merge a b b").refused(&["overlap"]);

    for other_job in [
        "--seed 6",
        "--seed 5 --strategy bomb",
        "--seed 5 --max-turns 99",
    ] {
        let flags = format!("{other_job} --runs 9 --first-run 700");
        write_shard(&folder, "other", &flags);
        let merge = folder.run("merge a other");
        merge.refused(&["other", "another job"]);
    }

    let edited = folder.read("a").replace("\"runs\":700", "\"runs\":701");
    folder.write("edited", edited);
    folder.run("merge edited").refused(&["edited", "damaged"]);
}

#[test]
fn conditions_choose_as_they_read() {
    let folder = Folder::with(
        "s.toml",
        "array = ['Big Dog']\ncreatures.'Big Dog' = { extends = 'Dragon', life = 47 }",
    );
    let first_move = |strategy: &str| {
        let line = format!("play s.toml --seed 1 --max-turns 1 --json --strategy '{strategy}'");
        folder.run(&line).turns()[0]["move"].clone()
    };

    let holding = [
        "life == 10",
        "life<=10",
        "life >= 10",
        "life != 9",
        "life > -1",
        "life < 99999999999",
        "BOMBS == 3",
        "foe_life > 46",
        "foe_digit == 7",
        "foe_index == 1",
        "foe == \"big dog\"",
        "foe != Dragon",
    ];
    let sword_if_all = format!("sword if {} # a comment; bomb", holding.join(" and "));
    assert_eq!(first_move(&sword_if_all), "/");

    let failing = [
        "life < 10",
        "life > 10",
        "life != 10",
        "life < 0",
        "life == 4294967306",
        "bombs == 0",
        "foe_digit >= 8",
        "foe_index == 0",
        "foe == Dragon",
        "life == 10 and bombs < 3",
    ];
    let sword_if_any = failing.map(|condition| format!("sword if {condition}"));
    assert_eq!(first_move(&sword_if_any.join(";")), "^");
}

#[test]
fn strategy_files_read_alike_however_they_are_saved() {
    const SIM: &str = "sim scuba --seed 1 --runs 50 --json --strategy";
    let expected = run(&format!("{SIM} 'bomb if foe_life > 9; sword'")).untimed();
    for bytes in as_saved("# très simple\nbomb if foe_life > 9\n\nsword\n") {
        let folder = Folder::with("plan.txt", bytes);
        assert_eq!(folder.run(&format!("{SIM} @plan.txt")).untimed(), expected);
    }
}

#[test]
fn bad_strategies_name_their_cause() {
    let too_many_rules = "sword;".repeat(65);
    let too_many_conditions = format!("sword if {}", ["life > 1"; 17].join(" and "));
    let cases = [
        ("swrod", "did you mean \"sword\""),
        ("famer", "did you mean \"farmer\""),
        ("sword if lief < 3", "did you mean \"life\""),
        ("bomb if foe == Dargon", "did you mean \"Dragon\""),
        ("bomb if foe < Dragon", "only by == or !="),
        ("bomb if foe == “Dragon”", "curly quote"),
        ("bomb if life = 3", "<= =="),
        ("bomb sword", "expected \"if\""),
        ("# nothing", "no rule"),
        (&too_many_rules, "64 rules"),
        (&too_many_conditions, "16 conditions"),
        ("@missing.txt", "missing.txt"),
    ];
    for (strategy, cause) in cases {
        run(&format!("sim scuba --strategy '{strategy}'")).refused(&[cause]);
    }
}

#[test]
fn bad_flags_are_named() {
    for (flag, value) in [
        ("--runs", "0"),
        ("--threads", "0"),
        ("--max-turns", "0"),
        ("--target-error", "NaN"),
        ("--first-run", "18446744073709551615"),
    ] {
        run(&format!("sim scuba {flag} {value}")).refused(&[flag]);
    }
}

#[test]
fn bench_shows_that_every_engine_played_the_same_fights() {
    let result = run("bench --quick --json").json();
    let rows = result["engines"].as_array().unwrap();
    let vector_names = VectorKind::available().into_iter().map(VectorKind::name);
    for name in vector_names.chain(["ecs"]) {
        let is_this_engine = |row: &&Value| row["engine"] == name;
        let row = rows.iter().find(is_this_engine).expect(name);
        assert_eq!(row["checksum"], rows[0]["checksum"], "{name}");
        assert!(row["turns_per_second"].as_f64().unwrap() > 0.0, "{name}");
    }
    assert!(!result["wars"].as_array().unwrap().is_empty());
}
