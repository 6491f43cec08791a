//! Questions about all the creatures of a world, a duel's or a war's, answered from its component columns.

mod columns;
mod filter;
mod histogram;
mod population;
mod storage;
mod summary;
mod tally;

pub use columns::{Column, Measure, Pass, Table, conditions};
pub use filter::{Filter, Matcher};
pub use histogram::Histogram;
pub use population::{Group, Grouping, Population};
pub use storage::Storage;
pub use summary::Summary;
pub use tally::{Ask, Findings, Order, Query, Tally};
