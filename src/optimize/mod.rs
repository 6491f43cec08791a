//! Finds a short strategy that wins often. Its effort is counted in work, so a seed gives one answer
//! on any machine.

mod answer;
mod breeding;
mod trials;

pub(crate) use answer::{Optimize, Optimized};
