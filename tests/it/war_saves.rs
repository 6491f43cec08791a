//! Saved wars, and every creature's life.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Folder, project};

/// One war of each melee, and a tick in the thick of it.
const WARS: [(&str, u64); 2] = [
    (
        "war skirmish --heroes 40 --arrays 30 --formation melee --seed 3",
        60,
    ),
    ("war ford --heroes 150 --arrays 200 --seed 3", 65),
];

const DIVERS: &str = "array = ['ScubaArgentine']
    [war]
    size = [30, 12]
    heroes = [{ name = 'Band', count = 30, at = [0, 0, 6, 6], orders = 'hold' }]
    arrays = [{ name = 'Divers', count = 30, at = [24, 0, 6, 6] }]";

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}

fn with_saved_war() -> Folder {
    let folder = Folder::new();
    let (war, tick) = WARS[0];
    folder
        .run(&format!("{war} --ticks {tick} --save a.war"))
        .ok();
    folder
}

#[test]
fn a_saved_war_goes_on_as_if_it_had_never_stopped() {
    for (war, tick) in WARS {
        let folder = Folder::new();
        let report = |line: &str| folder.run(&format!("{line} --json")).untimed();
        let whole = report(&format!(
            "{war} --detail --csv whole.csv --lives whole-lives.csv"
        ));
        assert!(whole["ticks"].as_u64().unwrap() > tick + 10);

        let start = report(&format!("{war} --ticks 0 --save a.war"));
        assert_eq!(start, report(&format!("{war} --ticks 0")));
        let middle = report(&format!(
            "war a.war --ticks {tick} --save a.war --threads 3"
        ));
        assert_eq!(middle, report(&format!("{war} --ticks {tick}")));

        let rest = "war a.war --detail --csv rest.csv --lives lives.csv --threads 1 --save end.war";
        assert_eq!(report(rest), whole);
        assert_eq!(folder.read("lives.csv"), folder.read("whole-lives.csv"));
        let rows = |name: &str, skipped: u64| -> Vec<String> {
            let text = folder.read(name);
            text.lines()
                .skip(skipped as usize)
                .map(Into::into)
                .collect()
        };
        assert_eq!(rows("rest.csv", 1), rows("whole.csv", 1 + tick));

        assert_eq!(report("war end.war --detail"), whole);
        assert_eq!(report("war a.war --replay --detail --csv again.csv"), whole);
        assert_eq!(folder.read("again.csv"), folder.read("whole.csv"));
    }
}

#[test]
fn a_saved_war_keeps_its_scenario_orders_settings_and_strategy() {
    let folder = Folder::with("w.toml", DIVERS);
    folder.write("s.txt", "bomb; sword");
    let war = "war w.toml --seed 2 --set Rabbit.life=90 --orders 'Band: go 9,9; attack' --strategy @s.txt";
    let mut whole = folder.run(&format!("{war} --ticks 90 --json")).untimed();
    whole.as_object_mut().unwrap().remove("set").unwrap();
    folder.run(&format!("{war} --ticks 3 --save a.war")).ok();

    for input in ["w.toml", "s.txt"] {
        std::fs::remove_file(folder.path(input)).unwrap();
    }
    for flags in ["", "--replay"] {
        let line = format!("war a.war --ticks 90 --json {flags}");
        assert_eq!(folder.run(&line).untimed(), whole);
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_saves_the_war_as_it_stands() {
    const WAR: &str = "war skirmish --heroes 20000 --arrays 20000 --threads 1 --seed 1";

    let folder = Folder::new();
    let mut process = folder.start(&format!("{WAR} --json --csv x.csv --save a.war"));
    crate::support::wait_until("the war is begun", || !folder.names().is_empty());
    process.signal(nix::sys::signal::Signal::SIGINT);
    assert_eq!(process.wait().code(), None);
    assert_eq!(folder.names(), ["a.war", "x.csv"]);

    let stopped: Value = serde_json::from_str(&process.all_output()).unwrap();
    assert_eq!(stopped["ending"], "interrupted");
    let later = format!("--json --ticks {}", stopped["ticks"].as_u64().unwrap() + 5);
    let resumed = folder.run(&format!("war a.war {later}")).untimed();
    assert_eq!(resumed, folder.run(&format!("{WAR} {later}")).untimed());
}

/// `together` has an edit of every kind. A later engine may end them otherwise.
#[test]
fn released_wars_open_with_every_creature_and_life_and_go_on() {
    for name in ["together", "turns"] {
        let sample = |ending: &str| project(&format!("tests/data/war-1/{name}{ending}"));
        let stored = |ending| std::fs::read_to_string(sample(ending)).unwrap();
        let folder = Folder::new();
        std::fs::copy(sample(".war"), folder.path("old.war")).unwrap();

        let line = "war old.war --ticks 0 --snapshot now.csv --lives lives.csv --json";
        let opened = folder.run(line).json();
        assert_eq!(folder.read("now.csv"), stored("-snapshot.csv"));
        assert_eq!(folder.read("lives.csv"), stored("-lives.csv"));

        let ended = folder.run("war old.war --json").json();
        assert!(opened["winner"].is_null() && ended["winner"].is_string());
    }
}

#[test]
fn runs_play_on_from_the_saved_tick_with_other_dice() {
    let folder = with_saved_war();
    let runs = |flags: &str| {
        let line = format!("war a.war --runs 12 --json {flags}");
        folder.run(&line).untimed()
    };
    let report = runs("--threads 1");
    assert_eq!(report["runs"], 12);
    assert_ne!(report["ticks"]["min"], report["ticks"]["max"]);
    assert_eq!(runs("--threads 3"), report);

    let saved = folder.run("war a.war --ticks 60 --json").json();
    let unmoved = runs("--ticks 60");
    assert_eq!(unmoved["survivors"]["arrays"]["min"], saved["arrays"]);
    assert_eq!(unmoved["survivors"]["arrays"]["max"], saved["arrays"]);

    let afresh = folder.run(&format!("{} --runs 12 --json", WARS[0].0));
    assert_eq!(runs("--replay"), afresh.untimed());
}

#[test]
fn flags_that_would_change_a_saved_war_are_refused() {
    let folder = with_saved_war();
    for flag in [
        "--seed 1",
        "--heroes 5",
        "--arrays 5",
        "--formation lines",
        "--strategy bomb",
        "--set Rabbit.life=3",
        "--orders Heroes:hold",
        "--balance heroes",
    ] {
        let name = flag.split(' ').next().unwrap();
        let ran = folder.run(&format!("war a.war {flag}"));
        ran.refused(&[name, "saved war"]);
    }
    let earlier = folder.run("war a.war --ticks 59");
    assert!(earlier.err.contains("saved at tick 60"), "{}", earlier.err);
    assert!(earlier.ok().contains("Undecided after 60 ticks"));
    folder.run("war skirmish --replay").refused(&["saved war"]);
}

#[test]
fn saving_overwrites_nothing_but_a_saved_war() {
    let scenario = "array = ['ScubaArgentine']";
    let folder = with_saved_war();
    let saved = bytes(&folder, "a.war");
    folder.write("w.toml", scenario);
    for (line, cause) in [
        ("war w.toml --save w.toml", "overwrite"),
        ("war a.war --save w.toml", "isn't a saved war"),
        ("war a.war --csv a.war", "overwrite"),
        ("war a.war --lives a.war", "overwrite"),
        ("war a.war --replay --save a.war", "overwrite"),
        ("war w.toml --save x --lives x", "same file"),
        ("war w.toml --save nowhere/x", "folder"),
        ("war w.toml --save x --runs 2", "--runs"),
    ] {
        folder.run(line).refused(&[cause]);
    }
    assert_eq!(folder.read("w.toml"), scenario);
    assert_eq!(bytes(&folder, "a.war"), saved);
    assert_eq!(folder.names(), ["a.war", "w.toml"]);
}

#[test]
fn a_cut_or_damaged_file_is_refused() {
    let folder = with_saved_war();
    let whole = bytes(&folder, "a.war");
    for place in [3, 12, 17, 24, 40, whole.len() / 2, whole.len() - 1] {
        let mut flipped = whole.clone();
        flipped[place] ^= 0x55;
        for damaged in [&whole[..place], &flipped] {
            folder.write("b.war", damaged);
            folder.run("war b.war").refused(&["b.war"]);
        }
    }
}

#[test]
fn other_commands_say_what_a_saved_war_is() {
    let folder = with_saved_war();
    for command in [
        "sim",
        "check",
        "play",
        "replay",
        "verify",
        "merge",
        "expedition",
    ] {
        let ran = folder.run(&format!("{command} a.war"));
        ran.refused(&["a saved war", "dwemthy war a.war"]);
    }
}

#[derive(serde::Deserialize)]
struct LifeRow {
    id: u32,
    place: Option<u32>,
    side: String,
    kills: u64,
    died: Option<u64>,
    killer: Option<u32>,
    killer_place: Option<u32>,
}

#[test]
fn lives_agree_with_the_report() {
    for (war, _) in WARS {
        let folder = Folder::new();
        let start = folder.run(&format!("{war} --ticks 0 --json")).json();
        let report = folder.run(&format!("{war} --lives l.csv --json")).json();
        let text = folder.read("l.csv");
        let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
        let lives: Vec<LifeRow> = rows.collect::<Result<_, _>>().unwrap();
        let by_name: BTreeMap<_, _> = lives
            .iter()
            .map(|life| ((life.id, life.place), life))
            .collect();
        assert_eq!(by_name.len(), lives.len());
        let number = |json: &Value| json.as_u64().unwrap() as usize;
        assert_eq!(
            lives.len(),
            number(&start["heroes"]) + number(&start["foes"])
        );

        let mut kills = BTreeMap::new();
        for life in &lives {
            assert_eq!(life.killer.is_some(), life.died.is_some());
            if let Some(id) = life.killer {
                let killer = by_name[&(id, life.killer_place)];
                assert_ne!(killer.side, life.side);
                *kills.entry((id, life.killer_place)).or_insert(0) += 1;
            }
        }
        for (name, life) in by_name {
            assert_eq!(life.kills, kills.get(&name).copied().unwrap_or(0));
        }

        let regiments = report["regiments"].as_array().unwrap().iter();
        let lost: usize = regiments.map(|each| number(&each["creatures_lost"])).sum();
        let deaths: Vec<u64> = lives.iter().filter_map(|life| life.died).collect();
        assert_eq!(deaths.len(), lost);
        assert!(lost > 0 && deaths.iter().max().copied() <= report["ticks"].as_u64());
    }
}
