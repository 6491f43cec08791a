//! Vectors of 32-bit words, so that a rule is written once for every width.
//!
//! All of it is `inline(always)` and free of closures: code gets a vector kind's instructions
//! only by being inlined into [`VectorKind::run`].

#[cfg(has_vectors)]
mod intrinsics;
mod kind;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(has_vectors)]
mod pair;
pub(crate) mod pool;
mod scalar;
#[cfg(target_feature = "simd128")]
mod simd128;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use kind::Kernel;
pub use kind::VectorKind;
pub(crate) use vector::{Lanes, MAX_WIDTH, WORDS_A_LINE, first_lanes, lane_numbers, set_lanes};
#[cfg(target_arch = "x86_64")]
pub(crate) use x86::PACKING_ORDERS;
