//! `dwemthy sim`: many runs of one strategy.

mod command;
mod text;

pub(super) use command::SimArgs;
pub(super) use text::report_text;
