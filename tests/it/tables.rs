//! A scenario's `[bestiary]` reads monster tables as people publish them.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, project};

const BASE: &str = "creatures.Base = { strength = 3, charisma = 2 }";

/// A folder with one of the tables in `tests/data/tables`.
pub fn with_table(name: &str) -> Folder {
    let table = std::fs::read(project("tests/data/tables").join(name)).unwrap();
    Folder::with(name, table)
}

/// Checks a scenario that also has a creature `Base`.
pub fn check(folder: &Folder, scenario: &str) -> Ran {
    folder.write("s.toml", format!("{BASE}\n{scenario}"));
    folder.run("check s.toml --json")
}

/// One key of each foe, from `check --json`.
pub fn column(checked: &Value, key: &str) -> Value {
    let foes = checked["array"].as_array().unwrap();
    foes.iter().map(|foe| foe[key].clone()).collect()
}

#[test]
fn a_mapping_reads_traits_dice_and_what_the_base_supplies() {
    let mapped = check(
        &with_table("crawler.csv"),
        "array = ['tunnel dog', 'lich clerk']\ntraits = { ac = 10, blow = 1 }
        bestiary = { file = 'crawler.csv', key = 'name', extends = 'Base', columns = { life = 'hp', blow = 'atk', weapon = 4 } }",
    )
    .json();
    assert_eq!(
        column(&mapped, "traits"),
        json!([{ "ac": 7, "blow": "2d4" }, { "ac": -2, "blow": "4d6 + 4" }])
    );
    assert_eq!(
        [column(&mapped, "strength"), column(&mapped, "weapon")],
        [json!([3, 3]), json!([2, 9])]
    );

    let cyrillic = "array = ['Гоблин']\n[bestiary]\nfile = 'cyrillic-1251.csv'\nencoding = 'cp1251'\nkey = 'Имя'\nextends = 'Base'\ncolumns.life = 'max_hp'";
    assert_eq!(
        column(
            &check(&with_table("cyrillic-1251.csv"), cyrillic).json(),
            "life"
        ),
        json!([100])
    );
}

#[test]
fn a_bad_or_repeated_row_stops_only_its_own_fight() {
    let folder = with_table("collectible.csv");
    let scenario = |array: &str, key: &str| {
        let bestiary = format!(
            "{{ file = 'collectible.csv', key = {key}, extends = 'Base', columns.life = 'HP' }}"
        );
        check(&folder, &format!("array = {array}\nbestiary = {bestiary}"))
    };
    assert_eq!(
        scenario("['Puddlet']", "'Name'").json()["skipped"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    scenario("['Cindrake']", "'Name'").refused(&["collectible.csv, row 3", "row 4", "twice"]);
    assert_eq!(
        column(
            &scenario("['Cindrake Giant', 'Cindrake']", "['Name', 'Form']").json(),
            "life"
        ),
        json!([90, 62])
    );

    let rows = "Imp,,5,\nOgre,,lots,\nElf,Ogre,5,\nOrc,,5,Gold\nA,B,5,\nB,A,5,\n,,5,\nElk,Nobody,5,\nOx,,5,,7\n";
    folder.write("m.csv", format!("creature,extends,life,cargo\n{rows}"));
    let fight = |array: &str| {
        check(
            &folder,
            &format!("array = {array}\nbestiary = {{ file = 'm.csv', extends = 'Base' }}"),
        )
    };
    assert_eq!(fight("['Imp']").err.lines().count(), 8);
    for (key, cell) in [
        ("Elf", "row 3, column C"),
        ("Orc", "row 5, column D"),
        ("A", "row 6"),
        ("Ox", "row 10, column E"),
    ] {
        let Ran { status, err, .. } = fight(&format!("['Imp', '{key}']"));
        assert!(
            status == Some(2) && err.starts_with(&format!("error: m.csv, {cell}")),
            "{key}: {err}"
        );
        assert_eq!(err.lines().count(), 8, "{err}");
    }
}

#[test]
fn many_problems_make_a_short_report() {
    let rows: String = (0..5_000)
        .map(|row| format!("m{row},?,Nobody{row}\n"))
        .collect();
    let folder = Folder::with("m.csv", format!("name,life,extends\nImp,5,Base\n{rows}"));
    let ran = check(&folder, "array = ['Imp']\nbestiary = 'm.csv'");
    assert!(
        ran.err.lines().count() == 11 && ran.err.contains("9,990 more problems"),
        "{}",
        ran.err
    );
    assert!(
        folder
            .run("check s.toml")
            .ok()
            .contains("row 5002, column B")
    );
    assert_eq!(
        check(&folder, "array = ['m7']\nbestiary = 'm.csv'")
            .err
            .lines()
            .count(),
        31
    );
}

#[test]
fn a_mistake_in_the_mapping_names_its_line_and_the_cure() {
    let folder = with_table("tabletop.csv");
    for (lines, words) in [
        (
            "columns = { life = 'hpp', strength = 'strr' }",
            &["s.toml, line 5", "mean \"hp\"", "mean \"str\""][..],
        ),
        ("columns.hp = 'life'", &["line 5", "on the left"]),
        ("columns.ac = 'ac'", &["line 5", "[traits]"]),
        (
            "columns.life = 'hp'\nextends = 'Bass'",
            &["s.toml, line 6", "mean \"Base\""],
        ),
        ("encoding = 'cyrilic'", &["line 5", "unknown encoding"]),
        ("decimal = ';'", &["line 5", "\".\" or \",\""]),
        (
            "columns.life = { column = 'hp', read = 'hitdice' }",
            &["line 5", "mean \"hit dice\""],
        ),
        (
            "columns.life = { read = 'level' }",
            &["line 5", "needs column"],
        ),
        ("key = []", &["line 5", "from 1 to 8"]),
        ("colums.life = 'hp'", &["line 5", "mean \"columns\""]),
    ] {
        check(
            &folder,
            &format!("array = ['marsh lurker']\n[bestiary]\nfile = 'tabletop.csv'\n{lines}"),
        )
        .refused(words);
    }
}

#[test]
fn a_scenario_can_alter_a_row_and_its_heirs_follow() {
    let folder = Folder::with(
        "m.csv",
        "creature,name,extends,life\nImp,An Imp,Base,5\nElf,,Imp,\n",
    );
    let scenario =
        "array = ['Imp', 'Elf']\nbestiary = 'm.csv'\ncreatures.Imp = { extends = 'Imp', life = 8 }";
    let altered = check(&folder, scenario).json();
    assert_eq!(
        [column(&altered, "name"), column(&altered, "life")],
        [json!(["An Imp", "Elf"]), json!([8, 8])]
    );
}

#[test]
fn a_cell_is_a_number_a_range_or_dice_and_no_formula() {
    let rows = "Gnat,2-5,2-5\nDrake,10d8+3 (68 hp),1d8−1\nShade,5d8 + -1,2 * d6\nWolf,9,1d4/1d4\nImp,9,1/2\nElk,9,2024-02-05\nOx,9,5+5\n";
    let folder = Folder::with("m.csv", format!("name,life,blow\n{rows}"));
    let scenario = "array = ['Gnat', 'Drake', 'Shade']\ntraits.blow = 1\nbestiary = { file = 'm.csv', extends = 'Base' }";
    let checked = check(&folder, scenario).json();

    assert_eq!(column(&checked, "life"), json!([3, 68, 21]));
    assert_eq!(
        column(&checked, "traits"),
        json!([{ "blow": "d4 + 1" }, { "blow": "d8 - 1" }, { "blow": "2 * d6" }])
    );
    let skipped = checked["skipped"].as_array().unwrap();
    let causes = [
        "\"1d4/1d4\" is not",
        "\"1/2\" is not",
        "is a date",
        "\"5+5\" is not",
    ];
    assert_eq!(skipped.len(), causes.len());
    for (problem, cause) in skipped.iter().zip(causes) {
        assert!(problem.as_str().unwrap().contains(cause), "{problem}");
    }
}

#[test]
fn a_lone_comma_is_read_only_where_something_settles_it() {
    let life_of = |cell: &str, speed: &str, key: &str| {
        let folder = Folder::with("m.csv", format!("name;life;speed\nImp;{cell};{speed}\n"));
        check(
            &folder,
            &format!(
                "array = ['Imp']\n[bestiary]\nfile = 'm.csv'\nextends = 'Base'\ncolumns.life = 'life'\n{key}"
            ),
        )
    };
    for (cell, speed, key, life) in [
        ("1,500", "2.5", "", 1500),
        ("1,500", "3", "decimal = '.'", 1500),
        ("1.500", "2,5", "", 1500),
        ("2,000", "2.5", "decimal = ','", 2),
    ] {
        let ran = life_of(cell, speed, key);
        assert_eq!(ran.err, "");
        assert_eq!(
            column(&ran.json(), "life"),
            json!([life]),
            "{cell} {speed} {key}"
        );
    }
    life_of("1,500", "3", "").refused(&["row 2, column B", "ambiguous", "decimal ="]);
    life_of("1,500", "2,5", "").refused(&["row 2, column B", "not a whole number"]);
}

#[test]
fn repeated_keys_can_be_numbered() {
    let folder = Folder::with(
        "m.csv",
        "name,life\nImp,1\nImp 2,2\nname,life\nimp,3\nImp,4\n",
    );
    let scenario = "array = ['Imp', 'Imp 2', 'imp 3', 'Imp 4']\nbestiary = { file = 'm.csv', extends = 'Base', number_repeats = true }";
    let ran = check(&folder, scenario);
    assert_eq!(ran.err, "");
    assert_eq!(column(&ran.json(), "life"), json!([1, 2, 3, 4]));
}

#[test]
fn json_is_a_table_in_each_of_its_shapes() {
    let imp = r#"{"name": "Imp", "base": {"HP": 7}, "ac": [{"type": "hide", "value": 12}]}"#;
    let elk = r#"{"ac": 9, "name": "Elk", "base": {"HP": 30.0}}"#;
    let scenario = "array = ['Imp', 'Elk']
        bestiary = { file = 'm.json', key = 'name', extends = 'Base', columns = { life = 'base.HP', weapon = 'ac' } }";
    for text in [
        format!("[null, {imp}, {elk}]"),
        format!("{imp}\n{elk}\n"),
        format!(r#"{{"imp": {imp}, "elk": {elk}}}"#),
        format!(
            r#"{{"count": 2, "items": [{{"name": "Axe"}}], "data": {{"results": [{imp}, {elk}]}}}}"#
        ),
    ] {
        let checked = check(&Folder::with("m.json", &text), scenario).json();
        assert_eq!(column(&checked, "life"), json!([7, 30]), "{text}");
        assert_eq!(column(&checked, "weapon"), json!([12, 9]), "{text}");
    }

    let refusal = |text: String| check(&Folder::with("m.json", text), scenario);
    refusal(format!("[{imp},\n{elk},]")).refused(&["m.json, line 2", "not valid JSON"]);
    refusal(format!("[{imp}, {}]", elk.replace("30.0", "1.125")))
        .refused(&["m.json, entry 2", "whole number"]);
    refusal(format!("// Imps\n[{imp}]")).refused(&["m.json, line 1", "not valid JSON"]);
    refusal("{\"version\": 2}".into()).refused(&["m.json", "holds no table"]);
}

#[test]
fn a_sheets_encoding_is_detected_and_named() {
    for (encoding, name, warning) in [
        (encoding_rs::WINDOWS_1251, "Гоблин-вождь", "Windows-1251"),
        (encoding_rs::SHIFT_JIS, "はぐれスライム", "Shift_JIS"),
        (encoding_rs::WINDOWS_1252, "„Groß“", "Windows-1252"),
    ] {
        let sheet = format!("name,life\n{name},5\n");
        let folder = Folder::with("m.csv", encoding.encode(&sheet).0);
        let ran = check(
            &folder,
            &format!("array = ['{name}']\nbestiary = {{ file = 'm.csv', extends = 'Base' }}"),
        );
        assert!(ran.err.contains(warning), "{}", ran.err);
        assert_eq!(column(&ran.json(), "name"), json!([name]));
    }
}
