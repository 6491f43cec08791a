//! A slip gets the advice that mends it.

use crate::support::{Folder, run};

#[test]
fn a_file_of_another_kind_is_named_with_what_to_run() {
    let folder = Folder::with("m.csv", run("check scuba --csv").ok());
    folder.run("new s.toml").ok();
    folder.run("play scuba --save save.json").ok();
    folder.write("shard.json", run("sim scuba --runs 10 --json").ok());
    folder.write("s.rhai", "rabbit ^ array");

    let refused_by = |commands: &str, file: &str, words: [&str; 2]| {
        for command in commands.split(' ') {
            folder.run(&format!("{command} {file}")).refused(&words);
        }
    };
    let all = "check sim odds war play replay merge";
    refused_by(all, "m.csv", ["is a bestiary", "bestiary = \"m.csv\""]);
    refused_by(all, "s.rhai", ["is a script", "--script s.rhai"]);
    refused_by(
        "check sim odds war merge",
        "save.json",
        ["is a save", "dwemthy play save.json"],
    );
    refused_by(
        "check sim odds war play replay",
        "shard.json",
        ["is a shard", "dwemthy merge shard.json"],
    );
    refused_by(
        "replay merge",
        "s.toml",
        ["is a scenario", "dwemthy play s.toml"],
    );
}

#[test]
fn a_strategy_file_without_its_at_sign_gets_one() {
    let folder = Folder::with("plan.txt", "sword");
    for command in ["sim", "odds", "war", "play", "compare --strategy bomb"] {
        folder
            .run(&format!("{command} scuba --strategy plan.txt"))
            .refused(&["@plan.txt"]);
    }
}

#[test]
fn a_missing_name_suggests_only_what_is_near() {
    let folder = Folder::with("l2.toml", "array = ['Dragon']");
    for name in ["l2", "l2.tmol", "./l2"] {
        folder
            .run(&format!("sim {name}"))
            .refused(&["did you mean", "l2.toml"]);
    }
    folder
        .run("sim clasic")
        .refused(&["did you mean \"classic\""]);
    for name in ["zebra", "q9", "zebra.toml"] {
        let ran = folder.run(&format!("sim {name}"));
        assert!(!ran.err.contains("did you mean"), "{}", ran.err);
        ran.refused(&[name]);
    }
}

#[test]
fn counts_are_read_as_people_write_them() {
    for runs in ["1e3", "1_000", "1,000"] {
        let report = run(&format!("sim scuba --runs {runs} --json")).json();
        assert_eq!(report["runs"], 1000);
    }
    let war = run("war scuba --heroes 1e1 --arrays 2_0 --ticks 0 --json").json();
    assert_eq!(war["arrays"], 20);
    run("sim scuba --runs 1.5").refused(&["whole number"]);
}
