//! Every creature entity, live, in a duel or a war.
//!
//! The [`Inspector`] draws, and asks an [`InspectorQuestion`]. A [`WorldReader`], wherever the
//! world is, gives the [`InspectorAnswer`].

// Reading a world.
mod course;
mod history;
mod question;
mod reader;
mod row;
mod selection;
mod timings;

// The widget.
mod export;
mod panel;
mod sheet;
mod state;

// Its views.
mod ecs;
mod groups;
mod histogram;
mod kills;
mod table;

// The selected creature.
mod detail;
mod editor;
mod plots;

mod bench;

pub use bench::InspectorBench;
pub use history::DuelHistory;
pub use panel::{InspectorRequest, InspectorSubject, InspectorView};
pub use question::{InspectorAnswer, InspectorQuestion, WorldMoment};
pub use reader::WorldReader;
pub use state::{Inspector, View};
pub use timings::Timings;
