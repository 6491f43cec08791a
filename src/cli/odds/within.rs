//! The report of `odds --max-turns`.

use serde_json::{Value, json};

use super::bounds::between_text;
use crate::odds::{Bracket, ChancesWithin};
use crate::text::plural;

pub fn within_json(chances: &ChancesWithin, max_turns: u32) -> Value {
    let bounds = |chance: Bracket| json!({ "lower": chance.lower, "upper": chance.upper });
    json!({
        "lower": chances.won.lower,
        "upper": chances.won.upper,
        "shortfall": chances.shortfall,
        "max_turns": max_turns,
        "win": bounds(chances.won),
        "loss": bounds(chances.lost),
        "unfinished": bounds(chances.unfinished),
    })
}

pub fn within_text(chances: &ChancesWithin, max_turns: u32) -> String {
    let mut text = format!("After {}\n", plural(max_turns, "turn"));
    for (outcome, chance) in [
        ("Won:", chances.won),
        ("Lost:", chances.lost),
        ("Neither:", chances.unfinished),
    ] {
        text += &format!("  {outcome:8} {chance}, {}\n", between_text(chance));
    }
    text
}
