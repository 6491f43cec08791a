//! The pictures on moves' cards.

use serde::{Deserialize, Serialize};

use super::effects::Effects;

/// The picture on a move's card. It plays no part in a fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Icon {
    Boomerang,
    Sword,
    Lettuce,
    Bomb,
    Claw,
    Potion,
    Shield,
    Poison,
    Stun,
    Spark,
    #[default]
    Wait,
}

impl Icon {
    /// Those of the built-in moves come first, in the order of their ids.
    pub const ALL: [Self; 11] = [
        Self::Boomerang,
        Self::Sword,
        Self::Lettuce,
        Self::Bomb,
        Self::Claw,
        Self::Potion,
        Self::Shield,
        Self::Poison,
        Self::Stun,
        Self::Spark,
        Self::Wait,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Boomerang => "boomerang",
            Self::Sword => "sword",
            Self::Lettuce => "lettuce",
            Self::Bomb => "bomb",
            Self::Claw => "claw",
            Self::Potion => "potion",
            Self::Shield => "shield",
            Self::Poison => "poison",
            Self::Stun => "stun",
            Self::Spark => "spark",
            Self::Wait => "wait",
        }
    }

    /// For a move that names none: the rarest thing that it does.
    pub fn fitting(effects: &Effects) -> Self {
        let mut counters = effects.set.iter().chain(&effects.inflict);
        if effects.stun.is_some() {
            Self::Stun
        } else if effects.poison.is_some() {
            Self::Poison
        } else if effects.guard.is_some() {
            Self::Shield
        } else if effects.heal.is_some() {
            Self::Potion
        } else if effects.damage.is_some() {
            Self::Sword
        } else if counters.any(Option::is_some) {
            Self::Spark
        } else {
            Self::Wait
        }
    }
}
