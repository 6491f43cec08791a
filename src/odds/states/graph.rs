//! The positions of one round, and the ways between them, in flat lists.
//!
//! A node has options, an option has a link for each way that its move can go, and a link has the
//! nodes that may come next.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use bevy::platform::collections::HashMap;
use petgraph::graph::DiGraph;

use crate::odds::position::FightPosition;
use crate::odds::way::HeroLifeChange;
use crate::rules::Move;

pub(super) const WON: usize = 0;
/// Stands for all that the round leaves out.
pub(super) const UNKNOWN: usize = 1;
/// The start again, with every move that can be played.
pub(super) const OPENING: usize = 2;
pub(super) const START: usize = 3;

pub(super) struct PositionGraph {
    pub node_of: HashMap<FightPosition, u32>,
    pub nodes: Vec<PositionNode>,
    pub options: Vec<MoveOption>,
    pub links: Vec<WayLink>,
    /// Nodes, each with its chance.
    pub nexts: Vec<(u32, f64)>,
    /// A row has the lives from 1 to this, after a place for death and before one for any greater life.
    pub top_life: i32,
    /// The ceiling on the hero's gains.
    pub max_life: i32,
    /// Whether more life never hurts.
    pub is_monotone: bool,
    /// The bytes of the links' changes.
    pub shared_bytes: usize,
}

#[derive(Clone, Default)]
pub(super) struct PositionNode {
    /// Empty where it wasn't explored.
    pub options: Range<usize>,
    pub foe_life: i32,
}

/// A move that may be made at a node. Where nobody chooses, there is one.
pub(super) struct MoveOption {
    pub choice: Move,
    /// The hero's lives at which it may.
    pub lives: RangeInclusive<i32>,
    pub links: Range<usize>,
}

/// A [`Way`](crate::odds::way::Way), to nodes.
pub(super) struct WayLink {
    pub changes: Arc<[HeroLifeChange]>,
    pub nexts: Range<usize>,
}

impl PositionGraph {
    /// One with only the nodes that come before [`START`].
    pub fn new(top_life: i32, max_life: i32, is_monotone: bool) -> Self {
        Self {
            node_of: HashMap::new(),
            nodes: vec![PositionNode::default(); START],
            options: Vec::new(),
            links: Vec::new(),
            nexts: Vec::new(),
            top_life,
            max_life,
            is_monotone,
            shared_bytes: 0,
        }
    }

    pub fn options(&self, node: usize) -> &[MoveOption] {
        &self.options[self.nodes[node].options.clone()]
    }

    pub fn links(&self, option: &MoveOption) -> &[WayLink] {
        &self.links[option.links.clone()]
    }

    pub fn nexts(&self, link: &WayLink) -> &[(u32, f64)] {
        &self.nexts[link.nexts.clone()]
    }

    pub fn row_length(&self) -> usize {
        self.top_life as usize + 2
    }

    /// What it takes to solve, with room for lists that grow by doubling.
    pub fn bytes(&self) -> u64 {
        /// A bracket and an option's number.
        const BYTES_PER_CELL: usize = 17;
        /// In its list, and in the search for loops.
        const BYTES_PER_NEXT: usize = 56;

        let bytes_per_node = 3 * size_of::<FightPosition>() + BYTES_PER_CELL * self.row_length();
        let nodes = self.nodes.len() * bytes_per_node;
        let lists = 2 * (size_of_val(&self.options[..]) + size_of_val(&self.links[..]));
        let nexts = self.nexts.len() * BYTES_PER_NEXT;
        (nodes + lists + nexts + self.shared_bytes) as u64
    }

    /// The sets of nodes that play can go round in, each after all that it leads to.
    pub fn loops(&self) -> Vec<Vec<usize>> {
        let edges_from = |node: usize| {
            self.options(node)
                .iter()
                .flat_map(|option| self.links(option))
                .flat_map(|link| self.nexts(link))
                .map(move |&(next, _)| (node as u32, next))
        };
        strong_components(self.nodes.len(), (0..self.nodes.len()).flat_map(edges_from))
    }
}

/// The strongly connected components of a directed graph, each after all that it leads to.
pub(super) fn strong_components(
    node_count: usize,
    edges: impl IntoIterator<Item = (u32, u32)>,
) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(node_count, 0);
    for _ in 0..node_count {
        graph.add_node(());
    }
    graph.extend_with_edges(edges);

    petgraph::algo::kosaraju_scc(&graph)
        .into_iter()
        .map(|component| component.into_iter().map(|node| node.index()).collect())
        .collect()
}
