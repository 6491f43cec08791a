//! A block: the lanes that one instruction plays.

use crate::rules::lanes::{Lanes, first_lanes};

/// Enough to hide an instruction's dispatch, and few enough for the first-level cache.
pub(crate) const BLOCK_LANES: usize = 256;
const WORD_BITS: usize = u64::BITS as usize;

/// A number for each lane of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Register(pub [i32; BLOCK_LANES]);

impl Register {
    pub const ZERO: Self = Self([0; BLOCK_LANES]);
}

pub(crate) type RegisterIndex = usize;

/// Some of the lanes of a block, with a bit for each.
#[derive(Clone, Copy, Default)]
pub(crate) struct LaneSet([u64; BLOCK_LANES / WORD_BITS]);

impl LaneSet {
    /// The first `count` lanes.
    #[inline(always)]
    pub(super) fn first(count: usize) -> Self {
        debug_assert!(count <= BLOCK_LANES);
        let mut set = Self::default();
        for (index, word) in set.0.iter_mut().enumerate() {
            let lanes_in_word = count.saturating_sub(WORD_BITS * index).min(WORD_BITS);
            if lanes_in_word > 0 {
                *word = u64::MAX >> (WORD_BITS - lanes_in_word);
            }
        }
        set
    }

    /// Those of the first `SIZE` lanes in which a register is below a bound.
    #[inline(always)]
    pub(super) fn below<L: Lanes, const SIZE: usize>(
        lanes: L,
        register: &Register,
        bound: i32,
    ) -> Self {
        let mut set = Self::default();
        for at in (0..SIZE).step_by(L::WIDTH) {
            let is_below = lanes.load(&register.0[at..]).below(lanes.splat(bound));
            set.0[at / WORD_BITS] |= L::bits(is_below) << (at % WORD_BITS);
        }
        set
    }

    /// Removes the lanes that `other` has too, and returns them.
    #[inline(always)]
    pub(super) fn take(&mut self, other: Self) -> Self {
        let mut taken = other;
        for (kept, taken) in self.0.iter_mut().zip(&mut taken.0) {
            *taken &= *kept;
            *kept &= !*taken;
        }
        taken
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The bits of the vector that starts at lane `at`.
    #[inline(always)]
    pub fn bits_at<L: Lanes>(&self, at: usize) -> u64 {
        (self.0[at / WORD_BITS] >> (at % WORD_BITS)) & first_lanes::<L>(L::WIDTH)
    }

    /// Lists its lanes in `list`, lowest first. As bytes they index a register with no check of
    /// bounds.
    #[inline(always)]
    pub fn list(self, list: &mut [u8; BLOCK_LANES]) -> &[u8] {
        const { assert!(BLOCK_LANES <= 1 << u8::BITS) };
        let mut count = 0;
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                list[count] = (WORD_BITS * index + word.trailing_zeros() as usize) as u8;
                count += 1;
                word &= word - 1;
            }
        }
        &list[..count]
    }
}
