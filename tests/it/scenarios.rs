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
    let creature = |name: &str, stats: [i32; 5], cargo: &[&str]| json!({ "name": name, "life": stats[0], "strength": stats[1], "charisma": stats[2], "weapon": stats[3], "bombs": stats[4], "cargo": cargo });
    let ace = creature("Ace", [30, 1, 9, 4, 0], &["Carrot"]);
    let array = [
        creature("Scuba Argentine", [46, 35, 91, 2, 0], &[]),
        creature("Fighter", [12, 2, 9, 4, 0], &[]),
        ace.clone(),
        ace,
    ];
    assert_eq!(
        resolved,
        json!({ "name": "Cargo run", "hero": creature("Rabbit", [10, 2, 44, 0, 9], &[]), "array": array, "items": { "Carrot": { "life": 20 } } })
    );
}

#[test]
fn a_file_reads_alike_however_it_is_saved() {
    let text = "name = \"Fête\"\narray = [\"Zoé\"]\n\n[creatures.\"Zoé\"]\nextends = \"Dragon\"\n";
    let expected = check(text);
    assert_eq!(expected["array"][0]["name"], "Zoé");
    for bytes in as_saved(text)
        .into_iter()
        .chain([text.replacen('é', "e\u{301}", 1).into_bytes()])
    {
        assert_eq!(check(bytes), expected);
    }
}

fn chain(depth: usize) -> String {
    let links: String = (1..=depth)
        .map(|link| format!("creatures.C{link}.extends = 'C{}'\n", link - 1))
        .collect();
    format!(
        "array = ['C{depth}']\ncreatures.C0 = {{ life = 1, strength = 1, charisma = 1 }}\n{links}"
    )
}

#[test]
fn faults_give_the_file_the_line_and_the_cause() {
    let with =
        |lines: &str| format!("array = ['Orc']\n[creatures.Orc]\nextends = 'Dragon'\n{lines}");
    let items = |count: usize| format!("cargo = [{}]\n[items.I]", "'I',".repeat(count));
    let cases: Vec<(String, &[&str])> = vec![
        (
            with("lief = 3"),
            &["line 4", "\"lief\"", "did you mean \"life\""],
        ),
        (
            "\narray = ['Dargon']".into(),
            &["line 2", "\"Dargon\"", "did you mean \"Dragon\""],
        ),
        (
            with("cargo = ['Carot']\n[items.Carrot]"),
            &["line 4", "did you mean \"Carrot\""],
        ),
        (with("hero = 'Orc'"), &["line 4", "above the first"]),
        (with("life = 0"), &["line 4", "1 to 1,000,000,000"]),
        (
            with("life = 1_000_000_001"),
            &["line 4", "1 to 1,000,000,000"],
        ),
        (with("life = 99999999999999999999"), &["line 4", "limit"]),
        (with("weapon = 1_000_001"), &["line 4", "0 to 1,000,000"]),
        (with("charisma = 0"), &["line 4", "charisma"]),
        (with("life = 1.5"), &["line 4", "whole number"]),
        (
            with("strength = 0\nweapon = 0"),
            &["line 1", "strength + weapon"],
        ),
        (
            format!("hero = 'Orc'\n{}", with("strength = 0")),
            &["line 1", "hero's strength"],
        ),
        (with("[items.I]\nlife = -1"), &["line 5", "from 0"]),
        (with("name = “Orc”"), &["line 4", "curly quote"]),
        (with("[creatures.orc]"), &["line 4", "letter case"]),
        (
            with("[creatures.\"é\"]\n[creatures.\"e\u{301}\"]"),
            &["line 5", "twice"],
        ),
        (
            with(&format!("name = '{}'", "n".repeat(201))),
            &["line 4", "200 characters"],
        ),
        (
            with(&format!("{} = 1", "k".repeat(100_000))),
            &["line 4", "unknown key"],
        ),
        (with(&items(1001)), &["line 4", "1,000 items"]),
        (
            with(&items(1000)).replace("['Orc']", "[{ creature = 'Orc', count = 10_001 }]"),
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
        (chain(65), &["line 67", "64"]),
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
    assert_eq!(check(chain(64))["array"][0]["life"], 1);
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
        assert!(
            text.contains("[2J")
                && !text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202E}'),
            "{command}: {text:?}"
        );
    }
}

#[test]
fn new_writes_a_valid_starter_and_replaces_nothing() {
    let folder = Folder::new();
    folder.run("new mine.toml").ok();
    assert_eq!(
        folder.run("check mine.toml --json").json()["array"]
            .as_array()
            .unwrap()
            .len(),
        4
    );
    folder.write("mine.toml", "precious");
    folder
        .run("new mine.toml")
        .refused(&["mine.toml", "exists"]);
    assert_eq!(folder.read("mine.toml"), "precious");
}

#[test]
fn the_published_schema_is_current() {
    assert_eq!(
        run("schema").ok(),
        std::fs::read_to_string(project("assets/scenario.schema.json")).unwrap(),
        "run `dwemthy schema > assets/scenario.schema.json`"
    );
}
