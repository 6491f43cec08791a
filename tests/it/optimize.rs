//! The search for a strategy, at a small effort.

use serde_json::Value;

use crate::support::{Folder, run};

fn optimize(arguments: &str) -> Value {
    run(&format!("optimize {arguments} --json")).json()
}

fn optimize_file(scenario: &str, flags: &str) -> Value {
    let line = format!("optimize a.toml --seed 1 {flags} --json");
    Folder::with("a.toml", scenario).run(&line).json()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn it_comes_near_best_play_with_a_short_strategy_that_sim_confirms() {
    for scenario in ["crypt", "marsh", "mixed"] {
        let runs = format!("{scenario} --seed 1 --runs 50000");
        let found = optimize(&format!("{runs} --effort 0.1"));
        let best_play = &found["best_play"];
        let comes_near = number(&found["win_rate"]) >= 0.9 * number(&best_play["lower"]);
        let is_possible = number(&found["interval"][0]) <= number(&best_play["upper"]);
        assert!(comes_near && is_possible, "{found}");

        let strategy = found["strategy"].as_str().unwrap();
        assert!(strategy.split(';').count() <= 10, "{strategy}");
        let simulated = run(&format!("sim {runs} --strategy '{strategy}' --json")).json();
        assert_eq!(simulated["win_rate"], found["win_rate"]);
        assert_eq!(simulated["interval"], found["interval"]);
    }
}

#[test]
fn a_seed_gives_one_answer_on_any_threads() {
    let search = "marsh --seed 5 --effort 0.05 --runs 1000";
    let on_one = optimize(&format!("{search} --threads 1"));
    assert_eq!(optimize(&format!("{search} --threads 3")), on_one);
    assert!(number(&on_one["strategies_tried"]) > 100.0);
}

#[test]
fn it_farms_a_weak_foe_to_outlast_a_strong_one() {
    let scenario = "array = ['Moss', 'Ogre']
        [creatures]
        Moss = { life = 3000, strength = 2, charisma = 2 }
        Ogre = { life = 400, strength = 400, charisma = 2 }";
    let found = optimize_file(scenario, "--effort 0.1 --runs 200");
    let strategy = found["strategy"].as_str().unwrap();
    assert!(number(&found["win_rate"]) > 0.9, "{found}");
    assert!(strategy.contains("lettuce"), "{found}");
}

#[test]
fn a_hopeless_or_endless_fight_still_gets_an_answer() {
    let hopeless = "array = ['Wall']
        creatures.Wall = { life = 900000, strength = 900000, charisma = 1, weapon = 900 }";
    let endless = "hero = 'Monk'\narray = ['Monk']\nrules.magick = false
        moves.sit = { guard = 1 }
        creatures.Monk = { life = 5, moves = ['sit'] }";
    for (scenario, unfinished) in [(hopeless, 0), (endless, 100)] {
        let found = optimize_file(scenario, "--effort 0.01 --runs 100 --max-turns 5000");
        assert_eq!(found["win_rate"], 0.0);
        assert_eq!(found["unfinished"], unfinished);
    }
}

#[test]
fn an_effort_out_of_range_is_refused() {
    run("optimize crypt --effort 0").refused(&["0.001 to 1000"]);
}
