//! The solver for classic fights: value iteration on grids of hero life by foe life.
//!
//! Loot is fixed, so a state is just the foe's place in the array, the bombs, and the two lives.
//! From the outside in:
//!
//! - a *round* solves a finite part of the game, and `rounds` makes them larger until the bounds meet;
//! - a *stage* is one foe, and stages are solved from the last back to the first;
//! - a *layer* is one count of bombs within a stage, with a *row* for each foe life and a *column*
//!   for each hero life;
//! - a *sweep* works out every cell of a layer again, by averaging over a turn: `foe_side` down the
//!   columns and `hero_side` along the rows.
//!
//! Both lives are unbounded and a grid is not. `immortal`, `ruin`, `farm` and `kill_bound` prove
//! what lies past its `edges` to be worth at most and at least. docs/dragon.md has the arguments.

mod edges;
mod extrapolation;
mod farm;
mod foe_side;
mod hero_side;
mod horizon;
mod immortal;
mod kill_bound;
mod layer;
mod packed_move;
mod round;
mod rounds;
mod ruin;
mod shape;
mod size;
mod stage_solver;
mod tables;

pub(super) use farm::can_be_farmed;
pub(super) use rounds::narrow;
pub(super) use tables::GridTables;
