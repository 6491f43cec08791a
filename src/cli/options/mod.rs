//! Flags that several commands share.

mod numbers;
mod outputs;
mod scenario;
mod seed_and_threads;
mod simulation;
mod strategy;

pub(super) use numbers::{count, fraction, thread_count};
pub(super) use outputs::{guarded, refuse_shared_file};
pub(super) use scenario::{SCENARIO_HELP, Settings};
pub(super) use seed_and_threads::SeedAndThreads;
pub(super) use simulation::Simulation;
pub(super) use strategy::{STRATEGY_HELP, open_pilot};
