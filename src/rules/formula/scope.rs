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

/// What the blow that has set a trigger off came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BlowAmounts<N> {
    /// What guard didn't stop, even past the victim's life.
    pub dealt: N,
    pub blocked: N,
}

impl<N: Number> BlowAmounts<N> {
    /// For the formulas that can't read them.
    #[inline(always)]
    pub fn none(lanes: N) -> Self {
        let zero = lanes.splat(0);
        Self {
            dealt: zero,
            blocked: zero,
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
    pub blow: BlowAmounts<N>,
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
            Name::MaxLife => vitals.max_life,
            Name::Guard => vitals.guard,
            Name::Poison => vitals.poison,
            Name::Stun => vitals.stun,
            Name::Counter(index) => vitals.counters.values[index],
            Name::Trait(index) => {
                let value = &self.traits[whose as usize][index];
                return (value.number, value.dice.as_deref());
            }
        };
        (number, None)
    }
}
