//! A creature's numbers one by one, for the engines that keep each in a column.

use std::ops::RangeInclusive;

use super::intent::{NO_INTENT, intent_of};
use super::moves::Move;
use super::rulebook::Rulebook;
use super::stats::{LIFE_CAP, Stat};
use super::vitals::{MAX_CONDITION, MAX_COOLDOWN, MAX_COUNTERS, MAX_HERO_MOVES, MAX_USES, Vitals};

/// One of the numbers in [`Vitals`] that a fight, or an edit of it, can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Vital {
    Life,
    Strength,
    Charisma,
    Weapon,
    Bombs,
    Guard,
    Poison,
    Stun,
    MaxLife,
    /// By its place in the rulebook.
    Counter(usize),
    /// Of a move, by its place in the hero's list.
    Uses(usize),
    /// Likewise.
    Cooldown(usize),
    HoldsGuard,
    Intent,
}

impl Vital {
    const FIRST_COUNTER: usize = 11;
    const FIRST_USES: usize = Self::FIRST_COUNTER + MAX_COUNTERS;
    const FIRST_COOLDOWN: usize = Self::FIRST_USES + MAX_HERO_MOVES;
    pub const COUNT: usize = Self::FIRST_COOLDOWN + MAX_HERO_MOVES;

    /// In the order of [`Self::index`].
    pub const ALL: [Self; Self::COUNT] = {
        let mut all = [Self::Life; Self::COUNT];
        let mut index = 0;
        while index < Self::COUNT {
            all[index] = Self::from_index(index);
            index += 1;
        }
        all
    };

    /// Its place among all of them, from 0.
    #[inline(always)]
    pub const fn index(self) -> usize {
        match self {
            Self::Life => 0,
            Self::Strength => 1,
            Self::Charisma => 2,
            Self::Weapon => 3,
            Self::Bombs => 4,
            Self::Guard => 5,
            Self::Poison => 6,
            Self::Stun => 7,
            Self::MaxLife => 8,
            Self::HoldsGuard => 9,
            Self::Intent => 10,
            Self::Counter(counter) => Self::FIRST_COUNTER + counter,
            Self::Uses(place) => Self::FIRST_USES + place,
            Self::Cooldown(place) => Self::FIRST_COOLDOWN + place,
        }
    }

    #[inline(always)]
    pub(super) const fn from_index(index: usize) -> Self {
        match index {
            0 => Self::Life,
            1 => Self::Strength,
            2 => Self::Charisma,
            3 => Self::Weapon,
            4 => Self::Bombs,
            5 => Self::Guard,
            6 => Self::Poison,
            7 => Self::Stun,
            8 => Self::MaxLife,
            9 => Self::HoldsGuard,
            10 => Self::Intent,
            Self::FIRST_COUNTER..Self::FIRST_USES => Self::Counter(index - Self::FIRST_COUNTER),
            Self::FIRST_USES..Self::FIRST_COOLDOWN => Self::Uses(index - Self::FIRST_USES),
            _ => Self::Cooldown(index - Self::FIRST_COOLDOWN),
        }
    }

    pub const fn of_stat(stat: Stat) -> Self {
        match stat {
            Stat::Life => Self::Life,
            Stat::Strength => Self::Strength,
            Stat::Charisma => Self::Charisma,
            Stat::Weapon => Self::Weapon,
            Stat::Bombs => Self::Bombs,
        }
    }

    /// What a move spends, if it can run out. Uses are kept by its place among `moves`.
    pub fn spent_by(rulebook: &Rulebook, choice: Move, moves: &[Move]) -> Option<Self> {
        if choice == Move::Bomb {
            return Some(Self::Bombs);
        }
        rulebook.rule(choice).uses?;
        moves
            .iter()
            .position(|&known| known == choice)
            .map(Self::Uses)
    }

    /// Those that a formula can name.
    pub fn readable(rulebook: &Rulebook) -> impl Iterator<Item = Self> {
        use Vital::{Charisma, Guard, Life, MaxLife, Poison, Strength, Stun, Weapon};
        let built_in = [
            Life, MaxLife, Strength, Charisma, Weapon, Guard, Poison, Stun,
        ];
        let counters = (0..rulebook.counters.len()).map(Self::Counter);
        built_in.into_iter().chain(counters)
    }

    /// The values that it can have in any living creature.
    pub fn limits(self, rulebook: &Rulebook) -> RangeInclusive<i32> {
        match self {
            Self::Life | Self::MaxLife => 1..=LIFE_CAP,
            Self::Strength => Stat::Strength.limits(),
            Self::Charisma => Stat::Charisma.limits(),
            Self::Weapon => Stat::Weapon.limits(),
            Self::Bombs => Stat::Bombs.limits(),
            Self::Guard | Self::Poison | Self::Stun => 0..=MAX_CONDITION,
            Self::Counter(counter) => 0..=rulebook.counters[counter].maximum,
            Self::Uses(_) => 0..=MAX_USES,
            Self::Cooldown(_) => 0..=MAX_COOLDOWN + 1,
            Self::HoldsGuard => 0..=1,
            Self::Intent => NO_INTENT..=intent_of(Move(rulebook.moves.len() as u16 - 1)),
        }
    }
}

impl<N: Copy> Vitals<N> {
    #[inline(always)]
    pub fn get(&self, vital: Vital) -> N {
        match vital {
            Vital::Life => self.life,
            Vital::Strength => self.strength,
            Vital::Charisma => self.charisma,
            Vital::Weapon => self.weapon,
            Vital::Bombs => self.bombs,
            Vital::Guard => self.guard,
            Vital::Poison => self.poison,
            Vital::Stun => self.stun,
            Vital::MaxLife => self.max_life,
            Vital::Counter(counter) => self.counters.values[counter],
            Vital::Uses(place) => self.counters.uses[place],
            Vital::Cooldown(place) => self.counters.cooldowns[place],
            Vital::HoldsGuard => self.counters.holds_guard,
            Vital::Intent => self.counters.intent,
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, vital: Vital) -> &mut N {
        match vital {
            Vital::Life => &mut self.life,
            Vital::Strength => &mut self.strength,
            Vital::Charisma => &mut self.charisma,
            Vital::Weapon => &mut self.weapon,
            Vital::Bombs => &mut self.bombs,
            Vital::Guard => &mut self.guard,
            Vital::Poison => &mut self.poison,
            Vital::Stun => &mut self.stun,
            Vital::MaxLife => &mut self.max_life,
            Vital::Counter(counter) => &mut self.counters.values[counter],
            Vital::Uses(place) => &mut self.counters.uses[place],
            Vital::Cooldown(place) => &mut self.counters.cooldowns[place],
            Vital::HoldsGuard => &mut self.counters.holds_guard,
            Vital::Intent => &mut self.counters.intent,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{MoveCounters, Stats};

    #[test]
    fn each_vital_has_an_index_and_a_number_of_its_own() {
        let mut vitals = Vitals::new(0, &Stats::default(), MoveCounters::default());
        for (index, vital) in Vital::ALL.into_iter().enumerate() {
            assert_eq!(vital.index(), index);
            *vitals.get_mut(vital) = index as i32;
        }
        for vital in Vital::ALL {
            assert_eq!(vitals.get(vital), vital.index() as i32);
        }
    }
}
