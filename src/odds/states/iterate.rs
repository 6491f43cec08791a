//! Raises lower bounds from 0 and lowers upper bounds from 1. Both hold after every step.
//!
//! Each loop of the graph is swept until it settles, after all that it leads to.

use std::cmp::Reverse;

use super::end_components::EndComponents;
use super::graph::PositionGraph;
use super::values::{NodeValues, bound_life_past_top};
use super::weigh::OptionWeigher;
use crate::odds::budget::Budget;
use crate::odds::limits::Shortfall;

/// A loop that hasn't settled after so many sweeps is searched for ways to fight for ever.
const SWEEPS_BEFORE_SEARCH: usize = 64;

/// A loop is left once a sweep moves no bound by more than `settled`.
pub(super) fn iterate(
    graph: &PositionGraph,
    settled: f64,
    budget: &Budget,
) -> Result<NodeValues, Shortfall> {
    let mut solver = GraphSolver {
        graph,
        budget,
        settled,
        values: NodeValues::new(graph),
        weigher: OptionWeigher::new(graph, Some(budget)),
        best_uppers: vec![0.0; graph.row_length()],
    };
    for mut nodes in graph.loops() {
        // Values flow from a weak foe to a strong one, and from later in a turn to earlier.
        nodes.sort_unstable_by_key(|&node| (graph.nodes[node].foe_life, Reverse(node)));
        solver.settle_loop(&nodes)?;
    }
    Ok(solver.values)
}

struct GraphSolver<'a> {
    graph: &'a PositionGraph,
    budget: &'a Budget,
    settled: f64,
    values: NodeValues,
    weigher: OptionWeigher<'a>,
    /// Scratch: the best upper bound of any of a node's options, by life.
    best_uppers: Vec<f64>,
}

impl GraphSolver<'_> {
    fn settle_loop(&mut self, nodes: &[usize]) -> Result<(), Shortfall> {
        let mut end_components = EndComponents::none();

        // A turn passes through two nodes at least, so one alone is no loop.
        if nodes.len() == 1 {
            self.sweep(nodes, &mut end_components)?;
            return Ok(());
        }

        let mut has_settled = false;
        for _ in 0..SWEEPS_BEFORE_SEARCH {
            has_settled = self.sweep(nodes, &mut end_components)? <= self.settled;
            if has_settled {
                break;
            }
        }

        // Even settled upper bounds may only be holding each other up.
        end_components = EndComponents::find(self.graph, nodes, self.budget)?;
        if has_settled && end_components.is_empty() {
            return Ok(());
        }
        while self.sweep(nodes, &mut end_components)? > self.settled {}
        Ok(())
    }

    /// Returns the most that a bound moved.
    fn sweep(
        &mut self,
        nodes: &[usize],
        end_components: &mut EndComponents,
    ) -> Result<f64, Shortfall> {
        let mut moved = 0.0_f64;
        for (member, &node) in nodes.iter().enumerate() {
            moved = moved.max(self.update_node(node, member, end_components)?);
        }

        for (member, life, best_exit) in end_components.take_best_exits() {
            let (bounds, _) = self.values.row_mut(nodes[member]);
            moved = moved.max(bounds[life].upper - best_exit);
            bounds[life].upper = bounds[life].upper.min(best_exit);
        }
        Ok(moved)
    }

    /// Returns the most that a bound moved. `member` is the node's place in its loop.
    fn update_node(
        &mut self,
        node: usize,
        member: usize,
        end_components: &mut EndComponents,
    ) -> Result<f64, Shortfall> {
        let options = self.graph.options(node);
        if options.is_empty() {
            return Ok(0.0);
        }

        let mut moved = 0.0_f64;
        self.best_uppers.fill(0.0);
        for (index, option) in options.iter().enumerate() {
            let worth = self.weigher.weigh(&self.values, option)?;
            end_components.note_exits(member, index, option, worth);

            let (bounds, best_options) = self.values.row_mut(node);
            for life in option.lives.clone() {
                let life = life as usize;
                self.best_uppers[life] = self.best_uppers[life].max(worth[life].upper);
                if worth[life].lower > bounds[life].lower {
                    moved = moved.max(worth[life].lower - bounds[life].lower);
                    bounds[life].lower = worth[life].lower;
                    best_options[life] = index as u8;
                }
            }
        }

        let (bounds, _) = self.values.row_mut(node);
        let up_to_top = &mut bounds[..=self.graph.top_life as usize];
        for (bracket, &best_upper) in up_to_top.iter_mut().zip(&self.best_uppers) {
            moved = moved.max(bracket.upper - best_upper);
            bracket.upper = bracket.upper.min(best_upper);
        }
        bound_life_past_top(self.graph, bounds);
        Ok(moved)
    }
}
