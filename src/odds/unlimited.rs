//! The game in which the hero can't die. It has one dimension, the foe's life, and bounds the real one from above.

use super::budget::Budget;
use super::chances::Magick;
use super::horizon::{Horizon, Leg};
use super::layer::{self, Arena, Bound, Edges};
use super::ruin::{Tail, boomerang_suffices};
use super::{Bracket, Shortfall};
use crate::rules::Move;

const MOST_ROWS: i32 = 30_000;

/// The game against one foe, with one count of bombs.
#[derive(Clone)]
pub(super) struct Unlimited {
    /// What killing this foe is worth.
    pub prize: Bracket,
    /// What meeting it is worth. The lower bound holds for best play.
    pub entry: Bracket,
    /// What no state of the layer exceeds.
    pub ceiling: f64,
    bombs: i32,
    tail: Option<Tail>,
    /// Upper bounds from foe life 1 up, where they were iterated.
    table: Vec<f64>,
}

impl Unlimited {
    pub fn upper(&self, foe_life: i32) -> f64 {
        self.table.get(foe_life as usize - 1).copied().unwrap_or_else(|| self.untabled_from(foe_life))
    }

    /// An upper bound for this foe life and every larger one.
    pub fn upper_from(&self, foe_life: i32) -> f64 {
        let past = self.untabled_from(foe_life.max(self.table.len() as i32 + 1));
        self.table.iter().skip(foe_life as usize - 1).copied().fold(past, f64::max)
    }

    fn untabled_from(&self, foe_life: i32) -> f64 {
        self.ceiling * self.tail.map_or(1.0, |tail| tail.from(foe_life, self.bombs))
    }
}

/// Solves each layer of each leg. Without a `tolerance`, only what needs no iteration is used.
pub(super) fn solve(
    horizon: &Horizon,
    tolerance: Option<f64>,
    budget: &Budget,
) -> Result<Vec<Vec<Unlimited>>, Shortfall> {
    let mut solved: Vec<Vec<Unlimited>> = Vec::new();
    for (index, leg) in horizon.legs.iter().enumerate().rev() {
        let prize = |bombs| match (horizon.legs.get(index + 1), solved.last()) {
            (Some(next), Some(layers)) => {
                next.layer(leg.bombs_after(bombs)).map_or(Bracket::UNKNOWN, |layer| layers[layer].entry)
            }
            _ if horizon.reaches_end => Bracket::WON,
            _ => Bracket::UNKNOWN,
        };
        let prizes = leg.bombs.clone().map(prize).collect();
        solved.push(solve_leg(leg, prizes, tolerance, budget)?);
    }
    solved.reverse();
    Ok(solved)
}

fn solve_leg(
    leg: &Leg,
    prizes: Vec<Bracket>,
    tolerance: Option<f64>,
    budget: &Budget,
) -> Result<Vec<Unlimited>, Shortfall> {
    let foe = leg.stage.foe.stats;
    let margin = tolerance.unwrap_or(1.0) / 40_000.0;
    let mut arena =
        Arena { stage: leg.stage, priorities: leg.priorities.clone(), lives: None, foe_lives: 1..=1, margin };
    let moves = if arena.lettuce_stalls() { arena.moves().without(Move::Lettuce) } else { arena.moves() };
    let tail = Tail::at(&leg.stage, moves);
    budget.spend(if tail.is_some() { 100_000 } else { 100 })?;
    let is_best = leg.priorities.is_none();
    let is_sure = is_best && boomerang_suffices(&leg.stage);

    // A strategy's prize need not rise with its bombs, and below the layers it is unknown.
    let mut ceiling = if *leg.bombs.start() > 0 && !is_best && moves.has(Move::Bomb) { 1.0 } else { 0.0 };
    let mut layers = Vec::new();
    for (bombs, prize) in leg.bombs.clone().zip(prizes) {
        ceiling = prize.upper.max(ceiling);
        let mut layer = Unlimited { prize, entry: prize, ceiling, bombs, tail, table: Vec::new() };
        layer.entry = Bracket { lower: if is_sure { prize.lower } else { 0.0 }, upper: layer.upper(foe.life) };
        layers.push(layer);
    }

    let Some(tolerance) = tolerance.filter(|_| !is_sure && ceiling > 0.0) else { return Ok(layers) };
    let hopeless = |tail: Tail| {
        (1..=MOST_ROWS / 50).map(|n| n * 50).find(|&life| ceiling * tail.from(life, *leg.bombs.end()) < tolerance / 8.0)
    };
    let generous = foe.life.saturating_add(20 * Magick::new(foe.charisma).most() as i32);
    let rows = tail.and_then(hopeless).unwrap_or(generous);
    if rows > MOST_ROWS || layers.len() > 64 {
        return Ok(layers);
    }
    arena.foe_lives = 1..=rows;
    let (mut lower_bomb, mut upper_bomb) = (None, None);
    for layer in &mut layers {
        let feeds_next = layer.bombs < *leg.bombs.end();
        let row_caps: Vec<f64> = (1..=rows).map(|life| layer.upper(life)).collect();
        let edges = |kill, above, bomb| Edges {
            kill: vec![kill],
            above: vec![above],
            monotone: false,
            row_caps: row_caps.clone(),
            column_caps: vec![1.0],
            above_cap: above,
            bomb,
        };
        let mut start = vec![0.0; rows as usize];
        if is_best {
            let lower = layer::solve(
                &arena,
                layer.bombs,
                Bound::Lower,
                edges(layer.prize.lower, 0.0, lower_bomb),
                start,
                feeds_next,
                budget,
            )?;
            layer.entry.lower = lower.values.get(foe.life as usize - 1).copied().unwrap_or(0.0);
            (start, lower_bomb) = (lower.values, lower.bomb);
        }
        let edges = edges(layer.prize.upper, layer.upper_from(rows + 1), upper_bomb);
        let upper = layer::solve(&arena, layer.bombs, Bound::Upper, edges, start, feeds_next, budget)?;
        (layer.table, upper_bomb) = (upper.values, upper.bomb);
        layer.entry.upper = layer.upper(foe.life);
    }
    Ok(layers)
}
