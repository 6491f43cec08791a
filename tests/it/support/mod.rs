//! Running the command as a user would, with a deadline on every wait.

mod deadline;
mod files;
mod folder;
mod ran;
mod running;
pub mod wars;

pub use deadline::{wait_until, watch_this_test};
pub use files::{as_saved, data, json_lines, project, utf16};
pub use folder::{Folder, pipe, run};
pub use ran::Ran;
pub use running::Running;
