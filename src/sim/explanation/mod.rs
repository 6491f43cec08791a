//! Why runs end as they do. They are played again on the same dice, and every blow is counted: in a
//! `batch` on the compiled machine, or by a `replay` of one at a time, which gives a row for each.

mod batch;
mod counts;
mod explain;
mod figures;
mod mean;
mod record;
mod replay;
mod tables;

pub(crate) use figures::Explanation;
