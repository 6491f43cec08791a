//! No output replaces an input, and none carries a user's words raw.

use crate::support::{Folder, Ran, run};

const WAR: &str = "--heroes 5 --arrays 5 --seed 1";
const SWEEP: &str = "--vary Imp.life=1..2 --runs 10 --seed 1";

#[test]
fn no_output_replaces_a_file_that_the_command_read() {
    let files = [
        ("a.toml", "bestiary = 'm.csv'\narray = ['Imp']"),
        (
            "m.csv",
            "creature,life,strength,charisma,portrait\nImp,5,2,2,imp.svg\n",
        ),
        ("imp.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>"),
        ("plan.svg", "sword"),
        ("empty", ""),
    ];
    let folder = Folder::new();
    for (name, text) in files {
        folder.write(name, text);
    }
    std::fs::hard_link(folder.path("a.toml"), folder.path("hard")).unwrap();
    let mut names = vec!["a.toml", "./a.toml", "hard", "m.csv", "imp.svg", "plan.svg"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("m.csv", folder.path("soft.svg")).unwrap();
        names.push("soft.svg");
    }
    for name in names {
        for command in [
            format!("war a.toml {WAR} --csv"),
            format!("sweep a.toml {SWEEP} --plot"),
            "play a.toml --save".into(),
            "sim a.toml --each".into(),
            "matchups a.toml --csv".into(),
            "report a.toml --html".into(),
        ] {
            folder
                .run(&format!("{command} {name} --strategy @plan.svg"))
                .refused(&["overwrite the input"]);
        }
    }
    for flag in ["--script", "--rolls"] {
        folder
            .run(&format!("play {flag} empty --save empty"))
            .refused(&["overwrite the input"]);
    }
    for (name, text) in files {
        assert_eq!(folder.read(name), text);
    }
}

#[test]
fn a_dash_is_standard_output_for_every_output_flag() {
    let folder = Folder::new();
    let commands = [
        format!("war scuba {WAR} --csv"),
        "sweep scuba --vary Rabbit.life=1..2 --runs 10 --seed 1 --plot".into(),
        "play scuba --seed 1 --strategy bomb --save".into(),
        "new".into(),
        "sim scuba --seed 1 --runs 10 --each".into(),
        "matchups scuba --seed 1 --runs 10 --csv".into(),
        "report 01-turnips --seed 1 --runs 10 --html".into(),
    ];
    for (index, command) in commands.iter().enumerate() {
        folder.run(&format!("{command} {index}.svg")).ok();
        assert_eq!(
            folder.run(&format!("{command} -")).ok(),
            folder.read(&format!("{index}.svg")),
            "{command}"
        );
    }
    assert!(!folder.path("-").exists());
}

#[test]
#[cfg(unix)]
fn a_dangling_link_gets_its_target_written() {
    let commands = [
        format!("war scuba {WAR} --csv"),
        "sweep scuba --vary Rabbit.life=1..2 --runs 10 --plot".into(),
        "play scuba --save".into(),
        "new".into(),
    ];
    for command in commands {
        let folder = Folder::with("plain", "");
        std::os::unix::fs::symlink("target", folder.path("link.svg")).unwrap();
        folder.run(&format!("{command} link.svg")).ok();
        let permissions = |name| std::fs::metadata(folder.path(name)).unwrap().permissions();
        assert!(folder.path("link.svg").is_symlink(), "{command}");
        assert!(!folder.read("target").is_empty(), "{command}");
        assert_eq!(permissions("target"), permissions("plain"), "{command}");
    }
}

#[test]
fn a_name_cant_become_a_formula_whatever_a_spreadsheet_splits_at() {
    let folder = Folder::with(
        "s.toml",
        "array = ['x;=1+1']\ncreatures.'x;=1+1'.extends = 'ScubaArgentine'",
    );
    let bestiary = folder.run("check s.toml --csv").ok();
    assert!(bestiary.contains("\n\"x;=1+1\",\"x;=1+1\","), "{bestiary}");
    let sweep = folder
        .run("sweep s.toml --vary 'x;=1+1.life=1..2' --runs 10")
        .ok();
    assert!(sweep.starts_with("\"x;=1+1.life\","), "{sweep}");
}

#[test]
fn a_missing_folder_is_found_before_the_work() {
    for command in [
        "war scuba --runs 1e6 --csv",
        "war scuba --detail-csv",
        "sim scuba --runs 1e12 --each",
    ] {
        run(&format!("{command} missing/x.csv")).refused(&["its folder doesn't exist"]);
    }
}

#[test]
fn control_codes_and_overrides_are_never_written_raw() {
    const RAW: [char; 4] = ['\u{1B}', '\u{9B}', '\u{202E}', '\u{FFFF}'];
    let name = r#""a\u001B\u009B\u202E\uFFFFz""#;
    let folder = Folder::with(
        "s.toml",
        format!(
            "name = {name}\nstory = {name}\narray = ['Imp']\ncreatures.Imp = {{ extends = 'ScubaArgentine', name = {name} }}"
        ),
    );
    let mut shard = run("sim scuba --runs 10 --json").json();
    shard["timing"]["engine"] = String::from_iter(RAW).into();
    folder.write("shard.json", shard.to_string());
    let rules = format!("'sword # {}'", String::from_iter(RAW));
    let mut commands = vec![
        "check s.toml --csv".to_owned(),
        "sim s.toml --runs 10 --each -".into(),
        format!("sweep s.toml {SWEEP} --plot -"),
        "play s.toml --strategy bomb --save -".into(),
    ];
    for command in [
        "check s.toml",
        "play s.toml --strategy bomb",
        "sim s.toml --runs 100 --why",
        "matchups s.toml --runs 100",
        "odds s.toml --tolerance 0.1",
        "merge shard.json",
        &format!("war s.toml {WAR}"),
        &format!("compare s.toml --runs 10 --strategy bomb --strategy {rules}"),
    ] {
        commands.extend([command.into(), format!("{command} --json")]);
    }
    for command in commands {
        let Ran { status, out, err } = folder.run(&command);
        assert_eq!(status, Some(0), "{command}: {err}");
        assert!(!out.contains(RAW), "{command}: {out:?}");
        assert!(!err.contains(RAW), "{command}: {err:?}");
    }
    assert_eq!(
        folder.run("check s.toml --json").json()["name"],
        format!("a{}z", String::from_iter(RAW))
    );
}
