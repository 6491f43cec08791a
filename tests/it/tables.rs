//! Monster tables as people publish them.

use std::io::Write;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::random;
use crate::support::{Folder, Ran, as_saved, project};

const BASE: &str = "creatures.Base = { strength = 3, charisma = 2 }";

fn with_table(name: &str) -> Folder {
    Folder::with(
        name,
        std::fs::read(project("tests/data/tables").join(name)).unwrap(),
    )
}

fn check(folder: &Folder, scenario: &str) -> Ran {
    folder.write("s.toml", format!("{BASE}\n{scenario}"));
    folder.run("check s.toml --json")
}

fn column(checked: &Value, key: &str) -> Value {
    checked["array"]
        .as_array()
        .unwrap()
        .iter()
        .map(|creature| creature[key].clone())
        .collect()
}

fn drafted(table: impl AsRef<[u8]>) -> Value {
    let folder = Folder::with("t", table);
    folder.run("new s.toml --from t").ok();
    folder.run("check s.toml --json").json()
}

/// A workbook of one sheet, from cells as the file format writes them.
fn workbook(rows: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [
        (
            "_rels/.rels",
            r#"<Relationships><Relationship Type="/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#
                .into(),
        ),
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="One" sheetId="1" r:id="a"/></sheets></workbook>"#.into()),
        (
            "xl/_rels/workbook.xml.rels",
            r#"<Relationships><Relationship Id="a" Type="/worksheet" Target="worksheets/1.xml"/></Relationships>"#.into(),
        ),
        (
            "xl/styles.xml",
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#.into(),
        ),
        ("xl/worksheets/1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn every_shape_gives_a_scenario_that_runs_with_the_right_lives() {
    for (table, flags, lives, warning) in [
        (
            "tabletop.csv",
            "",
            json!([66, 9, 1200]),
            "row 4, column G: \"weather\" is skipped",
        ),
        (
            "collectible.csv",
            "",
            json!([40, 80]),
            "\"Cindrake\" is skipped",
        ),
        (
            "collectible.csv",
            "--key name --key 3",
            json!([40, 62, 90, 80]),
            "",
        ),
        (
            "crawler.csv",
            "",
            json!([3, 13, 200]),
            "row 3, column E: \"3D8\" was read as 13",
        ),
        ("cyrillic-1251.csv", "", json!([100, 35]), "Windows-1252"),
        (
            "cyrillic-1251.csv",
            "--encoding windows-1251",
            json!([100, 35]),
            "",
        ),
        ("workbook.xlsx", "", json!([48, 12, 1200]), ""),
    ] {
        let folder = with_table(table);
        std::fs::create_dir(folder.path("levels")).unwrap();
        folder
            .run(&format!("new levels/s.toml --from {table} {flags}"))
            .ok();
        assert!(
            folder.read("levels/s.toml").contains("# a guess"),
            "{table}"
        );
        let ran = folder.run("check levels/s.toml --json");
        assert!(
            ran.err.contains(warning) && ran.err.is_empty() == warning.is_empty(),
            "{table}: {}",
            ran.err
        );
        assert_eq!(column(&ran.json(), "life"), lives, "{table}");
        let win_rate = folder
            .run("sim levels/s.toml --seed 1 --runs 1000 --json")
            .json()["win_rate"]
            .as_f64()
            .unwrap();
        assert!((0.05..1.0).contains(&win_rate), "{table}: {win_rate}");
    }
}

#[test]
fn headers_of_other_games_are_recognised() {
    for (table, expected) in [
        (
            "Monster Name,Hit Points (avg),HP regen,STR\nImp,12,1,4\n",
            ("Imp", 12, 4),
        ),
        (
            "id,identifier,spAttack,maxHp,baseAttack\n7,imp,50,12,4\n",
            ("imp", 12, 4),
        ),
        (
            "My bestiary\nmade in 2020,by me\n\nNo.;Type;Who;Health;Dmg\n1;beast;Imp;12;1d6+1\n2;beast;Ox;9;2\n3;beast;Elk;9;2",
            ("Imp", 12, 4),
        ),
        (
            "name\tweapon\tcargo\thp\tattack\nImp\tlong sword\tgold\t12\t4\n",
            ("Imp", 12, 4),
        ),
        (",name,hp,hp,atk\n0,Imp,12,24,4\n", ("Imp", 12, 4)),
        (
            "name,level,hp,atk\nImp,1,12,4\nImp,2,20,5\n",
            ("Imp 1", 12, 4),
        ),
        (
            "name,hp,atk\nrabbit,12,4\ndragon,5,5\nHero,1,1\nmonster,1,1\n",
            ("rabbit", 12, 4),
        ),
        ("名前,ＨＰ,atk\nImp,１２,4\n", ("Imp", 12, 4)),
        (
            "Species,English Name,HD,HP (avg),STR\nfiend,Imp,3,12,4\n",
            ("Imp", 12, 4),
        ),
        ("name,hp,atk\nTotal,12,4\nImp,12,4\n", ("Imp", 12, 4)),
        ("name,hp,atk\nBEASTS,,\nImp,12,—\n", ("Imp", 12, 1)),
    ] {
        let first = &drafted(table)["array"][0];
        assert_eq!(
            json!([first["name"], first["life"], first["strength"]]),
            json!(expected),
            "{table}"
        );
    }
    let long: String = (1..=30).map(|life| format!("m{life},{life}\n")).collect();
    assert_eq!(
        column(&drafted(format!("name,hp\nbad,?\n{long}")), "life"),
        json!((1..=20).collect::<Vec<_>>())
    );
    let clean = "Name,HP,Attack\nOgré,\"1,200\",7\n";
    as_saved(clean)
        .into_iter()
        .for_each(|bytes| assert_eq!(drafted(bytes), drafted(clean)));
}

#[test]
fn new_writes_nothing_where_it_finds_no_monster() {
    let folder = with_table("workbook.xlsx");
    folder.write("words.csv", "a,b\nc,d\n");
    for (flags, words) in [
        ("words.csv", &["words.csv", "no table"][..]),
        (
            "workbook.xlsx --sheet Monstres",
            &["did you mean \"Monsters\""],
        ),
        ("workbook.xlsx --key Nmae", &["did you mean \"Name\""]),
        ("words.csv --encoding klingon", &["unknown encoding"]),
        ("words.csv --sheet One", &["no workbook"]),
    ] {
        folder
            .run(&format!("new s.toml --from {flags}"))
            .refused(words);
        assert!(!folder.path("s.toml").exists());
    }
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
fn a_slip_in_the_mapping_names_its_line_and_the_cure() {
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
fn a_workbook_keeps_dates_out_and_survives_a_far_cell() {
    let text = |cell: &str, text: &str| {
        format!(r#"<c r="{cell}" t="inlineStr"><is><t>{text}</t></is></c>"#)
    };
    let rows = [
        [text("B2", "name"), text("C2", "life")].concat(),
        text("B3", "Imp") + r#"<c r="C3"><v>55.00000000000001</v></c>"#,
        text("B4", "Elf") + r#"<c r="C4" s="1"><v>45293</v></c>"#,
        text("XFD1048576", "stray"),
    ];
    let folder = Folder::with(
        "m.xlsx",
        workbook(&rows.map(|row| format!("<row>{row}</row>")).concat()),
    );
    let fight = |key: &str| {
        check(
            &folder,
            &format!("array = ['{key}']\nbestiary = {{ file = 'm.xlsx', extends = 'Base' }}"),
        )
    };
    assert_eq!(column(&fight("Imp").json(), "life"), json!([55]));
    fight("Elf").refused(&["m.xlsx, sheet \"One\", row 4, column C", "date"]);
}

proptest! {
    #![proptest_config(random::seeded(60))]

    #[test]
    fn any_table_gives_a_scenario_that_loads_or_a_refusal(
        header in prop::collection::vec("name|hp|HP|atk|weapon|extends|cargo|life|x|", 1..6),
        rows in prop::collection::vec(prop::collection::vec("Imp|imp|Rabbit|Hero|[0-9]{1,2}|2d6|-|\"a\nb\"|9 \\(x\\)|", 1..7), 0..6),
    ) {
        let lines: Vec<String> = [header].into_iter().chain(rows).map(|row| row.join(",")).collect();
        let folder = Folder::with("t.csv", lines.join("\n"));
        let ran = folder.run("new s.toml --from t.csv");
        prop_assert!(ran.status == Some(0) || (ran.status == Some(2) && ran.err.contains("t.csv")), "{}", ran.err);
        prop_assert_eq!(folder.run("sim s.toml --runs 5 --max-turns 9").status, ran.status);
    }

    #[test]
    fn a_damaged_workbook_is_read_or_refused(at in any::<prop::sample::Index>(), byte: u8) {
        let mut bytes = std::fs::read(project("tests/data/tables/workbook.xlsx")).unwrap();
        let at = at.index(bytes.len());
        bytes[at] = byte;
        let ran = Folder::with("t.xlsx", bytes).run("new s.toml --from t.xlsx");
        prop_assert!(matches!(ran.status, Some(0 | 2)) && !ran.err.contains("panicked"), "{}", ran.err);
    }
}
