//! Random scenarios and strategies for property tests.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// So many cases, the same ones every time.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 40,
        ..Config::default()
    }
}

/// Mostly small, and with `wild` at times as large as the limit.
fn stat(least: i32, small: i32, limit: i32, wild: bool) -> impl Strategy<Value = i32> {
    let large = if wild { limit } else { small };
    prop_oneof![12 => least..=small, 1 => least..=large, 1 => Just(large), 1 => Just(least)]
}

fn creature(life: i32, wild: bool) -> impl Strategy<Value = String> {
    let stats = (
        stat(1, life, 1_000_000_000, wild),
        stat(1, 12, 1_000_000, wild),
        stat(1, 40, 1_000_000, wild),
        stat(0, 30, 1_000_000, wild),
        stat(0, 3, 1_000_000, wild),
    );
    stats.prop_map(|(life, strength, charisma, weapon, bombs)| {
        format!("life = {life}, strength = {strength}, charisma = {charisma}, weapon = {weapon}, bombs = {bombs}")
    })
}

/// The text of a scenario with foes `A` and `B`, loot and counts.
pub fn scenario(wild: bool) -> impl Strategy<Value = String> {
    let entry = ("[AB]", 1..=2, prop::collection::vec(Just("'Loot'"), 0..3)).prop_map(
        |(key, count, cargo)| {
            format!(
                "{{ creature = '{key}', count = {count}, cargo = [{}] }}",
                cargo.join(", ")
            )
        },
    );
    let loot = (
        stat(0, 15, 1_000_000_000, wild),
        stat(0, 2, 1_000_000, wild),
        stat(0, 5, 1_000_000, wild),
        stat(0, 1, 1_000_000, wild),
    );
    (creature(70, wild), creature(30, wild), creature(30, wild), prop::collection::vec(entry, 1..if wild { 5 } else { 3 }), loot).prop_map(|(hero, a, b, array, loot)| {
        format!(
            "hero = 'Hero'\narray = [{}]\ncreatures = {{ Hero = {{ {hero} }}, A = {{ {a} }}, B = {{ {b} }} }}\nitems.Loot = {{ life = {}, strength = {}, charisma = {}, bombs = {} }}",
            array.join(", "),
            loot.0,
            loot.1,
            loot.2,
            loot.3
        )
    })
}

pub fn strategy() -> impl Strategy<Value = String> {
    const CONDITION: &str = "((life|foe_life) (<|<=|==|!=|>=|>) [0-5]?[0-9]|(bombs|foe_digit|foe_index) (<|<=|==|!=|>=|>) [0-9]|foe [!=]= [AB])";
    let rule =
        format!("(boomerang|sword|lettuce|bomb)( if {CONDITION}( and {CONDITION}){{0,2}}){{0,1}}");
    prop::collection::vec(prop::string::string_regex(&rule).unwrap(), 1..6)
        .prop_map(|rules| rules.join("; "))
}
