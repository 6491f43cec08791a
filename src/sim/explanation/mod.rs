//! Why runs end as they do. They are played again one at a time, on the same dice, and every blow
//! is watched.

mod counts;
mod explain;
mod figures;
mod mean;
mod record;
mod replay;
mod tables;

pub(crate) use figures::Explanation;
