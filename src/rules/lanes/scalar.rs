//! A plain integer, as a vector of one lane.

use super::vector::Lanes;
use crate::rules::Number;

impl Number for i32 {
    type Mask = bool;

    #[inline(always)]
    fn splat(self, value: i32) -> Self {
        value
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn minimum(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn maximum(self, other: Self) -> Self {
        self.max(other)
    }

    #[inline(always)]
    fn shift_left(self, bits: i32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shift_right(self, bits: i32) -> Self {
        (self.cast_unsigned() >> bits).cast_signed()
    }

    #[inline(always)]
    fn mul_low(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }

    #[inline(always)]
    fn mul_wide(self, other: Self) -> (Self, Self) {
        let product = u64::from(self.cast_unsigned()) * u64::from(other.cast_unsigned());
        ((product >> 32) as i32, product as i32)
    }

    #[inline(always)]
    fn below(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        self == other
    }

    #[inline(always)]
    fn select(mask: bool, set: Self, clear: Self) -> Self {
        std::hint::select_unpredictable(mask, set, clear)
    }
}

impl Lanes for i32 {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn load(self, from: &[i32]) -> Self {
        from[0]
    }

    #[inline(always)]
    fn store(self, to: &mut [i32]) {
        to[0] = self;
    }

    #[inline(always)]
    fn store_packed(self, _: u64, to: &mut [i32]) {
        self.store(to);
    }

    #[inline(always)]
    fn bits(mask: bool) -> u64 {
        u64::from(mask)
    }
}
