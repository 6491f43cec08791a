//! The lab's answers, against the exact odds.

use dwemthy::{Progress, Scenario};
use serde_json::Value;

use crate::odds::{chance, limits};
use crate::sim::{is_plausible, job};
use crate::support::{Folder, run};

/// The exact chance on `scuba`, with changes to the Rabbit and the diver.
fn exact(strategy: &str, rabbit: &str, diver: &str) -> f64 {
    let text = format!(
        "array = [{{ creature = 'ScubaArgentine', {diver} }}]\ncreatures.Rabbit = {{ extends = 'Rabbit', {rabbit} }}"
    );
    chance(
        &Scenario::from_toml(&text).unwrap(),
        Some(strategy),
        limits(1e-6, 256),
    )
    .middle()
}

fn covers(interval: &Value, truth: f64) -> bool {
    (interval[0].as_f64().unwrap()..=interval[1].as_f64().unwrap()).contains(&truth)
}

#[test]
fn intervals_cover_the_exact_chance_about_95_times_in_100() {
    let (truth, scuba) = (exact("bomb", "", ""), Scenario::open("scuba").unwrap());
    let covering = |seed: &u64| {
        let [low, high] = job(&scuba, "bomb", *seed)
            .run(0..250, &Progress::default())
            .interval();
        (low..=high).contains(&truth)
    };
    let covered = (0..2_000).filter(covering).count();
    assert!((1_860..=1_940).contains(&covered), "{covered}");
}

#[test]
fn intervals_cover_the_exact_difference_about_95_times_in_100() {
    let truth = exact("bomb", "", "") - exact("default", "", "");
    let covering = |seed: &u64| {
        let gap = &run(&format!(
            "compare scuba --strategy bomb --strategy default --runs 1000 --seed {seed} --json"
        ))
        .json()["differences"][0];
        gap["first"] == "bomb" && covers(&gap["interval"], truth)
    };
    let covered = (0..300).filter(covering).count();
    assert!((273..=296).contains(&covered), "{covered}");
}

#[test]
fn compare_ranks_and_says_when_it_is_too_close() {
    let result =
        run("compare scuba --strategy sword --strategy bomb --strategy careful --seed 1 --json")
            .json();
    assert_eq!(
        [0, 1, 2].map(|rank| result["strategies"][rank]["strategy"].clone()),
        ["bomb", "careful", "sword"]
    );
    assert_eq!(result["verdict"], "\"bomb\" is the best.");
    assert!(
        run("compare scuba --strategy bomb --strategy 'bomb if life > 0' --seed 1")
            .ok()
            .contains("Too close to call")
    );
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
        let (truth, weight) = (
            exact("bomb", &format!("{stat} = {raised}"), "") - exact("bomb", "", ""),
            &result["weights"][stat],
        );
        let width =
            weight["interval"][1].as_f64().unwrap() - weight["interval"][0].as_f64().unwrap();
        assert!(
            width < 0.003 && (weight["difference"].as_f64().unwrap() - truth).abs() < width,
            "{stat}: {weight} against {truth}"
        );
    }
}

#[test]
fn a_sweep_reaches_descendants_and_includes_both_ends() {
    let folder = Folder::with(
        "s.toml",
        "array = ['Child']\ncreatures.Child.extends = 'ScubaArgentine'",
    );
    let sheet = folder.run("sweep s.toml --strategy bomb --vary ScubaArgentine.life=20..90:30 --vary rabbit.bombs=1..2 --runs 20000 --seed 1").ok();
    assert_eq!(
        sheet.lines().next(),
        Some("ScubaArgentine.life,rabbit.bombs,win_rate,low,high")
    );
    let rows: Vec<Vec<&str>> = sheet
        .lines()
        .skip(1)
        .map(|line| line.split(',').collect())
        .collect();
    assert_eq!(
        rows.iter()
            .map(|row| row[..2].join("/"))
            .collect::<Vec<_>>(),
        [
            "20/1", "20/2", "50/1", "50/2", "80/1", "80/2", "90/1", "90/2"
        ]
    );
    for row in rows {
        let truth = exact(
            "bomb",
            &format!("bombs = {}", row[1]),
            &format!("life = {}", row[0]),
        );
        assert!(
            is_plausible(
                (row[2].parse::<f64>().unwrap() * 20_000.0) as u64,
                20_000,
                truth,
                truth
            ),
            "{row:?} against {truth}"
        );
    }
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
    for second in ["", "--vary Rabbit.life=1..3"] {
        assert!(
            folder
                .run(&format!(
                    "sweep s.toml --runs 50 --vary '=A<b>.life=1..9' {second} --plot p.svg"
                ))
                .ok()
                .starts_with("'=A<b>.life,")
        );
        let svg = folder.read("p.svg");
        assert!(
            svg.contains("&lt;script&gt;&amp;")
                && svg.contains("=A&lt;b&gt;.life")
                && !svg.contains("<b>")
                && !svg.contains("<script")
        );
    }
}

#[test]
fn tune_finds_a_value_that_bisection_would_miss() {
    // Both ends of the range are below the target. Only a high last digit reaches it.
    let at = |life: i64| exact("sword", "", &format!("life = {life}"));
    let target = at(19);
    assert!(at(11) < target - 0.05 && at(41) < target - 0.05);
    let result = run(&format!(
        "tune scuba --strategy sword --vary ScubaArgentine.life=11..41 --target {target} --seed 1 --json"
    ))
    .json();
    assert!(
        (at(result["value"].as_i64().unwrap()) - target).abs() < 0.01,
        "{result}"
    );
}

#[test]
fn tune_narrows_a_vast_range_and_says_when_a_range_holds_none() {
    let result =
        run("tune scuba --strategy bomb --vary Rabbit.life=1..200000 --target 0.9 --runs 4000 --seed 1 --json").json();
    assert!(
        (exact("bomb", &format!("life = {}", result["value"]), "") - 0.9).abs() < 0.02,
        "{result}"
    );
    let none =
        run("tune scuba --vary ScubaArgentine.life=200..220 --target 0.9 --seed 1 --json").json();
    assert!(
        none["value"].is_null()
            && none["verdict"]
                .as_str()
                .unwrap()
                .contains("the range holds none"),
        "{none}"
    );
}
