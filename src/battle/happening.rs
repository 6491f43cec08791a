use bevy::prelude::*;

use super::{Cast, Identity};
use crate::scenario::ItemId;

/// Something that a turn did. Text is made from it only when someone reads it.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Happening {
    /// The hero gained this much life from lettuce.
    Lettuce(i32),
    /// The hero had no bomb to throw.
    OutOfBombs,
    /// The hero can't hit.
    TooDead(Identity),
    /// The hero rolled this damage.
    Hit(i32),
    /// A creature's charisma roll, given here, was magick.
    Magick(Identity, i32),
    /// A creature's life fell to 0 or less.
    Died(Identity),
    /// The hero used up an item.
    PickedUp(Identity, Loot),
    /// The next foe stepped out of the queue.
    Emerged(Identity),
    /// The array is empty.
    Won,
    /// The foe rolled this damage.
    Retaliated(i32),
}

/// An item that was picked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loot(pub(crate) ItemId);

impl Loot {
    /// The item's key.
    pub fn key(self, cast: &Cast) -> &str {
        &cast.scenario.catalogue.item(self.0).key
    }
}

impl Happening {
    /// The line that the game says.
    pub fn line(self, cast: &Cast) -> String {
        match self {
            Self::Lettuce(life) => format!("[Healthy lettuce gives you {life} life points!!]"),
            Self::OutOfBombs => "[UHN!! You're out of bombs!!]".into(),
            Self::TooDead(who) => format!("[{} is too dead to fight!]", cast.name(who)),
            Self::Hit(damage) => format!("[You hit with {damage} points of damage!]"),
            Self::Magick(who, power) => format!("[{} magick powers up {power}!]", cast.name(who)),
            Self::Died(who) => format!("[{} has died.]", cast.name(who)),
            Self::PickedUp(who, loot) => format!("[{} picks up {}.]", cast.name(who), loot.key(cast)),
            Self::Emerged(who) => format!("[Get ready. {} has emerged.]", cast.name(who)),
            Self::Won => "[Whoa.  You decimated Dwemthy's Array!]".into(),
            Self::Retaliated(damage) => format!("[Your enemy hit with {damage} points of damage!]"),
        }
    }
}
