//! How large a scenario may be. The limits of stats are in [`crate::rules::Stat`].

use std::ops::RangeInclusive;

use crate::rules::{LIFE_CAP, MAX_BLOWS, MAX_COOLDOWN, MAX_TRAIT, MAX_USES};
use crate::text::grouped;

pub(crate) const MAX_ARRAY: u32 = 1_000_000;
pub(crate) const MAX_CARGO: usize = 1_000;
pub(crate) const MAX_ARRAY_CARGO: u64 = 10_000_000;
pub(crate) const MAX_NAME: usize = 200;
pub(crate) const MAX_STORY: usize = 1_000;
pub(crate) const MAX_CHAIN: usize = 64;
pub(crate) const MAX_MOVES: usize = 256;
pub(crate) const MAX_TRIGGER_RULES: usize = 256;
pub(crate) const MAX_TRAITS: usize = 32;
pub(crate) const MAX_PATTERN: usize = 32;
pub(crate) const MAX_COUNT: i32 = 255;
pub(crate) const MAX_INCLUDES: usize = 64;
pub(crate) const MAX_EXPECTATIONS: usize = 100;
pub(crate) const MAX_KEY_COLUMNS: usize = 8;
pub(crate) const MAX_COLUMN: i32 = 16_384;
/// In a war, heroes and arrays together.
pub(crate) const MAX_CREATURES: u64 = 20_000_000;
/// Of one side.
pub(crate) const MAX_REGIMENTS: usize = 1_000;
pub(crate) const MAX_FIELD_SIDE: u64 = 60_000;
pub(crate) const MAX_CELLS: u64 = 100_000_000;
/// Of any time that a war's file gives.
pub(crate) const MAX_TICKS: u64 = 1_000_000_000;
/// Of one regiment.
pub(crate) const MAX_ORDERS: usize = 32;
pub(crate) const MAX_MORALE: i32 = 300;
/// In cells a tick.
pub(crate) const SPEEDS: RangeInclusive<f64> = 0.1..=4.0;
/// In ticks a second.
pub(crate) const MAX_PACE: i32 = 120;
pub(crate) const MAX_GROUND_KINDS: usize = 32;
pub(crate) const MAX_SLOW: i32 = 8;
pub(crate) const MAX_RANGE: i32 = 64;
pub(crate) const MAX_BLAST: i32 = 4;

/// As much of a name as leaves room for a number after it.
pub(crate) fn name_stem(name: &str) -> String {
    const ROOM_FOR_NUMBER: usize = 10;
    name.chars().take(MAX_NAME - ROOM_FOR_NUMBER).collect()
}

pub(crate) fn check_field(size: [u64; 2]) -> Result<(), String> {
    let [width, height] = size;
    let allowed = 1..=MAX_FIELD_SIDE;
    if !allowed.contains(&width) || !allowed.contains(&height) {
        Err(format!(
            "a field's width and height must be from 1 to {}",
            grouped(MAX_FIELD_SIDE)
        ))
    } else if width * height > MAX_CELLS {
        Err(format!(
            "a field of {} cells is past the limit of {}",
            grouped(width * height),
            grouped(MAX_CELLS)
        ))
    } else {
        Ok(())
    }
}

pub(crate) fn check_length(what: &str, text: &str, limit: usize) -> Result<(), String> {
    if text.trim().is_empty() {
        Err(format!("{what} can't be empty"))
    } else if text.chars().nth(limit).is_some() {
        Err(format!(
            "{what} is longer than the limit of {} characters",
            grouped(limit)
        ))
    } else {
        Ok(())
    }
}

pub(crate) fn check_count(count: i64) -> Result<u32, String> {
    within("count", count, 1..=MAX_ARRAY as i32).map(i32::cast_unsigned)
}

pub(crate) fn check_cargo(items: usize) -> Result<(), String> {
    if items > MAX_CARGO {
        return Err(format!(
            "a cargo holds at most {} items, not {}",
            grouped(MAX_CARGO),
            grouped(items)
        ));
    }
    Ok(())
}

pub(crate) fn check_array(creatures: u64, cargo: u64) -> Result<(), String> {
    if creatures > u64::from(MAX_ARRAY) {
        Err(format!(
            "the array holds more than the limit of {} creatures",
            grouped(MAX_ARRAY)
        ))
    } else if cargo > MAX_ARRAY_CARGO {
        Err(format!(
            "the array's cargo is more than the limit of {} items",
            grouped(MAX_ARRAY_CARGO)
        ))
    } else {
        Ok(())
    }
}

pub(crate) fn check_uses(uses: i64) -> Result<i32, String> {
    within("uses", uses, 1..=MAX_USES)
}

pub(crate) fn check_cooldown(cooldown: i64) -> Result<i32, String> {
    within("cooldown", cooldown, 1..=MAX_COOLDOWN)
}

pub(crate) fn check_times(times: i64) -> Result<i32, String> {
    within("times", times, 1..=MAX_BLOWS as i32)
}

pub(crate) fn check_range(range: i64) -> Result<u32, String> {
    within("range", range, 1..=MAX_RANGE).map(i32::cast_unsigned)
}

pub(crate) fn check_blast(blast: i64) -> Result<u32, String> {
    within("blast", blast, 1..=MAX_BLAST).map(i32::cast_unsigned)
}

pub(crate) fn check_slow(slow: i64) -> Result<u32, String> {
    within("slow", slow, 1..=MAX_SLOW).map(i32::cast_unsigned)
}

pub(crate) fn check_maximum(maximum: i64) -> Result<i32, String> {
    within("a counter's maximum", maximum, 1..=MAX_COUNT)
}

pub(crate) fn check_max_life(max_life: i64) -> Result<i32, String> {
    within("max_life", max_life, 1..=LIFE_CAP)
}

pub(crate) fn check_trait(key: &str, value: i64) -> Result<i32, String> {
    within(key, value, -MAX_TRAIT..=MAX_TRAIT)
}

pub(crate) fn within(what: &str, value: i64, range: RangeInclusive<i32>) -> Result<i32, String> {
    match i32::try_from(value) {
        Ok(value) if range.contains(&value) => Ok(value),
        _ => Err(format!(
            "{what} must be from {} to {}, not {value}",
            grouped(range.start()),
            grouped(range.end())
        )),
    }
}
