//! The search for a strategy, at a small effort.

use serde_json::{Value, json};

use crate::support::{Folder, run};

fn optimize(arguments: &str) -> Value {
    run(&format!("optimize {arguments} --json")).json()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn it_comes_near_best_play_with_a_short_strategy_that_sim_confirms() {
    for scenario in ["crypt", "marsh", "mixed"] {
        let found = optimize(&format!("{scenario} --seed 1 --effort 0.1 --runs 50000"));
        let strategy = found["strategy"].as_str().unwrap();
        assert!(
            number(&found["win_rate"]) >= 0.9 * number(&found["best_play"]["lower"]),
            "{found}"
        );
        assert!(
            number(&found["interval"][0]) <= number(&found["best_play"]["upper"]),
            "{found}"
        );
        assert!(strategy.split(';').count() <= 10, "{strategy}");
        let again = run(&format!(
            "sim {scenario} --seed 1 --runs 50000 --strategy '{strategy}' --json"
        ))
        .json();
        assert_eq!(
            [&again["win_rate"], &again["interval"]],
            [&found["win_rate"], &found["interval"]]
        );
    }
}

#[test]
fn a_seed_gives_one_answer_on_any_threads() {
    let [one, three] = [1, 3].map(|threads| {
        optimize(&format!(
            "marsh --seed 5 --effort 0.05 --runs 1000 --threads {threads}"
        ))
    });
    assert_eq!(one, three);
    assert!(number(&one["strategies_tried"]) > 100.0);
}

#[test]
fn it_farms_a_weak_foe_to_outlast_a_strong_one() {
    let scenario = "array = ['Moss', 'Ogre']
        [creatures]
        Moss = { life = 3000, strength = 2, charisma = 2 }
        Ogre = { life = 400, strength = 400, charisma = 2 }";
    let found = Folder::with("a.toml", scenario)
        .run("optimize a.toml --seed 1 --effort 0.1 --runs 200 --json")
        .json();
    assert!(number(&found["win_rate"]) > 0.9, "{found}");
    assert!(
        found["strategy"].as_str().unwrap().contains("lettuce"),
        "{found}"
    );
}

#[test]
fn a_hopeless_or_endless_fight_still_gets_an_answer() {
    let hopeless = "array = ['Wall']\ncreatures.Wall = { life = 900000, strength = 900000, charisma = 1, weapon = 900 }";
    let endless = "hero = 'Monk'\narray = ['Monk']\nrules.magick = false\nmoves.sit = { guard = 1 }\ncreatures.Monk = { life = 5, moves = ['sit'] }";
    for (scenario, unfinished) in [(hopeless, 0), (endless, 100)] {
        let ran = Folder::with("a.toml", scenario)
            .run("optimize a.toml --seed 1 --effort 0.01 --runs 100 --max-turns 5000 --json");
        let found: Value = serde_json::from_str(&ran.out).unwrap();
        assert_eq!(
            [&found["win_rate"], &found["unfinished"]],
            [&json!(0.0), &json!(unfinished)]
        );
    }
    run("optimize crypt --effort 0").refused(&["0.001 to 1000"]);
}
