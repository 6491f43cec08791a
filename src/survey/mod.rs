//! Questions about all the creatures of a world, a duel's or a war's, answered from its component columns.

mod columns;
mod filter;
mod histogram;
mod idle;
mod measure;
mod order;
mod population;
mod question;
mod storage;
mod summary;

pub use columns::{CreatureTable, RowWalk};
pub use filter::{Filter, FilterMatcher};
pub use histogram::Histogram;
pub use measure::{CreatureColumn, CreatureMeasure, conditions};
pub use order::{CreatureOrder, Sorting};
pub use population::{Group, Grouping, Population, side_name};
pub use question::{Survey, SurveyKind, SurveyQuestion, SurveyResult};
pub use storage::{StoredArchetype, WorldStorage};
pub use summary::ValueSummary;
