//! What each move would do on the first turn, and the chance to win after it.

use serde_json::{Value, json};

use crate::cli::output::{damage_range, table, titles};
use crate::odds::{Bracket, Distribution, Forecast, Solution};
use crate::rules::Move;
use crate::scenario::Lineup;
use crate::text::{percent, shortened};

/// Bounds that are this far apart say nothing.
const UNSOLVED_WIDTH: f64 = 0.99;

struct FirstMove {
    choice: Move,
    forecast: Forecast,
    chance_after: Bracket,
}

/// Each move that the hero can open with.
fn first_moves(solution: &Solution, lineup: &Lineup) -> impl Iterator<Item = FirstMove> {
    lineup.hero.profile.moves.iter().filter_map(|&choice| {
        Some(FirstMove {
            choice,
            forecast: Forecast::new(lineup, choice)?,
            chance_after: solution.chance_after(choice)?,
        })
    })
}

pub fn first_turn_json(solution: &Solution, lineup: &Lineup) -> Vec<Value> {
    let mut rows = Vec::new();
    for first in first_moves(solution, lineup) {
        let mut row = json!({
            "move": lineup.rulebook.token(first.choice),
            "dealt": distribution_json(&first.forecast.dealt),
            "taken": distribution_json(&first.forecast.taken),
            "kill": first.forecast.kill,
            "die": first.forecast.die,
            "lower": first.chance_after.lower,
            "upper": first.chance_after.upper,
        });
        if lineup.rulebook.rule_set.has_move_lists {
            row["hits"] = json!(first.forecast.hits);
        }
        rows.push(row);
    }
    rows
}

fn distribution_json(damage: &Distribution) -> Value {
    damage
        .stretches()
        .iter()
        .map(|(range, each)| json!({ "from": range.start(), "to": range.end(), "each": each }))
        .collect()
}

pub fn first_turn_table(solution: &Solution, lineup: &Lineup) -> String {
    let mut rows = vec![titles([
        "move",
        "deals",
        "takes",
        "kills",
        "dies",
        "then wins",
    ])];
    for first in first_moves(solution, lineup) {
        let then_wins = if first.chance_after.width() > UNSOLVED_WIDTH {
            "not solved".into()
        } else {
            first.chance_after.to_string()
        };
        rows.push(vec![
            mark_and_key(first.choice, lineup),
            damage_range(&first.forecast.dealt),
            damage_range(&first.forecast.taken),
            percent(first.forecast.kill),
            percent(first.forecast.die),
            then_wins,
        ]);
    }
    table("<<<>>>", &rows)
}

/// One character for a move: its symbol, or its place among the hero's moves, from `1` to `z`.
pub fn mark(choice: Move, lineup: &Lineup) -> char {
    let moves = &lineup.hero.profile.moves;
    let place = moves.iter().position(|&known| known == choice);
    let digit = place.and_then(|place| char::from_digit(place as u32 + 1, 36));
    choice.symbol().or(digit).unwrap_or('?')
}

pub fn mark_and_key(choice: Move, lineup: &Lineup) -> String {
    let key = shortened(&lineup.rulebook.rule(choice).key, 40);
    format!("{} {key}", mark(choice, lineup))
}
