//! Every creature entity, live, in a duel or a war.

mod bench;
mod detail;
mod filter;
mod history;
mod index;
mod panel;
mod reader;
mod row;
mod table;

pub use bench::InspectorBench;
pub use history::History;
pub use panel::{Inspector, InspectorView, Request, Subject};
pub use reader::WorldReader;
