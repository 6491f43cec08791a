//! The scenarios and creatures that are built into the program.

use std::collections::HashSet;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::blueprint::Definition;
use super::key::Key;
use super::toml_file::{Reader, TOP_KEYS};
use crate::input::folded;

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/scenarios");
static CAMPAIGN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/campaign");

/// These and the campaign's names always mean the built-in, as scripts rely on. Any other gives way to a user's file.
const WIN_OVER_FILES: [&str; 4] = ["classic", "fighters", "scuba", "skirmish"];

/// Starts the key under which a replaced built-in lives on as its replacement's parent.
pub(crate) const REPLACED: &str = "built-in ";

pub(super) static BUILT_IN_CREATURES: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let blueprint = Reader::with_rules(include_str!("../../assets/bestiary.toml"), &TOP_KEYS)
        .and_then(|(reader, table)| reader.scenario(&table, "built-in"))
        .expect("the embedded bestiary is valid");
    let unplaced = |creature: Definition| Definition {
        key: Key::new(&creature.key.text),
        ..creature
    };
    blueprint.creatures.into_iter().map(unplaced).collect()
});

/// Each file's name, less `.toml`, and its text.
fn embedded(folder: &'static Dir) -> Vec<(&'static str, &'static str)> {
    let mut files = Vec::new();
    for file in folder.files() {
        let path = file.path().to_str().expect("its name is ASCII");
        if let Some(name) = path.strip_suffix(".toml") {
            files.push((name, file.contents_utf8().expect("it is UTF-8")));
        }
    }
    files.sort_unstable();
    files
}

/// The names of the built-in scenarios outside the campaign.
pub(crate) fn example_names() -> Vec<&'static str> {
    embedded(&EXAMPLES)
        .into_iter()
        .map(|(name, _)| name)
        .collect()
}

/// The names of the campaign's levels, in order.
pub(crate) fn level_names() -> Vec<&'static str> {
    embedded(&CAMPAIGN)
        .into_iter()
        .map(|(name, _)| name)
        .collect()
}

pub(super) fn scenario_text(name: &str) -> Option<&'static str> {
    let mut files = [&EXAMPLES, &CAMPAIGN].into_iter().flat_map(embedded);
    let (_, text) = files.find(|&(known, _)| known == name)?;
    Some(text)
}

pub(super) fn wins_over_files(name: &str) -> bool {
    WIN_OVER_FILES.contains(&name) || level_names().contains(&name)
}

/// Whether reading any file would add it.
pub(super) fn is_built_in(creature: &Definition) -> bool {
    let key = Key::new(creature.key.text.trim_start_matches(REPLACED));
    BUILT_IN_CREATURES.contains(&Definition {
        key,
        ..creature.clone()
    })
}

/// Puts the built-in creatures before a file's own, but for those that it replaces.
pub(super) fn add_built_ins(creatures: &mut Vec<Definition>) {
    let mut all = Vec::with_capacity(BUILT_IN_CREATURES.len() + creatures.len());
    // A table's `dragon` stands in the place of the built-in `Dragon`.
    let from_tables = creatures
        .iter()
        .filter(|creature| creature.key.spot.table_row().is_some());
    let listed: HashSet<String> = from_tables
        .map(|creature| folded(&creature.key.text))
        .collect();
    for built_in in BUILT_IN_CREATURES.iter() {
        let Some(replacement) = creatures.iter_mut().find(|own| own.key == built_in.key) else {
            if !listed.contains(&folded(&built_in.key.text)) {
                all.push(built_in.clone());
            }
            continue;
        };
        if let Some(parent) = &mut replacement.extends
            && *parent == built_in.key
        {
            parent.text.insert_str(0, REPLACED);
            all.push(Definition {
                key: Key::new(&parent.text),
                ..built_in.clone()
            });
        }
    }
    all.append(creatures);
    *creatures = all;
}
