//! Expeditions from the command line.

use std::time::Duration;

use serde_json::Value;

use crate::support::{Folder, Ran, Running, as_saved, run};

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

    for player in ["careless", "default", "turtle", "masher"] {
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
        (
            "forks = 1",
            "layout = [['shoop'], ['boss']]",
            &["line 10", "shop"],
        ),
        (
            "forks = 1",
            "layout = ['boss']",
            &["line 10", "a list of lists"],
        ),
        (
            "forks = 1",
            "layout = [['foe']]",
            &["region 1", "only bosses"],
        ),
        (
            "forks = 1",
            "layout = [[], ['boss']]",
            &["region 1", "1 to 4 stops"],
        ),
        (
            "forks = 1",
            "layout = [['event'], ['boss']]",
            &["region 1", "needs events"],
        ),
        (
            "item = 'Pie'",
            "item = 'Pie', builds = ['x']",
            &["line 5", "unknown build"],
        ),
        (
            "hero = 'Rabbit'",
            "hero = 'Rabbit'\nunlock = 3",
            &["first kit"],
        ),
        (
            "[items]",
            "[events.well]\nchoices = [{ text = 'Wish', reward = 'pei' }]\n[items]",
            &["line 7", "pie"],
        ),
        (
            "[items]",
            "[[ranks]]\nlife = 10\n[items]",
            &["rank 1", "needs a text"],
        ),
    ] {
        let folder = Folder::with("a.toml", SMALL.replace(old, new));
        for command in ["check", "expedition"] {
            folder
                .run(&format!("{command} a.toml"))
                .refused(&[words, &["a.toml"]].concat());
        }
    }
    run("expedition --kit poisson").refused(&["poison"]);
    run("expedition --rank 11").refused(&["no rank 11", "highest is 10"]);
}

#[test]
#[ignore = "plays 1,500 runs, which wants a release build; see docs/expedition-files.md"]
fn the_built_in_expedition_keeps_its_balance() {
    const PATIENCE: Duration = Duration::from_secs(3_600);

    let study = |flags: &str| {
        let line = format!("expedition {flags} --runs 300 --seed 1 --json");
        let folder = Folder::new();
        Ran::after(Running::start(folder.command(&line)).with_patience(PATIENCE)).json()
    };
    let win_rate = |study: &Value| study["win_rate"].as_f64().unwrap();

    let expert = study("--player expert");
    assert!((0.7..=0.99).contains(&win_rate(&expert)), "{expert}");
    assert!(win_rate(&study("--player careless")) <= win_rate(&expert) - 0.15);
    assert!(win_rate(&study("--player default")) <= 0.25);
    assert!(win_rate(&study("--player turtle")) <= 0.15);
    assert!((0.25..=0.55).contains(&win_rate(&study("--rank 10"))));

    for (key, kit) in expert["kits"].as_object().unwrap() {
        let turns = || kit["moves"].as_object().unwrap().values().map(count);
        assert!(4 * turns().max().unwrap() <= turns().sum(), "{key}: {kit}");
        let builds = kit["builds"].as_object().unwrap().values();
        assert!(
            builds.filter(|build| count(&build["wins"]) >= 3).count() >= 3,
            "{key}: {kit}"
        );
    }
    for (key, reward) in expert["rewards"].as_object().unwrap() {
        assert!(
            (1..count(&reward["offered"])).contains(&count(&reward["taken"])),
            "{key}: {reward}"
        );
    }
}
