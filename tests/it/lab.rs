//! The lab's answers, against the exact odds.

use dwemthy::{Progress, Scenario};
use serde_json::Value;

use crate::odds::{chance, limits};
use crate::sim::{is_plausible, job};
use crate::support::{Folder, run};

/// The exact chance on `scuba`, with changes to the Rabbit and the diver.
fn exact_with(strategy: &str, rabbit: &str, diver: &str) -> f64 {
    let text = format!(
        "array = [{{ creature = 'ScubaArgentine', {diver} }}]
        creatures.Rabbit = {{ extends = 'Rabbit', {rabbit} }}"
    );
    let scenario = Scenario::from_toml(&text).unwrap();
    chance(&scenario, Some(strategy), limits(1e-6, 256)).middle()
}

fn exact(strategy: &str) -> f64 {
    exact_with(strategy, "", "")
}

fn interval_of(result: &Value) -> [f64; 2] {
    [0, 1].map(|edge| result["interval"][edge].as_f64().unwrap())
}

#[test]
fn intervals_cover_the_exact_chance_about_95_times_in_100() {
    let truth = exact("bomb");
    let scuba = Scenario::open("scuba").unwrap();
    let covers = |seed: &u64| {
        let tally = job(&scuba, "bomb", *seed).run(0..250, &Progress::default());
        let [low, high] = tally.interval();
        (low..=high).contains(&truth)
    };
    let covered = (0..2_000).filter(covers).count();
    assert!((1_860..=1_940).contains(&covered), "{covered}");
}

#[test]
fn intervals_cover_the_exact_difference_about_95_times_in_100() {
    let truth = exact("bomb") - exact("default");
    let covers = |seed: &u64| {
        let flags = format!("--strategy bomb --strategy default --runs 1000 --seed {seed}");
        let result = run(&format!("compare scuba {flags} --json")).json();
        let gap = &result["differences"][0];
        let [low, high] = interval_of(gap);
        gap["first"] == "bomb" && (low..=high).contains(&truth)
    };
    let covered = (0..300).filter(covers).count();
    assert!((273..=296).contains(&covered), "{covered}");
}

#[test]
fn among_many_equals_a_difference_is_seldom_called_clear() {
    // Each build wins on another half of the faces of one die, and so just as often.
    let scenario = "hero = 'H'\narray = ['F']\nrules.magick = false\ntraits.shift = 0
        moves.guess = { check = 'd16', hits = '(check + shift) % 16 < 8', damage = 1 }
        moves.slay.damage = 1
        creatures = { H = { life = 1, moves = ['guess'] }, F = { life = 1, moves = ['slay'] } }";
    let folder = Folder::with("s.toml", scenario);
    let builds: String = (1..16)
        .map(|shift| format!(" --build H.shift={shift}"))
        .collect();
    let finds_a_difference = |seed: &u64| {
        let line = format!("compare s.toml {builds} --runs 500 --seed {seed} --json");
        let result = folder.run(&line).json();
        let differences = result["differences"].as_array().unwrap();
        differences.iter().any(|gap| gap["clear"] == true)
    };
    // Intervals that held one at a time would find one for most seeds.
    let mistakes = (0..60).filter(finds_a_difference).count();
    assert!(mistakes <= 5, "{mistakes}");
}

#[test]
fn compare_ranks_and_says_when_it_is_too_close() {
    let strategies = "--strategy sword --strategy bomb --strategy careful";
    let result = run(&format!("compare scuba {strategies} --seed 1 --json")).json();
    let ranking = [0, 1, 2].map(|place| result["strategies"][place]["strategy"].clone());
    assert_eq!(ranking, ["bomb", "careful", "sword"]);
    assert_eq!(result["verdict"], "\"bomb\" is the best.");

    let twins = run("compare scuba --strategy bomb --strategy 'bomb if life > 0' --seed 1").ok();
    assert!(twins.contains("Too close to call"));
    run("compare scuba --strategy bomb").refused(&["2 to 32"]);
}

#[test]
fn weights_match_the_exact_worth_of_a_point() {
    let result = run("sim scuba --strategy bomb --weights --runs 400000 --seed 1 --json").json();
    for (stat, raised) in [
        ("life", 11),
        ("strength", 3),
        ("charisma", 45),
        ("bombs", 4),
    ] {
        let truth = exact_with("bomb", &format!("{stat} = {raised}"), "") - exact("bomb");
        let weight = &result["weights"][stat];
        let [low, high] = interval_of(weight);
        assert!(high - low < 0.003, "{stat}: {weight}");
        assert!((low..=high).contains(&truth), "{stat}: {weight}, {truth}");
    }
}

#[test]
fn a_sweep_reaches_descendants_and_includes_both_ends() {
    const RUNS: u64 = 20_000;
    let folder = Folder::with(
        "s.toml",
        "array = ['Child']\ncreatures.Child.extends = 'ScubaArgentine'",
    );
    let axes = "--vary ScubaArgentine.life=20..90:30 --vary rabbit.bombs=1..2";
    let line = format!("sweep s.toml --strategy bomb {axes} --runs {RUNS} --seed 1");
    let sheet = folder.run(&line).ok();
    let (header, rows) = sheet.split_once('\n').unwrap();
    assert_eq!(header, "ScubaArgentine.life,rabbit.bombs,win_rate,low,high");

    let mut points = Vec::new();
    for row in rows.lines() {
        let cells: Vec<&str> = row.split(',').collect();
        let [life, bombs, win_rate, _, _] = cells[..] else {
            panic!("{row}");
        };
        let truth = exact_with(
            "bomb",
            &format!("bombs = {bombs}"),
            &format!("life = {life}"),
        );
        let wins = (win_rate.parse::<f64>().unwrap() * RUNS as f64) as u64;
        assert!(is_plausible(wins, RUNS, truth, truth), "{row}, {truth}");
        points.push(format!("{life}/{bombs}"));
    }
    assert_eq!(points.join(" "), "20/1 20/2 50/1 50/2 80/1 80/2 90/1 90/2");
}

#[test]
fn a_bad_sweep_is_refused_before_it_starts() {
    let cases = [
        ("Dragon.life=1..1000 --vary Dragon.weapon=0..100", "100,000"),
        ("Dragon.life=0..5", "from 1"),
        ("Rabbit.strength=0..5", "hero's strength"),
        ("Dargon.life=1..5", "did you mean \"Dragon\""),
        ("Dragon.lief=1..5", "did you mean \"life\""),
        ("Dragon.life=5..1", "empty"),
        ("Dragon.life=1..5:0", "step"),
        ("Dragon.life=1..5 --plot missing/a.svg", "folder"),
    ];
    for (flags, cause) in cases {
        let ran = run(&format!("sweep classic --vary {flags}"));
        assert_eq!(ran.out, "");
        ran.refused(&[cause]);
    }
}

#[test]
fn names_stay_text_in_plots_and_sheets() {
    let folder = Folder::with(
        "s.toml",
        "name = '<script>&'\narray = ['=A<b>']\ncreatures.'=A<b>'.extends = 'ScubaArgentine'",
    );
    for second_axis in ["", "--vary Rabbit.life=1..3"] {
        let axes = format!("--vary '=A<b>.life=1..9' {second_axis}");
        let line = format!("sweep s.toml --runs 50 {axes} --plot p.svg");
        assert!(folder.run(&line).ok().starts_with("'=A<b>.life,"));

        let svg = folder.read("p.svg");
        assert!(svg.contains("&lt;script&gt;&amp;") && svg.contains("=A&lt;b&gt;.life"));
        assert!(!svg.contains("<b>") && !svg.contains("<script"));
    }
}

fn tune_scuba(flags: &str) -> Value {
    run(&format!("tune scuba {flags} --seed 1 --json")).json()
}

#[test]
fn tune_finds_a_value_that_bisection_would_miss() {
    // Both ends of the range are below the target. Only a high last digit reaches it.
    let chance_at = |life: i64| exact_with("sword", "", &format!("life = {life}"));
    let target = chance_at(19);
    assert!(chance_at(11) < target - 0.05 && chance_at(41) < target - 0.05);

    let result = tune_scuba(&format!(
        "--strategy sword --vary ScubaArgentine.life=11..41 --target {target}"
    ));
    let found = chance_at(result["value"].as_i64().unwrap());
    assert!((found - target).abs() < 0.01, "{result}");
}

#[test]
fn tune_narrows_a_vast_range() {
    let result =
        tune_scuba("--strategy bomb --vary Rabbit.life=1..200000 --target 0.9 --runs 4000");
    let found = exact_with("bomb", &format!("life = {}", result["value"]), "");
    assert!((found - 0.9).abs() < 0.02, "{result}");
}

#[test]
fn tune_says_when_a_range_holds_none() {
    let result = tune_scuba("--vary ScubaArgentine.life=200..220 --target 0.9");
    let verdict = result["verdict"].as_str().unwrap();
    assert!(result["value"].is_null(), "{result}");
    assert!(verdict.contains("the range holds none"), "{result}");
}
