//! A program as x86 machine code, which keeps a whole turn in registers.
//!
//! The interpreter pays for each instruction with a pass over memory, which this spares
//! (docs/performance.md). It plays only tables whose rows lie in order, as `sim`'s do.
//!
//! 1. `lower` turns the program's instructions into `steps` on vectors.
//! 2. `assemble` gives each value a place, and lays out the loop over rows.
//! 3. `emit` has the instructions of each kind of vector, which `iced-x86` encodes.
//! 4. `routine` calls the result.

#[cfg(target_arch = "x86_64")]
mod assemble;
#[cfg(target_arch = "x86_64")]
mod emit;
#[cfg(target_arch = "x86_64")]
mod lower;
#[cfg_attr(not(target_arch = "x86_64"), path = "absent.rs")]
mod routine;
#[cfg(target_arch = "x86_64")]
mod steps;

pub(crate) use routine::Routine;
