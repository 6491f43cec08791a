//! The name of a move, in any fight.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::number::Number;

/// A move of a scenario: one that is built in, or one of its file's own, which
/// [`Scenario::move_id`](crate::Scenario::move_id) finds by its key.
///
/// The built-in moves are the same in every scenario. Any other means something only in its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "SerializedMove", try_from = "SerializedMove")]
pub struct Move(pub(crate) u16);

#[allow(
    non_upper_case_globals,
    reason = "they are matched and compared like an enum's variants"
)]
impl Move {
    /// `^`: a steady weapon of 13.
    pub const Boomerang: Self = Self(0);
    /// `/`: a weapon that grows with the last digit of the foe's life.
    pub const Sword: Self = Self(1);
    /// `%`: heals the hero, who then hits with no weapon.
    pub const Lettuce: Self = Self(2);
    /// `*`: spends a bomb for a weapon of 86.
    pub const Bomb: Self = Self(3);
    /// What a foe plays unless it is given other moves. A file's own moves follow it.
    pub(crate) const Retaliate: Self = Self(4);
}

const SYMBOLS: [char; 4] = ['^', '/', '%', '*'];
const NAMES: [&str; 5] = ["boomerang", "sword", "lettuce", "bomb", "retaliate"];

impl Move {
    /// The hero's built-in moves, in the order of the buttons.
    pub const ALL: [Self; 4] = [Self::Boomerang, Self::Sword, Self::Lettuce, Self::Bomb];

    /// The operator that plays it in the console, if it is one of [`Move::ALL`].
    pub fn symbol(self) -> Option<char> {
        SYMBOLS.get(self.index()).copied()
    }

    /// A built-in move's word. [`Scenario::move_key`](crate::Scenario::move_key) names any move.
    pub fn name(self) -> Option<&'static str> {
        NAMES.get(self.index()).copied()
    }

    /// Reads one of [`Move::ALL`] by its symbol, or by its name in any letter case.
    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|choice| {
            let is_name = word.eq_ignore_ascii_case(NAMES[choice.index()]);
            let is_symbol = word.chars().eq(choice.symbol());
            is_name || is_symbol
        })
    }

    /// Whether it is one of [`Move::ALL`].
    pub(crate) const fn is_built_in_for_hero(self) -> bool {
        self.index() < Self::ALL.len()
    }

    /// Whether a scenario's file defines it.
    pub(crate) const fn is_own(self) -> bool {
        self.0 > Self::Retaliate.0
    }

    /// Its place in the rulebook.
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The weapon that it always hits with. The sword's is rolled, and a foe has its own.
    pub(crate) const fn weapon(self) -> Option<i32> {
        match self {
            Self::Boomerang => Some(13),
            Self::Lettuce => Some(0),
            Self::Bomb => Some(86),
            _ => None,
        }
    }

    /// The move as a lane holds it.
    #[inline(always)]
    pub(crate) fn in_lanes<N: Number>(self, lanes: N) -> N {
        lanes.splat(self.0.into())
    }

    /// The move that each lane plays, from each move with the lanes that play it.
    pub(crate) fn of_lanes<N: Number>(choices: &[(Self, N::Mask)], lanes: N) -> N {
        let (first, _) = choices[0];
        let mut played = first.in_lanes(lanes);
        for &(choice, mask) in &choices[1..] {
            played = N::select(mask, choice.in_lanes(lanes), played);
        }
        played
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => f.pad(&format!("move {}", self.0)),
        }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Boomerang => f.write_str("Boomerang"),
            Self::Sword => f.write_str("Sword"),
            Self::Lettuce => f.write_str("Lettuce"),
            Self::Bomb => f.write_str("Bomb"),
            Self(index) => write!(f, "Move({index})"),
        }
    }
}

/// A move as serde holds it: its symbol, or else its place in the rulebook, in digits.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct SerializedMove(String);

impl From<Move> for SerializedMove {
    fn from(choice: Move) -> Self {
        match choice.symbol() {
            Some(symbol) => Self(symbol.to_string()),
            None => Self(choice.0.to_string()),
        }
    }
}

impl TryFrom<SerializedMove> for Move {
    type Error = String;

    fn try_from(SerializedMove(text): SerializedMove) -> Result<Self, String> {
        match Self::parse(&text) {
            Some(choice) => Ok(choice),
            None => text
                .parse()
                .map(Self)
                .map_err(|_| format!("{text:?} is no move")),
        }
    }
}

/// Some of the hero's built-in moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MoveSet(u8);

impl MoveSet {
    pub const ALL: Self = Self(0b1111);

    pub const fn of(only: Move) -> Self {
        debug_assert!(only.is_built_in_for_hero());
        Self(1 << only.0)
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
        Move::ALL
            .into_iter()
            .filter(move |&choice| self.has(choice))
    }
}
