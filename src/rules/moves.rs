use std::fmt;

use serde::{Deserialize, Serialize};

/// One of the hero's four moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Move {
    /// `^`: a steady weapon of 13.
    #[serde(rename = "^")]
    Boomerang,
    /// `/`: a weapon that grows with the last digit of the foe's life.
    #[serde(rename = "/")]
    Sword,
    /// `%`: heals the hero, who then hits with no weapon.
    #[serde(rename = "%")]
    Lettuce,
    /// `*`: spends a bomb for a weapon of 86.
    #[serde(rename = "*")]
    Bomb,
}

impl Move {
    /// Every move, in the order of the buttons.
    pub const ALL: [Self; 4] = [Self::Boomerang, Self::Sword, Self::Lettuce, Self::Bomb];

    /// The operator that plays this move in the console.
    pub const fn symbol(self) -> char {
        match self {
            Self::Boomerang => '^',
            Self::Sword => '/',
            Self::Lettuce => '%',
            Self::Bomb => '*',
        }
    }

    /// The word for this move in a strategy.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Boomerang => "boomerang",
            Self::Sword => "sword",
            Self::Lettuce => "lettuce",
            Self::Bomb => "bomb",
        }
    }

    /// Reads a symbol, or a name in any letter case.
    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|m| word.eq_ignore_ascii_case(m.name()) || word.chars().eq([m.symbol()]))
    }

    /// The weapon that the move sets. The sword's is rolled.
    pub(crate) const fn weapon(self) -> Option<i32> {
        match self {
            Self::Boomerang => Some(13),
            Self::Sword => None,
            Self::Lettuce => Some(0),
            Self::Bomb => Some(86),
        }
    }

    /// The move as a lane holds it: its weapon, which saves a lookup, or -1.
    pub(crate) const fn code(self) -> i32 {
        match self.weapon() {
            Some(weapon) => weapon,
            None => -1,
        }
    }

    pub(crate) fn from_code(code: i32) -> Self {
        Self::ALL.into_iter().find(|m| m.code() == code).unwrap_or(Self::Boomerang)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The moves that a player might make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MoveSet(u8);

impl MoveSet {
    pub const ALL: Self = Self(0b1111);

    pub const fn of(only: Move) -> Self {
        Self(1 << only as u8)
    }

    pub const fn with(self, added: Move) -> Self {
        Self(self.0 | Self::of(added).0)
    }

    pub const fn without(self, removed: Move) -> Self {
        Self(self.0 & !Self::of(removed).0)
    }

    pub const fn has(self, wanted: Move) -> bool {
        self.0 & Self::of(wanted).0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Move> {
        Move::ALL.into_iter().filter(move |&m| self.has(m))
    }
}
