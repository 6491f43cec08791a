//! Bounds for a fight with rules of its own: a graph of positions, each with a row of hero lives (docs/odds.md).

mod end_components;
mod explore;
mod graph;
mod iterate;

use explore::{Cut, Reach};
use graph::Graph;
use iterate::Values;

use super::budget::Budget;
use super::walk::Position;
use super::{Bracket, Limits, Shortfall, Solution};
use crate::rules::Move;
use crate::scenario::{Lineup, State};
use crate::strategy::Strategy;

/// In the first round, a loop is left once no bound moves by this share of the tolerance.
const SETTLED: f64 = 1e-4;
/// No smaller move can be told from rounding.
const LEAST_MOVE: f64 = 1e-15;
/// What the first round may hold. Each round after it may hold four times as much.
const FIRST_MEMORY: u64 = 400 << 20;

/// What a round found, kept for looking up any state.
pub(super) struct Tables {
    first_foe: i32,
    graph: Graph,
    values: Values,
}

impl Tables {
    fn node(&self, state: &State) -> Option<usize> {
        let stage = usize::try_from(state.foe_index - self.first_foe).ok()?;
        self.graph
            .ids
            .get(&Position::at_start_of(stage, *state))
            .map(|&node| node as usize)
    }

    pub fn chance(&self, state: &State) -> Bracket {
        self.node(state).map_or(Bracket::UNKNOWN, |node| {
            self.values.at(node, state.hero.life)
        })
    }

    pub fn choice(&self, state: &State) -> Option<Move> {
        let node = self.node(state)?;
        self.graph
            .options(node)
            .get(self.values.choice(node, state.hero.life))
            .map(|option| option.id)
    }

    /// A strategy's graph has every move only at its opening.
    pub fn chance_after(&self, state: &State, choice: Move) -> Bracket {
        let node = self.node(state).map(|node| {
            if node == graph::START {
                graph::OPENING
            } else {
                node
            }
        });
        let option = node.and_then(|node| {
            self.graph
                .options(node)
                .iter()
                .find(|option| option.id == choice)
        });
        option.map_or(Bracket::UNKNOWN, |option| {
            self.values.after(&self.graph, option, state.hero.life)
        })
    }
}

/// Narrows the solution's bracket to the tolerance, and leaves it the tables of the last round finished.
pub(super) fn narrow(
    (lineup, start): (&Lineup, State),
    strategy: Option<&Strategy>,
    limits: &Limits,
    budget: &Budget,
    solution: &mut Solution,
) -> Result<(), Shortfall> {
    let (mut scale, mut held) = (1_u32, 0);
    loop {
        let area = u64::from(scale).pow(2);
        let (wanted, allowed) = (
            FIRST_MEMORY.saturating_mul(area),
            limits.memory.saturating_sub(held),
        );
        let reach = Reach::new(lineup, scale, wanted.min(allowed));
        let (graph, cut) = explore::explore((lineup, start), strategy, &reach, budget)?;
        let settled = (limits.tolerance * SETTLED / (area * area) as f64).max(LEAST_MOVE);
        let values = iterate::solve(&graph, settled, budget)?;
        held = graph.bytes();

        let (before, tables) = (
            solution.bracket,
            Tables {
                first_foe: start.foe_index,
                graph,
                values,
            },
        );
        let found = tables.chance(&start);
        let upper = before.upper.min(found.upper);
        solution.bracket = Bracket {
            lower: before.lower.max(found.lower).min(upper),
            upper,
        };
        if found.width() <= before.width() {
            solution.tables = super::Tables::States(Box::new(tables));
        }
        if found.width() <= limits.tolerance {
            return Ok(());
        } else if cut == Cut::Outcomes
            || (cut == Cut::Memory && allowed <= wanted)
            || scale > Reach::LAST_SCALE
        {
            return Err(if cut == Cut::Outcomes {
                Shortfall::Outcomes
            } else {
                Shortfall::Memory
            });
        } else if settled == LEAST_MOVE
            && (cut == Cut::Nothing || found.width() < iterate::ROUNDING)
        {
            solution.finest_width = found.width();
            return Err(Shortfall::Rounding);
        }
        scale *= 2;
    }
}
