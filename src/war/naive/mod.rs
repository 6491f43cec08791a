//! A war written to be plainly right, with no thought of speed. Tests hold the real one to it.
//!
//! The rules leave some things open: the way that a creature takes, the cells on which a regiment
//! arrives, when it has gathered, and which target is picked. The naive war takes those from the
//! real one, checks that the rules allow them, and works out all the rest for itself.

mod allowed;
mod regiments;
mod state;
mod together;
mod triggers;
mod turns;

pub(super) use state::{NaiveCreature, NaiveWar};
pub(super) use together::PickedTargets;
