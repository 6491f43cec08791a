//! A number that records what the rules do to it.

use std::cell::RefCell;
use std::ops::{BitAnd, BitOr};

use super::graph::{Binary, Graph, Id, Node, Span};
use crate::rules::Number;
use crate::rules::dice::{self, Keyed, Rolls, Slot, Throw};
use crate::rules::formula::{Arithmetic, Operator};

#[derive(Clone, Copy)]
pub(crate) struct Term<'g> {
    graph: &'g RefCell<Graph>,
    pub id: Id,
}

impl<'g> Term<'g> {
    pub fn zero(graph: &'g RefCell<Graph>) -> Self {
        Self {
            graph,
            id: graph.borrow_mut().constant(0),
        }
    }

    fn built(self, build: impl FnOnce(&mut Graph) -> Id) -> Self {
        Self {
            id: build(&mut self.graph.borrow_mut()),
            ..self
        }
    }

    pub fn node(self, node: Node, span: Span) -> Self {
        self.built(|graph| graph.add(node, span))
    }

    fn binary(self, kind: Binary, other: Self) -> Self {
        self.built(|graph| graph.binary(kind, self.id, other.id))
    }

    fn span(self) -> Span {
        self.graph.borrow().span(self.id)
    }

    pub fn value(self) -> Option<i32> {
        self.graph.borrow().value(self.id)
    }

    /// The same, for use in only those lanes in which it is within `span`.
    pub fn narrowed(self, Span(minimum, maximum): Span) -> Self {
        let span = Span(self.span().0.max(minimum), self.span().1.min(maximum));
        if span == self.span() || span.0 > span.1 {
            self
        } else {
            self.node(Node::Narrowed(span, [self.id]), span)
        }
    }

    /// Rounds down, by a multiplication that is exact for every dividend of 31 bits.
    fn divided(self, divisor: i32) -> Option<Self> {
        let (Span(minimum, maximum), size) = (self.span(), i64::from(divisor));
        // A whole number of divisors, which lifts the dividend to 0 or more.
        let lift = (divisor > 1).then(|| -minimum.min(0).div_euclid(size))?;
        if !Span(lift * size, maximum + lift * size).fits() {
            return None;
        }
        let shift = (divisor - 1).ilog2();
        let factor = (1_u64 << (32 + shift)).div_ceil(size as u64) as i32;
        let lifted = self.plus(self.splat((lift * size) as i32));
        Some(
            lifted
                .mul_high(self.splat(factor))
                .shift_right(shift as i32)
                .minus(self.splat(lift as i32)),
        )
    }
}

impl BitAnd for Term<'_> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.built(|graph| graph.and(self.id, other.id))
    }
}

impl BitOr for Term<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.binary(Binary::Or, other)
    }
}

macro_rules! by_binary {
    ($($method:ident = $kind:ident;)*) => {$(
        fn $method(self, other: Self) -> Self {
            self.binary(Binary::$kind, other)
        }
    )*};
}

impl Number for Term<'_> {
    type Mask = Self;

    by_binary! {
        plus = Add;
        minus = Subtract;
        minimum = Min;
        maximum = Max;
        mul_low = MulLow;
        mul_high = MulHigh;
        below = Below;
        equals = Equals;
        only = Only;
    }

    fn splat(self, value: i32) -> Self {
        self.built(|graph| graph.constant(value))
    }

    fn shift_left(self, bits: i32) -> Self {
        self.mul_low(self.splat(1 << bits))
    }

    fn shift_right(self, bits: i32) -> Self {
        if bits == 0 {
            self
        } else {
            self.mul_high(self.splat(1 << (32 - bits)))
        }
    }

    fn mul_wide(self, other: Self) -> (Self, Self) {
        (self.mul_high(other), self.mul_low(other))
    }

    fn select(mask: Self, set: Self, clear: Self) -> Self {
        mask.built(|graph| graph.select(mask.id, set.id, clear.id))
    }

    fn not(self, mask: Self) -> Self {
        self.built(|graph| graph.not(mask.id))
    }
}

impl Arithmetic for Term<'_> {
    fn apply(self, operator: Operator, other: Self) -> Self {
        if let (Some(a), Some(b)) = (self.value(), other.value()) {
            return self.splat(operator.on(a, b));
        }
        let fits = self.span().through(operator, other.span()).fits();
        let quotient = || self.divided(other.value()?);
        let by_vectors = match operator {
            Operator::Add => fits.then(|| self.plus(other)),
            Operator::Subtract => fits.then(|| self.minus(other)),
            Operator::Multiply => fits.then(|| self.mul_low(other)),
            Operator::Min => Some(self.minimum(other)),
            Operator::Max => Some(self.maximum(other)),
            Operator::Divide => quotient(),
            Operator::Remainder => quotient().map(|quotient| {
                self.minus(quotient.mul_low(other))
                    .narrowed(Span(0, other.span().1 - 1))
            }),
        };
        by_vectors
            .unwrap_or_else(|| self.node(Node::Exact(operator, [self.id, other.id]), Span::ANY))
    }
}

impl<'g> Keyed<Term<'g>> {
    fn hashed(self, slot: Slot) -> Term<'g> {
        self.key
            .node(Node::Word(slot, [self.clock.id, self.key.id]), Span::ANY)
    }
}

impl<'g> Rolls<Term<'g>> for Keyed<Term<'g>> {
    fn roll(&mut self, slot: Slot, sides: Term<'g>, _: Term<'g>) -> Term<'g> {
        dice::roll(self.hashed(slot), sides)
    }

    fn throw(&mut self, slot: Slot, throw: Throw, _: Term<'g>) -> Term<'g> {
        let (word, count) = (self.hashed(slot), i64::from(throw.count));
        let (word, throw) = (
            word.mul_low(word.splat(throw.spent)),
            Throw { spent: 1, ..throw },
        );
        word.node(
            Node::Throw(throw, 0, [word.id]),
            Span(count, count * i64::from(throw.sides)),
        )
    }
}
