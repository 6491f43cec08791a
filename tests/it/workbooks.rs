//! A workbook reads as it shows.

use std::io::Write;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::random;
use crate::support::{Folder, Ran, project};
use crate::tables::{check, column, with_table};

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// An `.xlsx` of one sheet, from cells as the file format writes them. Style 1 is a date.
fn xlsx(rows: &[String], calculation: &str) -> Vec<u8> {
    let rows: String = rows
        .iter()
        .map(|cells| format!("<row>{cells}</row>"))
        .collect();
    let sheets = r#"<sheets><sheet name="One" sheetId="1" r:id="a"/></sheets>"#;
    zipped(&[
        (
            "_rels/.rels",
            r#"<Relationships><Relationship Type="/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#,
        ),
        (
            "xl/workbook.xml",
            &format!("<workbook>{sheets}{calculation}</workbook>"),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            r#"<Relationships><Relationship Id="a" Type="/worksheet" Target="worksheets/1.xml"/></Relationships>"#,
        ),
        (
            "xl/styles.xml",
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#,
        ),
        (
            "xl/worksheets/1.xml",
            &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ),
    ])
}

fn xlsx_text(cell: &str, text: &str) -> String {
    format!(r#"<c r="{cell}" t="inlineStr"><is><t>{text}</t></is></c>"#)
}

/// Checks a fight against one row.
fn fight(folder: &Folder, file: &str, key: &str) -> Ran {
    check(
        folder,
        &format!("array = ['{key}']\nbestiary = {{ file = '{file}', extends = 'Base' }}"),
    )
}

fn stat(ran: Ran, key: &str) -> Value {
    column(&ran.json(), key)[0].clone()
}

#[test]
fn a_date_is_a_key_but_no_stat_and_a_far_cell_costs_nothing() {
    let rows = [
        xlsx_text("B2", "name") + &*xlsx_text("C2", "life"),
        xlsx_text("B3", "Imp") + r#"<c r="C3"><v>55.00000000000001</v></c>"#,
        xlsx_text("B4", "Elf") + r#"<c r="C4" s="1"><v>45293</v></c>"#,
        r#"<c r="B5" s="1"><v>45293</v></c><c r="C5"><v>8</v></c>"#.into(),
        xlsx_text("XFD1048576", "stray"),
    ];
    let folder = Folder::with("m.xlsx", xlsx(&rows, ""));
    assert_eq!(stat(fight(&folder, "m.xlsx", "Imp"), "life"), 55);
    assert_eq!(stat(fight(&folder, "m.xlsx", "2024-01-02"), "life"), 8);
    fight(&folder, "m.xlsx", "Elf").refused(&["m.xlsx, sheet \"One\", row 4, column C", "date"]);
}

#[test]
fn a_formula_without_its_value_is_a_bad_cell() {
    let advice = "open the workbook";
    fight(&with_table("formulas.xlsx"), "formulas.xlsx", "Orc Chief")
        .refused(&["row 3, column C", advice]);
    fight(&with_table("mixed.xls"), "mixed.xls", "Imp").refused(&["row 4, column C", advice]);

    let rows = [
        xlsx_text("A1", "name") + &*xlsx_text("B1", "life") + &*xlsx_text("C1", "weapon"),
        xlsx_text("A2", "Imp") + r#"<c r="B2"><v>5</v></c><c r="C2"><f>B2-5</f><v>0</v></c>"#,
        xlsx_text("A3", "Elf") + r#"<c r="B3"><v>5</v></c><c r="C3" t="str"><f>""</f><v></v></c>"#,
    ];
    let saved = Folder::with("m.xlsx", xlsx(&rows, ""));
    assert_eq!(fight(&saved, "m.xlsx", "Imp").err, "");
    let scripted = Folder::with("m.xlsx", xlsx(&rows, r#"<calcPr fullCalcOnLoad="1"/>"#));
    fight(&scripted, "m.xlsx", "Imp").refused(&["row 2, column C", advice]);
}

#[test]
fn each_merged_cell_has_the_value() {
    for (file, key) in [("merged.xlsx", "Goblin"), ("mixed.xls", "Elf")] {
        assert_eq!(
            stat(fight(&with_table(file), file, key), "strength"),
            5,
            "{file}"
        );
    }
}

#[test]
fn a_percentage_is_no_fraction() {
    for (file, key, shown) in [
        ("percent.xlsx", "Orc", "\"100%\""),
        ("percent.xlsb", "Orc", "\"100%\""),
        ("mixed.xls", "Ox", "\"100%\""),
        ("mixed.xls", "Elk", "\"200%\""),
    ] {
        let ran = fight(&with_table(file), file, key);
        assert!(
            ran.err.starts_with("error") && ran.err.lines().next().unwrap().contains(shown),
            "{}",
            ran.err
        );
    }
}

#[test]
fn a_visible_sheet_comes_before_a_hidden_one() {
    let folder = with_table("hidden.xlsx");
    let ran = fight(&folder, "hidden.xlsx", "Orc");
    assert_eq!(ran.err, "");
    assert_eq!(stat(ran, "life"), 35);

    folder.run("new n.toml --from hidden.xlsx").ok();
    assert_eq!(stat(folder.run("check n.toml --json"), "life"), 35);
}

#[test]
fn a_workbook_that_cant_be_read_says_why() {
    with_table("far.xls")
        .run("new s.toml --from far.xls")
        .refused(&["far.xls", "stray cell"]);
    with_table("workbook.xlsx")
        .run("new s.toml --from workbook.xlsx --sheet Zoo")
        .refused(&["\"Monsters\""]);

    let truncated = zipped(&[("content.xml", "<table:table><table:table-row>")]);
    Folder::with("m.ods", truncated)
        .run("new s.toml --from m.ods")
        .refused(&["m.ods", "ends within a sheet"]);
}

#[test]
fn an_open_document_reads_as_it_shows() {
    let text = |text: &str| {
        format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        )
    };
    let number =
        |attributes: &str| format!(r#"<table:table-cell office:value-type="float" {attributes}/>"#);
    let row = |cells: &[String]| format!("<table:table-row>{}</table:table-row>", cells.concat());
    let header = row(&[text("name"), text("life"), text("strength")]);
    let rows = [
        header.clone(),
        row(&[text("Tom<text:s/>&amp; Orc"), number(r#"office:value="20""#), number(r#"office:value="5" table:number-rows-spanned="2""#)]),
        row(&[text("Elf"), number(r#"office:value="9""#), "<table:covered-table-cell/>".into()]),
        row(&[text("Elk"), number(r#"office:value="7" table:number-columns-repeated="2""#)]),
        row(&[text("Ox"), r#"<table:table-cell office:value-type="percentage" office:value="1"/>"#.into()]),
        row(&[text("Imp"), r#"<table:table-cell table:formula="of:=[.B2]"/>"#.into()]),
        r#"<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>"#.into(),
        row(&[r#"<table:table-cell table:number-columns-repeated="16000"/>"#.into(), text("stray")]),
    ];
    let content = format!(
        r#"<office:document-content>
        <style:style style:name="gone"><style:table-properties table:display="false"/></style:style>
        <table:table table:name="Old" table:style-name="gone">{header}</table:table>
        <table:table table:name="New">{}</table:table>
        </office:document-content>"#,
        rows.concat()
    );
    let folder = Folder::with("m.ods", zipped(&[("content.xml", &content)]));

    let scenario =
        "array = ['Tom & Orc', 'Elf', 'Elk']\nbestiary = { file = 'm.ods', extends = 'Base' }";
    let checked = check(&folder, scenario).json();
    assert_eq!(column(&checked, "life"), json!([20, 9, 7]));
    assert_eq!(column(&checked, "strength"), json!([5, 5, 7]));
    for (index, cause) in ["\"100%\"", "no stored value", "row 1000007"]
        .into_iter()
        .enumerate()
    {
        assert!(
            checked["skipped"][index].as_str().unwrap().contains(cause),
            "{checked}"
        );
    }
}

proptest! {
    #![proptest_config(random::seeded(60))]

    #[test]
    fn a_damaged_workbook_is_read_or_refused(at in any::<prop::sample::Index>(), byte: u8) {
        let mut bytes = std::fs::read(project("tests/data/tables/workbook.xlsx")).unwrap();
        let at = at.index(bytes.len());
        bytes[at] = byte;
        let ran = Folder::with("t.xlsx", bytes).run("new s.toml --from t.xlsx");
        prop_assert!(matches!(ran.status, Some(0 | 2)) && !ran.err.contains("panicked"), "{}", ran.err);
    }
}
