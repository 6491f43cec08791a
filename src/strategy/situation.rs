//! What a strategy sees at the start of a turn, and the names of its parts.

use crate::input::folded;
use crate::rules::action::last_digit;
use crate::rules::{Move, Number, Rulebook, Side, Vitals};
use crate::scenario::{Encounter, TemplateId};

/// All that a strategy sees at the start of a turn.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a, N> {
    pub rulebook: &'a Rulebook,
    pub hero_moves: &'a [Move],
    pub hero: &'a Vitals<N>,
    pub foe: &'a Vitals<N>,
    /// By [`Side`].
    pub start_lives: [i32; 2],
    pub foe_index: N,
    /// To the nearest enemy, in cells, rounded up. It is 1 in a duel.
    pub distance: N,
    /// The foe's.
    pub kind: TemplateId,
    /// The foe's next move, by its place in the rulebook.
    pub intent: N,
}

impl<'a> Situation<'a, i32> {
    /// `vitals` are by [`Side`], and `pattern_place` is where the foe is in its pattern.
    pub fn during(
        encounter: &'a Encounter,
        rulebook: &'a Rulebook,
        vitals: [&'a Vitals<i32>; 2],
        pattern_place: usize,
    ) -> Self {
        let [hero, foe] = vitals;
        let fresh_foe = &encounter.foe_group.foe;
        Self {
            rulebook,
            hero_moves: &encounter.hero.profile.moves,
            hero,
            foe,
            start_lives: [encounter.hero.start_life, fresh_foe.start_life],
            foe_index: encounter.index,
            distance: 1,
            kind: encounter.foe_group.kind,
            intent: fresh_foe.profile.next_move(pattern_place, foe).in_lanes(0),
        }
    }
}

impl<N: Number> Situation<'_, N> {
    pub(super) fn value_of(&self, subject: ConditionSubject) -> N {
        let Self { hero, foe, .. } = *self;
        match subject {
            ConditionSubject::Life => hero.life,
            ConditionSubject::Bombs => hero.bombs,
            ConditionSubject::FoeLife => foe.life,
            ConditionSubject::FoeDigit => last_digit(foe.life),
            ConditionSubject::FoeIndex => self.foe_index,
            ConditionSubject::Distance => self.distance,
            ConditionSubject::Foe => hero.life.splat(self.kind.0 as i32),
            ConditionSubject::Poison => hero.poison,
            ConditionSubject::FoePoison => foe.poison,
            ConditionSubject::FoeGuard => foe.guard,
            ConditionSubject::FoeStun => foe.stun,
            ConditionSubject::Intent => self.intent,
            ConditionSubject::Counter(Side::Hero, index) => hero.counters.values[index],
            ConditionSubject::Counter(Side::Array, index) => foe.counters.values[index],
            ConditionSubject::Uses(choice) => self.uses_left(choice),
        }
    }

    /// 0 for a move that the hero lacks or that is cooling, and 1 for one that never runs out.
    fn uses_left(&self, choice: Move) -> N {
        let hero = self.hero;
        let Some(place) = self.hero_moves.iter().position(|&known| known == choice) else {
            return hero.life.splat(0);
        };
        let rule = self.rulebook.rule(choice);
        let left = if choice == Move::Bomb {
            hero.bombs
        } else if rule.uses.is_some() {
            hero.counters.uses[place]
        } else {
            hero.life.splat(1)
        };
        if !rule.cools() {
            return left;
        }
        left.only(hero.counters.cooldowns[place].below(left.splat(1)))
    }
}

/// The part of a situation that a condition looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ConditionSubject {
    Life,
    Bombs,
    FoeLife,
    FoeDigit,
    FoeIndex,
    /// The foe's template.
    Foe,
    Poison,
    FoePoison,
    FoeGuard,
    FoeStun,
    Intent,
    Distance,
    /// One side's counter, by its place in the rulebook.
    Counter(Side, usize),
    /// What is left of a move. It can't be written: every rule tests it unasked.
    Uses(Move),
}

impl ConditionSubject {
    const NAMED: [(Self, &str); 11] = [
        (Self::Life, "life"),
        (Self::Bombs, "bombs"),
        (Self::FoeLife, "foe_life"),
        (Self::FoeDigit, "foe_digit"),
        (Self::FoeIndex, "foe_index"),
        (Self::Foe, "foe"),
        (Self::Poison, "poison"),
        (Self::FoePoison, "foe_poison"),
        (Self::FoeGuard, "foe_guard"),
        (Self::FoeStun, "foe_stun"),
        (Self::Intent, "intent"),
    ];

    /// It is not reserved: a counter of the same name wins.
    const DISTANCE: &str = "distance";

    /// Those that a strategy can name, with their names.
    pub fn all(rulebook: &Rulebook) -> Vec<(Self, String)> {
        let mut all = Vec::from(Self::NAMED.map(|(subject, name)| (subject, name.to_owned())));
        for (index, counter) in rulebook.counters.iter().enumerate() {
            all.push((Self::Counter(Side::Hero, index), counter.key.clone()));
            all.push((
                Self::Counter(Side::Array, index),
                format!("foe_{}", counter.key),
            ));
        }
        if all.iter().all(|(_, name)| folded(name) != Self::DISTANCE) {
            all.push((Self::Distance, Self::DISTANCE.into()));
        }
        all
    }

    pub fn name(self, rulebook: &Rulebook) -> String {
        if let Self::Uses(_) = self {
            return "uses".into();
        }
        if self == Self::Distance {
            return Self::DISTANCE.into();
        }
        let mut all = Self::all(rulebook).into_iter();
        let (_, name) = all
            .find(|&(subject, _)| subject == self)
            .expect("a strategy is shown with the rulebook that it was parsed for");
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::reserved::meaning;

    #[test]
    fn no_file_can_define_a_subjects_name() {
        for (_, name) in ConditionSubject::NAMED {
            assert!(meaning(name).is_some(), "{name}");
        }
    }
}
