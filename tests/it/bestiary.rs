//! A bestiary in this game's own columns: however it is saved, what is refused, and its export.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, as_saved};

const SCENARIO: &str =
    "bestiary = 'm.csv'\narray = ['Ogré', 'Imp']\nitems = { Carrot.life = 1, Powder.bombs = 1 }";
const CLEAN: &str =
    "creature,extends,life,strength,charisma,cargo\nOgré,,1200,33,9,Carrot|Powder\nImp,Ogré,5,,,\n";

fn check(sheet: impl AsRef<[u8]>) -> Ran {
    let folder = Folder::with("s.toml", SCENARIO);
    folder.write("m.csv", sheet);
    folder.run("check s.toml --json")
}

#[test]
fn a_sheet_reads_alike_however_it_is_saved() {
    let expected = check(CLEAN).json();
    assert_eq!(
        expected["array"][1],
        json!({ "name": "Imp", "life": 5, "strength": 33, "charisma": 9, "weapon": 0, "bombs": 0, "cargo": ["Carrot", "Powder"] })
    );
    let semicolons = CLEAN.replace(',', ";");
    let forms = [
        semicolons.replace("1200", "1.200").replace("33", "33,0"),
        semicolons.replace("1200", "1,200").replace("33", "33.0"),
        CLEAN.replace(',', "\t"),
        format!("sep=;\n{semicolons}"),
        format!("My monsters; version 2\nname,of,the,designer\n\n{CLEAN}"),
        CLEAN.replace('\n', ",,\n,,,,,,,\n\n"),
        CLEAN.replace("creature,extends,life", " Name ,EXTENDS,\" Life\""),
        CLEAN.replace("1200", "\"1,200\"").replace("33", "33.0"),
        CLEAN.replace("1200", "1\u{A0}200").replace('|', " | "),
        CLEAN.replace('é', "e\u{301}"),
    ];
    for bytes in as_saved(CLEAN)
        .into_iter()
        .chain(forms.map(String::into_bytes))
    {
        let ran = check(&bytes);
        let shown = String::from_utf8_lossy(&bytes);
        let is_legacy_encoding = str::from_utf8(&bytes).is_err() && !bytes.contains(&0);
        assert_eq!(
            ran.err.lines().count(),
            usize::from(is_legacy_encoding),
            "{shown}"
        );
        assert_eq!(ran.json(), expected, "{shown}");
    }
}

#[test]
fn other_columns_get_one_warning() {
    let ran = check(
        CLEAN
            .replace("cargo\n", "cargo,Notes,Wepon\n")
            .replace("Powder", "Powder,\"two\nlines\",4"),
    );
    assert!(
        ran.err.lines().count() == 1 && ran.err.contains("\"Notes\", \"Wepon\""),
        "{}",
        ran.err
    );
    assert_eq!(ran.json(), check(CLEAN).json());
}

#[test]
fn what_is_ambiguous_or_wrong_is_refused_with_row_column_and_cause() {
    let cases: [(String, &[&str]); 11] = [
        (
            CLEAN.replace("1200", "1.200"),
            &["row 2, column C", "1.200", "ambiguous"],
        ),
        (
            format!("Title\n\n{}", CLEAN.replace("33", "33.5")),
            &["row 4, column D", "whole number"],
        ),
        (CLEAN.replace(",5,", ",-5,"), &["row 3, column C", "from 1"]),
        (
            format!("{CLEAN}Imp,,1,1,1,\n"),
            &["row 4, column A", "twice"],
        ),
        (
            CLEAN.replace("charisma", "LIFE"),
            &["row 1, column E", "twice"],
        ),
        (
            CLEAN.replace("Imp,Ogré", "Imp,Ogre"),
            &["row 3, column B", "did you mean \"Ogré\""],
        ),
        (
            CLEAN.replace("Imp,", ","),
            &["row 3, column A", "no creature"],
        ),
        (
            CLEAN.replace("Carrot|", "\"Carrot|"),
            &["row 2, column F", "never closes"],
        ),
        (
            CLEAN.replace(",5,", ",5,000,"),
            &["row 3, column C", "more cells"],
        ),
        ("monster,hp\nImp,1\n".into(), &["no header"]),
        ("PK\x03\x04".into(), &["workbook"]),
    ];
    for (sheet, words) in cases {
        check(sheet).refused(&[&["m.csv"], words].concat());
    }
    let folder = Folder::with("s.toml", format!("{SCENARIO}\ncreatures.Imp.life = 1"));
    folder.write("m.csv", CLEAN);
    folder
        .run("check s.toml")
        .refused(&["m.csv, row 3", "both"]);
}

#[test]
fn an_export_reads_back_with_the_same_stats_and_holds_no_formula() {
    let items = "items = { '@Carrot'.life = 1 }";
    let folder = Folder::with(
        "s.toml",
        format!(
            "array = ['=SUM(A1)', {{ creature = '=SUM(A1)', life = 7, cargo = ['@Carrot'] }}, 'ScubaArgentine']\ncreatures.'=SUM(A1)' = {{ extends = 'Dragon', name = '-2, \"quoted\"' }}\n{items}"
        ),
    );
    let sheet = folder.run("check s.toml --csv").ok();
    let records: Vec<_> = csv::Reader::from_reader(sheet.as_bytes())
        .into_records()
        .map(Result::unwrap)
        .collect();
    assert!(
        records
            .iter()
            .flatten()
            .all(|cell| !cell.starts_with(['=', '-', '@', '+'])),
        "{sheet}"
    );

    let keys: Vec<Value> = records[1..]
        .iter()
        .map(|record| record[0].trim_start_matches('\'').into())
        .collect();
    folder.write("m.csv", sheet);
    folder.write(
        "back.toml",
        format!(
            "name = 's'\nbestiary = 'm.csv'\narray = {}\n{items}",
            Value::from(keys)
        ),
    );
    assert_eq!(
        folder.run("check back.toml --json").json(),
        folder.run("check s.toml --json").json()
    );
}
