use std::arch::x86_64::{__m256i, __m512i, _MM_HINT_T1};
use std::ops::{BitAnd, BitOr, BitXor};

use pulp::bytemuck::{cast_slice, pod_read_unaligned};
use pulp::cast;
use pulp::x86::{V3, V4};

use super::{Lanes, Number, by_intrinsic, packing_orders};

/// Shuffles that copy each pair's odd word, or its even word, over both.
const ODD: i32 = 0b11_11_01_01;
const EVEN: i32 = 0b10_10_00_00;

#[derive(Clone, Copy)]
pub(super) struct Avx512(__m512i, V4);

impl Avx512 {
    pub fn new(cpu: V4) -> Self {
        Self(cast([0_i32; 16]), cpu)
    }
}

impl BitXor for Avx512 {
    type Output = Self;
    by_intrinsic! { bitxor = avx512f._mm512_xor_si512; }
}

impl BitOr for Avx512 {
    type Output = Self;
    by_intrinsic! { bitor = avx512f._mm512_or_si512; }
}

impl BitAnd for Avx512 {
    type Output = Self;
    by_intrinsic! { bitand = avx512f._mm512_and_si512; }
}

impl Number for Avx512 {
    type Mask = u16;

    by_intrinsic! {
        plus = avx512f._mm512_add_epi32;
        minus = avx512f._mm512_sub_epi32;
        minimum = avx512f._mm512_min_epi32;
        maximum = avx512f._mm512_max_epi32;
        mul_low = avx512f._mm512_mullo_epi32;
        mul_small = avx512bw._mm512_mullo_epi16;
    }

    #[inline(always)]
    fn splat(self, value: i32) -> Self {
        Self(self.1.avx512f._mm512_set1_epi32(value), self.1)
    }
    #[inline(always)]
    fn shift_left(self, bits: i32) -> Self {
        Self(
            self.1.avx512f._mm512_sllv_epi32(self.0, self.splat(bits).0),
            self.1,
        )
    }
    #[inline(always)]
    fn shift_right(self, bits: i32) -> Self {
        Self(
            self.1.avx512f._mm512_srlv_epi32(self.0, self.splat(bits).0),
            self.1,
        )
    }
    #[inline(always)]
    fn mul_wide(self, other: Self) -> (Self, Self) {
        let f = self.1.avx512f;
        let even = f._mm512_mul_epu32(self.0, other.0);
        let odd = f._mm512_mul_epu32(
            f._mm512_shuffle_epi32::<ODD>(self.0),
            f._mm512_shuffle_epi32::<ODD>(other.0),
        );
        let high = f._mm512_mask_shuffle_epi32::<ODD>(odd, 0x5555, even);
        let low = f._mm512_mask_shuffle_epi32::<EVEN>(even, 0xAAAA, odd);
        (Self(high, self.1), Self(low, self.1))
    }
    #[inline(always)]
    fn below(self, other: Self) -> u16 {
        self.1.avx512f._mm512_cmplt_epi32_mask(self.0, other.0)
    }
    #[inline(always)]
    fn equals(self, other: Self) -> u16 {
        self.1.avx512f._mm512_cmpeq_epi32_mask(self.0, other.0)
    }
    #[inline(always)]
    fn select(mask: u16, set: Self, clear: Self) -> Self {
        Self(
            set.1.avx512f._mm512_mask_blend_epi32(mask, clear.0, set.0),
            set.1,
        )
    }
}

impl Lanes for Avx512 {
    const WIDTH: usize = 16;

    #[inline(always)]
    fn load(self, from: &[i32]) -> Self {
        Self(pod_read_unaligned(cast_slice(&from[..16])), self.1)
    }
    #[inline(always)]
    fn store(self, to: &mut [i32]) {
        to[..16].copy_from_slice(&cast::<_, [i32; 16]>(self.0));
    }
    #[inline(always)]
    fn store_packed(self, bits: u64, to: &mut [i32]) {
        Self(
            self.1
                .avx512f
                ._mm512_mask_compress_epi32(self.0, bits as u16, self.0),
            self.1,
        )
        .store(to);
    }
    #[inline(always)]
    fn prefetch<T>(self, item: *const T) {
        self.1.sse._mm_prefetch::<_MM_HINT_T1>(item.cast());
    }
    #[inline(always)]
    fn bits(mask: u16) -> u64 {
        u64::from(mask)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Avx2(__m256i, V3);

static PACKING: [[i32; 8]; 256] = packing_orders();

impl Avx2 {
    pub fn new(cpu: V3) -> Self {
        Self(cast([0_i32; 8]), cpu)
    }
}

impl BitXor for Avx2 {
    type Output = Self;
    by_intrinsic! { bitxor = avx2._mm256_xor_si256; }
}

impl BitOr for Avx2 {
    type Output = Self;
    by_intrinsic! { bitor = avx2._mm256_or_si256; }
}

impl BitAnd for Avx2 {
    type Output = Self;
    by_intrinsic! { bitand = avx2._mm256_and_si256; }
}

impl Number for Avx2 {
    type Mask = Self;

    by_intrinsic! {
        plus = avx2._mm256_add_epi32;
        minus = avx2._mm256_sub_epi32;
        minimum = avx2._mm256_min_epi32;
        maximum = avx2._mm256_max_epi32;
        mul_low = avx2._mm256_mullo_epi32;
        mul_small = avx2._mm256_mullo_epi16;
        equals = avx2._mm256_cmpeq_epi32;
        only = avx2._mm256_and_si256;
    }

    #[inline(always)]
    fn splat(self, value: i32) -> Self {
        Self(self.1.avx._mm256_set1_epi32(value), self.1)
    }
    #[inline(always)]
    fn shift_left(self, bits: i32) -> Self {
        Self(
            self.1.avx2._mm256_sllv_epi32(self.0, self.splat(bits).0),
            self.1,
        )
    }
    #[inline(always)]
    fn shift_right(self, bits: i32) -> Self {
        Self(
            self.1.avx2._mm256_srlv_epi32(self.0, self.splat(bits).0),
            self.1,
        )
    }
    #[inline(always)]
    fn mul_wide(self, other: Self) -> (Self, Self) {
        let f = self.1.avx2;
        let even = f._mm256_mul_epu32(self.0, other.0);
        let odd = f._mm256_mul_epu32(
            f._mm256_shuffle_epi32::<ODD>(self.0),
            f._mm256_shuffle_epi32::<ODD>(other.0),
        );
        let high = f._mm256_blend_epi32::<0xAA>(f._mm256_shuffle_epi32::<ODD>(even), odd);
        let low = f._mm256_blend_epi32::<0xAA>(even, f._mm256_shuffle_epi32::<EVEN>(odd));
        (Self(high, self.1), Self(low, self.1))
    }
    #[inline(always)]
    fn below(self, other: Self) -> Self {
        Self(self.1.avx2._mm256_cmpgt_epi32(other.0, self.0), self.1)
    }
    #[inline(always)]
    fn select(mask: Self, set: Self, clear: Self) -> Self {
        Self(
            cast(
                set.1
                    .avx
                    ._mm256_blendv_ps(cast(clear.0), cast(set.0), cast(mask.0)),
            ),
            set.1,
        )
    }
}

impl Lanes for Avx2 {
    const WIDTH: usize = 8;

    #[inline(always)]
    fn load(self, from: &[i32]) -> Self {
        Self(pod_read_unaligned(cast_slice(&from[..8])), self.1)
    }
    #[inline(always)]
    fn store(self, to: &mut [i32]) {
        to[..8].copy_from_slice(&cast::<_, [i32; 8]>(self.0));
    }
    #[inline(always)]
    fn store_packed(self, bits: u64, to: &mut [i32]) {
        let order = cast(PACKING[usize::from(bits as u8)]);
        Self(
            self.1.avx2._mm256_permutevar8x32_epi32(self.0, order),
            self.1,
        )
        .store(to);
    }
    #[inline(always)]
    fn prefetch<T>(self, item: *const T) {
        self.1.sse._mm_prefetch::<_MM_HINT_T1>(item.cast());
    }
    #[inline(always)]
    fn bits(mask: Self) -> u64 {
        u64::from(mask.1.avx._mm256_movemask_ps(cast(mask.0)) as u8)
    }
}
