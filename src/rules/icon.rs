use serde::{Deserialize, Serialize};

use super::Effects;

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
        let counts = effects
            .set
            .iter()
            .chain(&effects.inflict)
            .any(Option::is_some);
        let candidates = [
            (effects.stun.is_some(), Self::Stun),
            (effects.poison.is_some(), Self::Poison),
            (effects.guard.is_some(), Self::Shield),
            (effects.heal.is_some(), Self::Potion),
            (effects.damage.is_some(), Self::Sword),
            (counts, Self::Spark),
        ];
        candidates
            .into_iter()
            .find(|&(fits, _)| fits)
            .map_or(Self::Wait, |(_, icon)| icon)
    }
}
