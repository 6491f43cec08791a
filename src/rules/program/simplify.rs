//! Adds nodes to a graph in their simplest form.

use super::graph::{Graph, Node, NodeId};
use super::operation::Operation::{
    self, Above, Add, Below, Equals, Max, Min, MulLow, Only, Or, Subtract, Unless, Xor,
};
use super::span::Span;
use crate::rules::formula::Operator;

/// A mask that is set, and one that is clear.
const SET: i32 = -1;
const CLEAR: i32 = 0;

impl Graph {
    /// Of a mask.
    pub(super) fn not(&mut self, mask: NodeId) -> NodeId {
        match self.opposite(mask) {
            Some(opposite) => opposite,
            None => self.with_constant(Xor, mask, SET),
        }
    }

    /// Of two masks.
    pub(super) fn and(&mut self, left: NodeId, right: NodeId) -> NodeId {
        match (self.opposite(left), self.opposite(right)) {
            (Some(not_left), Some(not_right)) => {
                let either = self.operation(Or, not_left, not_right);
                self.not(either)
            }
            // A negation folds away only on the right.
            (Some(_), None) => self.operation(Only, right, left),
            (None, _) => self.operation(Only, left, right),
        }
    }

    pub(super) fn select(&mut self, mask: NodeId, set: NodeId, clear: NodeId) -> NodeId {
        if let Some(opposite) = self.opposite(mask) {
            return self.select(opposite, clear, set);
        }
        match (self.value(mask), self.value(set), self.value(clear)) {
            _ if set == clear => set,
            (Some(CLEAR), ..) => clear,
            (Some(_), ..) => set,
            (_, _, Some(0)) => self.operation(Only, set, mask),
            (_, Some(0), _) => self.operation(Unless, clear, mask),
            _ => {
                let span = self.span(set).union(self.span(clear));
                self.add(Node::Select([mask, set, clear]), span)
            }
        }
    }

    pub(super) fn operation(&mut self, kind: Operation, left: NodeId, right: NodeId) -> NodeId {
        match (self.value(left), self.value(right), kind.mirrored()) {
            (Some(left), Some(right), _) => return self.constant(kind.apply(left, right)),
            // A constant goes on the right, but there `Only` keeps its mask.
            (Some(_), None, Some(mirrored)) if kind != Only => {
                return self.operation(mirrored, right, left);
            }
            _ => {}
        }

        let simpler = match kind {
            Only | Unless | Or => self.simpler_masking(kind, left, right),
            Min | Max => self.simpler_limit(kind, left, right),
            _ => self.simpler_arithmetic(kind, left, right),
        };
        simpler.unwrap_or_else(|| {
            let span = kind.span(self.span(left), self.span(right));
            self.add(Node::Operation(kind, [left, right]), span)
        })
    }

    fn with_constant(&mut self, kind: Operation, left: NodeId, value: i32) -> NodeId {
        let right = self.constant(value);
        self.operation(kind, left, right)
    }

    /// The mask that this one negates, if it is a negation.
    fn opposite(&self, mask: NodeId) -> Option<NodeId> {
        match self.node(mask) {
            Node::Operation(Xor, [opposite, _]) => Some(opposite),
            _ => None,
        }
    }

    fn simpler_masking(&mut self, kind: Operation, left: NodeId, right: NodeId) -> Option<NodeId> {
        let are_opposites =
            self.opposite(left) == Some(right) || self.opposite(right) == Some(left);
        Some(match (kind, self.node(left), self.node(right)) {
            (Or | Unless, _, Node::Constant(CLEAR)) | (Only, _, Node::Constant(SET)) => left,
            (Only, Node::Constant(SET), _)
            | (Only, _, Node::Constant(CLEAR))
            | (Or, _, Node::Constant(SET)) => right,
            (Unless, _, Node::Constant(SET)) => self.constant(0),
            (Only | Or, ..) if left == right => left,
            (Unless, ..) if left == right => self.constant(0),
            (Or, ..) if are_opposites => self.constant(SET),
            (Only, _, Node::Operation(Xor, [mask, _])) => self.operation(Unless, left, mask),
            (Unless, _, Node::Operation(Xor, [mask, _])) => self.operation(Only, left, mask),
            // The same mask twice.
            (Only | Unless, Node::Operation(inner, [_, mask]), _)
                if inner == kind && mask == right =>
            {
                left
            }
            _ => return None,
        })
    }

    /// Drops a limit that can't bind.
    fn simpler_limit(&self, kind: Operation, left: NodeId, right: NodeId) -> Option<NodeId> {
        let is_at_most = |low, high| self.span(low).maximum <= self.span(high).minimum;
        match kind {
            _ if left == right => Some(left),
            Min if is_at_most(left, right) => Some(left),
            Min if is_at_most(right, left) => Some(right),
            Max if is_at_most(right, left) => Some(left),
            Max if is_at_most(left, right) => Some(right),
            _ => None,
        }
    }

    fn simpler_arithmetic(
        &mut self,
        kind: Operation,
        left: NodeId,
        right: NodeId,
    ) -> Option<NodeId> {
        match (kind, self.node(left), self.node(right)) {
            (Add, _, Node::Constant(0)) | (MulLow, _, Node::Constant(1)) => Some(left),
            (Subtract, ..) if left == right => Some(self.constant(0)),
            (Subtract, _, Node::Constant(value)) => {
                Some(self.with_constant(Add, left, value.wrapping_neg()))
            }
            // A set mask is -1, so adding it takes 1 away.
            (Subtract, _, Node::Operation(Only, [one, mask])) if self.value(one) == Some(1) => {
                Some(self.operation(Add, left, mask))
            }
            // A constant under a mask is 0 just where the mask is clear.
            (Equals, Node::Operation(Only, [masked, mask]), Node::Constant(0))
                if self.value(masked).is_some() =>
            {
                Some(self.not(mask))
            }
            (Add, Node::Throw { throw, added, word }, Node::Constant(value)) => {
                let span = self.span(left).through(Operator::Add, self.span(right));
                if !span.fits_a_word() {
                    return None;
                }
                let added = added.wrapping_add(value);
                Some(self.add(Node::Throw { throw, added, word }, span))
            }
            // Two constants become one, unless the inner sum may wrap.
            (
                Add | Below | Above | Equals,
                Node::Operation(Add, [inner, added]),
                Node::Constant(value),
            ) if self.span(left) != Span::ANY => {
                let added = self.value(added)?;
                let combined = match kind {
                    Add => value.checked_add(added)?,
                    _ => value.checked_sub(added)?,
                };
                Some(self.with_constant(kind, inner, combined))
            }
            _ => None,
        }
    }
}
