//! `dwemthy odds`: the exact chance to win.

mod best_play;
mod command;
mod first_turn;

pub(super) use command::OddsArgs;
