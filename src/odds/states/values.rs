//! The bounds of every node of a graph, at every life of the hero.

use super::graph::{PositionGraph, WON};
use crate::odds::bracket::Bracket;

/// Both lists are by node, and then by life from 0.
pub(super) struct NodeValues {
    row_length: usize,
    bounds: Vec<Bracket>,
    /// The option that last raised the lower bound. Following these attains it.
    best_options: Vec<u8>,
}

impl NodeValues {
    /// Nothing is known, but that the win is won and a dead hero has lost.
    pub fn new(graph: &PositionGraph) -> Self {
        let row_length = graph.row_length();
        let cells = graph.nodes.len() * row_length;
        let mut bounds = vec![Bracket::UNKNOWN; cells];
        bounds[WON * row_length..][..row_length].fill(Bracket::WON);
        for row in bounds.chunks_exact_mut(row_length) {
            row[0] = Bracket::LOST;
        }
        Self {
            row_length,
            bounds,
            best_options: vec![0; cells],
        }
    }

    pub fn row(&self, node: usize) -> &[Bracket] {
        &self.bounds[node * self.row_length..][..self.row_length]
    }

    /// A node's bounds, and its best options.
    pub fn row_mut(&mut self, node: usize) -> (&mut [Bracket], &mut [u8]) {
        let cells = node * self.row_length..(node + 1) * self.row_length;
        (
            &mut self.bounds[cells.clone()],
            &mut self.best_options[cells],
        )
    }

    pub fn bracket(&self, node: usize, life: i32) -> Bracket {
        at_life(self.row(node), life)
    }

    /// Life past the top plays as the top does.
    pub fn best_option(&self, node: usize, life: i32) -> usize {
        let top_life = self.row_length - 2;
        let life = (life.max(0) as usize).min(top_life);
        self.best_options[node * self.row_length + life].into()
    }
}

/// A row's bounds at any life, however low or high.
pub(super) fn at_life(row: &[Bracket], life: i32) -> Bracket {
    row[(life.max(0) as usize).min(row.len() - 1)]
}

/// Sets a row's last place, which stands for every life past the top.
pub(super) fn bound_life_past_top(graph: &PositionGraph, row: &mut [Bracket]) {
    let top_life = graph.top_life as usize;
    row[top_life + 1] = Bracket::UNKNOWN;
    if graph.is_monotone {
        row[top_life + 1].lower = row[top_life].lower;
    }
}
