//! A save plays back as it was played, or is refused and left alone.

use serde_json::{Value, json};

use crate::support::{Folder, data, json_lines};

/// A folder with the save `f.json` and without its scenario, and the turns that were played.
fn saved_fight() -> (Folder, Vec<Value>) {
    let folder = Folder::with("s.toml", data("loot-run.toml"));
    let turns = folder
        .pipe(
            "play s.toml --seed 3 --json --save f.json",
            "^\n^\n%\nsummon(Dragon, #{life: 9})\n*\n/\n",
        )
        .turns();
    std::fs::remove_file(folder.path("s.toml")).unwrap();
    (folder, turns)
}

#[test]
fn a_save_replays_and_goes_on_without_its_scenario_file() {
    let (folder, turns) = saved_fight();
    assert_eq!(folder.run("replay f.json --json").turns(), turns);
    let more = folder
        .pipe("play f.json --json --save f.json", "%\n")
        .turns();
    assert_eq!(more[0]["turn"], 6);
    assert_eq!(
        folder.run("replay f.json --json").turns(),
        [turns, more].concat()
    );
}

#[test]
fn scripted_rolls_are_saved_too() {
    let folder = Folder::with("rolls", "3 0 1 16");
    let turns = folder
        .pipe("play scuba --rolls rolls --save f.json --json", "^")
        .turns();
    assert_eq!(folder.run("replay f.json --json").turns(), turns);
}

#[test]
fn a_changed_damaged_or_newer_save_is_refused_and_left_as_it_was() {
    let (folder, _) = saved_fight();
    let text = folder.read("f.json");
    let edited = |pointer: &str, value: Value| {
        let mut save: Value = serde_json::from_str(&text).unwrap();
        *save.pointer_mut(pointer).unwrap() = value;
        save.to_string()
    };
    let cases = [
        (edited("/dice/seed", json!(4)), "checksum"),
        (edited("/commands/0", json!("^%^")), "checksum"),
        (edited("/scenario/items/0/life", json!(31)), "checksum"),
        (edited("/commands/0", json!("%4000000000")), "limit"),
        (edited("/format", json!(3)), "newer"),
        (text[..text.len() / 2].into(), "damaged"),
        ("array = ['Dragon']".into(), "not a save"),
    ];
    for (damaged, cause) in cases {
        folder.write("f.json", &damaged);
        let replay = folder.run("replay f.json --json");
        assert_eq!(replay.out, "");
        replay.refused(&["f.json", cause]);
        folder
            .pipe("play --save f.json", "^")
            .refused(&[cause, "left as it was"]);
        assert_eq!(folder.read("f.json"), damaged);
    }
}

#[test]
fn a_file_that_cant_be_written_gets_a_message() {
    let (folder, _) = saved_fight();
    let before = folder.read("f.json");
    let save = folder.path("f.json");
    let mut permissions = std::fs::metadata(&save).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&save, permissions).unwrap();

    for path in ["f.json", "missing/f.json"] {
        let ran = folder.pipe(&format!("play --save {path}"), "^");
        assert_eq!(ran.status, Some(1), "{}", ran.err);
        assert!(
            ran.err.contains(&format!("can't write {path}")),
            "{}",
            ran.err
        );
    }
    assert_eq!(folder.read("f.json"), before);
}

#[test]
fn saves_stay_small() {
    let folder = Folder::with(
        "many.toml",
        "array = [{ creature = 'ScubaArgentine', count = 1_000_000 }]",
    );
    folder
        .run("play classic --strategy farmer --seed 1 --run 482 --json --save long.json")
        .ok();
    folder.pipe("play many.toml --save wide.json", "^").ok();
    assert!(folder.read("long.json").contains("\"turns\":201397"));
    assert!(folder.read("long.json").len() < 64_000);
    assert!(folder.read("wide.json").len() < 4_000);
}

/// These files were written by a release. Every later one must open them as they are.
#[test]
fn format_1_files_still_open() {
    let folder = Folder::with("save.json", data("format-1/save.json"));
    assert_eq!(
        folder.run("replay save.json --json").turns(),
        json_lines(&data("format-1/save-turns.jsonl"))
    );

    folder.write("old.json", data("format-1/shard.json"));
    let new_shard = folder.run("sim scuba --seed 1 --first-run 1000 --runs 500 --json");
    folder.write("new.json", new_shard.ok());
    let merged = folder.run("merge old.json new.json --json");
    let whole = folder.run("sim scuba --seed 1 --runs 1500 --json");
    assert_eq!(merged.untimed(), whole.untimed());
}
