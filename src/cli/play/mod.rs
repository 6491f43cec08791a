//! `dwemthy play`: a fight in the terminal.

mod command;
mod line_editor;
mod listener;
mod piped;
mod prompt;

pub(super) use command::PlayArgs;
