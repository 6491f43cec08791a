//! WebAssembly's vectors. A module either has them or fails to load, so nothing is asked of the CPU.

use std::arch::wasm32::*;
use std::ops::{BitAnd, BitOr, BitXor};

use super::intrinsics::packing_orders;
use super::vector::Lanes;
use crate::rules::Number;

#[derive(Clone, Copy)]
pub(super) struct Simd128(v128);

/// No instruction packs lanes, so they are permuted by these.
static PACKING_ORDERS: [[i32; 4]; 16] = packing_orders();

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
        let first_products = u64x2_extmul_low_u32x4(self.0, other.0);
        let last_products = u64x2_extmul_high_u32x4(self.0, other.0);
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
        let from = &from[..4];
        Self(i32x4(from[0], from[1], from[2], from[3]))
    }

    #[inline(always)]
    fn store(self, to: &mut [i32]) {
        to[..4].copy_from_slice(&[
            i32x4_extract_lane::<0>(self.0),
            i32x4_extract_lane::<1>(self.0),
            i32x4_extract_lane::<2>(self.0),
            i32x4_extract_lane::<3>(self.0),
        ]);
    }

    #[inline(always)]
    fn store_packed(self, bits: u64, to: &mut [i32]) {
        // The permutation is of bytes, so each lane's index becomes those of its four.
        let lane_order = self.load(&PACKING_ORDERS[bits as usize % 16]);
        let byte_order = lane_order
            .mul_low(self.splat(0x0404_0404))
            .plus(self.splat(0x0302_0100));
        Self(i8x16_swizzle(self.0, byte_order.0)).store(to);
    }

    #[inline(always)]
    fn bits(mask: Self) -> u64 {
        u64::from(i32x4_bitmask(mask.0))
    }
}
