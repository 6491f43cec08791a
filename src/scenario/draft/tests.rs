//! Drafts of every built-in scenario, held to the scenarios that they came from.

use super::war_draft::{RegimentPlace, WarDraft};
use crate::rules::Side;
use crate::scenario::terrain::Tile;
use crate::scenario::{Armies, Creature, Scenario, built_in_names};
use crate::war::{Plan, War};

fn built_ins() -> Vec<Scenario> {
    let names = built_in_names().into_iter();
    names
        .map(|name| Scenario::built_in(name).unwrap())
        .collect()
}

fn checksum(scenario: Scenario) -> u64 {
    let mut war = War::muster(&Plan::of_regiments(scenario, 1).unwrap()).unwrap();
    war.tick_while(90, |_| true);
    war.checksum()
}

#[test]
fn an_untouched_draft_is_the_same_duel_and_the_same_war() {
    for scenario in built_ins() {
        let counts = scenario.armies.as_ref().map_or([50, 7], Armies::counts);
        let mut draft = WarDraft::new(&scenario, counts, None).unwrap();
        draft.refine();

        let written = draft.to_scenario().unwrap();
        let name = scenario.name().to_owned();
        assert_eq!(written.fingerprint(), scenario.fingerprint(), "{name}");
        if scenario.armies.is_some() {
            assert_eq!(checksum(written), checksum(scenario), "{name}");
        }
    }
}

fn assert_joins(mut draft: WarDraft, source: &Scenario, creature: &Creature, side: Side) {
    let key = source.key_of(creature);
    if let Err(error) = draft.adopt(source, creature) {
        panic!("{key} in {}: {error}", draft.name);
    }
    draft.recruit(RegimentPlace { side, index: 0 }, key);

    let armies = draft.to_scenario().unwrap().armies.unwrap();
    let regiment = &armies.regiments[side as usize][0];
    let joined = &regiment.groups.last().unwrap().creature;
    assert_eq!(joined.stats, creature.stats);
    assert_eq!(joined.profile.moves.len(), creature.profile.moves.len());
}

#[test]
fn any_built_in_creature_joins_a_war_of_either_kind_of_rules() {
    for host in ["ford", "brawl"] {
        let draft = WarDraft::new(&Scenario::open(host).unwrap(), [10, 10], None).unwrap();
        let known = &draft.library.catalogue;
        for source in built_ins() {
            for side in Side::BOTH {
                for creature in source.recruits(side) {
                    if known.find_folded(source.key_of(&creature)).is_err() {
                        assert_joins(draft.clone(), &source, &creature, side);
                    }
                }
            }
        }
    }
}

#[test]
fn a_stored_draft_comes_back_the_same_even_if_it_cannot_be_played() {
    for scenario in built_ins() {
        let mut draft = WarDraft::new(&scenario, [50, 7], Some("no such move")).unwrap();
        draft.paint([3.0, 3.0], 2.0, Tile::Water);
        draft.name.clear();
        for index in (0..draft.armies.regiments[Side::Array as usize].len()).rev() {
            let side = Side::Array;
            draft.remove(RegimentPlace { side, index });
        }
        assert!(draft.to_scenario().is_err());

        let text = serde_json::to_string(&draft).unwrap();
        let read: WarDraft = serde_json::from_str(&text).unwrap();
        assert_eq!(read.armies, draft.armies, "{}", scenario.name());
        assert_eq!(read.to_toml(), draft.to_toml());
    }
}

#[test]
fn a_stored_draft_that_no_tool_could_make_is_refused() {
    let draft = WarDraft::new(&Scenario::open("brawl").unwrap(), [5, 5], None).unwrap();
    for (pointer, value, cause) in [
        ("/size/0", "0", "width and height"),
        ("/terrain", r#""?""#, "no tile"),
        ("/heroes/0/at/0", "4294967295", "not on the field"),
        ("/arrays/0/at/3", "0", "not on the field"),
        ("/heroes/0/count", "0", "count"),
        ("/heroes/0/creatures", "[]", "one hero"),
        ("/library/hero", r#""Nobody""#, "Nobody"),
    ] {
        let mut stored = serde_json::to_value(&draft).unwrap();
        *stored.pointer_mut(pointer).unwrap() = serde_json::from_str(value).unwrap();
        let error = serde_json::from_value::<WarDraft>(stored).err().unwrap();
        assert!(error.to_string().contains(cause), "{pointer}: {error}");
    }
}

#[test]
fn awkward_names_and_any_size_come_back_from_the_text() {
    let text = r#"
        name = 'a "b"\'
        array = [{ creature = 'x.y z', life = 7, count = 2 }]
        creatures.'x.y z' = { extends = 'Dragon', name = "\u0007'" }
        creatures.Rabbit = { extends = 'Rabbit', life = 3 }"#;
    let scenario = Scenario::from_toml(text).unwrap();
    for counts in [[1, 1], [1_000, 3], [77, 10_000_000]] {
        let draft = WarDraft::new(&scenario, counts, Some("bomb\nsword")).unwrap();
        let written = draft.to_scenario().unwrap();
        assert_eq!(written.name(), scenario.name());
        assert_eq!(written.fingerprint(), scenario.fingerprint());
        assert_eq!(written.armies.unwrap().counts(), counts);
    }
}
