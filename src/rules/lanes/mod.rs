//! Vectors of 32-bit words, so that a rule is written once for every width.
//!
//! All of it is `inline(always)` and free of closures: code gets a vector kind's instructions
//! only by being inlined into [`VectorKind::run`].

#[cfg(target_arch = "aarch64")]
mod neon;
mod pair;
pub(crate) mod pool;
mod scalar;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{BitAnd, BitOr, BitXor};

use pair::Pair;

use super::Number;

/// No [`Lanes::WIDTH`] is larger. Buffers keep this much slack.
pub(crate) const MAX_WIDTH: usize = 64;
/// What one [`Lanes::prefetch`] brings.
pub(crate) const WORDS_A_LINE: usize = 16;

/// Numbers that lie side by side in a register.
pub(crate) trait Lanes:
    Number + BitXor<Output = Self> + BitOr<Output = Self> + BitAnd<Output = Self>
{
    const WIDTH: usize;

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

/// The bits of the first `count` lanes, or of all of them.
#[inline(always)]
pub(crate) fn first_lanes<L: Lanes>(count: usize) -> u64 {
    u64::MAX >> (64 - count.clamp(1, L::WIDTH))
}

/// The lanes whose bit is set, first to last.
#[inline(always)]
pub(crate) fn set_lanes(bits: u64) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)))
        .take_while(|&bits| bits != 0)
        .map(|bits| bits.trailing_zeros() as usize)
}

/// `first` in the first lane, and one more in each after it.
#[inline(always)]
pub(crate) fn lane_numbers<L: Lanes>(lanes: L, first: usize) -> L {
    let numbers: [i32; MAX_WIDTH] = std::array::from_fn(|lane| lane as i32);
    lanes.load(&numbers).plus(lanes.splat(first as i32))
}

/// Work that runs on lanes of any width. `run` must be `inline(always)`.
pub(crate) trait Kernel {
    type Output;
    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

/// A set of vector instructions. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VectorKind {
    /// No vector instructions.
    Scalar,
    /// Arm's 128-bit vectors.
    Neon,
    /// x86's 256-bit vectors.
    Avx2,
    /// x86's 512-bit vectors.
    Avx512,
}

impl VectorKind {
    /// The kinds that this CPU has, slowest first.
    pub fn available() -> Vec<Self> {
        let all = [Self::Scalar, Self::Neon, Self::Avx2, Self::Avx512];
        all.into_iter().filter(|kind| kind.is_available()).collect()
    }

    /// The fastest kind that this CPU has.
    pub fn best() -> Self {
        Self::available().pop().unwrap_or(Self::Scalar)
    }

    /// The kind's name in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Neon => "neon",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    pub(crate) fn is_available(self) -> bool {
        match self {
            Self::Scalar => true,
            #[cfg(target_arch = "aarch64")]
            Self::Neon => pulp::aarch64::Neon::is_available(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => pulp::x86::V3::is_available(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => pulp::x86::V4::is_available(),
            _ => false,
        }
    }

    /// Runs a kernel with this kind's instructions, or with none if the CPU lacks them.
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        if let (Self::Avx512, Some(cpu)) = (self, pulp::x86::V4::try_new()) {
            let lanes = x86::Avx512::new(cpu);
            return cpu.vectorize(Call(kernel, Pair(lanes, lanes)));
        } else if let (Self::Avx2, Some(cpu)) = (self, pulp::x86::V3::try_new()) {
            let lanes = x86::Avx2::new(cpu);
            return cpu.vectorize(Call(kernel, Pair(lanes, lanes)));
        }
        #[cfg(target_arch = "aarch64")]
        if let (Self::Neon, Some(cpu)) = (self, pulp::aarch64::Neon::try_new()) {
            let lanes = neon::Neon::new(cpu);
            return cpu.vectorize(Call(kernel, Pair(lanes, lanes)));
        }
        kernel.run(0)
    }
}

struct Call<K, L>(K, L);

impl<K: Kernel, L: Lanes> pulp::NullaryFnOnce for Call<K, L> {
    type Output = K::Output;

    #[inline(always)]
    fn call(self) -> K::Output {
        self.0.run(self.1)
    }
}

/// Defines lane-wise methods of a `(register, cpu)` pair, each by one intrinsic.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! by_intrinsic {
    ($($method:ident = $feature:ident.$intrinsic:ident;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            Self(self.1.$feature.$intrinsic(self.0, other.0), self.1)
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use by_intrinsic;

/// For each mask of `N` lanes, the indices of its set lanes, first to last.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
const fn packing_orders<const N: usize, const MASKS: usize>() -> [[i32; N]; MASKS] {
    let mut orders = [[0; N]; MASKS];
    let mut mask = 0;
    while mask < MASKS {
        let (mut rest, mut slot) = (mask, 0);
        while rest != 0 {
            orders[mask][slot] = rest.trailing_zeros() as i32;
            rest &= rest - 1;
            slot += 1;
        }
        mask += 1;
    }
    orders
}
