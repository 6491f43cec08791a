use dwemthy::sim::{Engine, Job, VectorKind};
use dwemthy::{Progress, Scenario, Strategy};
use proptest::prelude::{any, prop_assert_eq, proptest};
use serde_json::json;

use crate::odds::reference_rows;
use crate::random;
use crate::support::{Folder, as_saved, run};

pub fn job(scenario: &Scenario, strategy: &str, seed: u64) -> Job {
    Job::new(
        scenario.clone(),
        Strategy::parse(strategy, scenario).unwrap(),
        seed,
    )
}

/// Whether a count is within five deviations of a chance between the bounds.
pub fn is_plausible(wins: u64, runs: u64, lower: f64, upper: f64) -> bool {
    let slack = |chance: f64| 5.0 * (runs as f64 * chance * (1.0 - chance)).sqrt() + 3.0;
    (lower * runs as f64 - slack(lower)..=upper * runs as f64 + slack(upper))
        .contains(&(wins as f64))
}

proptest! {
    #![proptest_config(random::seeded(150))]

    #[test]
    fn every_engine_and_thread_count_plays_the_same_fights(
        text in random::scenario(true), strategy in random::strategy(), seed in any::<u64>(),
        before_a_carry in 0..300_u64, runs in 1..600_u64, max_turns in 1..60_u32, threads in 1..5_usize,
    ) {
        let mut job = job(&Scenario::from_toml(&text).unwrap(), &strategy, seed);
        let runs = (1 << 32) - before_a_carry..(1 << 32) - before_a_carry + runs;
        (job.max_turns, job.engine, job.threads) = (max_turns.try_into().unwrap(), Engine::Ecs, 1 + threads % 2);
        let played = job.run(runs.clone(), &Progress::default());
        prop_assert_eq!(played.runs(), runs.end - runs.start);
        for vectors in VectorKind::available() {
            (job.engine, job.threads) = (Engine::Fast(vectors), threads);
            prop_assert_eq!(&job.run(runs.clone(), &Progress::default()), &played, "{:?}", vectors);
        }
    }
}

#[test]
fn win_rates_agree_with_the_reference_odds() {
    for (scenario, strategy, [lower, upper]) in reference_rows() {
        let Some(strategy) = strategy else { continue };
        let tally = job(&scenario, &strategy, 3).run(0..500_000, &Progress::default());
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
    let result =
        run("sim classic --strategy farmer --runs 20000 --max-turns 2000 --seed 1 --json").json();
    assert!(
        is_plausible(
            result["unfinished"].as_u64().unwrap(),
            20_000,
            0.435_987,
            0.435_988
        ),
        "{result}"
    );
}

#[test]
fn a_run_is_the_very_fight_that_play_shows() {
    let mut wins = 0;
    for number in 0..8 {
        let result = run(&format!(
            "sim scuba --strategy careful --seed 9 --first-run {number} --runs 1 --json"
        ))
        .json();
        let turns = run(&format!(
            "play scuba --strategy careful --seed 9 --run {number} --json"
        ))
        .turns();
        let is_won = turns.last().unwrap()["foe_life"].as_i64().unwrap() < 1;
        assert_eq!(
            [&result["turns"], &result["first_win"]],
            [&json!(turns.len()), &json!(is_won.then_some(number))]
        );
        wins += u32::from(is_won);
    }
    assert!((1..8).contains(&wins));
}

#[test]
fn the_report_has_every_key_and_a_fresh_seed_plays_again() {
    let first = run("sim fighters --runs 2000 --json").json();
    let seed = first["seed"].as_u64().unwrap();
    assert!(seed < 1 << 53);
    for key in ["seconds", "turns_per_second", "threads", "engine"] {
        assert!(!first["timing"][key].is_null(), "{key}");
    }
    let again = run(&format!(
        "sim fighters --runs 2000 --seed {seed} --engine ecs --threads 3 --json"
    ))
    .untimed();
    for key in [
        "runs",
        "wins",
        "losses",
        "unfinished",
        "turns",
        "win_rate",
        "interval",
        "deaths",
        "first_win",
        "first_run",
        "job",
        "checksum",
    ] {
        assert!(
            again.get(key).is_some() && again[key] == first[key],
            "{key}"
        );
    }
    let deaths: Vec<u64> = serde_json::from_value(first["deaths"].clone()).unwrap();
    assert_eq!(
        (deaths.len(), json!(deaths.iter().sum::<u64>())),
        (3, first["losses"].clone())
    );
    let text = run("sim scuba --seed 1").ok();
    assert!(
        [
            "Win rate",
            "95% interval",
            "Where the hero dies",
            "Scuba Argentine",
            "Fight lengths"
        ]
        .iter()
        .all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn a_target_error_stops_at_the_same_count_on_any_thread_count() {
    let result = |flags: &str| {
        run(&format!(
            "sim scuba --seed 2 --target-error 0.003 --json {flags}"
        ))
        .untimed()
    };
    let one = result("--threads 1");
    let width = one["interval"][1].as_f64().unwrap() - one["interval"][0].as_f64().unwrap();
    assert!((0.004..=0.006).contains(&width) && one["runs"].as_u64().unwrap() > 10_000);
    assert_eq!(one, result("--threads 3"));
    assert_eq!(result("--runs 1500")["runs"], 1500);
}

#[test]
fn shards_merge_to_exactly_the_whole_job() {
    let folder = Folder::new();
    let shard = |name: &str, flags: &str| {
        folder.write(name, folder.run(&format!("sim scuba --json {flags}")).ok())
    };
    shard("a", "--seed 5 --runs 700");
    shard("b", "--seed 5 --runs 1300 --first-run 700 --engine ecs");
    shard(
        "c",
        "--seed 5 --runs 1000 --first-run 2000 --strategy 'SWORD if foe_digit>=5 ;bomb;^'",
    );
    assert_eq!(
        folder.run("merge c a b --json").untimed(),
        folder
            .run("sim scuba --seed 5 --runs 3000 --json")
            .untimed()
    );

    folder.run("merge a c").refused(&["gap", "700 to 1999"]);
    folder.run("merge a b b").refused(&["overlap"]);
    for other in [
        "--seed 6",
        "--seed 5 --strategy bomb",
        "--seed 5 --max-turns 99",
    ] {
        shard("other", &format!("{other} --runs 9 --first-run 700"));
        folder
            .run("merge a other")
            .refused(&["other", "another job"]);
    }
    folder.write(
        "edited",
        folder.read("a").replace("\"runs\":700", "\"runs\":701"),
    );
    folder.run("merge edited").refused(&["edited", "damaged"]);
}

#[test]
fn conditions_choose_as_they_read() {
    let folder = Folder::with(
        "s.toml",
        "array = ['Big Dog']\ncreatures.'Big Dog' = { extends = 'Dragon', life = 47 }",
    );
    let opening = |strategy: &str| {
        folder
            .run(&format!(
                "play s.toml --seed 1 --max-turns 1 --json --strategy '{strategy}'"
            ))
            .turns()[0]["move"]
            .clone()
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
    assert_eq!(
        opening(&format!(
            "sword if {} # a comment; bomb",
            holding.join(" and ")
        )),
        "/"
    );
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
    assert_eq!(
        opening(
            &failing
                .map(|condition| format!("sword if {condition}"))
                .join(";")
        ),
        "^"
    );
}

#[test]
fn strategy_files_read_alike_however_they_are_saved() {
    let expected =
        run("sim scuba --seed 1 --runs 50 --strategy 'bomb if foe_life > 9; sword' --json")
            .untimed();
    for bytes in as_saved("# très simple\nbomb if foe_life > 9\n\nsword\n") {
        assert_eq!(
            Folder::with("plan.txt", bytes)
                .run("sim scuba --seed 1 --runs 50 --strategy @plan.txt --json")
                .untimed(),
            expected
        );
    }
}

#[test]
fn bad_strategies_and_flags_name_their_cause() {
    let (rules, conditions) = (
        "sword;".repeat(65),
        format!("sword if {}", ["life > 1"; 17].join(" and ")),
    );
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
        (&rules, "64 rules"),
        (&conditions, "16 conditions"),
        ("@missing.txt", "missing.txt"),
    ];
    for (strategy, cause) in cases {
        run(&format!("sim scuba --strategy '{strategy}'")).refused(&[cause]);
    }
    for flags in [
        "--runs 0",
        "--threads 0",
        "--max-turns 0",
        "--target-error NaN",
        "--first-run 18446744073709551615",
    ] {
        run(&format!("sim scuba {flags}")).refused(&[flags.split(' ').next().unwrap()]);
    }
}

#[test]
fn bench_shows_that_every_engine_played_the_same_fights() {
    let result = run("bench --quick --json").json();
    let engines = result["engines"].as_array().unwrap();
    for name in VectorKind::available()
        .into_iter()
        .map(VectorKind::name)
        .chain(["ecs"])
    {
        assert!(engines.iter().any(|row| row["engine"] == name
            && row["checksum"] == engines[0]["checksum"]
            && row["turns_per_second"].as_f64().unwrap() > 0.0));
    }
    assert!(!result["wars"].as_array().unwrap().is_empty());
}
