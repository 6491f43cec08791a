//! x86's vectors: AVX-512 and AVX2.

use std::arch::x86_64::{__m256i, __m512i, _MM_HINT_T1};
use std::ops::{BitAnd, BitOr, BitXor};

use pulp::bytemuck::{cast_slice, pod_read_unaligned};
use pulp::cast;
use pulp::x86::{V3, V4};

use super::intrinsics::{by_intrinsic, packing_orders};
use super::vector::Lanes;
use crate::rules::Number;

// The CPU multiplies only the even lanes, each into a pair of words. So `mul_wide` multiplies
// twice, and sorts the words of the products with these.

/// Shuffles that copy each pair's odd word, or its even word, over both.
const COPY_ODD: i32 = 0b11_11_01_01;
const COPY_EVEN: i32 = 0b10_10_00_00;
const EVEN_OF_16_LANES: u16 = 0x5555;
const ODD_OF_16_LANES: u16 = 0xAAAA;
const ODD_OF_8_LANES: i32 = 0xAA;

#[derive(Clone, Copy)]
pub(super) struct Avx512 {
    register: __m512i,
    cpu: V4,
}

impl Avx512 {
    pub fn new(cpu: V4) -> Self {
        let register = cast([0_i32; Self::WIDTH]);
        Self { register, cpu }
    }

    #[inline(always)]
    fn with(self, register: __m512i) -> Self {
        Self { register, ..self }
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
        self.with(self.cpu.avx512f._mm512_set1_epi32(value))
    }

    #[inline(always)]
    fn shift_left(self, bits: i32) -> Self {
        let bits = self.splat(bits).register;
        self.with(self.cpu.avx512f._mm512_sllv_epi32(self.register, bits))
    }

    #[inline(always)]
    fn shift_right(self, bits: i32) -> Self {
        let bits = self.splat(bits).register;
        self.with(self.cpu.avx512f._mm512_srlv_epi32(self.register, bits))
    }

    #[inline(always)]
    fn mul_wide(self, other: Self) -> (Self, Self) {
        let avx = self.cpu.avx512f;
        let even = avx._mm512_mul_epu32(self.register, other.register);
        let odd = avx._mm512_mul_epu32(
            avx._mm512_shuffle_epi32::<COPY_ODD>(self.register),
            avx._mm512_shuffle_epi32::<COPY_ODD>(other.register),
        );
        let high = avx._mm512_mask_shuffle_epi32::<COPY_ODD>(odd, EVEN_OF_16_LANES, even);
        let low = avx._mm512_mask_shuffle_epi32::<COPY_EVEN>(even, ODD_OF_16_LANES, odd);
        (self.with(high), self.with(low))
    }

    #[inline(always)]
    fn below(self, other: Self) -> u16 {
        let avx = self.cpu.avx512f;
        avx._mm512_cmplt_epi32_mask(self.register, other.register)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> u16 {
        let avx = self.cpu.avx512f;
        avx._mm512_cmpeq_epi32_mask(self.register, other.register)
    }

    #[inline(always)]
    fn select(mask: u16, set: Self, clear: Self) -> Self {
        let avx = set.cpu.avx512f;
        set.with(avx._mm512_mask_blend_epi32(mask, clear.register, set.register))
    }
}

impl Lanes for Avx512 {
    const WIDTH: usize = 16;

    #[inline(always)]
    fn load(self, from: &[i32]) -> Self {
        self.with(pod_read_unaligned(cast_slice(&from[..Self::WIDTH])))
    }

    #[inline(always)]
    fn store(self, to: &mut [i32]) {
        let words: [i32; Self::WIDTH] = cast(self.register);
        to[..Self::WIDTH].copy_from_slice(&words);
    }

    #[inline(always)]
    fn store_packed(self, bits: u64, to: &mut [i32]) {
        let avx = self.cpu.avx512f;
        let packed = avx._mm512_mask_compress_epi32(self.register, bits as u16, self.register);
        self.with(packed).store(to);
    }

    #[inline(always)]
    fn prefetch<T>(self, item: *const T) {
        self.cpu.sse._mm_prefetch::<_MM_HINT_T1>(item.cast());
    }

    #[inline(always)]
    fn bits(mask: u16) -> u64 {
        u64::from(mask)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Avx2 {
    register: __m256i,
    cpu: V3,
}

/// AVX2 has no instruction that packs lanes, so it permutes them by these.
pub(crate) static PACKING_ORDERS: [[i32; 8]; 256] = packing_orders();

impl Avx2 {
    pub fn new(cpu: V3) -> Self {
        let register = cast([0_i32; Self::WIDTH]);
        Self { register, cpu }
    }

    #[inline(always)]
    fn with(self, register: __m256i) -> Self {
        Self { register, ..self }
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
        self.with(self.cpu.avx._mm256_set1_epi32(value))
    }

    #[inline(always)]
    fn shift_left(self, bits: i32) -> Self {
        let bits = self.splat(bits).register;
        self.with(self.cpu.avx2._mm256_sllv_epi32(self.register, bits))
    }

    #[inline(always)]
    fn shift_right(self, bits: i32) -> Self {
        let bits = self.splat(bits).register;
        self.with(self.cpu.avx2._mm256_srlv_epi32(self.register, bits))
    }

    #[inline(always)]
    fn mul_wide(self, other: Self) -> (Self, Self) {
        let avx = self.cpu.avx2;
        let even = avx._mm256_mul_epu32(self.register, other.register);
        let odd = avx._mm256_mul_epu32(
            avx._mm256_shuffle_epi32::<COPY_ODD>(self.register),
            avx._mm256_shuffle_epi32::<COPY_ODD>(other.register),
        );
        let high_of_even = avx._mm256_shuffle_epi32::<COPY_ODD>(even);
        let low_of_odd = avx._mm256_shuffle_epi32::<COPY_EVEN>(odd);
        let high = avx._mm256_blend_epi32::<ODD_OF_8_LANES>(high_of_even, odd);
        let low = avx._mm256_blend_epi32::<ODD_OF_8_LANES>(even, low_of_odd);
        (self.with(high), self.with(low))
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self {
        let avx = self.cpu.avx2;
        self.with(avx._mm256_cmpgt_epi32(other.register, self.register))
    }

    #[inline(always)]
    fn select(mask: Self, set: Self, clear: Self) -> Self {
        let blended = set.cpu.avx._mm256_blendv_ps(
            cast(clear.register),
            cast(set.register),
            cast(mask.register),
        );
        set.with(cast(blended))
    }
}

impl Lanes for Avx2 {
    const WIDTH: usize = 8;

    #[inline(always)]
    fn load(self, from: &[i32]) -> Self {
        self.with(pod_read_unaligned(cast_slice(&from[..Self::WIDTH])))
    }

    #[inline(always)]
    fn store(self, to: &mut [i32]) {
        let words: [i32; Self::WIDTH] = cast(self.register);
        to[..Self::WIDTH].copy_from_slice(&words);
    }

    #[inline(always)]
    fn store_packed(self, bits: u64, to: &mut [i32]) {
        let avx = self.cpu.avx2;
        let order = cast(PACKING_ORDERS[usize::from(bits as u8)]);
        let packed = avx._mm256_permutevar8x32_epi32(self.register, order);
        self.with(packed).store(to);
    }

    #[inline(always)]
    fn prefetch<T>(self, item: *const T) {
        self.cpu.sse._mm_prefetch::<_MM_HINT_T1>(item.cast());
    }

    #[inline(always)]
    fn bits(mask: Self) -> u64 {
        let signs = mask.cpu.avx._mm256_movemask_ps(cast(mask.register));
        u64::from(signs as u8)
    }
}
