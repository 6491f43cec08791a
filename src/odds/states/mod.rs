//! The solver for fights with rules of their own: value iteration on a graph of positions.
//!
//! A position is all of a state but the hero's life, so each node of the `graph` holds a row of
//! bounds, one for each life. Each of the `rounds` does this:
//!
//! 1. `explore` finds the positions that play can get to, within the round's `reach`.
//! 2. `iterate` raises lower bounds from 0 and lowers upper bounds from 1, by having `weigh` work
//!    out each move's row from the rows that it leads to.
//! 3. Where the hero could fight for ever, `end_components` brings the upper bounds down.

mod end_components;
mod explore;
mod graph;
mod iterate;
mod reach;
mod rounds;
mod tables;
mod values;
mod weigh;

pub(super) use rounds::narrow;
pub(super) use tables::GraphTables;
