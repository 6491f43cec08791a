//! Those who are neither engaged nor stunned step as their orders say.
//!
//! One side takes one step in three parts:
//!
//! 1. `wishes` finds which way each creature wants to go: by `sight` near the enemy, and further
//!    off by `guidance`, which follows maps of travel time over `patches`.
//! 2. `steps` grants the wishes that can be, on the planes of bits.
//! 3. `march` moves the entities after their bits.

mod choice_boards;
mod conduct;
mod guidance;
mod guides;
mod march;
mod memory;
mod patches;
mod pull;
mod sight;
mod steps;
mod system;
mod travel_times;
mod wish_lists;
mod wishes;

pub(super) use guides::Guides;
pub(super) use system::{StepBuffers, advance};
