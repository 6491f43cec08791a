//! Solves larger and larger graphs, until the bounds meet or it is plain that they won't.

use super::explore::{Cutoff, explore};
use super::iterate::iterate;
use super::reach::Reach;
use super::tables::GraphTables;
use crate::odds::limits::Shortfall;
use crate::odds::problem::{Problem, Proved};
use crate::scenario::State;

/// In the first round, a loop is left once no bound moves by this share of the tolerance.
const SETTLED_SHARE: f64 = 1e-4;
/// No smaller move of a bound can be told from rounding.
const MIN_SETTLED: f64 = 1e-15;
/// A gap below this that won't close is put down to the margins.
const ROUNDING_GAP: f64 = 1e-9;
/// What the first round may hold. Each round after it may hold four times as much.
const FIRST_MEMORY: u64 = 400 << 20;
const MAX_SCALE: u32 = 1 << 12;

/// Narrows the bracket to the tolerance, and keeps the tables of the narrowest round finished.
pub(in crate::odds) fn narrow(
    problem: Problem,
    start: &State,
    proved: &mut Proved<GraphTables>,
) -> Result<(), Shortfall> {
    let Problem { limits, budget, .. } = problem;
    let mut scale = 1;
    // The last round's tables are kept while the next is solved.
    let mut bytes_held = 0;
    loop {
        let area = u64::from(scale).pow(2);
        let bytes_wanted = FIRST_MEMORY.saturating_mul(area);
        let bytes_allowed = limits.memory.saturating_sub(bytes_held);
        let reach = Reach::new(problem.lineup, scale, bytes_wanted.min(bytes_allowed));
        let (graph, cutoff) = explore(problem, start, &reach)?;
        bytes_held = graph.bytes();

        let settled = (limits.tolerance * SETTLED_SHARE / (area * area) as f64).max(MIN_SETTLED);
        let tables = GraphTables {
            first_foe_index: start.foe_index,
            values: iterate(&graph, settled, budget)?,
            graph,
        };
        let found = tables.chance(start);
        if found.width() <= proved.bracket.width() {
            proved.tables = Some(tables);
        }
        proved.bracket = proved.bracket.intersection(found);

        if found.width() <= limits.tolerance {
            return Ok(());
        }
        if cutoff == Cutoff::Outcomes {
            return Err(Shortfall::Outcomes);
        }
        let is_out_of_memory = cutoff == Cutoff::Memory && bytes_allowed <= bytes_wanted;
        if is_out_of_memory || scale > MAX_SCALE {
            return Err(Shortfall::Memory);
        }
        let only_rounding_is_left = cutoff == Cutoff::Nothing || found.width() < ROUNDING_GAP;
        if only_rounding_is_left && settled == MIN_SETTLED {
            proved.finest_width = found.width();
            return Err(Shortfall::Rounding);
        }
        scale *= 2;
    }
}
