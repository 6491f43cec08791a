//! What the names in a formula stand for.

use std::fmt;
use std::sync::Arc;

use super::tree::{Formula, Name, Whose};
use crate::rules::approach::Approach;
use crate::rules::number::Number;
use crate::rules::stats::Stat;
use crate::rules::vitals::{MAX_TRAIT, Vitals};

/// A trait's value: dice, rolled at every mention, and a whole number that is added to them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TraitValue<N = i32> {
    pub dice: Option<Arc<Formula>>,
    pub number: N,
}

impl TraitValue {
    /// Adds what a kind of ground gives to some traits, each by its place in the rulebook.
    pub fn add_bonuses(traits: &mut [Self], bonuses: &[(usize, i32)]) {
        for &(index, bonus) in bonuses {
            traits[index].number = Self::with_bonus(traits[index].number, bonus);
        }
    }

    #[inline(always)]
    pub fn with_bonus(number: i32, bonus: i32) -> i32 {
        (number + bonus).clamp(-MAX_TRAIT, MAX_TRAIT)
    }
}

impl fmt::Display for TraitValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.dice {
            Some(dice) => dice.plus(self.number).fmt(f),
            None => self.number.fmt(f),
        }
    }
}

/// The two creatures of an action, by [`Whose`], the move's `check`, and where it comes from.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a, N> {
    pub vitals: [&'a Vitals<N>; 2],
    pub traits: [&'a [TraitValue<N>]; 2],
    pub check: N,
    pub approach: Approach<N>,
}

impl<'a, N: Number> Scope<'a, N> {
    /// A name's value: a number, and the dice that it is added to, if it is a trait that holds any.
    pub fn look_up(&self, whose: Whose, name: Name) -> (N, Option<&'a Formula>) {
        let vitals = self.vitals[whose as usize];
        let number = match name {
            Name::Stat(Stat::Life) => vitals.life,
            Name::Stat(Stat::Strength) => vitals.strength,
            Name::Stat(Stat::Charisma) => vitals.charisma,
            Name::Stat(Stat::Weapon) => vitals.weapon,
            Name::Stat(Stat::Bombs) => vitals.bombs,
            Name::Counter(index) => vitals.counters.values[index],
            Name::Trait(index) => {
                let value = &self.traits[whose as usize][index];
                return (value.number, value.dice.as_deref());
            }
        };
        (number, None)
    }
}
