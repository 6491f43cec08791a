//! What can take a creature's life.

use super::moves::Move;
use super::rulebook::Rulebook;
use super::trigger::TriggerId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum DamageSource {
    Poison,
    Move(Move),
    Trigger(TriggerId),
}

impl DamageSource {
    /// Poison has none.
    pub fn key(self, rulebook: &Rulebook) -> Option<&str> {
        match self {
            Self::Poison => None,
            Self::Move(played) => Some(&rulebook.rule(played).key),
            Self::Trigger(id) => Some(&rulebook.trigger(id).key),
        }
    }

    pub fn played(self) -> Option<Move> {
        match self {
            Self::Move(played) => Some(played),
            Self::Trigger(_) | Self::Poison => None,
        }
    }
}
