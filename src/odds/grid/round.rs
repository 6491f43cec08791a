//! One round of the solver: a grid of one size, solved from the last foe back to the first.

use super::hero_side::HeroSide;
use super::horizon::{Horizon, StagePlan};
use super::immortal::ImmortalLayer;
use super::layer::Bound;
use super::ruin::{Farm, can_be_farmed};
use super::shape::Grid;
use super::size::Size;
use super::stage_solver::{EntryValues, StageSolver};
use super::tables::{LayerTable, StageTable, Tables};
use crate::odds::budget::Budget;
use crate::odds::{Aim, Bracket, Shortfall};
use crate::rules::Move;

/// Besides its cells, a layer keeps a few rows and columns of wider values. They weigh this many of each.
const EDGE_COPIES: usize = 10;
/// While a layer is swept, each of its two bounds has eight working copies of the grid.
const SCRATCH_BYTES_A_CELL: u64 = 2 * 8 * size_of::<f64>() as u64;

pub(super) struct Round<'a> {
    pub horizon: &'a Horizon,
    pub immortal: &'a [Vec<ImmortalLayer>],
    pub size: Size,
    pub tolerance: f64,
    pub aim: Aim,
}

/// The lower and the upper [`EntryValues`] of each layer of a stage.
type Entries = Vec<[EntryValues; 2]>;

impl Round<'_> {
    fn grid(&self, plan: &StagePlan) -> Grid {
        self.size.grid(self.horizon, plan, self.tolerance)
    }

    /// The smallest margin that rounding allows on every grid of the round.
    pub fn least_margin(&self) -> f64 {
        self.horizon
            .plans
            .iter()
            .map(|plan| self.grid(plan).least_margin())
            .fold(0.0, f64::max)
    }

    /// The bytes that the round needs at its peak.
    pub fn memory(&self) -> u64 {
        let (mut kept, mut scratch) = (0_u64, 0_u64);
        for plan in &self.horizon.plans {
            let grid = self.grid(plan);
            let cells =
                (grid.rows() * grid.columns() + EDGE_COPIES * (grid.rows() + grid.width())) as u64;
            kept = kept.saturating_add(
                cells.saturating_mul(plan.layers() as u64 * LayerTable::BYTES_A_CELL),
            );
            scratch = scratch.max(grid.cells().saturating_mul(SCRATCH_BYTES_A_CELL));
        }
        kept.saturating_add(scratch)
    }

    /// The bracket at the start, and the tables behind it.
    pub fn solve(&self, budget: &Budget) -> Result<(Bracket, Tables), Shortfall> {
        let mut stages = Vec::new();
        let mut entries = Entries::new();
        for index in (0..self.horizon.plans.len()).rev() {
            let table;
            (entries, table) = self.solve_stage(index, &entries, budget)?;
            stages.push(table);
        }
        stages.reverse();
        let life = self.horizon.plans[0].stage.hero.life;
        let bracket = entries
            .last()
            .map_or(Bracket::UNKNOWN, |[lower, upper]| Bracket {
                lower: lower.at(life),
                upper: upper.at(life),
            });
        Ok((
            bracket,
            Tables {
                stages,
                reaches_end: self.horizon.reaches_end,
            },
        ))
    }

    /// The worth of killing a stage's foe, by the hero's life as it hits.
    fn kill_row(
        &self,
        index: usize,
        bombs: i32,
        bound: Bound,
        next_entries: &Entries,
        width: usize,
    ) -> Vec<f64> {
        let (plan, next) = (
            &self.horizon.plans[index],
            self.horizon.plans.get(index + 1),
        );
        let is_won = next.is_none() && self.horizon.reaches_end;
        let mut row = vec![
            if is_won || bound == Bound::Upper {
                1.0
            } else {
                0.0
            };
            width
        ];
        if let Some(next) = next
            && let Some(layer) = next.layer(plan.bombs_after(bombs))
        {
            let EntryValues { values, beyond } = &next_entries[layer][bound as usize];
            HeroSide::new(&next.stage).absorb(
                values,
                *beyond,
                plan.stage.foe.loot.0.life as usize,
                &mut row,
            );
        }
        row
    }

    fn solve_stage(
        &self,
        index: usize,
        next_entries: &Entries,
        budget: &Budget,
    ) -> Result<(Entries, StageTable), Shortfall> {
        let plan = &self.horizon.plans[index];
        let grid = self.grid(plan);
        let is_best = plan.priorities.is_none();
        let mut solver = StageSolver {
            plan,
            immortal: &self.immortal[index],
            kill_row: &|bombs, bound| {
                self.kill_row(index, bombs, bound, next_entries, grid.width())
            },
            grid: &grid,
            monotone: is_best
                || self.horizon.plans[index..]
                    .iter()
                    .all(StagePlan::ignores_life),
            farm: if is_best && self.aim == Aim::Bracket {
                Farm::at(&plan.stage)
            } else {
                None
            },
            // The first round is kept quick, and only lettuce takes a fight to the edges.
            has_tight_edges: self.size != Size::FIRST
                && grid.moves().has(Move::Lettuce)
                && !can_be_farmed(&plan.stage),
            column_caps: vec![1.0; grid.columns()],
        };
        let is_idle = is_best && solver.cap_columns(self.aim, self.tolerance, budget)?;
        let side = |bound, is_wanted: bool| {
            if is_wanted && !is_idle {
                solver.iterate(bound, budget)
            } else {
                Ok(solver.assume(bound))
            }
        };
        // The bounds don't depend on each other.
        let (lower, upper) = rayon::join(
            || side(Bound::Lower, true),
            || side(Bound::Upper, self.aim == Aim::Bracket),
        );

        let mut table = StageTable::new(plan, &grid, solver.monotone, solver.column_caps.clone());
        let mut entries = Entries::new();
        for ((lower, upper), immortal) in lower?.into_iter().zip(upper?).zip(solver.immortal) {
            table.layers.push(LayerTable {
                immortal: immortal.clone(),
                bounds: [lower.values, upper.values],
                choices: lower.choices,
            });
            entries.push([lower.entry, upper.entry]);
        }
        Ok((entries, table))
    }
}
