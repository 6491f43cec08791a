//! Expeditions from the command line.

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

#[test]
fn skill_in_fights_and_between_them_pays() {
    let study = |player: &str| {
        run(&format!(
            "expedition --player {player} --runs 12 --seed 1 --json"
        ))
        .json()
    };
    let expert = study("expert");
    let count = |value: &serde_json::Value| value.as_u64().unwrap();
    let lost: u64 = expert["ends"]
        .as_object()
        .unwrap()
        .values()
        .map(count)
        .sum();
    assert!(
        count(&expert["wins"]) >= 7 && count(&expert["wins"]) + lost == 12,
        "{expert}"
    );
    for player in ["careless", "default", "masher"] {
        assert!(count(&study(player)["wins"]) <= 3, "{player}");
    }
}

#[test]
fn threads_change_nothing_and_the_exported_file_is_the_built_in() {
    let folder = Folder::with("mine.toml", run("expedition --export").ok());
    let flags = "--player default --runs 9 --seed 3 --json";
    let built_in = folder
        .run(&format!("expedition {flags} --threads 1"))
        .untimed();
    assert_eq!(
        folder
            .run(&format!("expedition mine.toml {flags} --threads 3"))
            .untimed(),
        built_in
    );
    folder
        .run("sim mine.toml")
        .refused(&["an expedition", "dwemthy gui"]);
    Folder::with("a.toml", "array = ['TaxGoose']")
        .run("check a.toml")
        .refused(&["TaxGoose"]);
}

#[test]
fn a_file_reads_however_it_was_saved() {
    for bytes in as_saved(SMALL) {
        assert!(
            Folder::with("a.toml", bytes)
                .run("check a.toml")
                .ok()
                .contains("Café: a valid expedition")
        );
    }
    let result = Folder::with("a.toml", SMALL)
        .run("expedition a.toml --runs 5 --seed 1 --json")
        .json();
    assert_eq!(
        result["foes"]["ScubaArgentine"]["fights"]
            .as_u64()
            .map(|fights| fights >= 5),
        Some(true)
    );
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
