//! One round of the solver: grids of one size, solved from the last foe back to the first.

use super::edges::Bound;
use super::farm::{Farm, can_be_farmed};
use super::hero_side::HeroSide;
use super::horizon::{Horizon, StagePlan};
use super::immortal::{ImmortalGame, ImmortalLayer};
use super::shape::StageGrid;
use super::size::RoundSize;
use super::stage_solver::{EntryValues, StageSolver};
use super::tables::{GridTables, LayerTable, StageTable};
use crate::odds::bracket::Bracket;
use crate::odds::budget::Budget;
use crate::odds::limits::Shortfall;
use crate::odds::problem::{Aim, Problem};
use crate::rules::Move;

pub(super) struct GridRound {
    pub size: RoundSize,
    pub horizon: Horizon,
    tolerance: f64,
    aim: Aim,
}

/// What meeting a foe is worth: for each layer of its stage, and then by [`Bound`].
type StageEntries = Vec<[EntryValues; 2]>;

impl GridRound {
    pub fn new(problem: Problem, size: RoundSize) -> Self {
        Self {
            size,
            horizon: size.horizon(problem.lineup, problem.strategy),
            tolerance: problem.limits.tolerance,
            aim: problem.aim,
        }
    }

    /// The bracket at the start, and the tables behind it.
    pub fn solve(
        &self,
        immortal: &ImmortalGame,
        budget: &Budget,
    ) -> Result<(Bracket, GridTables), Shortfall> {
        let mut stages = Vec::new();
        let mut entries = StageEntries::new();
        for index in (0..self.horizon.plans.len()).rev() {
            let (stage_entries, table) =
                self.solve_stage(index, immortal.layers(index), &entries, budget)?;
            entries = stage_entries;
            stages.push(table);
        }
        stages.reverse();

        // The hero starts with all its bombs, which is the last layer.
        let [lower, upper] = entries.last().expect("a stage has a layer");
        let life = self.horizon.plans[0].stage.hero.life;
        let bracket = Bracket {
            lower: lower.at(life),
            upper: upper.at(life),
        };
        let tables = GridTables {
            stages,
            reaches_end: self.horizon.reaches_end,
        };
        Ok((bracket, tables))
    }

    /// The smallest margin that rounding allows on every grid of the round.
    pub fn min_margin(&self) -> f64 {
        let plans = self.horizon.plans.iter();
        plans
            .map(|plan| self.grid(plan).min_margin())
            .fold(0.0, f64::max)
    }

    /// The memory that the round needs: every layer's table, and room to sweep the largest.
    pub fn peak_bytes(&self) -> u64 {
        /// Besides its cells, a layer keeps a few rows and columns of wider values. They weigh
        /// this many of each.
        const EDGE_COPIES: usize = 10;
        /// While a layer is swept, each of its two bounds has eight working copies of the grid.
        const SCRATCH_BYTES_PER_CELL: u64 = 2 * 8 * size_of::<f64>() as u64;

        let mut kept = 0_u64;
        let mut scratch = 0_u64;
        for plan in &self.horizon.plans {
            let grid = self.grid(plan);
            let cells = grid.rows() * grid.columns() + EDGE_COPIES * (grid.rows() + grid.width());
            let bytes_per_cell = plan.layer_count() as u64 * LayerTable::BYTES_PER_CELL;
            kept = kept.saturating_add((cells as u64).saturating_mul(bytes_per_cell));
            scratch = scratch.max(grid.cells().saturating_mul(SCRATCH_BYTES_PER_CELL));
        }
        kept.saturating_add(scratch)
    }

    fn grid(&self, plan: &StagePlan) -> StageGrid {
        self.size.grid(&self.horizon, plan, self.tolerance)
    }

    fn solve_stage(
        &self,
        index: usize,
        immortal: &[ImmortalLayer],
        next_entries: &StageEntries,
        budget: &Budget,
    ) -> Result<(StageEntries, StageTable), Shortfall> {
        let plan = &self.horizon.plans[index];
        let grid = self.grid(plan);
        let stages_from_here = &self.horizon.plans[index..];
        let may_farm = plan.is_best_play() && self.aim == Aim::Bracket;
        let solver = StageSolver {
            plan,
            grid: &grid,
            immortal,
            kill_row: &|bombs, bound| {
                self.kill_row(index, bombs, bound, next_entries, grid.width())
            },
            is_monotone: plan.is_best_play()
                || stages_from_here.iter().all(StagePlan::ignores_life),
            farm: if may_farm {
                Farm::at(&plan.stage)
            } else {
                None
            },
            // The first round is kept quick, and only lettuce takes a fight to the edges.
            has_tight_edges: self.size != RoundSize::FIRST
                && grid.moves().has(Move::Lettuce)
                && !can_be_farmed(&plan.stage),
            column_caps: vec![1.0; grid.columns()],
            budget,
        };
        solver.solve(self.aim, self.tolerance)
    }

    /// The worth of killing a stage's foe with so many bombs left, by the hero's life as it hits.
    fn kill_row(
        &self,
        index: usize,
        bombs: i32,
        bound: Bound,
        next_entries: &StageEntries,
        width: usize,
    ) -> Vec<f64> {
        let plan = &self.horizon.plans[index];
        let Some(next) = self.horizon.plans.get(index + 1) else {
            let is_won = self.horizon.reaches_end;
            return vec![if is_won { 1.0 } else { bound.of_unknown() }; width];
        };

        let mut row = vec![bound.of_unknown(); width];
        if let Some(layer) = next.layer(plan.bombs_after_loot(bombs)) {
            // The hero takes the loot, and the next foe retaliates in the same turn.
            let entry = &next_entries[layer][bound as usize];
            let looted_life = plan.stage.foe.loot.0.life as usize;
            HeroSide::new(&next.stage).take_hit(&entry.values, entry.beyond, looted_life, &mut row);
        }
        row
    }
}
