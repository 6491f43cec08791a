//! Asking of a scenario without editing it, and writing an answer back.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::random;
use crate::random_rules::{Size, rules};
use crate::support::{Folder, project, run};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// A folder whose `s.toml` is `crypt`, with the hero `Mine`: a Knight with these lines.
fn crypt_with_hero(lines: &str) -> Folder {
    let crypt = std::fs::read_to_string(project("assets/scenarios/crypt.toml")).unwrap();
    let crypt = crypt.replace("hero = \"Knight\"", "hero = 'Mine'");
    let hero = format!("[creatures.Mine]\nextends = 'Knight'\n{lines}");
    Folder::with("s.toml", format!("{crypt}\n{hero}"))
}

const EDITS: &str = "life = 50\nac = 9\nblow = '2d6'";

#[test]
fn set_acts_as_an_edit_in_every_command() {
    // The last of two values for one stat wins, and a key may be in any letter case.
    let same_edits = "--set Mine.life=7 --set hero.life=50 --set mine.AC=9 --set Mine.blow=2d6";
    let plain = crypt_with_hero("");
    let edited = crypt_with_hero(EDITS);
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
            let line = format!("{command} s.toml --json {flags}");
            let mut answer = folder.run(&line).json();
            let keys = answer.as_object_mut().unwrap();
            keys.retain(|key, _| key != "timing" && key != "set");
            answer
        };
        let with_set = answer(&plain, same_edits);
        assert_eq!(with_set, answer(&edited, ""), "{command}");
        assert_ne!(with_set, answer(&plain, ""), "{command}");
        let names_scenario = with_set["scenario"].is_string();
        assert!(names_scenario || command == "check", "{command}");
    }
}

#[test]
fn set_acts_as_an_edit_in_play_and_a_save_keeps_it() {
    let play = "play s.toml --seed 1 --strategy attack --json";
    let same_edits = "--set Mine.life=50 --set Mine.ac=9 --set Mine.blow=2d6";
    let plain = crypt_with_hero("");
    let with_set = plain.run(&format!("{play} {same_edits} --save f.json"));
    assert_eq!(with_set.ok(), crypt_with_hero(EDITS).run(play).ok());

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
    let idle = run("sim scuba --runs 9 --set Dragon.life=1");
    assert!(idle.err.contains("plays no part"), "{}", idle.err);
    assert_eq!(run("sim scuba --runs 9 --set Rabbit.life=10").err, "");
}

#[test]
fn builds_play_the_runs_that_set_would() {
    let flags = "scuba --seed 3 --runs 2000 --strategy bomb --json";
    let builds = "--build Rabbit.life=1,000,Rabbit.bombs=1 --build Rabbit.bombs=0";
    let compared = run(&format!("compare {flags} {builds}")).json();
    let found: Value = list(&compared["strategies"])
        .iter()
        .map(|row| json!([row["build"], row["wins"]]))
        .collect();

    let wins = |settings: &str| run(&format!("sim {flags} {settings}")).json()["wins"].take();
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

/// The mean under `key` in each row of one of the tables of `--why`.
fn means(rows: &Value, key: &str) -> Vec<f64> {
    let mean = |row: &Value| number(&row[key]["mean"]);
    list(rows).iter().map(mean).collect()
}

#[test]
fn why_gives_the_figures_of_a_fight_without_dice() {
    let folder = Folder::with(
        "s.toml",
        "hero = 'H'
        array = [{ creature = 'A', cargo = ['Bun'] }, { creature = 'A', name = '=B', life = 30 }]
        rules.magick = false
        items.Bun.life = 1
        moves = { jab.damage = 4, maul = { damage = 6, uses = 1 }, bite = { damage = 2, poison = 1 } }
        creatures = { H = { life = 10, moves = ['jab', 'maul'] }, A = { life = 7, moves = ['bite'] } }",
    );
    let flags = "--strategy 'maul; jab if foe_index == 1' --runs 3 --why --each e.csv";
    let why = &folder.run(&format!("sim s.toml {flags} --json")).json()["why"];

    assert_eq!(means(&why["foes"], "life_on_meeting"), [10.0, 8.0]);
    assert_eq!(means(&why["foes"], "dealt"), [7.0, 8.0]);
    assert_eq!(means(&why["foes"], "taken"), [3.0, 8.0]);
    assert_eq!(means(&why["hero_moves"], "plays"), [3.0, 1.0]);
    assert_eq!(means(&why["hero_moves"], "damage"), [9.0, 6.0]);
    assert_eq!(means(&why["foe_moves"], "damage"), [8.0, 3.0]);
    assert_eq!(means(&why["foe_moves"], "kills"), [1.0, 0.0]);
    assert_eq!(means(&why["rules"], "fired"), [1.0, 1.0, 2.0]);
    assert_eq!(why["life_left"], Value::Null);
    assert_eq!(
        why["foe_life_left"],
        json!({ "mean": 22.0, "interval": [22.0, 22.0] })
    );
    assert_eq!(
        folder.read("e.csv").lines().nth(3),
        Some("2,lost,4,0,1,'=B,22,bite,15,11")
    );
}

/// A row of `--each`.
#[derive(serde::Deserialize)]
struct RunRow {
    run: u64,
    outcome: String,
    turns: u64,
    foes_beaten: usize,
    dealt: u64,
    taken: u64,
}

fn run_rows(csv: &str) -> Vec<RunRow> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

fn mean_of(rows: &[RunRow], column: fn(&RunRow) -> u64) -> f64 {
    rows.iter().map(column).sum::<u64>() as f64 / rows.len() as f64
}

/// The rows and the means add up to what the fast engines found.
fn agrees_with_the_engines(scenario: &str, strategy: &str) -> Result<(), TestCaseError> {
    // They straddle a carry into the high word of a run's number.
    const FIRST_RUN: u64 = 4_294_967_200;
    const RUNS: u64 = 200;
    let folder = Folder::with("s.toml", scenario);
    folder.write("plan", strategy);
    let is_best_play = strategy == "best";
    let argument = if is_best_play { "best" } else { "@plan" };
    let runs = format!("--seed 4 --first-run {FIRST_RUN} --runs {RUNS} --max-turns 40");
    let simulate = |flags: &str| {
        let line = format!("sim s.toml --strategy {argument} {runs} --json {flags}");
        folder.run(&line).untimed()
    };

    let mut result = simulate("--why --each e.csv --threads 3");
    prop_assert_eq!(&simulate("--why --threads 1"), &result);
    let why = result.as_object_mut().unwrap().remove("why").unwrap();
    prop_assert_eq!(&simulate(""), &result);

    let rows = run_rows(&folder.read("e.csv"));
    prop_assert!(
        rows.iter()
            .map(|row| row.run)
            .eq(FIRST_RUN..FIRST_RUN + RUNS)
    );
    rows_add_up(&rows, &result)?;
    means_add_up(&why, &rows, is_best_play)
}

fn rows_add_up(rows: &[RunRow], result: &Value) -> Result<(), TestCaseError> {
    let turns: u64 = rows.iter().map(|row| row.turns).sum();
    prop_assert_eq!(&result["turns"], turns);
    let wins = rows.iter().filter(|row| row.outcome == "won").count();
    prop_assert_eq!(&result["wins"], wins);

    for (place, deaths) in list(&result["deaths"]).iter().enumerate() {
        let died_here = |row: &&RunRow| row.outcome == "lost" && row.foes_beaten == place;
        prop_assert_eq!(deaths, rows.iter().filter(died_here).count());
    }
    Ok(())
}

fn means_add_up(why: &Value, rows: &[RunRow], is_best_play: bool) -> Result<(), TestCaseError> {
    let dealt = mean_of(rows, |row| row.dealt);
    let taken = mean_of(rows, |row| row.taken);
    let turns = mean_of(rows, |row| row.turns);
    let deaths = mean_of(rows, |row| u64::from(row.outcome == "lost"));
    let rules_fired = if is_best_play { 0.0 } else { turns };
    for (table, key, expected) in [
        ("foes", "dealt", dealt),
        ("hero_moves", "damage", dealt),
        ("foes", "taken", taken),
        ("foe_moves", "damage", taken),
        ("hero_moves", "plays", turns),
        ("rules", "fired", rules_fired),
        ("foe_moves", "kills", deaths),
    ] {
        // A figure that no run had is null.
        let table_rows = list(&why[table]).iter();
        let found: f64 = table_rows.filter_map(|row| row[key]["mean"].as_f64()).sum();
        let is_equal = (found - expected).abs() <= 1e-9 * expected.max(1.0);
        prop_assert!(is_equal, "{table} {key}: {found}, not {expected}: {why}");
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
fn why_replays_best_play() {
    agrees_with_the_engines(include_str!("../../assets/campaign/03-moles.toml"), "best").unwrap();
}

#[test]
fn the_interval_of_a_mean_is_that_of_the_rows() {
    let ran = run("sim scuba --seed 1 --runs 500 --why --each - --json");
    let rows = run_rows(&ran.out);
    let mean = mean_of(&rows, |row| row.taken);
    let squares = rows.iter().map(|row| (row.taken as f64 - mean).powi(2));
    let variance = squares.sum::<f64>() / 499.0;
    let standard_error = (variance / 500.0).sqrt();

    let result: Value = serde_json::from_str(&ran.err).unwrap();
    let high = number(&result["why"]["taken"]["interval"][1]);
    let deviations = (high - mean) / standard_error;
    assert!((deviations - 1.96).abs() < 1e-3, "{deviations}");
}

#[test]
fn matchups_ranks_duels_as_sim_plays_them_and_lists_stalemates() {
    let folder = Folder::with(
        "m.csv",
        "name,life,strength,charisma\nImp,5,3,1\n=Ogre,90,9,1\nWall,99999,1,1\nIdea,,,\nElf,30,6,1\n",
    );
    folder.write("s.toml", "bestiary = 'm.csv'\narray = ['Imp']");
    let ask = |question: &str| {
        let flags = "--seed 2 --runs 1000 --set Rabbit.life=25 --json";
        folder.run(&format!("{question} {flags}")).json()
    };
    let found = ask("matchups s.toml --csv r.csv --threads 3");
    assert_eq!(found, ask("matchups s.toml --threads 1 --engine ecs"));

    let ranked = list(&found["matchups"]);
    let keys: Vec<&Value> = ranked.iter().map(|row| &row["creature"]).collect();
    assert_eq!(keys, ["Wall", "=Ogre", "Elf", "Imp"]);
    assert_eq!(found["stalemates"], json!(["Wall"]));
    assert_eq!(found["unplayed"][0]["creature"], "Idea");
    assert!(folder.read("r.csv").contains("\n'=Ogre,"));

    for row in ranked {
        let scenario = format!("bestiary = 'm.csv'\narray = [{}]", row["creature"]);
        folder.write("duel.toml", scenario);
        let duel = ask(&format!("sim duel.toml --max-turns {}", found["max_turns"]));
        assert_eq!(row["wins"], duel["wins"]);
        assert_eq!(row["unfinished"], duel["unfinished"]);
    }
}

#[test]
fn matchups_takes_best_play() {
    let found = run("matchups scuba --strategy best --seed 1 --runs 1000 --json").json();
    assert_eq!(found["matchups"][0]["runs"], 1000);
}

/// Tunes a stat of `s.toml` with `--write`, and returns the value found.
fn tune_and_write(folder: &Folder, stat: &str) -> i64 {
    let flags = "--seed 1 --runs 500 --target 50% --tolerance 1 --write --json";
    let found = folder.run(&format!("tune s.toml --vary {stat}=1..60 {flags}"));
    found.json()["value"].as_i64().unwrap()
}

#[test]
fn tune_writes_the_value_and_nothing_else() {
    let text = "\u{FEFF}# Mine\r\narray = [ 'Zoé' ]  # one\r\n\r\n[creatures.'Zoe\u{301}']\r\nlife   = 0x10 # tuned\r\nstrength = 9\r\ncharisma = 1\r\n";
    let folder = Folder::with("s.toml", text);
    let value = tune_and_write(&folder, "zoé.life").to_string();
    assert_eq!(folder.read("s.toml"), text.replace("0x10", &value));
}

#[test]
fn tune_writes_a_value_that_comes_from_elsewhere_as_set_would_change_it() {
    let folder = Folder::with(
        "m.csv",
        "creature,name,life,strength,charisma,cargo\nImp,An Imp,9,9,1,Bun\n",
    );
    folder.write("lib.toml", "items.Bun = { life = 2, bombs = 1 }");
    let top = "# Kept\ninclude = 'lib.toml'\nbestiary = 'm.csv'\narray = ['Imp', 'ScubaArgentine']";
    for creatures in [
        "",
        "creatures = { X.life = 1 }",
        "creatures.X.life = 1",
        "[creatures]\nX = { life = 1 }",
    ] {
        folder.write("before.toml", format!("name = 's'\n{top}\n{creatures}"));
        for stat in [
            "Imp.life",
            "ScubaArgentine.strength",
            "hero.life",
            "Bun.life",
        ] {
            folder.write("s.toml", format!("{top}\n{creatures}"));
            let value = tune_and_write(&folder, stat);
            let written = folder.read("s.toml");
            assert!(written.starts_with("# Kept\n"), "{written}");

            let with_set = folder.run(&format!("check before.toml --json --set {stat}={value}"));
            let as_written = folder.run("check s.toml --json");
            assert_eq!(as_written.json(), with_set.json(), "{written}");
        }
    }
}

#[test]
fn tune_writes_nothing_without_a_value_or_a_file() {
    let text = "array = ['ScubaArgentine']";
    let folder = Folder::with("s.toml", text);
    let flags = "--vary ScubaArgentine.life=900..901 --target 99% --runs 100 --write";
    let report = folder.run(&format!("tune s.toml {flags}")).ok();
    assert!(report.contains("left as it was"), "{report}");
    assert_eq!(folder.read("s.toml"), text);

    run("tune scuba --vary Rabbit.life=1..9 --target 0.5 --write").refused(&["built in"]);
}

#[test]
fn a_relative_error_is_met_for_a_rare_win_or_is_said_to_be_missed() {
    let rare_win = "scuba --set ScubaArgentine.life=110 --set Rabbit.life=120 --strategy boomerang";
    let line = format!("sim {rare_win} --seed 1 --relative-error 10% --json");
    let found = run(&line).untimed();
    let win_rate = number(&found["win_rate"]);
    let half_width = (number(&found["interval"][1]) - number(&found["interval"][0])) / 2.0;
    assert!(win_rate < 0.05, "{found}");
    assert!((0.08..=0.1).contains(&(half_width / win_rate)), "{found}");
    assert_eq!(run(&format!("{line} --threads 1")).untimed(), found);

    let capped = run(&format!("{line} --runs 2000")).err;
    assert!(capped.contains("relative error of 0.1 was missed"));
    let hopeless = run("sim classic --relative-error 0.1 --runs 3000").err;
    assert!(hopeless.contains("no win"));
}

#[test]
fn json_names_what_was_played() {
    let sim = run("sim scuba --runs 9 --strategy BOMB --set Rabbit.life=1e1 --json").json();
    assert_eq!(sim["scenario"], "The Scuba Argentine");
    assert_eq!(sim["strategy"], "bomb");
    assert_eq!(sim["set"], json!(["Rabbit.life=10"]));

    let odds = run("odds scuba --tolerance 0.1 --json").json();
    assert_eq!(odds["strategy"], "best");
}

#[test]
fn list_names_the_same_things_as_text_and_as_json() {
    let text = run("list").ok();
    let listed = run("list --json").json();
    let kinds = ["scenarios", "campaign", "battles", "strategies"];
    let entries = kinds.map(|kind| list(&listed[kind])).concat();

    let indented_lines = text.lines().filter(|line| line.starts_with("  "));
    assert_eq!(entries.len(), indented_lines.count());
    for entry in entries {
        let name = entry["name"].as_str().unwrap();
        assert!(text.contains(&format!("  {name} ")), "{name}");
    }
}

#[test]
fn check_shows_what_items_give() {
    assert!(run("check crypt").ok().contains("+2 ac"));
    let moles = run("check 03-moles --json").json();
    assert_eq!(moles["items"], json!({ "Powder": { "bombs": 1 } }));
}
