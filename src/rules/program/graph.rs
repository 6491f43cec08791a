//! What a turn computes, as nodes that are each computed once.

use bevy::platform::collections::HashMap;

use super::operation::Operation;
use super::span::Span;
use crate::rules::dice::{Slot, Throw};

/// A node's place in its graph, which is after those of its operands.
pub(crate) type NodeId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Constant(i32),
    /// A number from outside, by an index that the graph's owner gives meaning to.
    Input(usize),
    Operation(Operation, [NodeId; 2]),
    /// It rounds down, and wraps. The divisor is not 0.
    Quotient([NodeId; 2]),
    /// The mask, then the value where it is set, and the value where it is clear.
    Select([NodeId; 3]),
    /// A word of keyed dice, from the clock and the key.
    Word(Slot, [NodeId; 2]),
    /// The dice in a word, with a number added.
    Throw {
        throw: Throw,
        added: i32,
        word: NodeId,
    },
    /// The same value, once the lanes outside these bounds have stopped counting.
    Narrowed(Span, NodeId),
    /// The move that the graph's owner looks up from [`Graph::choice_operands`].
    Choice,
}

#[derive(Default)]
pub(crate) struct Graph {
    nodes: Vec<(Node, Span)>,
    ids: HashMap<Node, NodeId>,
    /// What [`Node::Choice`] reads.
    pub choice_operands: Vec<NodeId>,
}

impl Graph {
    /// Adds a node as it is, unless the graph has it already or its span leaves it one value.
    pub(super) fn add(&mut self, mut node: Node, span: Span) -> NodeId {
        if span.minimum == span.maximum {
            node = Node::Constant(span.minimum as i32);
        }
        *self.ids.entry(node).or_insert_with(|| {
            self.nodes.push((node, span));
            self.nodes.len() - 1
        })
    }

    pub(super) fn constant(&mut self, value: i32) -> NodeId {
        self.add(Node::Constant(value), Span::exactly(value))
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id].0
    }

    pub(super) fn span(&self, id: NodeId) -> Span {
        self.nodes[id].1
    }

    /// A node's value, if it is a constant.
    pub fn value(&self, id: NodeId) -> Option<i32> {
        match self.node(id) {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn operands(&self, id: NodeId) -> &[NodeId] {
        match &self.nodes[id].0 {
            Node::Constant(_) | Node::Input(_) => &[],
            Node::Operation(_, ids) | Node::Quotient(ids) | Node::Word(_, ids) => ids,
            Node::Select(ids) => ids,
            Node::Throw { word: id, .. } | Node::Narrowed(_, id) => std::slice::from_ref(id),
            Node::Choice => &self.choice_operands,
        }
    }
}
