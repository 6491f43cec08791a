//! `war --runs`, `war --balance` and `bench`.

use serde_json::{Value, json};

use crate::support::{Folder, data, run};

const SMALL: &str = "war scuba --strategy bomb --heroes 30 --arrays 38 --formation melee";

#[test]
fn runs_are_the_wars_of_consecutive_seeds_on_any_threads() {
    let folder = Folder::new();
    let report = folder
        .run(&format!(
            "{SMALL} --runs 21 --seed 5 --threads 1 --csv runs.csv --json"
        ))
        .untimed();
    assert_eq!(
        folder
            .run(&format!("{SMALL} --runs 21 --seed 5 --threads 5 --json"))
            .untimed(),
        report
    );
    let wars: Vec<Value> = (5..26)
        .map(|seed| run(&format!("{SMALL} --seed {seed} --json")).json())
        .collect();
    let wins = wars.iter().filter(|war| war["winner"] == "heroes").count();
    assert!((1..21).contains(&wins) && report["wins"] == wins && report["losses"] == 21 - wins);
    let [low, rate, high] = [
        &report["interval"][0],
        &report["win_rate"],
        &report["interval"][1],
    ]
    .map(|value| value.as_f64().unwrap());
    assert!(low < rate && rate < high && rate == wins as f64 / 21.0);
    for (key, spread) in [
        ("ticks", &report["ticks"]),
        ("heroes", &report["survivors"]["heroes"]),
        ("arrays", &report["survivors"]["arrays"]),
    ] {
        let mut values: Vec<u64> = wars.iter().map(|war| war[key].as_u64().unwrap()).collect();
        values.sort_unstable();
        let quarters = ["min", "lower_quartile", "median", "upper_quartile", "max"]
            .map(|name| spread[name].as_u64().unwrap());
        assert_eq!(quarters, [0, 5, 10, 15, 20].map(|place| values[place]));
    }
    let sheet = folder.read("runs.csv");
    assert!(
        sheet.lines().count() == 22
            && sheet.contains(&format!(
                "\n5,{},won,{},",
                wars[0]["winner"].as_str().unwrap(),
                wars[0]["ticks"]
            ))
    );
    assert!(
        run("war skirmish --runs 2 --ticks 3")
            .err
            .contains("2 wars reached the limit")
    );
}

#[test]
fn the_balance_is_where_the_heroes_win_half_from_any_start() {
    for (side, flags) in [
        ("heroes", "--arrays 200 --heroes 3"),
        ("heroes", "--arrays 200 --heroes 3000"),
        ("arrays", "--heroes 300"),
    ] {
        let line = format!(
            "war scuba --strategy bomb --formation melee {flags} --balance {side} --seed 1 --json"
        );
        let report = run(&format!("{line} --threads 1")).untimed();
        assert_eq!(run(&format!("{line} --threads 3")).untimed(), report);
        let (balance, found) = (
            &report["balance"],
            format!(
                "--heroes {} --arrays {}",
                report["balance"]["heroes"], report["balance"]["arrays"]
            ),
        );
        let again = |more: &str| {
            run(&format!(
                "war scuba --strategy bomb --formation melee {found} {more} --json"
            ))
            .json()
        };
        let same = again("--runs 100 --seed 1");
        assert_eq!(
            [&same["win_rate"], &same["interval"]],
            [&balance["win_rate"], &balance["interval"]]
        );
        let rate = again("--runs 600 --seed 77777")["win_rate"]
            .as_f64()
            .unwrap();
        assert!((0.36..0.64).contains(&rate), "{rate} at {found}");
    }
}

#[test]
fn a_search_that_can_find_no_balance_says_why() {
    let folder = Folder::with(
        "s.toml",
        "array = [{ creature = 'Rabbit', life = 1 }]\ncreatures.Rabbit = { extends = 'Rabbit', life = 9999 }",
    );
    let report = folder
        .run("war s.toml --heroes 4 --arrays 2 --balance heroes --json")
        .json();
    assert_eq!(
        [&report["balance"], &report["search"]["finding"]],
        [&Value::Null, &json!("too_strong")]
    );
    let stalemate = folder
        .run("war s.toml --heroes 4 --arrays 2 --strategy lettuce --ticks 1 --balance heroes")
        .ok();
    assert!(stalemate.contains("no war had a winner"), "{stalemate}");
}

#[test]
fn bench_tells_real_differences_from_noise() {
    let folder = Folder::new();
    let speeds = folder
        .run("bench marsh --quick --save a.json --json")
        .json();
    assert!(
        !speeds["cpu"].as_str().unwrap().is_empty() && speeds["scaling"][0]["creatures"] == 1_000
    );
    let mut saved: Value = serde_json::from_str(&folder.read("a.json")).unwrap();
    assert_eq!(saved, speeds);
    // So far apart that no load on the machine can change a verdict.
    let rounds = |least: f64, most: f64| json!([least, least, least, least, most, most, most]);
    (
        saved["engines"][0]["samples"],
        saved["engines"][1]["samples"],
    ) = (rounds(1.0, 2.0), rounds(1e15, 2e15));
    (saved["wars"][0]["samples"], saved["scaling"][0]["checksum"]) =
        (rounds(1e-9, 1e9), json!("0"));
    folder.write("b.json", saved.to_string());
    let report = folder
        .run("bench marsh --quick --baseline b.json --json")
        .json();
    let changes = report["baseline"]["changes"].as_array().unwrap();
    let verdict = |case: &str| {
        &changes
            .iter()
            .find(|change| change["case"] == case)
            .unwrap()["verdict"]
    };
    assert_eq!(
        [&changes[0]["verdict"], &changes[1]["verdict"]],
        ["faster", "slower"]
    );
    assert_eq!(
        [
            verdict("melee of 10,000 on 1 thread"),
            verdict("melee of 1,000 on 1 thread")
        ],
        ["within_noise", "other_work"]
    );

    folder
        .run("bench crypt --quick --baseline a.json")
        .refused(&["a.json", "other work"]);
    folder
        .run("bench marsh --quick --baseline a.json --save a.json")
        .refused(&["overwrite"]);
    for (text, cause) in [
        ("{", "bench --save"),
        ("{\"engines\":[]}", "bench --save"),
        ("{\"dwemthy\":\"bench\",\"format\":2}", "newer"),
    ] {
        folder.write("c.json", text);
        folder
            .run("bench --baseline c.json")
            .refused(&["c.json", cause]);
    }
}

#[test]
fn stored_figures_still_serve_as_a_baseline() {
    let report = Folder::with("a.json", data("format-2/bench.json"))
        .run("bench --quick --baseline a.json")
        .ok();
    assert!(
        report.contains("Beyond the noise") && !report.contains("checksums differ"),
        "{report}"
    );
}
