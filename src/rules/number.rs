//! The kind of number that every rule is written for.

use std::ops::{BitAnd, BitOr};

/// What the rules compute with: one `i32`, a vector of them, or a term of a program that is being compiled.
///
/// Arithmetic wraps. A vector proves that the CPU has its instructions, so constructors take a value.
pub(crate) trait Number: Copy {
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask>;

    fn splat(self, value: i32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn minimum(self, other: Self) -> Self;
    fn maximum(self, other: Self) -> Self;
    fn shift_left(self, bits: i32) -> Self;
    /// Fills with zeros.
    fn shift_right(self, bits: i32) -> Self;
    fn mul_low(self, other: Self) -> Self;
    /// The high and the low word of the unsigned product.
    fn mul_wide(self, other: Self) -> (Self, Self);

    fn below(self, other: Self) -> Self::Mask;
    fn equals(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, set: Self, clear: Self) -> Self;

    #[inline(always)]
    fn mul_high(self, other: Self) -> Self {
        self.mul_wide(other).0
    }

    /// The product of two numbers from 0 to 127.
    #[inline(always)]
    fn mul_small(self, other: Self) -> Self {
        self.mul_low(other)
    }

    /// Zero where the mask is clear.
    #[inline(always)]
    fn only(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, self.splat(0))
    }

    /// A mask that is set, or clear, everywhere.
    #[inline(always)]
    fn everywhere(self, is_set: bool) -> Self::Mask {
        self.splat(0).below(self.splat(is_set.into()))
    }

    #[inline(always)]
    fn not(self, mask: Self::Mask) -> Self::Mask {
        self.splat(1).only(mask).equals(self.splat(0))
    }
}
