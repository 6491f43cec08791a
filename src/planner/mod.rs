//! Advice from simulated fights, for what the exact solver doesn't ask or can't reach.

mod estimate;
mod life_review;
mod plan;
mod playout;
mod review;

pub(crate) use life_review::{Thrift, Yield};
pub(crate) use plan::{Care, Plan};
pub(crate) use playout::{Imagination, Moment};
pub(crate) use review::{Mistake, Review, Trail};
