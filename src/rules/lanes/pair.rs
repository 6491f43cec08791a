//! Two vectors that serve as one of twice the width.
//!
//! Every vector instruction is reached through here. An unoptimised build gives each value that is
//! inlined its own place on the stack, which comes to megabytes a kernel, so there these are calls.

use std::ops::{BitAnd, BitOr, BitXor};

use super::vector::Lanes;
use crate::rules::Number;

/// Each fills the other's latency, and they share a loop's overhead.
#[derive(Clone, Copy)]
pub(super) struct Pair<T>(T, T);

impl<T: Copy> Pair<T> {
    #[cfg_attr(is_optimized, inline(always))]
    pub fn twice(half: T) -> Self {
        Self(half, half)
    }
}

/// Defines methods that apply the method of the same name to each half.
macro_rules! on_both {
    ($($method:ident)*) => {$(
        #[cfg_attr(is_optimized, inline(always))]
        fn $method(self, other: Self) -> Self {
            Self(self.0.$method(other.0), self.1.$method(other.1))
        }
    )*};
}

impl<T: BitAnd<Output = T>> BitAnd for Pair<T> {
    type Output = Self;
    on_both!(bitand);
}

impl<T: BitOr<Output = T>> BitOr for Pair<T> {
    type Output = Self;
    on_both!(bitor);
}

impl<T: BitXor<Output = T>> BitXor for Pair<T> {
    type Output = Self;
    on_both!(bitxor);
}

impl<L: Lanes> Number for Pair<L> {
    type Mask = Pair<L::Mask>;

    on_both!(plus minus minimum maximum mul_low mul_high mul_small);

    #[cfg_attr(is_optimized, inline(always))]
    fn splat(self, value: i32) -> Self {
        Self::twice(self.0.splat(value))
    }

    #[cfg_attr(is_optimized, inline(always))]
    fn shift_left(self, bits: i32) -> Self {
        Self(self.0.shift_left(bits), self.1.shift_left(bits))
    }

    #[cfg_attr(is_optimized, inline(always))]
    fn shift_right(self, bits: i32) -> Self {
        Self(self.0.shift_right(bits), self.1.shift_right(bits))
    }

    #[cfg_attr(is_optimized, inline(always))]
    fn mul_wide(self, other: Self) -> (Self, Self) {
        let (first_high, first_low) = self.0.mul_wide(other.0);
        let (second_high, second_low) = self.1.mul_wide(other.1);
        (Self(first_high, second_high), Self(first_low, second_low))
    }

    #[cfg_attr(is_optimized, inline(always))]
    fn below(self, other: Self) -> Self::Mask {
        Pair(self.0.below(other.0), self.1.below(other.1))
    }

    #[cfg_attr(is_optimized, inline(always))]
    fn equals(self, other: Self) -> Self::Mask {
        Pair(self.0.equals(other.0), self.1.equals(other.1))
    }

    #[cfg_attr(is_optimized, inline(always))]
    fn select(mask: Self::Mask, set: Self, clear: Self) -> Self {
        Self(
            L::select(mask.0, set.0, clear.0),
            L::select(mask.1, set.1, clear.1),
        )
    }

    #[cfg_attr(is_optimized, inline(always))]
    fn only(self, mask: Self::Mask) -> Self {
        Self(self.0.only(mask.0), self.1.only(mask.1))
    }
}

impl<L: Lanes> Lanes for Pair<L> {
    const WIDTH: usize = 2 * L::WIDTH;

    #[cfg_attr(is_optimized, inline(always))]
    fn load(self, from: &[i32]) -> Self {
        Self(self.0.load(from), self.0.load(&from[L::WIDTH..]))
    }

    #[cfg_attr(is_optimized, inline(always))]
    fn store(self, to: &mut [i32]) {
        self.0.store(to);
        self.1.store(&mut to[L::WIDTH..]);
    }

    #[cfg_attr(is_optimized, inline(always))]
    fn store_packed(self, bits: u64, to: &mut [i32]) {
        let first_bits = bits & ((1 << L::WIDTH) - 1);
        let second_bits = bits >> L::WIDTH;
        // Neither limit ever binds, but together they spare the second store a check of its bounds.
        let to = &mut to[..Self::WIDTH];
        let first_count = (first_bits.count_ones() as usize).min(L::WIDTH);
        self.0.store_packed(first_bits, to);
        self.1.store_packed(second_bits, &mut to[first_count..]);
    }

    #[cfg_attr(is_optimized, inline(always))]
    fn prefetch<T>(self, item: *const T) {
        self.0.prefetch(item);
    }

    #[cfg_attr(is_optimized, inline(always))]
    fn bits(mask: Self::Mask) -> u64 {
        L::bits(mask.0) | L::bits(mask.1) << L::WIDTH
    }
}
