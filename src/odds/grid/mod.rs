//! Value iteration on grids of hero life by foe life, in rounds of growing size (docs/odds.md).

mod extrapolation;
mod foe_side;
mod hero_side;
mod horizon;
mod immortal;
mod kill_bound;
mod layer;
mod round;
mod ruin;
mod shape;
mod size;
mod stage_solver;
mod tables;

use round::Round;
pub(super) use ruin::can_be_farmed;
use size::Size;
pub(super) use tables::Tables;

use super::budget::Budget;
use super::{Aim, Bracket, Limits, Shortfall, Solution};
use crate::memory;
use crate::scenario::Lineup;
use crate::strategy::Strategy;

/// The margins that even the shortest fight leaves between its bounds.
const FEWEST_MARGINS: f64 = 3.0;
/// A gap of up to this many margins that stops shrinking is put down to them.
const MOST_MARGINS: f64 = 10_000.0;
/// A round that leaves more than this share of the gap has stalled.
const STALLED: f64 = 0.99;
/// A policy is given up only past this scale, since small grids can all be too small to farm on.
const POLICY_PATIENCE: f64 = 5.0;
/// The cells that are worth sweeping for a tolerance that is out of reach, once the default one is met.
const SPARE_WORK: u64 = 3_000_000;

/// How much each round grows. A first grid that is far from enough is outgrown in one stride, memory allowing.
const GROWTH: f64 = 1.6;
const FIRST_STRIDE: f64 = 2.0;
const FAR_IN_TOLERANCES: f64 = 300.0;
const STRIDE_MEMORY: u64 = 16;

/// Narrows the solution's bracket to the tolerance, and leaves it the tables of the last round finished.
pub(super) fn narrow(
    lineup: &Lineup,
    strategy: Option<&Strategy>,
    limits: &Limits,
    aim: Aim,
    budget: &Budget,
    solution: &mut Solution,
) -> Result<(), Shortfall> {
    let (size, tolerance) = (Size::FIRST, limits.tolerance);
    let first = Round {
        horizon: &size.horizon(lineup, strategy),
        immortal: &[],
        size,
        tolerance,
        aim,
    };
    solution.finest_width = FEWEST_MARGINS * first.least_margin();
    let is_out_of_reach = tolerance < solution.finest_width;
    solve_rounds(lineup, strategy, limits, aim, budget, solution).map_err(|shortfall| {
        match shortfall {
            // No more of either would help.
            Shortfall::Time | Shortfall::Memory if is_out_of_reach => Shortfall::Rounding,
            other => other,
        }
    })
}

fn solve_rounds(
    lineup: &Lineup,
    strategy: Option<&Strategy>,
    limits: &Limits,
    aim: Aim,
    budget: &Budget,
    solution: &mut Solution,
) -> Result<(), Shortfall> {
    let (tolerance, usual_tolerance) = (limits.tolerance, Limits::default().tolerance);
    let (mut immortal, mut immortal_for) = (Vec::new(), None);
    let (mut size, mut held) = (Size::FIRST, 0);
    loop {
        let horizon = size.horizon(lineup, strategy);
        let needed = Round {
            horizon: &horizon,
            immortal: &[],
            size,
            tolerance,
            aim,
        }
        .memory();
        let fits = needed.saturating_add(held) <= limits.memory && memory::is_available(needed);
        if !fits && size != Size::FIRST {
            return Err(Shortfall::Memory);
        }
        // Most fights close in the first round, with no need to iterate the immortal hero's game.
        let thorough = aim == Aim::Bracket && (size != Size::FIRST || !fits);
        if immortal_for.replace((horizon.layers(), thorough)) != Some((horizon.layers(), thorough))
        {
            immortal = immortal::solve(&horizon, thorough.then_some(tolerance), budget)?;
            let top = immortal[0].last().map_or(1.0, |layer| layer.entry.upper);
            solution.bracket.upper = solution.bracket.upper.min(top);
        }
        if !fits {
            return if solution.bracket.width() <= tolerance {
                Ok(())
            } else {
                Err(Shortfall::Memory)
            };
        }
        let round = Round {
            horizon: &horizon,
            immortal: &immortal,
            size,
            tolerance,
            aim,
        };
        let (found, tables) = round.solve(budget)?;
        let before = solution.bracket;
        let upper = before.upper.min(found.upper);
        (solution.bracket, solution.tables) = (
            Bracket {
                lower: before.lower.max(found.lower).min(upper),
                upper,
            },
            super::Tables::Grid(tables),
        );
        if upper - found.lower <= tolerance {
            return Ok(());
        }
        let width = solution.bracket.width();
        let has_stalled = width > STALLED * before.width();
        if aim == Aim::Policy && size.scale > POLICY_PATIENCE && has_stalled {
            return Err(Shortfall::Work);
        }
        if has_stalled
            && width < MOST_MARGINS * round.least_margin()
            && size.margin(tolerance) < round.least_margin()
        {
            solution.finest_width = width;
            return Err(Shortfall::Rounding);
        }
        if tolerance < solution.finest_width
            && width <= usual_tolerance
            && budget.spent() > SPARE_WORK
        {
            return Err(Shortfall::Rounding);
        }
        let is_far = size == Size::FIRST && width > FAR_IN_TOLERANCES * tolerance;
        let growth = if is_far && needed * STRIDE_MEMORY < limits.memory {
            FIRST_STRIDE
        } else {
            GROWTH
        };
        (size, held) = (size.times(growth), needed);
    }
}
