use std::fmt;

use serde::{Deserialize, Serialize};

use super::Number;

/// One of the hero's four built-in moves. A [`MoveId`] names any move.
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
        Self::ALL
            .into_iter()
            .find(|m| word.eq_ignore_ascii_case(m.name()) || word.chars().eq([m.symbol()]))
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
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A move of a scenario: one that is built in, or one of its file's own. See [`crate::Scenario::move_id`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MoveId(pub(crate) u16);

impl MoveId {
    /// What a foe plays unless it is given other moves. It follows the hero's four, and a file's own follow it.
    pub(crate) const RETALIATE: Self = Self(Move::ALL.len() as u16);

    /// The move, if it is one of the hero's built-in four.
    pub fn built_in(self) -> Option<Move> {
        Move::ALL.get(self.index()).copied()
    }

    pub(crate) const fn of(choice: Move) -> Self {
        Self(choice as u16)
    }

    pub(crate) const fn is_own(self) -> bool {
        self.0 > Self::RETALIATE.0
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The id as a lane holds it.
    #[inline(always)]
    pub(crate) fn in_lanes<N: Number>(self, lanes: N) -> N {
        lanes.splat(self.0.into())
    }
}

impl From<Move> for MoveId {
    fn from(choice: Move) -> Self {
        Self::of(choice)
    }
}

/// The built-in moves that a player might make.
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
