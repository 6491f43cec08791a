//! The positions of one round, and the ways between them, in flat lists.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use bevy::platform::collections::HashMap;
use petgraph::graph::DiGraph;

use crate::odds::walk::{LifeChange, Position};
use crate::rules::Move;

pub(super) const WON: usize = 0;
/// Stands for all that the round leaves out.
pub(super) const UNKNOWN: usize = 1;
/// The start again, with every move that can be played.
pub(super) const OPENING: usize = 2;
pub(super) const START: usize = 3;

/// A move that may be made at a node. Where nobody chooses, there is one.
pub(super) struct Choice {
    pub id: Move,
    /// The hero's lives at which it may.
    pub lives: RangeInclusive<i32>,
    pub links: Range<usize>,
}

/// A [`crate::odds::walk::Way`], to nodes.
pub(super) struct Link {
    pub changes: Arc<[LifeChange]>,
    pub nexts: Range<usize>,
}

pub(super) struct Node {
    /// Empty where it wasn't explored.
    pub options: Range<usize>,
    pub foe_life: i32,
}

pub(super) struct Graph {
    pub ids: HashMap<Position, u32>,
    pub nodes: Vec<Node>,
    pub options: Vec<Choice>,
    pub links: Vec<Link>,
    pub nexts: Vec<(u32, f64)>,
    /// A row has the lives from 1 to this, after a place for death and before one for any greater life.
    pub top: i32,
    pub max_life: i32,
    /// Whether more life never hurts.
    pub is_monotone: bool,
    /// The bytes of the links' changes.
    pub shared_bytes: usize,
}

impl Graph {
    pub fn options(&self, node: usize) -> &[Choice] {
        &self.options[self.nodes[node].options.clone()]
    }

    pub fn links(&self, option: &Choice) -> impl Iterator<Item = (&[LifeChange], &[(u32, f64)])> {
        self.links[option.links.clone()]
            .iter()
            .map(|link| (&*link.changes, &self.nexts[link.nexts.clone()]))
    }

    pub fn row_length(&self) -> usize {
        self.top as usize + 2
    }

    /// What it takes to solve, with room for lists that grow by doubling.
    pub fn bytes(&self) -> u64 {
        const BYTES_A_CELL: usize = 17;
        const BYTES_A_NEXT: usize = 56;
        let node = 3 * size_of::<Position>() + BYTES_A_CELL * self.row_length();
        let lists = 2 * (size_of_val(&self.options[..]) + size_of_val(&self.links[..]));
        (self.nodes.len() * node + lists + self.nexts.len() * BYTES_A_NEXT + self.shared_bytes)
            as u64
    }

    /// The sets of nodes that play can go round in, each after all that it leads to.
    pub fn loops(&self) -> Vec<Vec<usize>> {
        let nexts = |node| {
            self.options(node)
                .iter()
                .flat_map(|option| self.links(option))
                .flat_map(|(_, nexts)| nexts)
        };
        let edges = (0..self.nodes.len())
            .flat_map(|node| nexts(node).map(move |&(next, _)| (node as u32, next)));
        strong_components(self.nodes.len(), edges)
    }
}

pub(super) fn strong_components(
    nodes: usize,
    edges: impl IntoIterator<Item = (u32, u32)>,
) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(nodes, 0);
    (0..nodes).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges);
    let components = petgraph::algo::kosaraju_scc(&graph).into_iter();
    components
        .map(|component| component.into_iter().map(|node| node.index()).collect())
        .collect()
}
