//! Arm's vectors.

use std::arch::aarch64::{int32x4_t, uint32x4_t};
use std::ops::{BitAnd, BitOr, BitXor};

use pulp::bytemuck::{cast_slice, pod_read_unaligned};
use pulp::cast;

use super::intrinsics::{BYTE_PACKING_ORDERS, by_intrinsic};
use super::vector::Lanes;
use crate::rules::Number;

#[derive(Clone, Copy)]
pub(super) struct Neon {
    register: int32x4_t,
    cpu: pulp::aarch64::Neon,
}

impl Neon {
    pub fn new(cpu: pulp::aarch64::Neon) -> Self {
        let register = cast([0_i32; 4]);
        Self { register, cpu }
    }

    #[inline(always)]
    fn with(self, register: int32x4_t) -> Self {
        Self { register, ..self }
    }

    #[inline(always)]
    fn unsigned(self) -> uint32x4_t {
        cast(self.register)
    }
}

impl BitXor for Neon {
    type Output = Self;
    by_intrinsic! { bitxor = neon.veorq_s32; }
}

impl BitOr for Neon {
    type Output = Self;
    by_intrinsic! { bitor = neon.vorrq_s32; }
}

impl BitAnd for Neon {
    type Output = Self;
    by_intrinsic! { bitand = neon.vandq_s32; }
}

impl Number for Neon {
    type Mask = Self;

    by_intrinsic! {
        plus = neon.vaddq_s32;
        minus = neon.vsubq_s32;
        minimum = neon.vminq_s32;
        maximum = neon.vmaxq_s32;
        mul_low = neon.vmulq_s32;
        only = neon.vandq_s32;
    }

    #[inline(always)]
    fn splat(self, value: i32) -> Self {
        self.with(cast([value; 4]))
    }

    #[inline(always)]
    fn shift_left(self, bits: i32) -> Self {
        let bits = self.splat(bits).register;
        self.with(cast(self.cpu.neon.vshlq_u32(self.unsigned(), bits)))
    }

    #[inline(always)]
    fn shift_right(self, bits: i32) -> Self {
        self.shift_left(-bits)
    }

    #[inline(always)]
    fn mul_wide(self, other: Self) -> (Self, Self) {
        let neon = self.cpu.neon;
        let first_products = cast(neon.vmull_u32(
            neon.vget_low_u32(self.unsigned()),
            neon.vget_low_u32(other.unsigned()),
        ));
        let last_products = cast(neon.vmull_high_u32(self.unsigned(), other.unsigned()));
        let high = neon.vuzp2q_s32(first_products, last_products);
        let low = neon.vuzp1q_s32(first_products, last_products);
        (self.with(high), self.with(low))
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self {
        self.with(cast(self.cpu.neon.vcltq_s32(self.register, other.register)))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        self.with(cast(self.cpu.neon.vceqq_s32(self.register, other.register)))
    }

    #[inline(always)]
    fn select(mask: Self, set: Self, clear: Self) -> Self {
        let neon = set.cpu.neon;
        set.with(neon.vbslq_s32(mask.unsigned(), set.register, clear.register))
    }
}

impl Lanes for Neon {
    const WIDTH: usize = 4;

    #[inline(always)]
    fn load(self, from: &[i32]) -> Self {
        self.with(pod_read_unaligned(cast_slice(&from[..4])))
    }

    #[inline(always)]
    fn store(self, to: &mut [i32]) {
        to[..4].copy_from_slice(&cast::<_, [i32; 4]>(self.register));
    }

    #[inline(always)]
    fn store_packed(self, bits: u64, to: &mut [i32]) {
        let byte_order = self.load(&BYTE_PACKING_ORDERS[bits as usize % 16]);
        let neon = self.cpu.neon;
        let packed = neon.vqtbl1q_u8(cast(self.register), cast(byte_order.register));
        self.with(cast(packed)).store(to);
    }

    #[inline(always)]
    fn bits(mask: Self) -> u64 {
        let bit_of_each_lane = mask & mask.load(&[1, 2, 4, 8]);
        u64::from(mask.cpu.neon.vaddvq_u32(bit_of_each_lane.unsigned()))
    }
}
