//! A draft's story, creatures, goal and orders, as they come back from its file.

use super::{EntryPlace, RegimentPlace, WarDraft};
use crate::rules::{Effect, Move, Side, Stat};
use crate::scenario::terrain::Area;
use crate::scenario::{Melee, Scenario};

const HEROES: RegimentPlace = RegimentPlace {
    side: Side::Hero,
    index: 0,
};
const ARRAYS: RegimentPlace = RegimentPlace {
    side: Side::Array,
    index: 0,
};
const HERO: EntryPlace = EntryPlace {
    regiment: HEROES,
    index: 0,
};
const FOE: EntryPlace = EntryPlace {
    regiment: ARRAYS,
    index: 0,
};

fn draft_of(name: &str) -> WarDraft {
    let scenario = Scenario::built_in(name).unwrap();
    let counts = scenario
        .armies
        .as_ref()
        .map_or([20, 20], |armies| armies.counts());
    WarDraft::new(&scenario, counts, None).unwrap()
}

#[test]
fn a_battle_keeps_its_briefing_zone_and_pace_in_its_file_and_when_stored() {
    let battle = Scenario::built_in("1-pass").unwrap();
    let stored = serde_json::to_string(&draft_of("1-pass")).unwrap();
    let draft: WarDraft = serde_json::from_str(&stored).unwrap();
    let written = draft.to_scenario().unwrap();

    assert_eq!(written.blueprint.story, battle.blueprint.story);
    assert_eq!(written.blueprint.tip, battle.blueprint.tip);
    let [written, battle] = [written, battle].map(|scenario| scenario.armies.unwrap());
    assert_eq!((written.zone, written.pace), (battle.zone, battle.pace));
}

#[test]
fn a_cleared_field_keeps_no_story_and_has_the_duel_of_its_new_regiments() {
    let mut draft = draft_of("siege");
    draft.clear();
    draft.enlist(Side::Hero, "Ranger", Area([0..5, 0..5]));
    draft.enlist(Side::Array, "Troll", Area([9..14, 0..5]));

    let stored = serde_json::to_string(&draft).unwrap();
    let read: WarDraft = serde_json::from_str(&stored).unwrap();
    let written = read.to_scenario().unwrap();
    assert_eq!(written.name(), "Untitled");
    assert_eq!(written.blueprint.story, None);
    assert_eq!(&*written.hero.name, "Ranger");
    let foes: Vec<&str> = written.foes().map(|foe| &*foe.name).collect();
    assert_eq!(foes, ["Troll"]);
}

#[test]
fn a_stat_or_a_trait_changes_for_one_regiment_alone() {
    let mut draft = draft_of("siege");
    draft.set_stat(HERO, Stat::Life, 999).unwrap();
    draft.set_trait(HERO, "blow", "3d6").unwrap();

    let written = draft.to_scenario().unwrap();
    let blow = written
        .rulebook()
        .traits
        .iter()
        .position(|key| key == "blow");
    let figures = |index: usize| {
        let regiment = &written.armies.as_ref().unwrap().regiments[0][index];
        let knight = &regiment.groups[0].creature;
        (
            knight.stats.life,
            knight.profile.traits[blow.unwrap()].to_string(),
        )
    };
    assert_eq!(figures(0), (999, "3d6".into()));
    assert_eq!(figures(1).0, 60);
    assert_ne!(figures(1).1, "3d6");
}

#[test]
fn a_classic_creature_gets_a_move_with_a_range_a_blast_and_a_formula() {
    let mut draft = draft_of("scuba");
    assert_eq!(draft.armies.melee, Melee::Turns);
    draft.add_move(HERO).unwrap();
    draft.add_move(FOE).unwrap();
    draft.drop_move(FOE, Move::Retaliate).unwrap();
    draft.add_trait("cover").unwrap();
    let shot = draft.library.move_id("shot_2").unwrap();
    draft.set_reach(shot, 30, 2).unwrap();
    draft
        .set_formula(shot, Effect::Damage, "d8 - target.cover")
        .unwrap();

    let written = draft.to_scenario().unwrap();
    let [heroes, arrays] = &written.armies.as_ref().unwrap().regiments;
    let moves = &heroes[0].groups[0].creature.profile.moves;
    assert_eq!(written.rulebook().longest_range(moves), 10);
    let [shot] = *arrays[0].groups[0].creature.profile.moves else {
        panic!("the foe has one move");
    };
    let rule = written.rulebook().rule(shot);
    assert_eq!((rule.range, rule.blast), (30, 2));
    assert!(draft.to_toml().contains("d8 - target.cover"));
}

#[test]
fn a_change_that_is_refused_says_why_and_leaves_the_draft() {
    let mut draft = draft_of("siege");
    let before = draft.clone();
    let attack = draft.library.move_id("attack").unwrap();
    for (refusal, cause) in [
        (draft.set_trait(HERO, "blow", "1-6"), "d6"),
        (draft.set_trait(HERO, "ac", "tough"), "tough"),
        (draft.set_formula(attack, Effect::Damage, "blw"), "blow"),
        (draft.add_trait("life"), "life"),
        (draft.add_trait("ac"), "ac"),
        (draft.drop_move(HERO, attack), "always play"),
        (draft.drop_move(FOE, attack), "moves"),
        (draft.order_march(HEROES, [80, 33]), "in water"),
    ] {
        let error = refusal.unwrap_err();
        assert!(error.cause().contains(cause), "{cause}: {error}");
    }
    assert!(draft == before);
}

#[test]
fn orders_by_the_mouse_follow_one_another_up_to_the_limit() {
    let mut draft = draft_of("1-pass");
    draft.order_march(HEROES, [50, 50]).unwrap();
    draft.order_march(HEROES, [80, 50]).unwrap();
    assert_eq!(draft.orders_text(HEROES), "go 50,50; go 80,50; hold");
    draft.order_attack(HEROES, ARRAYS).unwrap();
    assert_eq!(
        draft.orders_text(HEROES),
        "go 50,50; go 80,50; attack Warm-up Act"
    );

    let taken = (0..40).filter(|_| draft.order_march(HEROES, [50, 50]).is_ok());
    assert_eq!(taken.count(), 28);
    assert!(draft.to_scenario().is_ok());
}

#[test]
fn a_goal_that_is_drawn_can_be_met() {
    let mut draft = draft_of("1-pass");
    for area in [Area([100..140, 0..30]), Area([100..103, 50..53])] {
        draft.place_goal(area.clone());
        let written = draft.to_scenario().unwrap();
        assert_eq!(written.armies.unwrap().goal.unwrap().area, area);
    }
}
