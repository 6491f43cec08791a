use std::ops::{BitAnd, BitOr, BitXor};

use super::{Lanes, Number};

/// Two vectors in flight as one: each fills the other's latency, and they share loop overhead.
#[derive(Clone, Copy)]
pub(super) struct Pair<T>(pub T, pub T);

macro_rules! on_both {
    ($($method:ident)*) => {$(
        #[inline(always)]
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

    #[inline(always)]
    fn splat(self, value: i32) -> Self {
        let lanes = self.0.splat(value);
        Self(lanes, lanes)
    }
    #[inline(always)]
    fn shift_left(self, bits: i32) -> Self {
        Self(self.0.shift_left(bits), self.1.shift_left(bits))
    }
    #[inline(always)]
    fn shift_right(self, bits: i32) -> Self {
        Self(self.0.shift_right(bits), self.1.shift_right(bits))
    }
    #[inline(always)]
    fn mul_wide(self, other: Self) -> (Self, Self) {
        let (first, second) = (self.0.mul_wide(other.0), self.1.mul_wide(other.1));
        (Self(first.0, second.0), Self(first.1, second.1))
    }
    #[inline(always)]
    fn below(self, other: Self) -> Self::Mask {
        Pair(self.0.below(other.0), self.1.below(other.1))
    }
    #[inline(always)]
    fn equals(self, other: Self) -> Self::Mask {
        Pair(self.0.equals(other.0), self.1.equals(other.1))
    }
    #[inline(always)]
    fn select(mask: Self::Mask, set: Self, clear: Self) -> Self {
        Self(
            L::select(mask.0, set.0, clear.0),
            L::select(mask.1, set.1, clear.1),
        )
    }
    #[inline(always)]
    fn only(self, mask: Self::Mask) -> Self {
        Self(self.0.only(mask.0), self.1.only(mask.1))
    }
}

impl<L: Lanes> Lanes for Pair<L> {
    const WIDTH: usize = 2 * L::WIDTH;

    #[inline(always)]
    fn load(self, from: &[i32]) -> Self {
        Self(self.0.load(from), self.0.load(&from[L::WIDTH..]))
    }
    #[inline(always)]
    fn store(self, to: &mut [i32]) {
        self.0.store(to);
        self.1.store(&mut to[L::WIDTH..]);
    }
    #[inline(always)]
    fn store_packed(self, bits: u64, to: &mut [i32]) {
        let low = bits & ((1 << L::WIDTH) - 1);
        let to = &mut to[..Self::WIDTH];
        self.0.store_packed(low, to);
        self.1.store_packed(
            bits >> L::WIDTH,
            &mut to[(low.count_ones() as usize).min(L::WIDTH)..],
        );
    }
    #[inline(always)]
    fn prefetch<T>(self, item: *const T) {
        self.0.prefetch(item);
    }
    #[inline(always)]
    fn bits(mask: Self::Mask) -> u64 {
        L::bits(mask.0) | L::bits(mask.1) << L::WIDTH
    }
}
