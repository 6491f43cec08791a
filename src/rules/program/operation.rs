//! The operations on two words that every kind of vector has an instruction for.

use super::span::Span;
use crate::rules::formula::Operator;
use crate::rules::lanes::Lanes;

/// Arithmetic wraps, and a comparison gives a mask: a word of all ones or all zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Add,
    Subtract,
    Min,
    Max,
    MulLow,
    MulHigh,
    Below,
    Above,
    Equals,
    /// The left where the mask on the right is set, and 0 elsewhere.
    Only,
    /// The left where the mask on the right is clear, and 0 elsewhere.
    Unless,
    /// Of two masks.
    Or,
    /// Of a mask and all ones, which is how a mask is negated.
    Xor,
    /// The same of any two words.
    Scramble,
}

impl Operation {
    #[inline(always)]
    pub fn apply<L: Lanes>(self, left: L, right: L) -> L {
        let ones = left.splat(-1);
        match self {
            Self::Add => left.plus(right),
            Self::Subtract => left.minus(right),
            Self::Min => left.minimum(right),
            Self::Max => left.maximum(right),
            Self::MulLow => left.mul_low(right),
            Self::MulHigh => left.mul_high(right),
            Self::Below => ones.only(left.below(right)),
            Self::Above => ones.only(right.below(left)),
            Self::Equals => ones.only(left.equals(right)),
            Self::Only => left & right,
            Self::Unless => left & (right ^ ones),
            Self::Or => left | right,
            Self::Xor | Self::Scramble => left ^ right,
        }
    }

    /// What gives the same result from swapped operands.
    pub fn mirrored(self) -> Option<Self> {
        match self {
            Self::Subtract | Self::Unless => None,
            Self::Below => Some(Self::Above),
            Self::Above => Some(Self::Below),
            symmetric => Some(symmetric),
        }
    }

    /// The span of the result.
    pub(super) fn span(self, left: Span, right: Span) -> Span {
        let span = match self {
            Self::Add => left.through(Operator::Add, right),
            Self::Subtract => left.through(Operator::Subtract, right),
            Self::Min => left.through(Operator::Min, right),
            Self::Max => left.through(Operator::Max, right),
            Self::MulLow => left.through(Operator::Multiply, right),
            Self::MulHigh => {
                let largest_product = left.unsigned_maximum() * right.unsigned_maximum();
                Span::new(0, (largest_product >> 32) as i64)
            }
            Self::Below if left.maximum < right.minimum => Span::exactly(-1),
            Self::Below if left.minimum >= right.maximum => Span::exactly(0),
            Self::Above => Self::Below.span(right, left),
            Self::Equals if left.intersection(right).is_none() => Span::exactly(0),
            Self::Only | Self::Unless => left.union(Span::exactly(0)),
            Self::Scramble => Span::ANY,
            Self::Below | Self::Equals | Self::Or | Self::Xor => Span::MASK,
        };
        if span.fits_a_word() { span } else { Span::ANY }
    }
}
