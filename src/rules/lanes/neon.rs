use std::arch::aarch64::{int32x4_t, uint32x4_t};
use std::ops::{BitAnd, BitOr, BitXor};

use pulp::bytemuck::{cast_slice, pod_read_unaligned};
use pulp::cast;

use super::{Lanes, Number, by_intrinsic, packing_orders};

#[derive(Clone, Copy)]
pub(super) struct Neon(int32x4_t, pulp::aarch64::Neon);

static PACKING: [[i32; 4]; 16] = packing_orders();

impl Neon {
    pub fn new(cpu: pulp::aarch64::Neon) -> Self {
        Self(cast([0_i32; 4]), cpu)
    }

    #[inline(always)]
    fn unsigned(self) -> uint32x4_t {
        cast(self.0)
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
        Self(cast([value; 4]), self.1)
    }
    #[inline(always)]
    fn shift_left(self, bits: i32) -> Self {
        Self(
            cast(self.1.neon.vshlq_u32(self.unsigned(), self.splat(bits).0)),
            self.1,
        )
    }
    #[inline(always)]
    fn shift_right(self, bits: i32) -> Self {
        self.shift_left(-bits)
    }
    #[inline(always)]
    fn mul_wide(self, other: Self) -> (Self, Self) {
        let f = self.1.neon;
        let first = cast(f.vmull_u32(
            f.vget_low_u32(self.unsigned()),
            f.vget_low_u32(other.unsigned()),
        ));
        let second = cast(f.vmull_high_u32(self.unsigned(), other.unsigned()));
        (
            Self(f.vuzp2q_s32(first, second), self.1),
            Self(f.vuzp1q_s32(first, second), self.1),
        )
    }
    #[inline(always)]
    fn below(self, other: Self) -> Self {
        Self(cast(self.1.neon.vcltq_s32(self.0, other.0)), self.1)
    }
    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(cast(self.1.neon.vceqq_s32(self.0, other.0)), self.1)
    }
    #[inline(always)]
    fn select(mask: Self, set: Self, clear: Self) -> Self {
        Self(set.1.neon.vbslq_s32(mask.unsigned(), set.0, clear.0), set.1)
    }
}

impl Lanes for Neon {
    const WIDTH: usize = 4;

    #[inline(always)]
    fn load(self, from: &[i32]) -> Self {
        Self(pod_read_unaligned(cast_slice(&from[..4])), self.1)
    }
    #[inline(always)]
    fn store(self, to: &mut [i32]) {
        to[..4].copy_from_slice(&cast::<_, [i32; 4]>(self.0));
    }
    #[inline(always)]
    fn store_packed(self, bits: u64, to: &mut [i32]) {
        let words = self.load(&PACKING[bits as usize % 16]);
        let bytes = words
            .mul_low(self.splat(0x0404_0404))
            .plus(self.splat(0x0302_0100));
        Self(
            cast(self.1.neon.vqtbl1q_u8(cast(self.0), cast(bytes.0))),
            self.1,
        )
        .store(to);
    }
    #[inline(always)]
    fn bits(mask: Self) -> u64 {
        u64::from(
            mask.1
                .neon
                .vaddvq_u32((mask & mask.load(&[1, 2, 4, 8])).unsigned()),
        )
    }
}
