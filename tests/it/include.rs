//! Scenarios that share files.

use dwemthy::Scenario;
use serde_json::json;

use crate::support::Folder;

const MOVES: &str = "\
rules.magick = false
traits.ac = 10
moves.jab.damage = 'd6'
items.Shield.ac = 2
";

const CAST: &str = "\
creatures.Knight = { life = 30, ac = 12, moves = ['jab'] }
creatures.Imp = { life = 9, moves = ['jab'], cargo = ['Shield'] }
";

const FIGHT: &str = "\
name = 'n'
hero = 'Knight'
array = ['Imp', 'Imp']
";

fn folder_with_library() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("lib")).unwrap();
    folder.write("lib/moves.toml", MOVES);
    folder.write("lib/cast.toml", format!("include = 'moves.toml'\n{CAST}"));
    folder
}

#[test]
fn a_split_scenario_plays_as_the_whole_and_its_save_stands_alone() {
    let folder = folder_with_library();
    folder.write("whole.toml", [FIGHT, MOVES, CAST].concat());
    folder.write(
        "s.toml",
        format!("include = ['lib/cast.toml', 'lib/moves.toml']\n{FIGHT}"),
    );
    let sim = |file: &str| {
        folder
            .run(&format!("sim {file} --seed 1 --runs 500 --json"))
            .untimed()
    };
    assert_eq!(sim("s.toml"), sim("whole.toml"));

    folder
        .run("sim s.toml --each lib/moves.toml")
        .refused(&["overwrite the input"]);

    folder
        .run("play s.toml --strategy jab --save save.json")
        .ok();
    std::fs::remove_dir_all(folder.path("lib")).unwrap();
    folder.run("replay save.json").ok();
}

#[test]
fn the_including_file_wins_and_a_bestiary_comes_along() {
    let folder = folder_with_library();
    folder.write("lib/m.csv", "name,extends,life\nElf,Imp,4\n");
    folder.write(
        "lib/level.toml",
        format!("include = 'cast.toml'\nbestiary = 'm.csv'\n{FIGHT}"),
    );
    let own = "creatures.Imp = { extends = 'Imp', ac = 3 }\nitems.Shield.life = 1";
    folder.write(
        "s.toml",
        format!("include = 'lib/level.toml'\narray = ['Imp', 'Elf']\n{own}"),
    );

    let checked = folder.run("check s.toml --json").json();
    let imp = &checked["array"][0];
    assert_eq!(imp["life"], 9);
    assert_eq!(imp["traits"]["ac"], 3);

    let elf = &checked["array"][1];
    assert_eq!(elf["life"], 4);
    assert_eq!(elf["traits"]["ac"], 3);

    assert_eq!(checked["name"], "s");
    assert_eq!(checked["hero"]["name"], "Rabbit");
    assert_eq!(checked["items"], json!({ "Shield": { "life": 1 } }));
}

#[test]
fn a_fault_names_the_file_that_holds_it() {
    let folder = folder_with_library();
    folder.write(
        "s.toml",
        format!("include = ['lib/cast.toml', 'other.toml']\n{FIGHT}"),
    );
    for (other, words) in [
        (
            "\nmoves.hex.damage = 'd6 + acc'",
            &["other.toml, line 2", "acc"][..],
        ),
        (
            "\n\ncreatures.Elf.extends = 'Ipm'",
            &["other.toml, line 3", "did you mean \"Imp\""],
        ),
        (
            "\ncreatures.Elf.lief = 3",
            &["other.toml, line 2", "did you mean \"life\""],
        ),
        ("array = [", &["other.toml, line 1", "TOML"]),
        (
            "moves.jab.damage = 'd8'",
            &[
                "other.toml, line 1",
                "defined differently in lib/moves.toml",
            ],
        ),
        ("include = 's.toml'", &["cycle"]),
        (
            "include = 'lib/mvoes.toml'",
            &["other.toml, line 1", "did you mean \"lib/moves.toml\""],
        ),
    ] {
        folder.write("other.toml", other);
        folder.run("check s.toml").refused(words);
    }

    let error = Scenario::from_toml("include = 'Cargo.toml'").unwrap_err();
    assert!(
        error.to_string().contains("only a scenario file"),
        "{error}"
    );
}
