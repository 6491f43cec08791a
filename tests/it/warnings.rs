//! A doubtful answer comes with a warning, and a sound one with none.

use crate::support::{Folder, Ran, pipe, run};

impl Ran {
    fn warnings(&self) -> Vec<&str> {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self.err
            .lines()
            .filter(|line| line.starts_with("warning: "))
            .collect()
    }

    /// Asserts success with one warning, which holds all of `words`.
    #[track_caller]
    fn warned(self, words: &[&str]) -> Self {
        let warnings = self.warnings();
        assert_eq!(warnings.len(), 1, "{words:?}: {}", self.err);
        for word in words {
            assert!(warnings[0].contains(word), "{word}: {}", self.err);
        }
        self
    }

    #[track_caller]
    fn unwarned(self) -> Self {
        assert!(self.warnings().is_empty(), "{}", self.err);
        self
    }
}

/// Every command that simulates, on `scenario` with `rest`.
fn simulations(scenario: &str, rest: &str) -> [String; 4] {
    [
        "sim",
        "compare --strategy boomerang",
        "sweep --vary Rabbit.life=10..11",
        "tune --vary Rabbit.life=10..11 --target 0.5",
    ]
    .map(|command| format!("{command} {scenario} --seed 1 {rest}"))
}

#[test]
fn unfinished_runs_are_warned_of_and_counted() {
    for command in simulations("classic", "--strategy farmer --max-turns 1000 --runs 100") {
        let ran = run(&command).warned(&["unfinished", "1,000 turns"]);
        assert!(ran.out.contains("unfinished"), "{command}");

        let json = run(&format!("{command} --json"))
            .warned(&["unfinished"])
            .out;
        let mut counts = json.split("\"unfinished\":").skip(1);
        assert!(counts.any(|count| !count.starts_with('0')), "{json}");
    }
}

#[test]
fn a_missed_target_error_says_how_many_runs_it_needs() {
    for command in simulations("scuba", "--strategy bomb --runs 2000 --target-error") {
        run(&format!("{command} 0.0001")).warned(&["missed", ",000,000 runs"]);
        run(&format!("{command} 0.05")).unwarned();
    }
    // 1.96² × 0.58 × 0.42 / 0.0001²
    run("sim scuba --seed 1 --strategy bomb --runs 2000 --target-error 0.0001")
        .warned(&["about 9", ",000,000 runs"]);
}

#[test]
fn a_varied_stat_that_plays_no_part_is_warned_of() {
    for command in ["sweep scuba", "tune scuba --target 0.5"] {
        for stat in ["Rabbit.weapon", "ScubaArgentine.bombs", "Dragon.life"] {
            run(&format!("{command} --runs 10 --vary {stat}=1..3"))
                .warned(&[stat, "plays no part"]);
        }
        for stat in ["Rabbit.bombs", "ScubaArgentine.weapon"] {
            run(&format!("{command} --runs 10 --vary {stat}=1..3")).unwarned();
        }
    }
}

#[test]
fn a_key_of_both_a_creature_and_an_item_is_warned_of_and_either_can_be_named() {
    let folder = Folder::with(
        "s.toml",
        "array = ['Frog', 'Frog']\nitems.Frog.life = 1\ncreatures.Frog = { life = 20, strength = 9, charisma = 1, cargo = ['Frog'] }",
    );
    let sweep = |key: &str| {
        folder.run(&format!(
            "sweep s.toml --seed 1 --runs 1000 --json --vary {key}.life=1..99:98"
        ))
    };
    let rises = |ran: Ran| {
        let points = ran.json()["points"].take();
        points[1]["win_rate"].as_f64() > points[0]["win_rate"].as_f64()
    };
    assert!(!rises(sweep("Frog").warned(&["both", "items.Frog.life"])));
    assert!(!rises(sweep("creatures.Frog").unwarned()));
    assert!(rises(sweep("items.Frog").unwarned()));
}

#[test]
fn a_rule_that_can_never_fire_is_named_with_the_reason() {
    for (rules, words) in [
        ("sword; bomb", ["rule 2", "\"sword\", always fits first"]),
        ("bomb if foe_digit > 9", ["rule 1", "from 0 to 9"]),
        ("bomb if foe_index == 7", ["rule 1", "always 1"]),
        ("bomb if foe == Dragon", ["rule 1", "no foe"]),
        (
            "bomb if life < 5 and life > 9",
            ["rule 1", "never hold together"],
        ),
        ("bomb if bombs > 3", ["rule 1", "from 0 to 3"]),
        (
            "sword if life < 9; boomerang if life > 8; bomb",
            ["rule 3", "rules above"],
        ),
    ] {
        run(&format!("sim scuba --runs 10 --strategy '{rules}'")).warned(&words);
    }
    let others = [
        "odds scuba",
        "play scuba",
        "war scuba --heroes 2 --arrays 2",
    ]
    .map(String::from);
    for command in simulations("scuba", "--runs 10").into_iter().chain(others) {
        run(&format!("{command} --strategy 'sword; bomb'")).warned(&["never fire"]);
        run(&format!(
            "{command} --strategy 'bomb if foe_life > 46; bomb; sword'"
        ))
        .unwarned();
    }
    pipe("play scuba", "odds(\"sword; bomb\")").warned(&["never fire"]);
}

fn check_sheet(scenario: &str, sheet: impl AsRef<[u8]>) -> Ran {
    let folder = Folder::with(
        "s.toml",
        format!("bestiary = 'm.csv'\narray = ['Imp']\n{scenario}"),
    );
    folder.write("m.csv", sheet);
    folder.run("check s.toml --json")
}

#[test]
fn a_doubtful_cell_is_read_with_a_warning() {
    for (cell, life, doubt) in [
        ("45 per head", 45, "without the words"),
        ("1e+06", 1_000_000, "rounded"),
    ] {
        let ran = check_sheet(
            "",
            format!("creature;life;strength;charisma\nImp;{cell};1;1"),
        );
        assert_eq!(
            ran.warned(&["m.csv, row 2, column B", cell, doubt]).json()["array"][0]["life"],
            life
        );
    }
    check_sheet("", "creature,life,strength,charisma\nImp,\"33,000\",1,1").unwarned();
}

#[test]
fn a_row_that_replaces_the_hero_unasked_is_warned_of() {
    let sheet =
        |row: &str| format!("creature,extends,life,strength,charisma,bombs\nImp,,5,1,1,\n{row}");
    check_sheet("", sheet("Rabbit,,3,1,1,")).warned(&["row 3", "replaces the built-in hero"]);
    check_sheet("hero = 'Rabbit'", sheet("Rabbit,,3,1,1,")).unwarned();
    check_sheet("", sheet("Rabbit,,10,2,44,3")).unwarned();
    check_sheet("", sheet("Rabbit,Rabbit,3,,,")).unwarned();
}

#[test]
fn a_guessed_encoding_is_named_with_the_first_word_that_depends_on_it() {
    let cyrillic = |text: &str| encoding_rs::WINDOWS_1251.encode(text).0.into_owned();
    let words = ["Windows-1251", "\"Гоблин\""];
    check_sheet(
        "",
        cyrillic("creature,name,life,strength,charisma\nImp,Гоблин Вождь,5,1,1"),
    )
    .warned(&words);
    for (text, command) in [
        ("array = ['Dragon'] # Гоблин", "check f"),
        ("sword # Гоблин", "sim scuba --runs 1 --strategy @f"),
        ("// Гоблин", "play --script f"),
    ] {
        Folder::with("f", cyrillic(text))
            .run(command)
            .warned(&words);
        Folder::with("f", text).run(command).unwarned();
    }
    pipe("play", cyrillic("// Гоблин\n// Вождь")).warned(&words);
}

#[test]
fn a_flag_that_is_ignored_is_warned_of() {
    let folder = Folder::with("rolls", "1");
    for flag in ["--seed", "--run", "--max-turns"] {
        folder
            .run(&format!("play --rolls rolls {flag} 1"))
            .warned(&[flag, "ignored"]);
    }
}

#[test]
fn dropping_an_undecided_fight_gets_one_notice() {
    let notices = |turns: usize| {
        let lines = format!(
            "let r = Rabbit\nlet s = Fighter\n{}",
            "r % s\n".repeat(turns)
        );
        pipe("play fighters --seed 1", lines)
            .ok()
            .matches("rabbit % array")
            .count()
    };
    assert_eq!([1, 2, 3].map(notices), [0, 1, 1]);
}

#[test]
fn odds_blame_rounding_for_a_tolerance_that_it_forbids() {
    for flags in [
        "scuba",
        "scuba --strategy bomb",
        "fighters --strategy default",
    ] {
        let ran = run(&format!(
            "odds {flags} --tolerance 1e-12 --time-limit 3600 --json"
        ));
        let result = ran.warned(&["rounding allows about"]).json();
        assert_eq!(result["shortfall"], "rounding");
        let width = result["upper"].as_f64().unwrap() - result["lower"].as_f64().unwrap();
        assert!(width < 1e-6, "{result}");
    }
}

#[test]
fn odds_call_a_fight_hopeless_only_when_they_prove_it() {
    let ran = run("odds classic --memory-limit 1 --time-limit 3600").warned(&["memory limit"]);
    assert!(ran.out.contains("between 0.0000000000 and"), "{}", ran.out);
    assert!(!ran.out.contains("No line of play"), "{}", ran.out);
}
