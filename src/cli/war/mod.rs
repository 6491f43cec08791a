//! `dwemthy war`: one war, or many.

mod command;
mod experiment;
mod experiment_report;
mod remote;
mod single;
mod single_report;
mod snapshot;

pub(super) use command::WarArgs;
#[cfg(all(test, feature = "gui"))]
pub(crate) use command::war_report;
