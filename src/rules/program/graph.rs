//! What a turn computes, simplified as it is built.
//!
//! A mask is a word of all ones or all zeros. Each node has bounds, which let limits that can't bind be dropped.

use bevy::platform::collections::HashMap;

use crate::rules::dice::{Slot, Throw};
use crate::rules::formula::Operator;
use crate::rules::lanes::Lanes;

pub(crate) type Id = usize;

/// Bounds on a value, in every lane that counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span(pub i64, pub i64);

impl Span {
    pub const ANY: Self = Self(i32::MIN as i64, i32::MAX as i64);
    const MASK: Self = Self(-1, 0);

    pub fn fits(self) -> bool {
        self.hull(Self::ANY) == Self::ANY
    }

    fn hull(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    /// For an operator that is monotone in each operand.
    pub fn through(self, operator: Operator, other: Self) -> Self {
        let corners = [
            (self.0, other.0),
            (self.0, other.1),
            (self.1, other.0),
            (self.1, other.1),
        ];
        let [a, b, c, d] = corners.map(|(left, right)| operator.unbounded(left, right));
        Self(a.min(b).min(c.min(d)), a.max(b).max(c.max(d)))
    }

    fn unsigned_most(self) -> u64 {
        if self.0 < 0 && self.1 >= 0 {
            u32::MAX.into()
        } else {
            (self.1 as u32).into()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Min,
    Max,
    MulLow,
    MulHigh,
    Below,
    Above,
    Equals,
    /// The left where the mask on the right is set.
    Only,
    /// The left where it is clear.
    Unless,
    Or,
    Xor,
}

impl Binary {
    #[inline(always)]
    pub fn on<L: Lanes>(self, a: L, b: L) -> L {
        let ones = a.splat(-1);
        match self {
            Self::Add => a.plus(b),
            Self::Subtract => a.minus(b),
            Self::Min => a.minimum(b),
            Self::Max => a.maximum(b),
            Self::MulLow => a.mul_low(b),
            Self::MulHigh => a.mul_high(b),
            Self::Below => ones.only(a.below(b)),
            Self::Above => ones.only(b.below(a)),
            Self::Equals => ones.only(a.equals(b)),
            Self::Only => a & b,
            Self::Unless => a & (b ^ ones),
            Self::Or => a | b,
            Self::Xor => a ^ b,
        }
    }

    /// What gives the same result from swapped operands.
    pub fn mirrored(self) -> Option<Self> {
        match self {
            Self::Subtract | Self::Unless => None,
            Self::Below => Some(Self::Above),
            Self::Above => Some(Self::Below),
            same => Some(same),
        }
    }

    fn span(self, a: Span, b: Span) -> Span {
        let mask = |always: bool, never: bool| Span(-i64::from(!never), -i64::from(always));
        let span = match self {
            Self::Add => a.through(Operator::Add, b),
            Self::Subtract => a.through(Operator::Subtract, b),
            Self::Min => a.through(Operator::Min, b),
            Self::Max => a.through(Operator::Max, b),
            Self::MulLow => a.through(Operator::Multiply, b),
            Self::MulHigh => Span(0, ((a.unsigned_most() * b.unsigned_most()) >> 32) as i64),
            Self::Below => mask(a.1 < b.0, a.0 >= b.1),
            Self::Above => mask(a.0 > b.1, a.1 <= b.0),
            Self::Equals => mask(false, a.1 < b.0 || b.1 < a.0),
            Self::Only | Self::Unless => a.hull(Span(0, 0)),
            Self::Or | Self::Xor => Span::MASK,
        };
        if span.fits() { span } else { Span::ANY }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Constant(i32),
    Column(usize),
    Binary(Binary, [Id; 2]),
    /// A formula's operator that no vector instruction gives.
    Exact(Operator, [Id; 2]),
    /// The mask, then the value where it is set, and where it is clear.
    Select([Id; 3]),
    /// From the clock and the key.
    Word(Slot, [Id; 2]),
    /// From a word, and with a number added.
    Throw(Throw, i32, [Id; 1]),
    /// The same value, once the lanes outside these bounds have stopped counting.
    Narrowed(Span, [Id; 1]),
    /// The id of best play's move, from [`Graph::consulted`].
    Choice,
}

#[derive(Default)]
pub(crate) struct Graph {
    /// Each follows its operands.
    pub nodes: Vec<(Node, Span)>,
    ids: HashMap<Node, Id>,
    /// The lanes that need a choice, and then both fighters' numbers.
    pub consulted: Vec<Id>,
}

impl Graph {
    pub fn add(&mut self, node: Node, span: Span) -> Id {
        let node = if span.0 == span.1 {
            Node::Constant(span.0 as i32)
        } else {
            node
        };
        *self.ids.entry(node).or_insert_with(|| {
            self.nodes.push((node, span));
            self.nodes.len() - 1
        })
    }

    pub fn constant(&mut self, value: i32) -> Id {
        self.add(Node::Constant(value), Span(value.into(), value.into()))
    }

    pub fn span(&self, id: Id) -> Span {
        self.nodes[id].1
    }

    pub fn value(&self, id: Id) -> Option<i32> {
        if let Node::Constant(value) = self.nodes[id].0 {
            Some(value)
        } else {
            None
        }
    }

    pub fn operands(&self, id: Id) -> &[Id] {
        match &self.nodes[id].0 {
            Node::Constant(_) | Node::Column(_) => &[],
            Node::Binary(_, ids) | Node::Exact(_, ids) | Node::Word(_, ids) => ids,
            Node::Select(ids) => ids,
            Node::Throw(_, _, ids) | Node::Narrowed(_, ids) => ids,
            Node::Choice => &self.consulted,
        }
    }

    /// The mask of which this is the opposite.
    fn negated(&self, id: Id) -> Option<Id> {
        if let Node::Binary(Binary::Xor, [mask, _]) = self.nodes[id].0 {
            Some(mask)
        } else {
            None
        }
    }

    pub fn not(&mut self, mask: Id) -> Id {
        let ones = self.constant(-1);
        self.negated(mask)
            .unwrap_or_else(|| self.binary(Binary::Xor, mask, ones))
    }

    /// Of two masks.
    pub fn and(&mut self, a: Id, b: Id) -> Id {
        match (self.negated(a), self.negated(b)) {
            (Some(a), Some(b)) => {
                let either = self.binary(Binary::Or, a, b);
                self.not(either)
            }
            (Some(_), None) => self.binary(Binary::Only, b, a),
            _ => self.binary(Binary::Only, a, b),
        }
    }

    pub fn select(&mut self, mask: Id, set: Id, clear: Id) -> Id {
        if let Some(mask) = self.negated(mask) {
            return self.select(mask, clear, set);
        }
        match (self.value(mask), self.value(set), self.value(clear)) {
            _ if set == clear => set,
            (Some(0), ..) => clear,
            (Some(_), ..) => set,
            (_, _, Some(0)) => self.binary(Binary::Only, set, mask),
            (_, Some(0), _) => self.binary(Binary::Unless, clear, mask),
            _ => self.add(
                Node::Select([mask, set, clear]),
                self.span(set).hull(self.span(clear)),
            ),
        }
    }

    pub fn binary(&mut self, kind: Binary, a: Id, b: Id) -> Id {
        match (self.value(a), self.value(b), kind.mirrored()) {
            (Some(a), Some(b), _) => self.constant(kind.on(a, b)),
            // The right of `Only` stays the mask.
            (Some(_), None, Some(mirrored)) if kind != Binary::Only => self.binary(mirrored, b, a),
            _ => (self.simplified(kind, a, b)).unwrap_or_else(|| {
                self.add(
                    Node::Binary(kind, [a, b]),
                    kind.span(self.span(a), self.span(b)),
                )
            }),
        }
    }

    fn with_constant(&mut self, kind: Binary, a: Id, value: i32) -> Id {
        let b = self.constant(value);
        self.binary(kind, a, b)
    }

    fn simplified(&mut self, kind: Binary, a: Id, b: Id) -> Option<Id> {
        use Binary::{Above, Add, Below, Equals, Max, Min, MulLow, Only, Or, Subtract, Unless};
        let ((left, left_span), (right, right_span)) = (self.nodes[a], self.nodes[b]);
        Some(match (kind, left, right) {
            (Add | Or | Unless, _, Node::Constant(0)) | (MulLow, _, Node::Constant(1)) => a,
            (Only, _, Node::Constant(-1)) => a,
            (Only, Node::Constant(-1), _)
            | (Only, _, Node::Constant(0))
            | (Or, _, Node::Constant(-1)) => b,
            (Unless, _, Node::Constant(-1)) => self.constant(0),
            (Only | Or | Min | Max, ..) if a == b => a,
            (Unless | Subtract, ..) if a == b => self.constant(0),
            (Or, ..) if self.negated(a) == Some(b) || self.negated(b) == Some(a) => {
                self.constant(-1)
            }
            (Only, _, Node::Binary(Binary::Xor, [mask, _])) => self.binary(Unless, a, mask),
            (Unless, _, Node::Binary(Binary::Xor, [mask, _])) => self.binary(Only, a, mask),
            (Only | Unless, Node::Binary(inner, [_, mask]), _) if inner == kind && mask == b => a,
            (Min, ..) if left_span.1 <= right_span.0 => a,
            (Min, ..) if right_span.1 <= left_span.0 => b,
            (Max, ..) if left_span.0 >= right_span.1 => a,
            (Max, ..) if right_span.0 >= left_span.1 => b,
            (Subtract, _, Node::Constant(value)) => {
                self.with_constant(Add, a, value.wrapping_neg())
            }
            (Subtract, _, Node::Binary(Only, [one, mask])) if self.value(one) == Some(1) => {
                self.binary(Add, a, mask)
            }
            (Equals, Node::Binary(Only, [value, mask]), Node::Constant(0))
                if self.value(value).is_some() =>
            {
                self.not(mask)
            }
            (Add, Node::Throw(throw, added, word), Node::Constant(value))
                if left_span.through(Operator::Add, right_span).fits() =>
            {
                self.add(
                    Node::Throw(throw, added.wrapping_add(value), word),
                    Add.span(left_span, right_span),
                )
            }
            (
                Add | Below | Above | Equals,
                Node::Binary(Add, [inner, added]),
                Node::Constant(value),
            ) => {
                // Only a sum that doesn't wrap can be moved across.
                let added = self.value(added).filter(|_| left_span != Span::ANY)?;
                let moved = if kind == Add {
                    value.checked_add(added)
                } else {
                    value.checked_sub(added)
                };
                self.with_constant(kind, inner, moved?)
            }
            _ => return None,
        })
    }
}
