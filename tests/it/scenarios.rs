//! Reading a scenario's file, and refusing a bad one.

use serde_json::{Value, json};

use crate::support::{Folder, as_saved, project, run};

fn check(text: impl AsRef<[u8]>) -> Value {
    Folder::with("s.toml", text)
        .run("check s.toml --json")
        .json()
}

#[test]
fn templates_overrides_and_counts_resolve() {
    let resolved = check(
        "name = 'Cargo run'\narray = ['ScubaArgentine', { creature = 'Fighter', strength = 2, cargo = [] }, { creature = 'Ace', count = 2 }]
        creatures.Base = { life = 12, cargo = ['Carrot'], name = 'Never inherited' }
        creatures.Fighter = { extends = 'Base', strength = 1, charisma = 9, weapon = 4 }
        creatures.Ace = { extends = 'Fighter', life = 30 }
        creatures.Rabbit = { extends = 'Rabbit', bombs = 9 }
        items.Carrot.life = 20",
    );

    let rabbit = json!({
        "name": "Rabbit",
        "life": 10,
        "strength": 2,
        "charisma": 44,
        "weapon": 0,
        "bombs": 9,
        "cargo": [],
    });
    let scuba = json!({
        "name": "Scuba Argentine",
        "life": 46,
        "strength": 35,
        "charisma": 91,
        "weapon": 2,
        "bombs": 0,
        "cargo": [],
    });
    let fighter = json!({
        "name": "Fighter",
        "life": 12,
        "strength": 2,
        "charisma": 9,
        "weapon": 4,
        "bombs": 0,
        "cargo": [],
    });
    let ace = json!({
        "name": "Ace",
        "life": 30,
        "strength": 1,
        "charisma": 9,
        "weapon": 4,
        "bombs": 0,
        "cargo": ["Carrot"],
    });
    let expected = json!({
        "name": "Cargo run",
        "hero": rabbit,
        "array": [scuba, fighter, ace, ace],
        "items": { "Carrot": { "life": 20 } },
    });
    assert_eq!(resolved, expected);
}

#[test]
fn a_file_reads_alike_however_it_is_saved() {
    let text = "name = \"Fête\"\narray = [\"Zoé\"]\n\n[creatures.\"Zoé\"]\nextends = \"Dragon\"\n";
    let expected = check(text);
    assert_eq!(expected["array"][0]["name"], "Zoé");

    for bytes in as_saved(text) {
        assert_eq!(check(bytes), expected);
    }

    let with_combining_accent = text.replacen('é', "e\u{301}", 1);
    assert_eq!(check(with_combining_accent), expected);
}

fn extends_chain(depth: usize) -> String {
    let links: String = (1..=depth)
        .map(|link| format!("creatures.C{link}.extends = 'C{}'\n", link - 1))
        .collect();
    format!(
        "array = ['C{depth}']\ncreatures.C0 = {{ life = 1, strength = 1, charisma = 1 }}\n{links}"
    )
}

#[test]
fn faults_give_the_file_the_line_and_the_cause() {
    let orc_with =
        |lines: &str| format!("array = ['Orc']\n[creatures.Orc]\nextends = 'Dragon'\n{lines}");
    let cargo_of = |count: usize| format!("cargo = [{}]\n[items.I]", "'I',".repeat(count));
    let cases: Vec<(String, &[&str])> = vec![
        (
            orc_with("lief = 3"),
            &["line 4", "\"lief\"", "did you mean \"life\""],
        ),
        (
            "\narray = ['Dargon']".into(),
            &["line 2", "\"Dargon\"", "did you mean \"Dragon\""],
        ),
        (
            orc_with("cargo = ['Carot']\n[items.Carrot]"),
            &["line 4", "did you mean \"Carrot\""],
        ),
        (orc_with("hero = 'Orc'"), &["line 4", "above the first"]),
        (orc_with("life = 0"), &["line 4", "1 to 1,000,000,000"]),
        (
            orc_with("life = 1_000_000_001"),
            &["line 4", "1 to 1,000,000,000"],
        ),
        (
            orc_with("life = 99999999999999999999"),
            &["line 4", "limit"],
        ),
        (
            orc_with("weapon = 1_000_001"),
            &["line 4", "0 to 1,000,000"],
        ),
        (orc_with("charisma = 0"), &["line 4", "charisma"]),
        (orc_with("life = 1.5"), &["line 4", "whole number"]),
        (
            orc_with("strength = 0\nweapon = 0"),
            &["line 1", "strength + weapon"],
        ),
        (
            format!("hero = 'Orc'\n{}", orc_with("strength = 0")),
            &["line 1", "hero's strength"],
        ),
        (orc_with("[items.I]\nlife = -1"), &["line 5", "from 0"]),
        (orc_with("name = “Orc”"), &["line 4", "curly quote"]),
        (orc_with("[creatures.orc]"), &["line 4", "letter case"]),
        (
            orc_with("[creatures.\"é\"]\n[creatures.\"e\u{301}\"]"),
            &["line 5", "twice"],
        ),
        (
            orc_with(&format!("name = '{}'", "n".repeat(201))),
            &["line 4", "200 characters"],
        ),
        (
            orc_with(&format!("{} = 1", "k".repeat(100_000))),
            &["line 4", "unknown key"],
        ),
        (orc_with(&cargo_of(1001)), &["line 4", "1,000 items"]),
        (
            orc_with(&cargo_of(1000)).replace("['Orc']", "[{ creature = 'Orc', count = 10_001 }]"),
            &["line 1", "10,000,000"],
        ),
        (
            "array = [{ creature = 'Dragon', count = 0 }]".into(),
            &["line 1", "count"],
        ),
        (
            "array = ['Dragon',\n{ creature = 'Dragon', count = 1_000_000 }]".into(),
            &["line 2", "1,000,000"],
        ),
        (
            "array = ['A']\ncreatures.A = { life = 1, strength = 1 }".into(),
            &["line 1", "no charisma"],
        ),
        (
            "array = ['A']\ncreatures.A.extends = 'B'\ncreatures.B.extends = 'A'".into(),
            &["line ", "cycle"],
        ),
        (
            format!("\narray = [{}]", "'A',".repeat(1_000_001)),
            &["line 2", "1,000,000"],
        ),
        (extends_chain(65), &["line 67", "64"]),
        ("array = []".into(), &["line 1", "empty"]),
        (String::new(), &["no array"]),
        (
            format!("array = {}", "[".repeat(100_000)),
            &["line 1", "TOML"],
        ),
        (" ".repeat((16 << 20) + 1), &["16 MiB"]),
    ];

    for (text, words) in cases {
        Folder::with("bad.toml", text)
            .run("check bad.toml")
            .refused(&[&["bad.toml"], words].concat());
    }

    assert_eq!(check(extends_chain(64))["array"][0]["life"], 1);
    run("check clasic").refused(&["did you mean \"classic\""]);
}

#[test]
fn names_reach_a_terminal_as_text() {
    let folder = Folder::with(
        "s.toml",
        r#"name = "\u001b[2J"
        array = [{ creature = "Dragon", name = "Evil\u001b]0;x\u0007\u009b\u202e" }]"#,
    );
    for command in [
        "check s.toml",
        "sim s.toml --runs 9",
        "play s.toml --strategy bomb",
        "odds s.toml --strategy bomb",
        "war s.toml --heroes 2 --arrays 2",
    ] {
        let text = folder.run(command).ok();
        let drives_terminal = |c: char| (c.is_control() && c != '\n') || c == '\u{202E}';
        assert!(text.contains("[2J"), "{command}: {text:?}");
        assert!(!text.contains(drives_terminal), "{command}: {text:?}");
    }
}

#[test]
fn new_writes_a_valid_starter_and_replaces_nothing() {
    let folder = Folder::new();
    folder.run("new mine.toml").ok();
    let starter = folder.run("check mine.toml --json").json();
    assert_eq!(starter["array"].as_array().unwrap().len(), 4);

    folder.write("mine.toml", "precious");
    folder
        .run("new mine.toml")
        .refused(&["mine.toml", "exists"]);
    assert_eq!(folder.read("mine.toml"), "precious");
}

#[test]
fn the_published_schema_is_current() {
    let published = std::fs::read_to_string(project("assets/scenario.schema.json")).unwrap();
    assert_eq!(
        run("schema").ok(),
        published,
        "run `dwemthy schema > assets/scenario.schema.json`"
    );
}
