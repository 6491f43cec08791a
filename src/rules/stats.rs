//! A creature's five stats, and what items add to them.

use std::fmt;
use std::ops::{Index, IndexMut, RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::text::grouped;

/// Life stops here, however it is gained.
pub(crate) const LIFE_CAP: i32 = 2_000_000_000;

/// One of a creature's five numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stat {
    /// See [`Stats::life`].
    Life,
    /// See [`Stats::strength`].
    Strength,
    /// See [`Stats::charisma`].
    Charisma,
    /// See [`Stats::weapon`].
    Weapon,
    /// See [`Stats::bombs`].
    Bombs,
}

impl Stat {
    /// Every stat, in the order in which they are shown.
    pub const ALL: [Self; 5] = [
        Self::Life,
        Self::Strength,
        Self::Charisma,
        Self::Weapon,
        Self::Bombs,
    ];

    /// The stats that an item can raise.
    pub(crate) const BOOSTED: [Self; 4] = [Self::Life, Self::Strength, Self::Charisma, Self::Bombs];

    /// The stat's key in a scenario file.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Life => "life",
            Self::Strength => "strength",
            Self::Charisma => "charisma",
            Self::Weapon => "weapon",
            Self::Bombs => "bombs",
        }
    }

    /// The values that a creature may be given.
    pub const fn limits(self) -> RangeInclusive<i32> {
        match self {
            Self::Life => 1..=1_000_000_000,
            Self::Charisma => 1..=1_000_000,
            Self::Strength | Self::Weapon | Self::Bombs => 0..=1_000_000,
        }
    }

    /// A value of this stat after an item's bonus, which stops at the stat's cap.
    #[inline]
    pub(crate) fn raised(self, value: i32, bonus: Bonus) -> i32 {
        let cap = if self == Self::Life {
            LIFE_CAP
        } else {
            *self.limits().end()
        };
        value.min(cap - bonus.0[self]) + bonus.0[self]
    }

    pub(crate) fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|stat| stat.name() == word)
    }

    /// Checks a creature's value.
    pub(crate) fn check(self, value: i64) -> Result<i32, String> {
        self.check_from(*self.limits().start(), value)
    }

    /// Checks what an item adds.
    pub(crate) fn check_bonus(self, value: i64) -> Result<i32, String> {
        self.check_from(0, value)
    }

    fn check_from(self, low: i32, value: i64) -> Result<i32, String> {
        let high = *self.limits().end();
        i32::try_from(value)
            .ok()
            .filter(|value| (low..=high).contains(value))
            .ok_or_else(|| {
                format!(
                    "{self} must be from {low} to {}, not {value}",
                    grouped(high)
                )
            })
    }
}

impl fmt::Display for Stat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The side that a creature fights on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    Hero,
    Array,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Hero, Self::Array];

    /// What files and reports call the side in a war.
    pub const fn army(self) -> &'static str {
        match self {
            Self::Hero => "heroes",
            Self::Array => "arrays",
        }
    }

    pub const fn other(self) -> Self {
        match self {
            Self::Hero => Self::Array,
            Self::Array => Self::Hero,
        }
    }
}

/// A creature's numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// The creature is dead at 0 or less.
    pub life: i32,
    /// Added to the weapon in a damage roll.
    pub strength: i32,
    /// Bounds the magick roll, and the lettuce roll of a hero.
    pub charisma: i32,
    /// Added to strength in a damage roll. Each move sets the hero's.
    pub weapon: i32,
    /// Bombs left. Only a hero throws them.
    pub bombs: i32,
}

impl Stats {
    /// The bound of this creature's damage roll.
    pub(crate) const fn reach(&self) -> i32 {
        self.weapon + self.strength
    }

    /// The stats after using up an item.
    pub(crate) fn boosted(mut self, bonus: Bonus) -> Self {
        for stat in Stat::BOOSTED {
            self[stat] = stat.raised(self[stat], bonus);
        }
        self
    }
}

impl Index<Stat> for Stats {
    type Output = i32;

    fn index(&self, stat: Stat) -> &i32 {
        match stat {
            Stat::Life => &self.life,
            Stat::Strength => &self.strength,
            Stat::Charisma => &self.charisma,
            Stat::Weapon => &self.weapon,
            Stat::Bombs => &self.bombs,
        }
    }
}

impl IndexMut<Stat> for Stats {
    fn index_mut(&mut self, stat: Stat) -> &mut i32 {
        match stat {
            Stat::Life => &mut self.life,
            Stat::Strength => &mut self.strength,
            Stat::Charisma => &mut self.charisma,
            Stat::Weapon => &mut self.weapon,
            Stat::Bombs => &mut self.bombs,
        }
    }
}

/// What an item, or a whole cargo, adds to the hero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bonus(pub Stats);

/// No bonus is negative, so a capped sum acts as its items do one by one.
impl std::iter::Sum for Bonus {
    fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
        Self(items.fold(Stats::default(), Stats::boosted))
    }
}

impl fmt::Display for Bonus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let raised = Stat::BOOSTED.into_iter().filter(|&stat| self.0[stat] > 0);
        let gains: Vec<_> = raised
            .map(|stat| format!("+{} {stat}", grouped(self.0[stat])))
            .collect();
        if gains.is_empty() {
            f.write_str("nothing")
        } else {
            f.write_str(&gains.join(", "))
        }
    }
}
