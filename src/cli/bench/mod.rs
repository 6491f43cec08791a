//! `dwemthy bench`: this machine's speed, alone or against saved figures.

mod baseline;
mod cases;
mod command;
mod figures;
mod gauges;
mod workload;

pub(super) use command::BenchArgs;
