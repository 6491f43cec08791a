//! What a win, a rest, a shop or an event lets the hero take.

use super::definition::Terms;

/// Where offers are made. One can be taken, or in a shop any number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Venue {
    Loot,
    Rest,
    Shop,
    /// By its index.
    Event(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Offer {
    /// By its index.
    pub reward: Option<usize>,
    pub terms: Terms,
    /// Its place among its event's choices.
    pub choice: Option<usize>,
    pub is_sold: bool,
}

impl Offer {
    pub(super) fn of(reward: usize) -> Self {
        Self {
            reward: Some(reward),
            ..Self::default()
        }
    }
}
