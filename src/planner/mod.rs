//! Advice from simulated fights, for what the exact solver doesn't ask or can't reach.
//!
//! Nothing here is proved. A `playout` is a fight played ahead on dice of its own, and a `plan` is
//! a list of moves that does well in playouts. Plans give each move an `estimate` of its chance to
//! win and a `move_value` in life, and those give the `review` and the `life_review` of a finished fight.

mod estimate;
mod life_review;
mod move_value;
mod plan;
mod playout;
mod review;

pub(crate) use life_review::{LifeReview, WastefulMove};
pub(crate) use move_value::MoveValue;
pub(crate) use plan::{MovePlan, SearchEffort};
pub(crate) use playout::{PlayoutState, Playouts};
pub(crate) use review::{Mistake, PlayedFight, Review};
