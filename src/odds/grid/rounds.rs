//! Solves larger and larger rounds, until the bounds meet or it is plain that they won't.

use super::immortal::ImmortalGame;
use super::round::GridRound;
use super::size::RoundSize;
use super::tables::GridTables;
use crate::memory;
use crate::odds::limits::{Limits, Shortfall};
use crate::odds::problem::{Aim, Problem, Proved};

/// The margins that even the shortest fight leaves between its bounds.
const MIN_MARGINS: f64 = 3.0;
/// A gap of up to this many margins that stops shrinking is put down to them.
const MAX_MARGINS: f64 = 10_000.0;
/// A round that leaves more than this share of the gap has stalled.
const STALLED: f64 = 0.99;
/// A policy is given up only past this scale, since small grids can all be too small to farm on.
const POLICY_PATIENCE: f64 = 5.0;
/// The cells that are worth sweeping for a tolerance that is out of reach, once the default one is met.
const SPARE_WORK: u64 = 3_000_000;

/// Narrows the bracket to the tolerance, and keeps the tables of the last round finished.
pub(in crate::odds) fn narrow(
    problem: Problem,
    proved: &mut Proved<GridTables>,
) -> Result<(), Shortfall> {
    let first_round = GridRound::new(problem, RoundSize::FIRST);
    proved.finest_width = MIN_MARGINS * first_round.min_margin();
    let is_out_of_reach = problem.limits.tolerance < proved.finest_width;

    match solve_rounds(problem, first_round, proved) {
        // No more of either would help.
        Err(Shortfall::Time | Shortfall::Memory) if is_out_of_reach => Err(Shortfall::Rounding),
        result => result,
    }
}

fn solve_rounds(
    problem: Problem,
    mut round: GridRound,
    proved: &mut Proved<GridTables>,
) -> Result<(), Shortfall> {
    let Problem { limits, budget, .. } = problem;
    let mut last_immortal: Option<ImmortalGame> = None;
    // The last round's tables are kept while the next is solved.
    let mut bytes_held = 0;
    loop {
        let is_first = round.size == RoundSize::FIRST;
        let bytes = round.peak_bytes();
        let fits = bytes.saturating_add(bytes_held) <= limits.memory && memory::is_available(bytes);
        if !fits && !is_first {
            return Err(Shortfall::Memory);
        }

        // Most fights close in the first round, with no need to iterate the immortal hero's game.
        let iterates = problem.aim == Aim::Bracket && (!is_first || !fits);
        let tolerance = iterates.then_some(limits.tolerance);
        let immortal = match last_immortal.take() {
            Some(game) if game.serves(&round.horizon, tolerance) => game,
            _ => ImmortalGame::solve(&round.horizon, tolerance, budget)?,
        };
        proved.bracket.upper = proved.bracket.upper.min(immortal.upper_at_start());
        if !fits {
            // There is no room for any grid, but that game may have been enough.
            if proved.bracket.width() <= limits.tolerance {
                return Ok(());
            }
            return Err(Shortfall::Memory);
        }

        let (found, tables) = round.solve(&immortal, budget)?;
        let width_before = proved.bracket.width();
        proved.bracket = proved.bracket.intersection(found);
        proved.tables = Some(tables);
        // By this round's own lower bound, which is the one that its moves attain.
        if proved.bracket.upper - found.lower <= limits.tolerance {
            return Ok(());
        }
        check_worth_going_on(problem, &round, width_before, proved)?;

        let growth = growth_after(&round, proved.bracket.width(), limits);
        round = GridRound::new(problem, round.size.times(growth));
        last_immortal = Some(immortal);
        bytes_held = bytes;
    }
}

/// Fails if a larger round than this one would be of no use.
fn check_worth_going_on(
    problem: Problem,
    round: &GridRound,
    width_before: f64,
    proved: &mut Proved<GridTables>,
) -> Result<(), Shortfall> {
    let tolerance = problem.limits.tolerance;
    let width = proved.bracket.width();

    if width > STALLED * width_before {
        if problem.aim != Aim::Bracket && round.size.scale > POLICY_PATIENCE {
            return Err(Shortfall::Work);
        }
        let min_margin = round.min_margin();
        if width < MAX_MARGINS * min_margin && round.size.margin(tolerance) < min_margin {
            proved.finest_width = width;
            return Err(Shortfall::Rounding);
        }
    }

    let is_out_of_reach = tolerance < proved.finest_width;
    let is_good_enough = width <= Limits::default().tolerance;
    if is_out_of_reach && is_good_enough && problem.budget.spent() > SPARE_WORK {
        return Err(Shortfall::Rounding);
    }
    Ok(())
}

/// A first grid that is far from enough is outgrown in one stride, memory allowing.
fn growth_after(round: &GridRound, width: f64, limits: &Limits) -> f64 {
    const GROWTH: f64 = 1.6;
    const FIRST_STRIDE: f64 = 2.0;
    const FAR_IN_TOLERANCES: f64 = 300.0;
    /// What the stride multiplies the memory by, generously.
    const STRIDE_MEMORY: u64 = 16;

    let is_far = round.size == RoundSize::FIRST && width > FAR_IN_TOLERANCES * limits.tolerance;
    if is_far && round.peak_bytes() * STRIDE_MEMORY < limits.memory {
        FIRST_STRIDE
    } else {
        GROWTH
    }
}
