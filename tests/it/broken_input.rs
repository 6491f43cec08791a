//! No file, however mangled, makes the program panic or hang.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::random;
use crate::support::{Folder, data};

/// Text that is likely to trip a parser.
const REPLACEMENTS: [&str; 24] = [
    "\"",
    "'",
    "[",
    "]",
    "{",
    "}",
    ",",
    ";",
    "=",
    "\n",
    "\r",
    "\0",
    "-",
    "0",
    "9",
    "1000000",
    "4294967296",
    "18446744073709551615",
    "1e999",
    "é",
    "\u{FEFF}",
    "“",
    ".",
    "null",
];

const SOUND_BESTIARY: &str = "\
sep=,
creature,extends,life,strength,charisma,cargo
Ogre,,\"1,200\",33.0,9,Carrot|Carrot
Imp,Ogre,5,,,
";
const SOUND_SCENARIO: &str = include_str!("../../assets/scenarios/fighters.toml");
const SOUND_STRATEGY: &str =
    "lettuce if foe == \"Dragon\" and life < 50; sword if foe_digit >= 5 # why\nbomb";

/// A sound file with a few stretches replaced.
fn mangled(sound: String) -> impl Strategy<Value = Vec<u8>> {
    let replacement = prop_oneof![
        4 => select(&REPLACEMENTS[..]).prop_map(|text| text.as_bytes().to_vec()),
        1 => prop::collection::vec(any::<u8>(), 0..3),
    ];
    let edit = (any::<Index>(), 0..4_usize, replacement);
    prop::collection::vec(edit, 1..4).prop_map(move |edits| {
        let mut bytes = sound.clone().into_bytes();
        for (place, length, replacement) in edits {
            let start = place.index(bytes.len() + 1);
            let end = (start + length).min(bytes.len());
            bytes.splice(start..end, replacement);
        }
        bytes
    })
}

/// Runs a command in a folder where `file` holds these bytes.
fn survives(bytes: &[u8], command: &str) -> Result<(), TestCaseError> {
    let folder = Folder::with("file", bytes);
    folder.write(
        "sheet.toml",
        "bestiary = 'file'\narray = ['Imp']\nitems.Carrot.life = 1",
    );
    let ran = folder.run(command);
    let is_clear_refusal =
        ran.status == Some(2) && ran.err.contains("error: ") && ran.err.len() < 1_000;
    prop_assert!(
        ran.status == Some(0) || is_clear_refusal,
        "{:?}: {}",
        ran.status,
        ran.err
    );
    Ok(())
}

proptest! {
    #![proptest_config(random::seeded(120))]

    #[test]
    fn scenarios(bytes in mangled(SOUND_SCENARIO.into())) {
        survives(&bytes, "sim file --runs 20 --max-turns 50 --seed 1")?;
    }

    #[test]
    fn bestiaries(bytes in mangled(SOUND_BESTIARY.into())) {
        survives(&bytes, "check sheet.toml")?;
    }

    #[test]
    fn strategies(bytes in mangled(SOUND_STRATEGY.into())) {
        survives(&bytes, "sim scuba --strategy @file --runs 20 --max-turns 50 --seed 1")?;
    }

    #[test]
    fn rolls(bytes in mangled("3 0 1 16\n4 0 0 0\n80 0".into())) {
        survives(&bytes, "play scuba --rolls file --strategy bomb")?;
    }

    #[test]
    fn saves(bytes in mangled(data("format-1/save.json"))) {
        survives(&bytes, "replay file")?;
    }

    #[test]
    fn shards(bytes in mangled(data("format-1/shard.json"))) {
        survives(&bytes, "merge file")?;
    }
}
