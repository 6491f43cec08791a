//! The kinds of vector that a CPU may have, and how work is run on one of them.

#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
#[cfg(has_vectors)]
use super::pair::Pair;
#[cfg(target_feature = "simd128")]
use super::simd128::Simd128;
use super::vector::Lanes;
#[cfg(target_arch = "x86_64")]
use super::x86::{Avx2, Avx512};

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
    /// WebAssembly's 128-bit vectors.
    Simd128,
}

impl VectorKind {
    /// The kinds that this CPU has, slowest first.
    pub fn available() -> Vec<Self> {
        let all = [
            Self::Scalar,
            Self::Simd128,
            Self::Neon,
            Self::Avx2,
            Self::Avx512,
        ];
        all.into_iter().filter(|kind| kind.is_available()).collect()
    }

    /// The fastest kind that this CPU has.
    pub fn best() -> Self {
        Self::available().pop().expect("any CPU can play scalars")
    }

    /// The kind's name in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Neon => "neon",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Simd128 => "simd128",
        }
    }

    pub(crate) fn is_available(self) -> bool {
        match self {
            Self::Scalar => true,
            Self::Simd128 => cfg!(target_feature = "simd128"),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => pulp::aarch64::Neon::is_available(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => pulp::x86::V3::is_available(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => pulp::x86::V4::is_available(),
            _ => false,
        }
    }

    /// Runs ordinary code with this kind's instructions, so that its loops and its counts of bits
    /// are as fast as the CPU allows. `work` must be `inline(always)`, as must all that it calls.
    #[inline(always)]
    pub(crate) fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        self.run(WithoutLanes(work))
    }

    /// Runs a kernel with this kind's instructions, or with none if the CPU lacks them.
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        if self == Self::Avx512
            && let Some(cpu) = pulp::x86::V4::try_new()
        {
            let lanes = Pair::twice(Avx512::new(cpu));
            return cpu.vectorize(KernelCall { kernel, lanes });
        }
        #[cfg(target_arch = "x86_64")]
        if self == Self::Avx2
            && let Some(cpu) = pulp::x86::V3::try_new()
        {
            let lanes = Pair::twice(Avx2::new(cpu));
            return cpu.vectorize(KernelCall { kernel, lanes });
        }
        #[cfg(target_arch = "aarch64")]
        if self == Self::Neon
            && let Some(cpu) = pulp::aarch64::Neon::try_new()
        {
            let lanes = Pair::twice(Neon::new(cpu));
            return cpu.vectorize(KernelCall { kernel, lanes });
        }
        #[cfg(target_feature = "simd128")]
        if self == Self::Simd128 {
            return kernel.run(Pair::twice(Simd128::new()));
        }
        kernel.run(0)
    }
}

/// Work that runs on lanes of any width.
pub(crate) trait Kernel {
    type Output;

    /// It must be `inline(always)`. The value in `lanes` means nothing.
    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

struct WithoutLanes<F>(F);

impl<T, F: FnOnce() -> T> Kernel for WithoutLanes<F> {
    type Output = T;

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) -> T {
        self.0()
    }
}

/// Stands for a closure, which couldn't be marked to be inlined.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
struct KernelCall<K, L> {
    kernel: K,
    lanes: L,
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
impl<K: Kernel, L: Lanes> pulp::NullaryFnOnce for KernelCall<K, L> {
    type Output = K::Output;

    #[inline(always)]
    fn call(self) -> K::Output {
        self.kernel.run(self.lanes)
    }
}
