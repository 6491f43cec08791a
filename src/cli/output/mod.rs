//! Showing results and progress on a terminal, or in a pipe.

mod json;
mod progress_bar;
mod stream;
mod tables;

pub(super) use json::named;
pub(super) use progress_bar::{CELLS, with_bar};
pub(super) use stream::{ReportStream, note, print, print_json};
pub(super) use tables::{bar, captioned, columns, damage_range, table, titles};
