//! Every creature entity, live, in a duel or a war.
//!
//! The [`Inspector`] draws, and asks a [`Question`]. A [`WorldReader`], wherever the world is, gives the [`Answer`].

mod bench;
mod course;
mod detail;
mod ecs;
mod groups;
mod histogram;
mod history;
mod kills;
mod panel;
mod reader;
mod row;
mod selection;
mod sheet;
mod table;
mod timings;

pub use bench::InspectorBench;
pub use history::History;
pub use kills::Tolls;
pub use panel::{Inspector, InspectorView, Request, Subject, View};
pub use reader::{Answer, Moment, Question, WorldReader};
pub use timings::Timings;
