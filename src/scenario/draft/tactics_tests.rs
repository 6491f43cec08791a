//! A war with every key, held to itself as it is drafted, edited, scaled and stored.

use super::war_draft::{RegimentPlace, WarDraft};
use crate::rules::Side;
use crate::scenario::terrain::{Area, Tile};
use crate::scenario::{Armies, Key, Melee, Order, OrderTask, Scenario, Until};

const WAR: &str = r#"
hero = "Soldier"
array = ["Soldier"]
rules = { magick = false }
traits = { zeal = 1 }
moves.fire = { range = 8, blast = 2, damage = "d6 + flank" }
creatures.Soldier = { life = 12, moves = ["fire"] }

[war]
size = [70, 20]
terrain = '."""\#é'
tiles.'"' = { name = "Hill", slow = 2, traits = { zeal = 2 } }
tiles.'\' = { look = "road" }
tiles."é" = { name = "Bog", slow = 8 }
limit = { ticks = 1500, winner = "heroes" }
goal = { side = "arrays", at = [0, 10, 5, 5], count = 25 }

[[war.heroes]]
name = "Riders"
count = 99
at = [0, 0, 10, 10]
speed = 0.125
facing = "south"
morale = 60
vital = true
orders = "hold until Pikes engaged; go 49,19 until tick 40; attack Bows until enemy within 3; attack Soldier"

[[war.heroes]]
name = "Pikes"
count = 1
at = [0, 0, 1, 1]
arrives = 10

[[war.arrays]]
name = "Bows"
count = 50
at = [30, 0, 10, 10]

[[war.arrays]]
count = 50
at = [30, 10, 10, 10]
orders = "attack Riders until lost 5%"
"#;

const PIKES: RegimentPlace = RegimentPlace {
    side: Side::Hero,
    index: 1,
};
const BOWS: RegimentPlace = RegimentPlace {
    side: Side::Array,
    index: 0,
};

fn draft_at(counts: [u64; 2]) -> WarDraft {
    WarDraft::new(&Scenario::from_toml(WAR).unwrap(), counts, None).unwrap()
}

fn draft() -> WarDraft {
    draft_at([100, 100])
}

fn saved(draft: &WarDraft) -> Armies {
    draft.to_scenario().unwrap().armies.unwrap()
}

fn riders_orders(draft: &WarDraft) -> String {
    let armies = saved(draft);
    Order::list_text(&armies.regiments[0][0].orders, &|place| {
        armies.name_at(place)
    })
}

/// All but its creatures, which can't be compared.
fn layout<T>(armies: &Armies<T>) -> Armies<()> {
    let regiments = armies.regiments.each_ref().map(|regiments| {
        regiments
            .iter()
            .map(|regiment| regiment.with_groups(Vec::new()))
            .collect()
    });
    armies.with_regiments(regiments)
}

#[test]
fn every_key_comes_back_from_the_file_and_from_the_store() {
    let scenario = Scenario::from_toml(WAR).unwrap();
    let stored = serde_json::to_string(&draft()).unwrap();
    for draft in [draft(), serde_json::from_str(&stored).unwrap()] {
        let written = draft.to_scenario().unwrap();
        assert_eq!(written.rulebook(), scenario.rulebook());
        assert_eq!(
            layout(&saved(&draft)),
            layout(scenario.armies.as_ref().unwrap())
        );
    }
}

#[test]
fn a_scenario_with_no_war_is_drafted_in_turns_if_it_can_be() {
    let melee_of =
        |scenario: &Scenario| saved(&WarDraft::new(scenario, [5, 5], None).unwrap()).melee;
    assert_eq!(melee_of(&Scenario::open("fighters").unwrap()), Melee::Turns);

    let archers = Scenario::from_toml(WAR.split_once("[war]").unwrap().0).unwrap();
    let refusal = archers.check_fit_for_turns().unwrap_err().to_string();
    assert!(
        refusal.contains("line 6") && refusal.contains("[war]"),
        "{refusal}"
    );
    assert_eq!(melee_of(&archers), Melee::Together);
}

#[test]
fn orders_follow_their_regiments_through_edits() {
    let mut draft = draft();
    draft.enlist(Side::Hero, "Soldier", Area([10..15, 0..5]));
    draft.regiment_mut(BOWS).name = Key::new("until; 'then'");
    draft.regiment_mut(PIKES).name = Key::new("");
    assert_eq!(
        riders_orders(&draft),
        "hold until Soldier 3 engaged; go 49,19 until tick 40; \
         attack 'until; ''then''' until enemy within 3; attack Soldier"
    );

    draft.remove(PIKES);
    draft.remove(BOWS);
    assert_eq!(
        riders_orders(&draft),
        "hold; go 49,19 until tick 40; attack Soldier"
    );
}

#[test]
fn a_regiment_that_is_scaled_away_leaves_the_orders_that_name_it() {
    assert_eq!(
        riders_orders(&draft_at([10, 100])),
        "hold; go 49,19 until tick 40; attack Bows until enemy within 3; attack Soldier"
    );
}

#[test]
fn places_counts_and_times_scale_with_the_war() {
    let armies = saved(&draft_at([400, 200]));
    let goal = armies.goal.as_ref().unwrap();
    assert_eq!(
        (goal.area.corner_and_size(), goal.count),
        ([0, 20, 10, 10], 50)
    );
    assert_eq!(armies.limit.unwrap().ticks, 3_000);
    assert_eq!(armies.regiments[0][1].arrives, 20);

    let orders = &armies.regiments[0][0].orders;
    assert_eq!(orders[1].task, OrderTask::Go([99, 39]));
    assert_eq!(orders[1].until, Some(Until::Tick(80)));
    assert_eq!(orders[2].until, Some(Until::EnemyWithin(3)));
    assert_eq!(saved(&draft_at([100, 1])).goal.unwrap().count, 1);
}

/// A saved draft is checked again, so a place that had slid into the wall would be refused.
#[test]
fn a_place_beside_a_wall_stays_open_at_any_size() {
    let scenario = Scenario::from_toml(WAR).unwrap();
    let armies = scenario.armies.as_ref().unwrap();
    for count in (100..400).step_by(7) {
        let scaled = armies.with_counts([count, count]).unwrap();
        let OrderTask::Go(cell) = scaled.regiments[0][0].orders[1].task else {
            panic!("the second order is to go");
        };
        assert!(scaled.terrain.tiles[scaled.terrain.index_at(cell)].is_open());
        scaled.check_goal(scaled.goal.as_ref().unwrap()).unwrap();

        let mut draft = draft();
        draft.stretch([count as u32, 40]);
        assert_eq!(saved(&draft).goal.unwrap().area.0[1], 20..30);
    }
}

#[test]
fn the_ground_keeps_its_traits_through_painting_and_new_rules() {
    let mut draft = draft();
    let source =
        Scenario::from_toml("array = ['Orc']\ntraits.ac = 9\ncreatures.Orc.extends = 'Dragon'")
            .unwrap();
    draft.adopt(&source, &source.array[0].creature).unwrap();
    draft.paint([1.0, 1.0], 1.0, Tile::Own(0));

    let written = draft.to_scenario().unwrap();
    assert_eq!(written.rulebook().traits, ["ac", "zeal"]);
    let terrain = written.armies.unwrap().terrain;
    assert_eq!(terrain.kind_of(terrain.tiles[0]).unwrap().traits, [(1, 2)]);
}

#[test]
fn a_stored_draft_with_keys_that_lead_nowhere_is_refused() {
    for (pointer, value, cause) in [
        ("/tiles/0/traits/0/0", "7", "unknown trait"),
        ("/tiles/0/symbol", "\"#\"", "built in"),
        ("/tiles/0/slow", "0", "slow"),
        ("/goal/at/0", "70", "not on the field"),
        ("/heroes/0/orders/0/until/engaged", "4", "doesn't exist"),
        ("/heroes/0/orders/1/task/go/0", "70", "doesn't exist"),
    ] {
        let mut stored = serde_json::to_value(draft()).unwrap();
        *stored.pointer_mut(pointer).unwrap() = serde_json::from_str(value).unwrap();
        let error = serde_json::from_value::<WarDraft>(stored).err().unwrap();
        assert!(error.to_string().contains(cause), "{pointer}: {error}");
    }
}
