//! A war as the sandbox edits it. It may be unplayable, and is played only by way of the file that it writes.

mod adopt;
mod brushes;
mod convert;
mod creature_edits;
#[cfg(test)]
mod editing_tests;
mod orders;
mod renumber;
mod stored;
#[cfg(test)]
mod tactics_tests;
#[cfg(test)]
mod tests;
mod text;
mod war_draft;

pub(crate) use creature_edits::EntryPlace;
pub(crate) use war_draft::{RegimentPlace, WarDraft};
