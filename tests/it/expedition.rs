//! Expeditions from the command line.

use serde_json::Value;

use crate::support::{Folder, as_saved, run};

const SMALL: &str = "name = 'Café'
[kits.plain]
hero = 'Rabbit'
[rewards]
pie = { item = 'Pie' }
[items]
Pie = { life = 3 }
[[regions]]
name = 'Here'
forks = 1
foes = ['ScubaArgentine']
bosses = ['ScubaArgentine']
";

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

#[test]
fn skill_in_fights_and_between_them_pays() {
    let study = |player: &str| {
        let line = format!("expedition --player {player} --runs 12 --seed 1 --json");
        run(&line).json()
    };
    let expert = study("expert");
    let wins = count(&expert["wins"]);
    let losses_by_foe = expert["ends"].as_object().unwrap().values();
    let losses: u64 = losses_by_foe.map(count).sum();
    assert!(wins >= 7 && wins + losses == 12, "{expert}");

    for player in ["careless", "default", "masher"] {
        assert!(count(&study(player)["wins"]) <= 3, "{player}");
    }
}

#[test]
fn threads_change_nothing_and_the_exported_file_is_the_built_in() {
    let folder = Folder::with("mine.toml", run("expedition --export").ok());
    let flags = "--player default --runs 9 --seed 3 --json";
    let built_in = folder.run(&format!("expedition {flags} --threads 1"));
    let exported = folder.run(&format!("expedition mine.toml {flags} --threads 3"));
    assert_eq!(exported.untimed(), built_in.untimed());
}

#[test]
fn an_expedition_is_no_scenario_and_keeps_its_creatures_to_itself() {
    Folder::with("mine.toml", run("expedition --export").ok())
        .run("sim mine.toml")
        .refused(&["an expedition", "dwemthy gui"]);
    Folder::with("a.toml", "array = ['TaxGoose']")
        .run("check a.toml")
        .refused(&["TaxGoose"]);
}

#[test]
fn a_file_reads_however_it_was_saved() {
    for bytes in as_saved(SMALL) {
        let summary = Folder::with("a.toml", bytes).run("check a.toml").ok();
        assert!(summary.contains("Café: a valid expedition"), "{summary}");
    }
}

#[test]
fn a_file_may_use_built_in_creatures() {
    let result = Folder::with("a.toml", SMALL)
        .run("expedition a.toml --runs 5 --seed 1 --json")
        .json();
    assert!(count(&result["foes"]["ScubaArgentine"]["fights"]) >= 5);
}

#[test]
fn a_fault_gets_its_place_and_a_suggestion() {
    for (old, new, words) in [
        (
            "hero = 'Rabbit'",
            "hero = 'Rabit'",
            &["line 3", "Rabbit"][..],
        ),
        ("item = 'Pie'", "item = 'Pei'", &["line 5", "Pie"]),
        ("item = 'Pie'", "move = 'swrod'", &["line 5", "sword"]),
        (
            "item = 'Pie'",
            "text = 'nothing'",
            &["line 5", "either a move"],
        ),
        (
            "[items]",
            "[notes]\nswrod = 'Sharp.'\n[items]",
            &["line 7", "sword"],
        ),
        ("forks = 1", "froks = 1", &["line 10", "forks"]),
        ("forks = 1", "forks = 99", &["line 10", "0 to 8"]),
        ("forks = 1", "scene = 'arcad'", &["line 10", "arcade"]),
        ("foes = ['ScubaArgentine']", "", &["region 1", "needs foes"]),
        (
            "bosses = ['ScubaArgentine']",
            "bosses = 'Dragon'",
            &["line 12", "a list"],
        ),
        ("[kits.plain]\nhero = 'Rabbit'", "", &["[kits.KEY]"]),
    ] {
        let folder = Folder::with("a.toml", SMALL.replace(old, new));
        for command in ["check", "expedition"] {
            folder
                .run(&format!("{command} a.toml"))
                .refused(&[words, &["a.toml"]].concat());
        }
    }
    run("expedition --kit poisson").refused(&["poison"]);
}
