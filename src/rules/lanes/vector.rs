//! What a vector can do beside arithmetic, and helpers for the bits of its lanes.

use std::ops::{BitAnd, BitOr, BitXor};

use crate::rules::Number;

/// No [`Lanes::WIDTH`] is larger. Buffers keep this much slack.
pub(crate) const MAX_WIDTH: usize = 64;
/// The words of a cache line, which is what one [`Lanes::prefetch`] brings.
pub(crate) const WORDS_A_LINE: usize = 16;

/// Numbers that lie side by side in a register.
pub(crate) trait Lanes:
    Number + BitXor<Output = Self> + BitOr<Output = Self> + BitAnd<Output = Self>
{
    const WIDTH: usize;

    /// Reads `from[..WIDTH]`. Like any constructor it takes a vector, as proof of the CPU's kind.
    fn load(self, from: &[i32]) -> Self;
    fn store(self, to: &mut [i32]);
    /// Stores the lanes whose bit is set side by side. The rest of `to[..WIDTH]` is clobbered.
    fn store_packed(self, bits: u64, to: &mut [i32]);
    /// A bit for each lane, the first lane lowest.
    fn bits(mask: Self::Mask) -> u64;

    /// Hints that an item will soon be read. Any address will do.
    #[inline(always)]
    fn prefetch<T>(self, _item: *const T) {}
}

/// The bits of the first `count` lanes: of one at least, and of all of them at most.
#[inline(always)]
pub(crate) fn first_lanes<L: Lanes>(count: usize) -> u64 {
    u64::MAX >> (64 - count.clamp(1, L::WIDTH))
}

/// The lanes whose bit is set, first to last.
#[inline(always)]
pub(crate) fn set_lanes(bits: u64) -> impl Iterator<Item = usize> {
    let without_lowest = |bits: &u64| Some(bits & bits.wrapping_sub(1));
    std::iter::successors(Some(bits), without_lowest)
        .take_while(|&bits| bits != 0)
        .map(|bits| bits.trailing_zeros() as usize)
}

/// `first` in the first lane, and one more in each after it.
#[inline(always)]
pub(crate) fn lane_numbers<L: Lanes>(lanes: L, first: usize) -> L {
    let numbers: [i32; MAX_WIDTH] = std::array::from_fn(|lane| lane as i32);
    lanes.load(&numbers).plus(lanes.splat(first as i32))
}
