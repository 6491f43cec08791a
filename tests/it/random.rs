//! Random scenarios and strategies for property tests.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// So many cases, the same ones every time.
pub fn seeded(cases: u32) -> Config {
    crate::support::watch_this_test();
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 40,
        ..Config::default()
    }
}

const LIFE_LIMIT: i32 = 1_000_000_000;
const STAT_LIMIT: i32 = 1_000_000;

/// Mostly up to `small`, and if `is_wild` at times as large as `limit`.
fn stat(minimum: i32, small: i32, limit: i32, is_wild: bool) -> impl Strategy<Value = i32> {
    let large = if is_wild { limit } else { small };
    prop_oneof![
        12 => minimum..=small,
        1 => minimum..=large,
        1 => Just(large),
        1 => Just(minimum),
    ]
}

prop_compose! {
    fn creature_fields(usual_life: i32, is_wild: bool)(
        life in stat(1, usual_life, LIFE_LIMIT, is_wild),
        strength in stat(1, 12, STAT_LIMIT, is_wild),
        charisma in stat(1, 40, STAT_LIMIT, is_wild),
        weapon in stat(0, 30, STAT_LIMIT, is_wild),
        bombs in stat(0, 3, STAT_LIMIT, is_wild),
    ) -> String {
        format!(
            "life = {life}, strength = {strength}, charisma = {charisma}, \
             weapon = {weapon}, bombs = {bombs}"
        )
    }
}

prop_compose! {
    fn loot_fields(is_wild: bool)(
        life in stat(0, 15, LIFE_LIMIT, is_wild),
        strength in stat(0, 2, STAT_LIMIT, is_wild),
        charisma in stat(0, 5, STAT_LIMIT, is_wild),
        bombs in stat(0, 1, STAT_LIMIT, is_wild),
    ) -> String {
        format!("life = {life}, strength = {strength}, charisma = {charisma}, bombs = {bombs}")
    }
}

prop_compose! {
    fn array_entry()(
        key in "[AB]",
        count in 1..=2,
        cargo in prop::collection::vec(Just("'Loot'"), 0..3),
    ) -> String {
        let cargo = cargo.join(", ");
        format!("{{ creature = '{key}', count = {count}, cargo = [{cargo}] }}")
    }
}

fn array_entries(is_wild: bool) -> impl Strategy<Value = String> {
    let lengths = if is_wild { 1..5 } else { 1..3 };
    prop::collection::vec(array_entry(), lengths).prop_map(|entries| entries.join(", "))
}

prop_compose! {
    /// The text of a scenario with foes `A` and `B`, loot and counts.
    pub fn scenario(is_wild: bool)(
        hero in creature_fields(70, is_wild),
        foe_a in creature_fields(30, is_wild),
        foe_b in creature_fields(30, is_wild),
        array in array_entries(is_wild),
        loot in loot_fields(is_wild),
    ) -> String {
        format!(
            "hero = 'Hero'\n\
             array = [{array}]\n\
             creatures = {{ Hero = {{ {hero} }}, A = {{ {foe_a} }}, B = {{ {foe_b} }} }}\n\
             items.Loot = {{ {loot} }}"
        )
    }
}

/// The text of a strategy for any [`scenario`].
pub fn strategy() -> impl Strategy<Value = String> {
    let comparison = "(<|<=|==|!=|>=|>)";
    let on_life = format!("(life|foe_life) {comparison} [0-5]?[0-9]");
    let on_count = format!("(bombs|foe_digit|foe_index) {comparison} [0-9]");
    let condition = format!("({on_life}|{on_count}|foe [!=]= [AB])");
    let pattern =
        format!("(boomerang|sword|lettuce|bomb)( if {condition}( and {condition}){{0,2}}){{0,1}}");

    let rule = prop::string::string_regex(&pattern).unwrap();
    prop::collection::vec(rule, 1..6).prop_map(|rules| rules.join("; "))
}
