//! The game in which the hero can't die. It has one dimension, the foe's life, and bounds the real one from above.

use super::horizon::{Horizon, StagePlan};
use super::kill_bound::KillBound;
use super::layer::{self, Bound, Edges};
use super::ruin::boomerang_suffices;
use super::shape::Grid;
use crate::odds::budget::Budget;
use crate::odds::chances::Magick;
use crate::odds::{Bracket, Shortfall};
use crate::rules::Move;

/// Past these, iterating would cost more than the grids that it serves, and the ruin bound stands alone.
const MOST_ROWS: i32 = 30_000;
const MOST_LAYERS: usize = 64;
/// The rows are tried in steps of this many.
const ROW_STEP: i32 = 50;
/// Without a ruin bound, the rows leave room for this many of the foe's largest gains.
const GAINS_ALLOWED: i32 = 20;
/// The tolerance is this many margins, since an immortal hero's fights last thousands of turns.
const MARGINS: f64 = 40_000.0;
/// The share of the tolerance that is left to foe life above the rows.
const UNTABLED_SHARE: f64 = 1.0 / 8.0;
/// What finding a ruin bound costs, and what finding that there is none does, counted in cells.
const BOUND_COST: u64 = 100_000;
const STAGE_COST: u64 = 100;

/// The game against one foe, with one count of bombs.
#[derive(Clone)]
pub(super) struct ImmortalLayer {
    /// What killing this foe is worth.
    pub prize: Bracket,
    /// What meeting it is worth. The lower bound holds for best play.
    pub entry: Bracket,
    /// What no state of the layer exceeds.
    pub ceiling: f64,
    bombs: i32,
    kill_bound: Option<KillBound>,
    /// Upper bounds from foe life 1 up, where they were iterated.
    table: Vec<f64>,
}

impl ImmortalLayer {
    pub fn upper(&self, foe_life: i32) -> f64 {
        self.table
            .get(foe_life as usize - 1)
            .copied()
            .unwrap_or_else(|| self.untabled_from(foe_life))
    }

    /// An upper bound for this foe life and every larger one.
    pub fn upper_from(&self, foe_life: i32) -> f64 {
        let past = self.untabled_from(foe_life.max(self.table.len() as i32 + 1));
        self.table
            .iter()
            .skip(foe_life as usize - 1)
            .copied()
            .fold(past, f64::max)
    }

    fn untabled_from(&self, foe_life: i32) -> f64 {
        self.ceiling
            * self
                .kill_bound
                .map_or(1.0, |kill_bound| kill_bound.from(foe_life, self.bombs))
    }
}

/// Solves each layer of each stage. Without a `tolerance`, only what needs no iteration is used.
pub(super) fn solve(
    horizon: &Horizon,
    tolerance: Option<f64>,
    budget: &Budget,
) -> Result<Vec<Vec<ImmortalLayer>>, Shortfall> {
    let mut solved: Vec<Vec<ImmortalLayer>> = Vec::new();
    for (index, plan) in horizon.plans.iter().enumerate().rev() {
        let prize = |bombs| match (horizon.plans.get(index + 1), solved.last()) {
            (Some(next), Some(layers)) => next
                .layer(plan.bombs_after(bombs))
                .map_or(Bracket::UNKNOWN, |layer| layers[layer].entry),
            _ if horizon.reaches_end => Bracket::WON,
            _ => Bracket::UNKNOWN,
        };
        let prizes = plan.bombs.clone().map(prize).collect();
        solved.push(solve_stage(plan, prizes, tolerance, budget)?);
    }
    solved.reverse();
    Ok(solved)
}

fn solve_stage(
    plan: &StagePlan,
    prizes: Vec<Bracket>,
    tolerance: Option<f64>,
    budget: &Budget,
) -> Result<Vec<ImmortalLayer>, Shortfall> {
    let foe = plan.stage.foe.stats;
    let margin = tolerance.unwrap_or(1.0) / MARGINS;
    let mut grid = Grid {
        stage: plan.stage,
        priorities: plan.priorities.clone(),
        lives: None,
        foe_lives: 1..=1,
        margin,
    };
    let moves = if grid.lettuce_stalls() {
        grid.moves().without(Move::Lettuce)
    } else {
        grid.moves()
    };
    let kill_bound = KillBound::at(&plan.stage, moves);
    budget.spend(if kill_bound.is_some() {
        BOUND_COST
    } else {
        STAGE_COST
    })?;
    let is_best = plan.priorities.is_none();
    let is_sure = is_best && boomerang_suffices(&plan.stage);

    // A strategy's prize need not rise with its bombs, and below the layers it is unknown.
    let mut ceiling = if *plan.bombs.start() > 0 && !is_best && moves.has(Move::Bomb) {
        1.0
    } else {
        0.0
    };
    let mut layers = Vec::new();
    for (bombs, prize) in plan.bombs.clone().zip(prizes) {
        ceiling = prize.upper.max(ceiling);
        let mut layer = ImmortalLayer {
            prize,
            entry: prize,
            ceiling,
            bombs,
            kill_bound,
            table: Vec::new(),
        };
        layer.entry = Bracket {
            lower: if is_sure { prize.lower } else { 0.0 },
            upper: layer.upper(foe.life),
        };
        layers.push(layer);
    }

    let Some(tolerance) = tolerance.filter(|_| !is_sure && ceiling > 0.0) else {
        return Ok(layers);
    };
    let hopeless = |kill_bound: KillBound| {
        (1..=MOST_ROWS / ROW_STEP)
            .map(|n| n * ROW_STEP)
            .find(|&life| {
                ceiling * kill_bound.from(life, *plan.bombs.end()) < tolerance * UNTABLED_SHARE
            })
    };
    let generous = foe
        .life
        .saturating_add(GAINS_ALLOWED * Magick::new(foe.charisma).most() as i32);
    let rows = kill_bound.and_then(hopeless).unwrap_or(generous);
    if rows > MOST_ROWS || layers.len() > MOST_LAYERS {
        return Ok(layers);
    }
    grid.foe_lives = 1..=rows;
    let (mut lower_bomb, mut upper_bomb) = (None, None);
    for layer in &mut layers {
        let feeds_next = layer.bombs < *plan.bombs.end();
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
                &grid,
                layer.bombs,
                Bound::Lower,
                edges(layer.prize.lower, 0.0, lower_bomb),
                start,
                feeds_next,
                budget,
            )?;
            layer.entry.lower = lower
                .values
                .get(foe.life as usize - 1)
                .copied()
                .unwrap_or(0.0);
            (start, lower_bomb) = (lower.values, lower.bomb);
        }
        let edges = edges(layer.prize.upper, layer.upper_from(rows + 1), upper_bomb);
        let upper = layer::solve(
            &grid,
            layer.bombs,
            Bound::Upper,
            edges,
            start,
            feeds_next,
            budget,
        )?;
        (layer.table, upper_bomb) = (upper.values, upper.bomb);
        layer.entry.upper = layer.upper(foe.life);
    }
    Ok(layers)
}
