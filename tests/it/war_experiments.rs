//! `war --runs`, `war --balance` and `bench`.

use serde_json::{Value, json};

use crate::support::{Folder, data, run};

const SCUBA_MELEE: &str = "war scuba --strategy bomb --formation melee --json";

fn scuba_melee(flags: &str) -> Value {
    run(&format!("{SCUBA_MELEE} {flags}")).untimed()
}

/// Checks a report's quartiles against one number of each of 21 wars.
fn assert_quartiles(quartiles: &Value, wars: &[Value], key: &str) {
    let mut values: Vec<u64> = wars.iter().map(|war| war[key].as_u64().unwrap()).collect();
    values.sort_unstable();

    let names = ["min", "lower_quartile", "median", "upper_quartile", "max"];
    for (quarters, name) in names.into_iter().enumerate() {
        assert_eq!(quartiles[name], values[5 * quarters], "{name} of {key}");
    }
}

#[test]
fn runs_are_the_wars_of_consecutive_seeds_on_any_threads() {
    const SIZES: &str = "--heroes 30 --arrays 38";

    let folder = Folder::new();
    let flags = format!("{SIZES} --runs 21 --seed 5");
    let line = format!("{SCUBA_MELEE} {flags} --threads 1 --csv runs.csv");
    let report = folder.run(&line).untimed();
    assert_eq!(scuba_melee(&format!("{flags} --threads 5")), report);

    let war_of_seed = |seed| scuba_melee(&format!("{SIZES} --seed {seed}"));
    let wars: Vec<Value> = (5..26).map(war_of_seed).collect();
    let wins = wars.iter().filter(|war| war["winner"] == "heroes").count();
    assert!((1..21).contains(&wins));
    assert_eq!(report["wins"], wins);
    assert_eq!(report["losses"], 21 - wins);

    let rate = wins as f64 / 21.0;
    assert_eq!(report["win_rate"], rate);
    assert!(report["interval"][0].as_f64().unwrap() < rate);
    assert!(report["interval"][1].as_f64().unwrap() > rate);

    assert_quartiles(&report["ticks"], &wars, "ticks");
    assert_quartiles(&report["survivors"]["heroes"], &wars, "heroes");
    assert_quartiles(&report["survivors"]["arrays"], &wars, "arrays");

    let sheet = folder.read("runs.csv");
    let first_winner = wars[0]["winner"].as_str().unwrap();
    assert_eq!(sheet.lines().count(), 22);
    assert!(sheet.contains(&format!("\n5,{first_winner},won,{},", wars[0]["ticks"])));
}

#[test]
fn runs_that_reach_the_tick_limit_are_counted_in_a_warning() {
    let ran = run("war skirmish --runs 2 --ticks 3");
    assert!(ran.err.contains("2 wars reached the limit"));
}

#[test]
fn the_balance_is_where_the_heroes_win_half_from_any_start() {
    let searches = [
        "--balance heroes --arrays 200 --heroes 3",
        "--balance heroes --arrays 200 --heroes 3000",
        "--balance arrays --heroes 300",
    ];
    for search in searches {
        let on_threads = |threads| scuba_melee(&format!("{search} --seed 1 --threads {threads}"));
        let report = on_threads(1);
        assert_eq!(on_threads(3), report);

        let balance = &report["balance"];
        let sizes = format!(
            "--heroes {} --arrays {}",
            balance["heroes"], balance["arrays"]
        );
        let same_seeds = scuba_melee(&format!("{sizes} --runs 100 --seed 1"));
        assert_eq!(same_seeds["win_rate"], balance["win_rate"]);
        assert_eq!(same_seeds["interval"], balance["interval"]);

        let other_seeds = scuba_melee(&format!("{sizes} --runs 600 --seed 77777"));
        let rate = other_seeds["win_rate"].as_f64().unwrap();
        assert!((0.36..0.64).contains(&rate), "{rate} at {sizes}");
    }
}

#[test]
fn a_search_that_can_find_no_balance_says_why() {
    let text = "array = [{ creature = 'Rabbit', life = 1 }]\n\
        creatures.Rabbit = { extends = 'Rabbit', life = 9999 }";
    let folder = Folder::with("s.toml", text);
    let search = "war s.toml --heroes 4 --arrays 2 --balance heroes";

    let report = folder.run(&format!("{search} --json")).json();
    assert_eq!(report["balance"], Value::Null);
    assert_eq!(report["search"]["finding"], "too_strong");

    let undecided = format!("{search} --strategy lettuce --ticks 1");
    let report = folder.run(&undecided).ok();
    assert!(report.contains("no war had a winner"), "{report}");
}

/// Seven rounds of a measurement, which lie at the two ends of a range.
fn rounds(low: f64, high: f64) -> Value {
    json!([low, low, low, low, high, high, high])
}

#[test]
fn bench_tells_real_differences_from_noise() {
    let folder = Folder::new();
    let bench = |flags: &str| folder.run(&format!("bench marsh --quick --json {flags}"));
    let speeds = bench("--save a.json").json();
    assert!(!speeds["cpu"].as_str().unwrap().is_empty());
    assert_eq!(speeds["scaling"][0]["creatures"], 1_000);
    let mut saved: Value = serde_json::from_str(&folder.read("a.json")).unwrap();
    assert_eq!(saved, speeds);

    // So far apart that no load on the machine can change a verdict.
    saved["engines"][0]["samples"] = rounds(1.0, 2.0);
    saved["engines"][1]["samples"] = rounds(1e15, 2e15);
    saved["wars"][0]["samples"] = rounds(1e-9, 1e9);
    saved["scaling"][0]["checksum"] = json!("0");
    folder.write("b.json", saved.to_string());

    let report = bench("--baseline b.json").json();
    let changes = report["baseline"]["changes"].as_array().unwrap();
    let verdict = |case: &str| {
        let change = changes.iter().find(|change| change["case"] == case);
        &change.unwrap()["verdict"]
    };
    assert_eq!(changes[0]["verdict"], "faster");
    assert_eq!(changes[1]["verdict"], "slower");
    assert_eq!(verdict("melee of 10,000 on 1 thread"), "within_noise");
    assert_eq!(verdict("melee of 1,000 on 1 thread"), "other_work");

    let other_scenario = folder.run("bench crypt --quick --baseline a.json");
    other_scenario.refused(&["a.json", "other work"]);
    bench("--baseline a.json --save a.json").refused(&["overwrite"]);
}

#[test]
fn a_baseline_that_bench_did_not_save_is_refused() {
    let files = [
        ("{", "bench --save"),
        (r#"{"engines":[]}"#, "bench --save"),
        (r#"{"dwemthy":"bench","format":2}"#, "newer"),
    ];
    for (text, cause) in files {
        let ran = Folder::with("c.json", text).run("bench --baseline c.json");
        ran.refused(&["c.json", cause]);
    }
}

#[test]
fn stored_figures_still_serve_as_a_baseline() {
    let folder = Folder::with("a.json", data("format-2/bench.json"));
    let report = folder.run("bench --quick --baseline a.json").ok();
    assert!(report.contains("Beyond the noise"), "{report}");

    // A seed keeps its duel, but that release's wars took other courses.
    let mut other_work = report
        .lines()
        .filter(|row| row.contains("checksums differ"));
    let is_war = |row: &str| row.contains("melee of") || row.contains("lines of");
    assert!(other_work.all(is_war), "{report}");
}
