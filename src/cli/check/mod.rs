//! `dwemthy check`: what a file resolves to.

mod attacks;
mod command;
mod json;
mod text;
mod war;

pub(super) use command::CheckArgs;
