//! `dwemthy war`: one war, or many.

mod command;
mod experiment;
mod experiment_report;
mod files;
mod lives;
mod plan_flags;
mod remote;
mod single;
mod single_report;
mod snapshot;
mod start;

pub(super) use command::WarArgs;
#[cfg(all(test, feature = "gui"))]
pub(crate) use command::war_report;
