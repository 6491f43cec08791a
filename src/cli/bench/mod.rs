//! `dwemthy bench`: this machine's speed, alone or against saved figures.

mod baseline;
mod build;
mod cases;
mod command;
mod figures;
mod gate;
mod gauges;
mod trace;
mod workload;

pub(super) use command::BenchArgs;
