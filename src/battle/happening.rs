//! What a turn did, and the line that tells of it.

use bevy::prelude::*;

use super::cast::Cast;
use super::components::Identity;
use crate::rules::{Move, TriggerId};
use crate::scenario::ItemId;
use crate::text::plural;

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
    /// The first creature played a move of the scenario's own, facing the second.
    Acted(Identity, Move, Identity),
    /// A creature lost its action to stun.
    Stunned(Identity),
    /// A creature gained this much life from its own move or trigger.
    Healed(Identity, i32),
    /// A creature raised this guard.
    Guarded(Identity, i32),
    /// A creature's move missed.
    Missed(Identity),
    /// A creature's guard took this much off a hit.
    Blocked(Identity, i32),
    /// A creature's poison rose to this.
    Poisoned(Identity, i32),
    /// A creature's stun rose to this.
    StunRaised(Identity, i32),
    /// A creature's counter, given by its place in the order of their keys, changed to this.
    Counted(Identity, usize, i32),
    /// Poison took this much of a creature's life.
    Bitten(Identity, i32),
    /// A trigger of the first creature's fired, facing the second. What it did follows, as for a move.
    Triggered(Identity, FiredTrigger, Identity),
}

/// A trigger that fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FiredTrigger(pub(crate) TriggerId);

impl FiredTrigger {
    /// The trigger's key.
    pub fn key(self, cast: &Cast) -> &str {
        &cast.rulebook().trigger(self.0).key
    }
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
            Self::PickedUp(who, loot) => {
                format!("[{} picks up {}.]", cast.name(who), loot.key(cast))
            }
            Self::Emerged(who) => format!("[Get ready. {} has emerged.]", cast.name(who)),
            Self::Won => "[Whoa.  You decimated Dwemthy's Array!]".into(),
            Self::Retaliated(damage) => format!("[Your enemy hit with {damage} points of damage!]"),
            Self::Acted(user, choice, target) => {
                let rule = cast.rulebook().rule(choice);
                match &rule.says {
                    Some(says) => narration(says, cast.name(user), cast.name(target)),
                    None => format!("[{} uses {}.]", cast.name(user), rule.name),
                }
            }
            Self::Triggered(owner, trigger, opponent) => {
                let rule = cast.rulebook().trigger(trigger.0);
                match &rule.says {
                    Some(says) => narration(says, cast.name(owner), cast.name(opponent)),
                    None => format!("[{} sets off {}.]", cast.name(owner), rule.name),
                }
            }
            Self::Stunned(who) => format!("[{} is stunned, and does nothing.]", cast.name(who)),
            Self::Healed(who, life) => format!("[{} heals {life} life points.]", cast.name(who)),
            Self::Guarded(who, guard) => format!("[{} raises a guard of {guard}.]", cast.name(who)),
            Self::Missed(who) => format!("[{} misses.]", cast.name(who)),
            Self::Blocked(who, damage) => format!("[{} blocks {damage} of it.]", cast.name(who)),
            Self::Poisoned(who, poison) => format!("[{} is poisoned: {poison}.]", cast.name(who)),
            Self::StunRaised(who, stun) => format!(
                "[{} is stunned for {}.]",
                cast.name(who),
                plural(stun, "action")
            ),
            Self::Counted(who, index, value) => {
                format!(
                    "[{} has {} {value}.]",
                    cast.name(who),
                    cast.rulebook().counters[index].key
                )
            }
            Self::Bitten(who, life) => {
                format!("[Poison takes {life} life points from {}.]", cast.name(who))
            }
        }
    }
}

/// What a move or a trigger says, with its names filled in.
fn narration(line: &str, user: &str, target: &str) -> String {
    // Split first, so that a name which holds a placeholder stays as it is.
    let parts: Vec<String> = line
        .split("{user}")
        .map(|part| part.replace("{target}", target))
        .collect();
    format!("[{}]", parts.join(user))
}
