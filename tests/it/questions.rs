//! Asking of a scenario without editing it, and writing an answer back.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::random;
use crate::random_rules::{Size, rules};
use crate::support::{Folder, project, run};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn total(list: &Value, of: impl Fn(&Value) -> &Value) -> f64 {
    list.as_array()
        .unwrap()
        .iter()
        .map(|row| of(row).as_f64().unwrap_or(0.0))
        .sum()
}

#[test]
fn set_acts_as_an_edit_in_every_command() {
    let crypt = std::fs::read_to_string(project("assets/scenarios/crypt.toml")).unwrap();
    let own = "[creatures.Mine]\nextends = 'Knight'\n";
    let file = |lines: &str| {
        format!(
            "{}\n{own}{lines}",
            crypt.replace("hero = \"Knight\"", "hero = 'Mine'")
        )
    };
    let (plain, edited) = (
        Folder::with("s.toml", file("")),
        Folder::with("s.toml", file("life = 50\nac = 9\nblow = '2d6'")),
    );
    for command in [
        "check",
        "sim --seed 1 --runs 200",
        "odds --strategy attack --tolerance 0.01",
        "compare --seed 1 --runs 200 --strategy attack --strategy smite",
        "sweep --seed 1 --runs 200 --vary Wight.life=5..6",
        "tune --seed 1 --runs 200 --vary Wight.life=5..6 --target 0.5",
        "matchups --seed 1 --runs 200",
        "war --seed 1 --heroes 5 --arrays 5",
    ] {
        let answer = |folder: &Folder, flags: &str| {
            let mut answer = folder
                .run(&format!("{command} s.toml --json {flags}"))
                .json();
            answer
                .as_object_mut()
                .unwrap()
                .retain(|key, _| !["timing", "set"].contains(&key.as_str()));
            answer
        };
        let set = answer(
            &plain,
            "--set Mine.life=7 --set hero.life=50 --set mine.AC=9 --set Mine.blow=2d6",
        );
        assert!(
            set == answer(&edited, "") && set != answer(&plain, ""),
            "{command}"
        );
        assert!(
            command == "check" || set["scenario"].is_string(),
            "{command}"
        );
    }
    let played = |folder: &Folder, flags: &str| {
        folder
            .run(&format!(
                "play s.toml --seed 1 --strategy attack --json {flags}"
            ))
            .ok()
    };
    assert_eq!(
        played(
            &plain,
            "--set Mine.life=50 --set Mine.ac=9 --set Mine.blow=2d6 --save f.json"
        ),
        played(&edited, "")
    );
    plain.run("replay f.json").ok();
    plain
        .run("play f.json --set Mine.life=1")
        .refused(&["--set", "a save"]);
}

#[test]
fn a_bad_or_idle_setting_is_explained() {
    for (setting, words) in [
        ("Rabit.life=3", "did you mean \"Rabbit\""),
        ("Rabbit.lief=3", "did you mean \"life\""),
        ("Rabbit.life=0", "from 1"),
        ("Rabbit.life=2d6", "whole number"),
        ("Rabbit.life", "CREATURE.STAT=N"),
        ("Rabbit.strength=0", "at least 1"),
    ] {
        run(&format!("sim scuba --set {setting}")).refused(&[setting, words]);
    }
    assert!(
        run("sim scuba --runs 9 --set Dragon.life=1")
            .err
            .contains("plays no part")
    );
    assert_eq!(run("sim scuba --runs 9 --set Rabbit.life=10").err, "");
}

#[test]
fn builds_play_the_runs_that_set_would() {
    let flags = "scuba --seed 3 --runs 2000 --strategy bomb --json";
    let compared = run(&format!(
        "compare {flags} --build Rabbit.life=1,000,Rabbit.bombs=1 --build Rabbit.bombs=0"
    ))
    .json();
    let wins = |sets: &str| run(&format!("sim {flags} {sets}")).json()["wins"].clone();
    let found: Value = compared["strategies"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["build"], row["wins"]]))
        .collect();
    let expected = json!([
        [
            "Rabbit.life=1,000,Rabbit.bombs=1",
            wins("--set Rabbit.life=1000 --set Rabbit.bombs=1")
        ],
        [null, wins("")],
        ["Rabbit.bombs=0", wins("--set Rabbit.bombs=0")],
    ]);
    assert_eq!(found, expected);
}

#[test]
fn why_gives_the_figures_of_a_fight_without_dice() {
    let folder = Folder::with(
        "s.toml",
        "hero = 'H'\narray = [{ creature = 'A', cargo = ['Bun'] }, { creature = 'A', name = '=B', life = 30 }]\nrules.magick = false\nitems.Bun.life = 1
        moves = { jab.damage = 4, maul = { damage = 6, uses = 1 }, bite = { damage = 2, poison = 1 } }
        creatures = { H = { life = 10, moves = ['jab', 'maul'] }, A = { life = 7, moves = ['bite'] } }",
    );
    let why = &folder
        .run("sim s.toml --strategy 'maul; jab if foe_index == 1' --runs 3 --why --each e.csv --json")
        .json()["why"];
    let means = |list: &str, key: &str| {
        why[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| number(&row[key]["mean"]))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [
            means("foes", "life_on_meeting"),
            means("foes", "dealt"),
            means("foes", "taken")
        ],
        [[10.0, 8.0], [7.0, 8.0], [3.0, 8.0]]
    );
    assert_eq!(
        [means("hero_moves", "plays"), means("hero_moves", "damage")],
        [[3.0, 1.0], [9.0, 6.0]]
    );
    assert_eq!(
        [means("foe_moves", "damage"), means("foe_moves", "kills")],
        [[8.0, 3.0], [1.0, 0.0]]
    );
    assert_eq!(means("rules", "fired"), [1.0, 1.0, 2.0]);
    assert_eq!(
        json!([why["life_left"], why["foe_life_left"]]),
        json!([null, { "mean": 22.0, "interval": [22.0, 22.0] }])
    );
    assert_eq!(
        folder.read("e.csv").lines().nth(3),
        Some("2,lost,4,0,1,'=B,22,bite,15,11")
    );
}

/// The rows and the means add up to what the fast engines found.
fn agrees_with_the_engines(scenario: &str, strategy: &str) -> Result<(), TestCaseError> {
    let folder = Folder::with("s.toml", scenario);
    folder.write("plan", strategy);
    let argument = if strategy == "best" {
        strategy
    } else {
        "@plan"
    };
    let line = format!(
        "sim s.toml --strategy {argument} --seed 4 --first-run 4294967200 --runs 200 --max-turns 40 --json"
    );
    let mut explained = folder
        .run(&format!("{line} --why --each e.csv --threads 3"))
        .untimed();
    prop_assert_eq!(
        &folder.run(&format!("{line} --why --threads 1")).untimed(),
        &explained
    );
    let why = explained.as_object_mut().unwrap().remove("why").unwrap();
    prop_assert_eq!(&explained, &folder.run(&line).untimed());

    let rows: Vec<csv::StringRecord> = csv::Reader::from_path(folder.path("e.csv"))
        .unwrap()
        .into_records()
        .map(Result::unwrap)
        .collect();
    let column = |index: usize| {
        rows.iter()
            .map(move |row| row[index].parse::<u64>().unwrap())
    };
    prop_assert!(column(0).eq(4_294_967_200..4_294_967_400));
    prop_assert_eq!(json!(column(2).sum::<u64>()), explained["turns"].clone());
    prop_assert_eq!(
        json!(rows.iter().filter(|row| &row[1] == "won").count()),
        explained["wins"].clone()
    );
    for (place, deaths) in explained["deaths"].as_array().unwrap().iter().enumerate() {
        prop_assert_eq!(
            &json!(
                rows.iter()
                    .filter(|row| &row[1] == "lost" && row[4] == place.to_string())
                    .count()
            ),
            deaths
        );
    }
    let [dealt, taken, turns] = [8, 9, 2].map(|index| column(index).sum::<u64>() as f64 / 200.0);
    for (found, expected) in [
        (total(&why["foes"], |row| &row["dealt"]["mean"]), dealt),
        (
            total(&why["hero_moves"], |row| &row["damage"]["mean"]),
            dealt,
        ),
        (total(&why["foes"], |row| &row["taken"]["mean"]), taken),
        (
            total(&why["foe_moves"], |row| &row["damage"]["mean"]),
            taken,
        ),
        (
            total(&why["hero_moves"], |row| &row["plays"]["mean"]),
            turns,
        ),
        (
            total(&why["rules"], |row| &row["fired"]["mean"]),
            if strategy == "best" { 0.0 } else { turns },
        ),
        (
            total(&why["foe_moves"], |row| &row["kills"]["mean"]),
            number(&explained["losses"]) / 200.0,
        ),
    ] {
        prop_assert!(
            (found - expected).abs() <= 1e-9 * expected.max(1.0),
            "{found} {expected}: {why}"
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(random::seeded(30))]

    #[test]
    fn why_replays_classic_fights(scenario in random::scenario(true), strategy in random::strategy()) {
        agrees_with_the_engines(&scenario, &strategy)?;
    }

    #[test]
    fn why_replays_fights_with_rules_of_their_own(seed: u64, is_wild: bool) {
        let (scenario, strategy) = rules(seed, if is_wild { Size::Wild } else { Size::Small });
        agrees_with_the_engines(&scenario, &strategy)?;
    }
}

#[test]
fn why_replays_best_play_and_its_interval_is_that_of_the_rows() {
    agrees_with_the_engines(include_str!("../../assets/campaign/03-moles.toml"), "best").unwrap();
    let ran = run("sim scuba --seed 1 --runs 500 --why --each - --json");
    let taken: Vec<f64> = ran
        .out
        .lines()
        .skip(1)
        .map(|row| row.rsplit(',').next().unwrap().parse().unwrap())
        .collect();
    let mean = taken.iter().sum::<f64>() / 500.0;
    let error = (taken
        .iter()
        .map(|value| (value - mean).powi(2))
        .sum::<f64>()
        / 499.0
        / 500.0)
        .sqrt();
    let high =
        number(&serde_json::from_str::<Value>(&ran.err).unwrap()["why"]["taken"]["interval"][1]);
    assert!((high - mean - 1.96 * error).abs() < 1e-3 * error, "{high}");
}

#[test]
fn matchups_ranks_duels_as_sim_plays_them_and_lists_stalemates() {
    let folder = Folder::with(
        "m.csv",
        "name,life,strength,charisma\nImp,5,3,1\n=Ogre,90,9,1\nWall,99999,1,1\nIdea,,,\nElf,30,6,1\n",
    );
    folder.write("s.toml", "bestiary = 'm.csv'\narray = ['Imp']");
    let flags = "--seed 2 --runs 1000 --set Rabbit.life=25 --json";
    let found = folder
        .run(&format!("matchups s.toml {flags} --csv r.csv --threads 3"))
        .json();
    assert_eq!(
        found,
        folder
            .run(&format!("matchups s.toml {flags} --threads 1 --engine ecs"))
            .json()
    );
    let ranked = found["matchups"].as_array().unwrap();
    assert_eq!(
        ranked
            .iter()
            .map(|row| row["creature"].as_str().unwrap())
            .collect::<Vec<_>>(),
        ["Wall", "=Ogre", "Elf", "Imp"]
    );
    assert_eq!(
        json!([found["stalemates"], found["unplayed"][0]["creature"]]),
        json!([["Wall"], "Idea"])
    );
    assert!(folder.read("r.csv").contains("\n'=Ogre,"));
    for row in ranked {
        folder.write(
            "duel.toml",
            format!("bestiary = 'm.csv'\narray = [{}]", row["creature"]),
        );
        let duel = folder
            .run(&format!(
                "sim duel.toml {flags} --max-turns {}",
                found["max_turns"]
            ))
            .json();
        assert_eq!(
            [&row["wins"], &row["unfinished"]],
            [&duel["wins"], &duel["unfinished"]]
        );
    }
    let best = run("matchups scuba --strategy best --seed 1 --runs 1000 --json").json();
    assert_eq!(best["matchups"][0]["runs"], 1000);
}

#[test]
fn tune_writes_the_value_and_nothing_else() {
    let tune = |folder: &Folder, stat: &str| {
        let found = folder
            .run(&format!(
                "tune s.toml --seed 1 --runs 500 --vary {stat}=1..60 --target 50% --tolerance 1 --write --json"
            ))
            .json();
        found["value"].as_i64().unwrap()
    };
    let text = "\u{FEFF}# Mine\r\narray = [ 'Zoé' ]  # one\r\n\r\n[creatures.'Zoe\u{301}']\r\nlife   = 0x10 # tuned\r\nstrength = 9\r\ncharisma = 1\r\n";
    let folder = Folder::with("s.toml", text);
    let value = tune(&folder, "zoé.life");
    assert_eq!(
        folder.read("s.toml"),
        text.replace("0x10", &value.to_string())
    );

    folder.write(
        "m.csv",
        "creature,name,life,strength,charisma,cargo\nImp,An Imp,9,9,1,Bun\n",
    );
    folder.write("lib.toml", "items.Bun = { life = 2, bombs = 1 }");
    for creatures in [
        "",
        "creatures = { X.life = 1 }",
        "creatures.X.life = 1",
        "[creatures]\nX = { life = 1 }",
    ] {
        for stat in [
            "Imp.life",
            "ScubaArgentine.strength",
            "hero.life",
            "Bun.life",
        ] {
            folder.write(
                "s.toml",
                format!(
                    "# Kept\ninclude = 'lib.toml'\nbestiary = 'm.csv'\narray = ['Imp', 'ScubaArgentine']\n{creatures}"
                ),
            );
            folder.write(
                "before.toml",
                format!("name = 's'\n{}", folder.read("s.toml")),
            );
            let value = tune(&folder, stat);
            let expected = folder
                .run(&format!("check before.toml --json --set {stat}={value}"))
                .json();
            assert_eq!(
                folder.run("check s.toml --json").json(),
                expected,
                "{}",
                folder.read("s.toml")
            );
            assert!(folder.read("s.toml").starts_with("# Kept\n"));
        }
    }

    let before = folder.read("s.toml");
    assert!(
        folder
            .run("tune s.toml --vary Imp.life=900..901 --target 99% --runs 100 --write")
            .ok()
            .contains("left as it was")
    );
    assert_eq!(folder.read("s.toml"), before);
    run("tune scuba --vary Rabbit.life=1..9 --target 0.5 --write").refused(&["built in"]);
}

#[test]
fn a_relative_error_is_met_for_a_rare_win_or_is_said_to_be_missed() {
    let line = "sim scuba --seed 1 --set ScubaArgentine.life=110 --strategy boomerang --set Rabbit.life=120 --relative-error 10% --json";
    let found = run(line).untimed();
    let (rate, half) = (
        number(&found["win_rate"]),
        (number(&found["interval"][1]) - number(&found["interval"][0])) / 2.0,
    );
    assert!(
        rate < 0.05 && (0.08..=0.1).contains(&(half / rate)),
        "{rate} {half}"
    );
    assert_eq!(run(&format!("{line} --threads 1")).untimed(), found);
    assert!(
        run(&format!("{line} --runs 2000"))
            .err
            .contains("relative error of 0.1 was missed")
    );
    assert!(
        run("sim classic --relative-error 0.1 --runs 3000")
            .err
            .contains("no win")
    );
}

#[test]
fn json_names_what_was_played_and_list_and_check_have_it_too() {
    let sim = run("sim scuba --runs 9 --strategy BOMB --set Rabbit.life=1e1 --json").json();
    assert_eq!(
        json!([sim["scenario"], sim["strategy"], sim["set"]]),
        json!(["The Scuba Argentine", "bomb", ["Rabbit.life=10"]])
    );
    assert_eq!(
        run("odds scuba --tolerance 0.1 --json").json()["strategy"],
        "best"
    );
    let (list, text) = (run("list --json").json(), run("list").ok());
    let names: Vec<&Value> = ["scenarios", "campaign", "strategies"]
        .iter()
        .flat_map(|key| list[key].as_array().unwrap())
        .collect();
    assert_eq!(
        names.len(),
        text.lines().filter(|line| line.starts_with("  ")).count()
    );
    assert!(
        names
            .iter()
            .all(|entry| text.contains(&format!("  {} ", entry["name"].as_str().unwrap())))
    );
    assert!(run("check crypt").ok().contains("+2 ac"));
    assert_eq!(
        run("check 03-moles --json").json()["items"],
        json!({ "Powder": { "bombs": 1 } })
    );
}
