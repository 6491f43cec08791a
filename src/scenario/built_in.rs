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
static BATTLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/battles");
static FOLDERS: [&Dir; 3] = [&EXAMPLES, &CAMPAIGN, &BATTLES];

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

fn names_in(folder: &'static Dir) -> Vec<&'static str> {
    embedded(folder).into_iter().map(|(name, _)| name).collect()
}

/// The names of the built-in scenarios that are neither levels nor battles.
pub(crate) fn example_names() -> Vec<&'static str> {
    names_in(&EXAMPLES)
}

/// The names of the campaign's levels, in order.
pub(crate) fn level_names() -> Vec<&'static str> {
    names_in(&CAMPAIGN)
}

/// The names of the battles to command, in order.
pub(crate) fn battle_names() -> Vec<&'static str> {
    names_in(&BATTLES)
}

/// The name of every built-in scenario.
pub(crate) fn built_in_names() -> Vec<&'static str> {
    FOLDERS.into_iter().flat_map(names_in).collect()
}

pub(super) fn scenario_text(name: &str) -> Option<&'static str> {
    let mut files = FOLDERS.into_iter().flat_map(embedded);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Side;
    use crate::scenario::Scenario;
    use crate::war::{Plan, War};

    #[test]
    fn no_two_built_ins_share_a_name() {
        let names = built_in_names();
        assert_eq!(HashSet::<&&str>::from_iter(&names).len(), names.len());
    }

    #[test]
    fn each_battle_has_a_few_regiments_and_its_plan_takes_three_to_eight_minutes() {
        let mut largest = 0;
        for name in battle_names() {
            let battle = Scenario::built_in(name).unwrap();
            let armies = battle.armies.as_ref().unwrap();
            let regiments = armies.regiments[Side::Hero as usize].len();
            assert!((3..=8).contains(&regiments), "{name}");
            assert!(battle.blueprint.story.is_some() && battle.blueprint.tip.is_some());
            largest = largest.max(armies.counts().iter().sum::<u64>());

            let planned = battle.with_expected_orders(&battle.war_expectations[0]);
            let planned = planned.unwrap();
            assert_eq!(planned.war_warnings(), [""; 0]);
            let mut war = War::muster(&Plan::of_regiments(planned, 1).unwrap()).unwrap();
            while !war.is_over() {
                war.tick();
            }
            let seconds = war.census().tick / u64::from(armies.pace.unwrap());
            assert!((180..=480).contains(&seconds), "{name}: {seconds} seconds");
        }
        assert!(largest >= 100_000);
    }
}
