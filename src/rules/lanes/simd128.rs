//! WebAssembly's vectors. A module either has them or fails to load, so nothing is asked of the CPU.

use std::arch::wasm32::*;
use std::hint::black_box;
use std::ops::{BitAnd, BitOr, BitXor};

use pulp::bytemuck::{cast_slice, pod_read_unaligned};
use pulp::cast;

use super::intrinsics::BYTE_PACKING_ORDERS;
use super::vector::Lanes;
use crate::rules::Number;

#[derive(Clone, Copy)]
pub(super) struct Simd128(v128);

macro_rules! lane_wise {
    ($($method:ident = $intrinsic:ident;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            Self($intrinsic(self.0, other.0))
        }
    )*};
}

impl Simd128 {
    pub fn new() -> Self {
        Self(i32x4_splat(0))
    }
}

impl BitXor for Simd128 {
    type Output = Self;
    lane_wise! { bitxor = v128_xor; }
}

impl BitOr for Simd128 {
    type Output = Self;
    lane_wise! { bitor = v128_or; }
}

impl BitAnd for Simd128 {
    type Output = Self;
    lane_wise! { bitand = v128_and; }
}

impl Number for Simd128 {
    type Mask = Self;

    lane_wise! {
        plus = i32x4_add;
        minus = i32x4_sub;
        minimum = i32x4_min;
        maximum = i32x4_max;
        mul_low = i32x4_mul;
        only = v128_and;
        below = i32x4_lt;
        equals = i32x4_eq;
    }

    #[inline(always)]
    fn splat(self, value: i32) -> Self {
        Self(i32x4_splat(value))
    }

    #[inline(always)]
    fn shift_left(self, bits: i32) -> Self {
        Self(i32x4_shl(self.0, bits as u32))
    }

    #[inline(always)]
    fn shift_right(self, bits: i32) -> Self {
        Self(u32x4_shr(self.0, bits as u32))
    }

    #[inline(always)]
    fn mul_wide(self, other: Self) -> (Self, Self) {
        // A factor that the compiler knows is widened beforehand, and then multiplied far more slowly, in 64 bits.
        let factor = black_box(other.0);
        let first_products = u64x2_extmul_low_u32x4(self.0, factor);
        let last_products = u64x2_extmul_high_u32x4(self.0, factor);
        let high = i32x4_shuffle::<1, 3, 5, 7>(first_products, last_products);
        let low = i32x4_shuffle::<0, 2, 4, 6>(first_products, last_products);
        (Self(high), Self(low))
    }

    #[inline(always)]
    fn select(mask: Self, set: Self, clear: Self) -> Self {
        Self(v128_bitselect(set.0, clear.0, mask.0))
    }
}

impl Lanes for Simd128 {
    const WIDTH: usize = 4;

    #[inline(always)]
    fn load(self, from: &[i32]) -> Self {
        Self(pod_read_unaligned(cast_slice(&from[..4])))
    }

    #[inline(always)]
    fn store(self, to: &mut [i32]) {
        to[..4].copy_from_slice(&cast::<_, [i32; 4]>(self.0));
    }

    #[inline(always)]
    fn store_packed(self, bits: u64, to: &mut [i32]) {
        let byte_order = self.load(&BYTE_PACKING_ORDERS[bits as usize % 16]);
        Self(i8x16_swizzle(self.0, byte_order.0)).store(to);
    }

    #[inline(always)]
    fn bits(mask: Self) -> u64 {
        u64::from(i32x4_bitmask(mask.0))
    }
}
