//! `tune --write` changes the value and no other byte.

use encoding_rs::{Encoding, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use crate::support::{Folder, as_saved, utf16};

/// The file after `stat` is tuned to 7.
#[track_caller]
fn tuned(folder: &Folder, file: impl AsRef<[u8]>, stat: &str) -> Vec<u8> {
    folder.write("s.toml", file);
    let search = "--target 50% --tolerance 1 --runs 10 --max-turns 50 --seed 1";
    folder
        .run(&format!("tune s.toml --vary {stat}=7..7 {search} --write"))
        .ok();
    std::fs::read(folder.path("s.toml")).unwrap()
}

fn encoded(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

#[test]
fn dotted_keys_and_comments_stay_put_however_the_file_is_saved() {
    let before = "\
creatures.Imp.life = 1_0 # déjà vu
# The ogre's
creatures.Ogre.extends = \"ScubaArgentine\"
array = ['Imp', 'Ogre']
creatures . Imp . strength=2
creatures.Imp.charisma = 0x10   # café
";
    let changes = [
        ("Imp.life", before.replace("1_0", "7")),
        ("Imp.charisma", before.replace("0x10", "7")),
        ("Imp.weapon", format!("{before}creatures.Imp.weapon = 7\n")),
        (
            "Ogre.life",
            before.replace("array", "creatures.Ogre.life = 7\narray"),
        ),
    ];
    for (stat, after) in changes {
        for (before, after) in as_saved(before).into_iter().zip(as_saved(&after)) {
            assert_eq!(tuned(&Folder::new(), before, stat), after, "{stat}");
        }
    }
}

#[test]
fn legacy_encodings_and_mixed_line_endings_are_kept() {
    for (encoding, words) in [
        (WINDOWS_1251, "Гоблин живёт в тёмной пещере"),
        (SHIFT_JIS, "ゴブリンは暗い洞窟に住んでいる。能力の表"),
    ] {
        let file = |life: u32| {
            let imp = format!("name = '{words}', life = {life}, strength = 1, charisma = 1");
            let text = format!("# {words}\r\narray = ['Imp']\ncreatures.Imp = {{ {imp} }}\r\n");
            encoded(encoding, &text)
        };
        assert_eq!(tuned(&Folder::new(), file(50), "Imp.life"), file(7));
    }
}

#[test]
fn a_new_key_is_written_in_the_form_of_its_table() {
    let extends = "extends = \"ScubaArgentine\"";
    // What is between the bars is added.
    for form in [
        format!(
            "[creatures.ScubaArgentine]\n  {extends} # kept\n|  life = 7\n|\n# next\n[items]\n"
        ),
        format!("[creatures]\nScubaArgentine = {{ {extends}|, life = 7| }}\n"),
        format!("[creatures]\nScubaArgentine.{extends}\n|ScubaArgentine.life = 7\n|"),
        format!("creatures = {{ ScubaArgentine.{extends}|, ScubaArgentine.life = 7| }}"),
    ] {
        let form = format!("array = ['ScubaArgentine']\n{form}");
        let before: String = form.split('|').step_by(2).collect();
        let after = tuned(&Folder::new(), before, "ScubaArgentine.life");
        assert_eq!(String::from_utf8(after).unwrap(), form.replace('|', ""));
    }
}

#[test]
fn a_new_table_is_ascii_where_the_encoding_is_a_guess() {
    let folder = Folder::with("lib.toml", "creatures.'Zoë'.extends = 'ScubaArgentine'");
    let text = "include = 'lib.toml'\narray = [\"Zo\\u00EB\"] # déjà vu\n";
    let before = encoded(WINDOWS_1252, text);
    let added = b"\n[creatures.\"Zo\\u00EB\"]\nextends = \"Zo\\u00EB\"\nlife = 7\n";
    assert_eq!(
        tuned(&folder, &before, "Zoë.life"),
        [&before[..], added].concat()
    );
}

#[test]
fn a_new_table_in_utf16_is_utf16() {
    let folder = Folder::with("lib.toml", "creatures.'Zoë'.extends = 'ScubaArgentine'");
    let before = "\u{FEFF}include = 'lib.toml'\r\narray = ['Zoë'] # 小鬼";
    let after = format!("{before}\r\n\r\n[creatures.\"Zoë\"]\r\nextends = \"Zoë\"\r\nlife = 7\r\n");
    let saved = |text: &str| utf16(text, u16::to_be_bytes);
    assert_eq!(tuned(&folder, saved(before), "Zoë.life"), saved(&after));
}
