//! The game in which the hero can't die. It has one dimension, the foe's life, so it is cheap to
//! solve far out. No real hero does better, and one who can farm does as well.

use super::edges::{Bound, Edges};
use super::horizon::{Horizon, StagePlan};
use super::kill_bound::KillBound;
use super::layer::LayerProblem;
use super::ruin::boomerang_suffices;
use super::shape::StageGrid;
use crate::odds::bracket::Bracket;
use crate::odds::budget::Budget;
use crate::odds::limits::Shortfall;
use crate::odds::rolls::Magick;
use crate::rules::{Move, MoveSet};

/// Past these, iterating would cost more than the grids that it serves, and the ruin bound stands alone.
const MAX_ROWS: i32 = 30_000;
const MAX_LAYERS: usize = 64;

pub(super) struct ImmortalGame {
    /// By stage, and then by layer.
    stages: Vec<Vec<ImmortalLayer>>,
    tolerance: Option<f64>,
}

impl ImmortalGame {
    /// Without a `tolerance`, only what needs no iteration is used.
    pub fn solve(
        horizon: &Horizon,
        tolerance: Option<f64>,
        budget: &Budget,
    ) -> Result<Self, Shortfall> {
        let mut stages: Vec<Vec<ImmortalLayer>> = Vec::new();
        for (index, plan) in horizon.plans.iter().enumerate().rev() {
            let prize = |bombs| match (horizon.plans.get(index + 1), stages.last()) {
                (Some(next), Some(next_layers)) => match next.layer(plan.bombs_after_loot(bombs)) {
                    Some(layer) => next_layers[layer].entry,
                    None => Bracket::UNKNOWN,
                },
                _ if horizon.reaches_end => Bracket::WON,
                _ => Bracket::UNKNOWN,
            };
            let mut layers = layers_by_ruin_bound(plan, prize, budget)?;
            if let Some(tolerance) = tolerance {
                iterate(plan, &mut layers, tolerance, budget)?;
            }
            stages.push(layers);
        }
        stages.reverse();
        Ok(Self { stages, tolerance })
    }

    /// Whether solving again for a later round would find the same. Horizons only grow, so two
    /// with as many layers are one.
    pub fn serves(&self, horizon: &Horizon, tolerance: Option<f64>) -> bool {
        let layer_count: usize = self.stages.iter().map(Vec::len).sum();
        layer_count == horizon.layer_count() && tolerance == self.tolerance
    }

    pub fn layers(&self, stage: usize) -> &[ImmortalLayer] {
        &self.stages[stage]
    }

    /// An upper bound on the whole fight.
    pub fn upper_at_start(&self) -> f64 {
        let with_all_bombs = self.stages[0].last().expect("a stage has a layer");
        with_all_bombs.entry.upper
    }
}

/// The game against one foe, with one count of bombs.
#[derive(Clone)]
pub(super) struct ImmortalLayer {
    pub bombs: i32,
    /// What killing this foe is worth.
    pub prize: Bracket,
    /// What no state of the layer exceeds.
    pub ceiling: f64,
    /// What meeting this foe is worth. The lower bound holds for best play.
    entry: Bracket,
    kill_bound: Option<KillBound>,
    /// Upper bounds from foe life 1 up, as far as they were iterated.
    iterated: Vec<f64>,
}

impl ImmortalLayer {
    pub fn upper(&self, foe_life: i32) -> f64 {
        match self.iterated.get(foe_life as usize - 1) {
            Some(&upper) => upper,
            None => self.upper_by_ruin_bound(foe_life),
        }
    }

    /// An upper bound for this foe life and every larger one.
    pub fn upper_from(&self, foe_life: i32) -> f64 {
        let first_not_iterated = foe_life.max(self.iterated.len() as i32 + 1);
        let iterated = self.iterated.iter().copied().skip(foe_life as usize - 1);
        iterated.fold(self.upper_by_ruin_bound(first_not_iterated), f64::max)
    }

    /// This too holds for every larger life.
    fn upper_by_ruin_bound(&self, foe_life: i32) -> f64 {
        match &self.kill_bound {
            Some(kill_bound) => self.ceiling * kill_bound.chance(foe_life, self.bombs),
            None => self.ceiling,
        }
    }
}

/// Whether the hero kills this foe sooner or later, whatever the dice.
fn kill_is_sure(plan: &StagePlan) -> bool {
    plan.is_best_play() && boomerang_suffices(&plan.stage)
}

fn immortal_grid(plan: &StagePlan, rows: i32, wanted_margin: f64) -> StageGrid {
    StageGrid {
        stage: plan.stage,
        priorities: plan.priorities.clone(),
        hero_lives: None,
        foe_lives: 1..=rows,
        wanted_margin,
    }
}

/// The moves that the hero may play, and that can change anything.
fn effective_moves(plan: &StagePlan) -> MoveSet {
    let grid_of_any_size = immortal_grid(plan, 1, 0.0);
    let moves = grid_of_any_size.moves();
    if grid_of_any_size.lettuce_stalls() {
        moves.without(Move::Lettuce)
    } else {
        moves
    }
}

/// A stage's layers, as far as they are known without iterating. `prize` is by the bombs left.
fn layers_by_ruin_bound(
    plan: &StagePlan,
    prize: impl Fn(i32) -> Bracket,
    budget: &Budget,
) -> Result<Vec<ImmortalLayer>, Shortfall> {
    /// What finding a ruin bound costs, and what finding that there is none does, counted in cells.
    const COST_OF_BOUND: u64 = 100_000;
    const COST_OF_NONE: u64 = 100;

    let moves = effective_moves(plan);
    let kill_bound = KillBound::at(&plan.stage, moves);
    budget.spend(match kill_bound {
        Some(_) => COST_OF_BOUND,
        None => COST_OF_NONE,
    })?;

    // A strategy's prize need not rise with its bombs, and below the layers it is unknown.
    let may_drop_below_layers = *plan.bombs.start() > 0 && moves.has(Move::Bomb);
    let mut ceiling = if may_drop_below_layers && !plan.is_best_play() {
        1.0
    } else {
        0.0
    };

    let is_sure = kill_is_sure(plan);
    let mut layers = Vec::new();
    for bombs in plan.bombs.clone() {
        let prize = prize(bombs);
        ceiling = prize.upper.max(ceiling);
        let mut layer = ImmortalLayer {
            bombs,
            prize,
            ceiling,
            entry: Bracket::UNKNOWN,
            kill_bound,
            iterated: Vec::new(),
        };
        layer.entry.upper = layer.upper(plan.stage.foe.stats.life);
        if is_sure {
            layer.entry.lower = prize.lower;
        }
        layers.push(layer);
    }
    Ok(layers)
}

/// Tightens a stage's layers by value iteration, where that can help and isn't too costly.
fn iterate(
    plan: &StagePlan,
    layers: &mut [ImmortalLayer],
    tolerance: f64,
    budget: &Budget,
) -> Result<(), Shortfall> {
    /// The tolerance is this many margins, since an immortal hero's fights last thousands of turns.
    const MARGINS: f64 = 40_000.0;

    let top_layer = layers.last().expect("a stage has a layer");
    if kill_is_sure(plan) || top_layer.ceiling <= 0.0 {
        return Ok(());
    }
    let rows = rows_needed(plan, top_layer, tolerance);
    if rows > MAX_ROWS || layers.len() > MAX_LAYERS {
        return Ok(());
    }

    let grid = immortal_grid(plan, rows, tolerance / MARGINS);
    let foe_life = plan.stage.foe.stats.life;
    let mut lower_bomb = None;
    let mut upper_bomb = None;
    for layer in layers {
        let solve = |bound, start, bomb| {
            let problem = LayerProblem {
                grid: &grid,
                bombs: layer.bombs,
                edges: edges(layer, rows, bound, bomb),
                start,
                feeds_next_layer: layer.bombs < *plan.bombs.end(),
            };
            problem.solve(budget)
        };

        // The lower bound, where there is one, is a good start for the upper.
        let mut lower_values = vec![0.0; rows as usize];
        if plan.is_best_play() {
            let lower = solve(Bound::Lower, lower_values, lower_bomb)?;
            lower_values = lower.values;
            lower_bomb = lower.bomb;
        }
        let lower_at_entry = lower_values.get(foe_life as usize - 1).copied();
        let upper = solve(Bound::Upper, lower_values, upper_bomb)?;
        upper_bomb = upper.bomb;

        layer.iterated = upper.values;
        layer.entry.upper = layer.upper(foe_life);
        if let Some(lower) = lower_at_entry {
            layer.entry.lower = lower;
        }
    }
    Ok(())
}

/// The foe life from which the ruin bound is negligible, or else a generous guess.
fn rows_needed(plan: &StagePlan, top_layer: &ImmortalLayer, tolerance: f64) -> i32 {
    const ROW_STEP: i32 = 50;
    /// The share of the tolerance that is left to foe life above the rows.
    const NEGLIGIBLE_SHARE: f64 = 1.0 / 8.0;
    /// A guess leaves room for this many of the foe's largest gains.
    const GAINS_ALLOWED: i32 = 20;

    if top_layer.kill_bound.is_some() {
        for foe_life in (ROW_STEP..=MAX_ROWS).step_by(ROW_STEP as usize) {
            if top_layer.upper_by_ruin_bound(foe_life) < tolerance * NEGLIGIBLE_SHARE {
                return foe_life;
            }
        }
    }
    let foe = plan.stage.foe.stats;
    let max_gain = Magick::new(foe.charisma).maximum() as i32;
    foe.life
        .saturating_add(GAINS_ALLOWED.saturating_mul(max_gain))
}

fn edges(layer: &ImmortalLayer, rows: i32, bound: Bound, bomb: Option<Vec<f64>>) -> Edges {
    let (below, above) = match bound {
        Bound::Lower => (layer.prize.lower, 0.0),
        Bound::Upper => (layer.prize.upper, layer.upper_from(rows + 1)),
    };
    Edges {
        bound,
        below: vec![below],
        above: vec![above],
        bomb,
        is_monotone: false,
        row_caps: (1..=rows).map(|foe_life| layer.upper(foe_life)).collect(),
        above_cap: above,
        column_caps: vec![1.0],
    }
}
