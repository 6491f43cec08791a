//! A number that records what the rules do to it.

use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor};

use super::graph::{Graph, Node, NodeId};
use super::operation::Operation;
use super::span::Span;
use crate::rules::Number;
use crate::rules::dice::{self, Keyed, Rolls, Slot, Throw, Words};
use crate::rules::formula::{Arithmetic, Operator};

/// A node of a graph that is being built. It serves as its own kind of mask.
#[derive(Clone, Copy)]
pub(crate) struct Term<'g> {
    graph: &'g RefCell<Graph>,
    pub id: NodeId,
}

impl<'g> Term<'g> {
    pub fn new(graph: &'g RefCell<Graph>, node: Node, span: Span) -> Self {
        let id = graph.borrow_mut().add(node, span);
        Self { graph, id }
    }

    pub fn constant(graph: &'g RefCell<Graph>, value: i32) -> Self {
        let id = graph.borrow_mut().constant(value);
        Self { graph, id }
    }

    /// Its value, if it is a constant.
    pub fn value(self) -> Option<i32> {
        self.graph.borrow().value(self.id)
    }

    /// The same, for use in only those lanes in which it is within `bounds`.
    pub fn narrowed(self, bounds: Span) -> Self {
        match self.span().intersection(bounds) {
            Some(span) if span != self.span() => {
                Self::new(self.graph, Node::Narrowed(span, self.id), span)
            }
            _ => self,
        }
    }

    fn span(self) -> Span {
        self.graph.borrow().span(self.id)
    }

    /// Another term of the same graph.
    fn derive(self, build: impl FnOnce(&mut Graph) -> NodeId) -> Self {
        let id = build(&mut self.graph.borrow_mut());
        Self { id, ..self }
    }

    fn operation(self, kind: Operation, other: Self) -> Self {
        self.derive(|graph| graph.operation(kind, self.id, other.id))
    }

    fn saturating_sum(self, other: Self) -> Self {
        let zero = self.splat(0);
        let lowest = self.splat(i32::MIN).minus(self.minimum(zero));
        let highest = self.splat(i32::MAX).minus(self.maximum(zero));
        self.plus(other.maximum(lowest).minimum(highest))
    }

    fn saturating_difference(self, other: Self) -> Self {
        let minus_one = self.splat(-1);
        let lowest = self.maximum(minus_one).minus(self.splat(i32::MAX));
        let highest = self.minimum(minus_one).minus(self.splat(i32::MIN));
        self.minus(other.maximum(lowest).minimum(highest))
    }

    fn saturating_product(self, other: Self) -> Self {
        let zero = self.splat(0);
        let (unsigned_high, low) = self.mul_wide(other);
        let high = unsigned_high
            .minus(other.only(self.below(zero)))
            .minus(self.only(other.below(zero)));
        // A set mask is -1, which is the high word of a negative product that fits.
        let fits = high.equals(low.below(zero));
        let limit = Self::select(high.below(zero), self.splat(i32::MIN), self.splat(i32::MAX));
        Self::select(fits, low, limit)
    }

    /// It wraps, and is 0 where the divisor is.
    fn quotient(self, divisor: Self) -> Self {
        if let Some(quotient) = divisor.value().and_then(|divisor| self.divided(divisor)) {
            return quotient;
        }
        let is_by_zero = divisor.equals(self.splat(0));
        let divisor = Self::select(is_by_zero, self.splat(1), divisor);
        let node = Node::Quotient([self.id, divisor.id]);
        let span = self.span().of_quotient();
        let span = if span.fits_a_word() { span } else { Span::ANY };
        Self::new(self.graph, node, span).only(self.not(is_by_zero))
    }

    /// The same, with bounds that are known to hold of it in every lane that counts.
    fn within(self, span: Span) -> Self {
        let held = |bound: i64| bound.clamp(i32::MIN.into(), i32::MAX.into());
        self.narrowed(Span::new(held(span.minimum), held(span.maximum)))
    }

    /// Rounds down, by a multiplication that is exact for every dividend of 31 bits.
    fn divided(self, divisor: i32) -> Option<Self> {
        if divisor <= 1 {
            return None;
        }
        // Adding a whole number of divisors lifts the dividend to 0 or more.
        let span = self.span();
        let divisors_added = -span.minimum.min(0).div_euclid(divisor.into());
        let lift = divisors_added * i64::from(divisor);
        if !Span::new(lift, span.maximum + lift).fits_a_word() {
            return None;
        }

        let lifted = self.plus(self.splat(lift as i32));
        let lowered = |quotient: Self| Some(quotient.minus(self.splat(divisors_added as i32)));
        if divisor.count_ones() == 1 {
            return lowered(lifted.shift_right(divisor.ilog2() as i32));
        }
        let shift = (divisor - 1).ilog2();
        let reciprocal = (1_u64 << (32 + shift)).div_ceil(divisor as u64) as i32;
        lowered(
            lifted
                .mul_high(self.splat(reciprocal))
                .shift_right(shift as i32),
        )
    }
}

impl BitAnd for Term<'_> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.derive(|graph| graph.and(self.id, other.id))
    }
}

impl BitOr for Term<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.operation(Operation::Or, other)
    }
}

impl BitXor for Term<'_> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        self.operation(Operation::Scramble, other)
    }
}

impl Words for Term<'_> {
    fn rotated_left(self, bits: i32) -> Self {
        self.shift_left(bits) ^ self.shift_right(32 - bits)
    }
}

/// Defines methods that each record one [`Operation`].
macro_rules! by_operation {
    ($($method:ident = $kind:ident;)*) => {$(
        fn $method(self, other: Self) -> Self {
            self.operation(Operation::$kind, other)
        }
    )*};
}

impl Number for Term<'_> {
    type Mask = Self;

    by_operation! {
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
        Self::constant(self.graph, value)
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
        mask.derive(|graph| graph.select(mask.id, set.id, clear.id))
    }

    fn not(self, mask: Self) -> Self {
        self.derive(|graph| graph.not(mask.id))
    }
}

impl Arithmetic for Term<'_> {
    fn apply(self, operator: Operator, other: Self) -> Self {
        if let (Some(left), Some(right)) = (self.value(), other.value()) {
            return self.splat(operator.on(left, right));
        }
        // Formulas saturate, and vectors wrap.
        let exact = || self.span().through(operator, other.span());
        match operator {
            Operator::Add if exact().fits_a_word() => self.plus(other),
            Operator::Subtract if exact().fits_a_word() => self.minus(other),
            Operator::Multiply if exact().fits_a_word() => self.mul_low(other),
            Operator::Add => self.saturating_sum(other).within(exact()),
            Operator::Subtract => self.saturating_difference(other).within(exact()),
            Operator::Multiply => self.saturating_product(other).within(exact()),
            Operator::Min => self.minimum(other),
            Operator::Max => self.maximum(other),
            Operator::Divide => {
                let wraps = self.equals(self.splat(i32::MIN)) & other.equals(self.splat(-1));
                Self::select(wraps, self.splat(i32::MAX), self.quotient(other))
            }
            Operator::Remainder => {
                let remainder = self.minus(self.quotient(other).mul_low(other));
                match other.value() {
                    Some(divisor @ 1..) => remainder.narrowed((0..=divisor - 1).into()),
                    _ => remainder.only(self.not(other.equals(self.splat(0)))),
                }
            }
        }
    }
}

impl<'g> Keyed<Term<'g>> {
    fn recorded_word(self, slot: Slot) -> Term<'g> {
        let node = Node::Word(slot, [self.clock.id, self.key.id]);
        Term::new(self.key.graph, node, Span::ANY)
    }
}

impl<'g> Rolls<Term<'g>> for Keyed<Term<'g>> {
    fn roll(&mut self, slot: Slot, sides: Term<'g>, _when: Term<'g>) -> Term<'g> {
        dice::roll(self.recorded_word(slot), sides)
    }

    fn throw(&mut self, slot: Slot, throw: Throw, _when: Term<'g>) -> Term<'g> {
        // The dice that the word has given already are skipped here, so the node needn't.
        let word = self.recorded_word(slot);
        let rest_of_word = word.mul_low(word.splat(throw.spent));
        let node = Node::Throw {
            throw: Throw { spent: 1, ..throw },
            added: 0,
            word: rest_of_word.id,
        };
        let count = i64::from(throw.count);
        let span = Span::new(count, count * i64::from(throw.sides));
        Term::new(word.graph, node, span)
    }
}
