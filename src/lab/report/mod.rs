//! All that the lab can say of some scenarios, for a page to send to a team.

mod commands;
mod curve;
mod markup;
mod page;
mod section;
mod study;

pub(crate) use page::html;
pub(crate) use study::{Brief, ReportSubject};
