//! `dwemthy odds`: the exact chance to win.

mod best_play;
mod bounds;
mod command;
mod first_turn;
mod within;

pub(super) use command::OddsArgs;
