//! What a program takes for granted.

use super::counts::TurnCount;
use crate::rules::{Rulebook, Side, Vital, VitalSet, Vitals};
use crate::scenario::{CreatureState, FoeGroup};
use crate::strategy::Strategy;

/// All that is the same in every fight that a program plays. The more that is, the shorter its
/// code.
#[derive(Clone, Copy)]
pub(crate) struct Premises<'a> {
    pub rulebook: &'a Rulebook,
    pub hero: &'a CreatureState,
    pub foe_group: &'a FoeGroup,
    /// Without one, the host chooses each of the hero's moves.
    pub strategy: Option<&'a Strategy>,
    pub known_vitals: KnownVitals,
    /// By [`Side`], the numbers that may have been set from outside the rules.
    pub written: [VitalSet; 2],
    /// The hero's traits that aren't as its profile has them, by their places in the rulebook.
    pub varying_traits: &'a [usize],
    /// The foe's place in its array, from 1, if it is known.
    pub array_place: Option<i32>,
    /// Where the foe is in its pattern as the trace starts, if it is known.
    pub pattern_place: Option<usize>,
    /// Whether the two have met only now. Then nothing has been counted yet, and a foe with a
    /// strategy may have picked no move.
    pub is_opening: bool,
    /// What is counted in each fight. A count of turns comes first.
    pub counted: &'a [TurnCount],
}

impl<'a> Premises<'a> {
    pub(super) fn creature(&self, side: Side) -> &'a CreatureState {
        match side {
            Side::Hero => self.hero,
            Side::Array => &self.foe_group.foe,
        }
    }
}

/// For each number of the hero and of the foe, its value if that is the same in every fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KnownVitals([[Option<i32>; Vital::COUNT]; 2]);

impl KnownVitals {
    /// Every number is known.
    pub fn all(hero: &Vitals<i32>, foe: &Vitals<i32>) -> Self {
        let mut known = Self([[None; Vital::COUNT]; 2]);
        for vital in Vital::ALL {
            known.set(Side::Hero, vital, Some(hero.get(vital)));
            known.set(Side::Array, vital, Some(foe.get(vital)));
        }
        known
    }

    pub fn get(&self, side: Side, vital: Vital) -> Option<i32> {
        self.0[side as usize][vital.index()]
    }

    pub fn set(&mut self, side: Side, vital: Vital, value: Option<i32>) {
        self.0[side as usize][vital.index()] = value;
    }

    /// Lets these numbers vary.
    pub fn forget(&mut self, side: Side, varying: VitalSet) {
        for vital in varying.iter() {
            self.set(side, vital, None);
        }
    }

    /// Keeps only what holds of the other fights too.
    pub fn widen(&mut self, other: &Self) {
        let own_values = self.0.as_flattened_mut().iter_mut();
        for (own, other) in own_values.zip(other.0.as_flattened()) {
            if own != other {
                *own = None;
            }
        }
    }

    /// A creature with its known numbers, and the rest as in `vitals`.
    pub fn applied_to(&self, side: Side, mut vitals: Vitals<i32>) -> Vitals<i32> {
        for vital in Vital::ALL {
            if let Some(value) = self.get(side, vital) {
                *vitals.get_mut(vital) = value;
            }
        }
        vitals
    }
}
