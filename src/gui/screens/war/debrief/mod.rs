//! After a battle: its routes, its losses and its turning point, and how good the plan was.

mod panel;
mod routes;
mod state;
mod trial;

pub use panel::show as show_panel;
pub use routes::show as show_routes;
pub use state::{Debriefing, follow_battle};
