//! No file, however mangled, makes the program panic or hang.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::random;
use crate::support::{Folder, data};

const SPLINTERS: [&str; 24] = [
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

/// A sound file with a few stretches replaced.
fn mangled(sound: String) -> impl Strategy<Value = Vec<u8>> {
    let splinter = prop_oneof![4 => select(&SPLINTERS[..]).prop_map(|text| text.as_bytes().to_vec()), 1 => prop::collection::vec(any::<u8>(), 0..3)];
    prop::collection::vec((any::<Index>(), 0..4_usize, splinter), 1..4).prop_map(move |edits| {
        let mut bytes = sound.clone().into_bytes();
        for (at, length, splinter) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..(at + length).min(bytes.len()), splinter);
        }
        bytes
    })
}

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
    fn scenarios(bytes in mangled(include_str!("../../assets/scenarios/fighters.toml").into())) {
        survives(&bytes, "sim file --runs 20 --max-turns 50 --seed 1")?;
    }

    #[test]
    fn bestiaries(bytes in mangled("sep=,\ncreature,extends,life,strength,charisma,cargo\nOgre,,\"1,200\",33.0,9,Carrot|Carrot\nImp,Ogre,5,,,\n".into())) {
        survives(&bytes, "check sheet.toml")?;
    }

    #[test]
    fn strategies(bytes in mangled("lettuce if foe == \"Dragon\" and life < 50; sword if foe_digit >= 5 # why\nbomb".into())) {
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
