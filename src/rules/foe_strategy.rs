//! The rules by which a foe picks its next move.

use super::action::last_digit;
use super::chances::Chances;
use super::dice::{Occasion, Purpose, Rolls, Slot};
use super::formula::{Comparison, PARTS_OF_A_WHOLE, Whose};
use super::intent::{NO_INTENT, PATTERN_INTENT, intent_of};
use super::moves::Move;
use super::number::Number;
use super::stats::Side;
use super::vital::Vital;
use super::vitals::Vitals;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FoeStrategy {
    /// The first that fits is followed.
    pub rules: Vec<FoeRule>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FoeRule {
    pub choice: Move,
    pub conditions: Vec<FoeCondition>,
}

/// [`Whose::User`] is the foe. Parts are of [`PARTS_OF_A_WHOLE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FoeCondition {
    Number(FoeSubject, Comparison, i64),
    /// A life, against parts of what it was at the start.
    Share(Whose, Comparison, i64),
    /// It holds in so many parts, afresh each time.
    Chance(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FoeSubject {
    Vital(Whose, Vital),
    /// The last digit of the hero's life.
    HeroDigit,
    Distance,
}

/// A foe picks at either of two points of a turn, each with dice of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PickTime {
    BeforeHeroChooses,
    BeforeItActs,
}

/// What a foe sees as it picks. Arrays of two are by [`Whose`]: its own, and the hero's.
#[derive(Clone, Copy)]
pub(crate) struct FoeView<'a, N> {
    pub vitals: [&'a Vitals<N>; 2],
    pub start_lives: [i32; 2],
    /// To the nearest enemy. It is 1 in a duel.
    pub distance: N,
}

impl FoeCondition {
    /// As a test against a whole number, unless it is a chance. `start_lives` are by [`Whose`].
    pub fn in_whole_numbers(self, start_lives: [i32; 2]) -> Option<(FoeSubject, Comparison, i64)> {
        match self {
            Self::Chance(_) => None,
            Self::Number(subject, comparison, value) => Some((subject, comparison, value)),
            Self::Share(whose, comparison, parts) => {
                let (comparison, life) = comparison.with_share(parts, start_lives[whose as usize]);
                Some((FoeSubject::Vital(whose, Vital::Life), comparison, life))
            }
        }
    }

    /// `None` for a chance.
    pub fn holds<N: Number>(self, view: &FoeView<N>) -> Option<N::Mask> {
        let (subject, comparison, value) = self.in_whole_numbers(view.start_lives)?;
        let seen = match subject {
            FoeSubject::Vital(whose, vital) => view.vitals[whose as usize].get(vital),
            FoeSubject::HeroDigit => last_digit(view.vitals[Whose::Target as usize].life),
            FoeSubject::Distance => view.distance,
        };
        Some(comparison.with_number(seen, value))
    }
}

impl FoeStrategy {
    /// The numbers that its conditions compare `distance` with.
    pub fn distance_thresholds(&self) -> impl Iterator<Item = i64> {
        let conditions = self.rules.iter().flat_map(|rule| &rule.conditions);
        conditions.filter_map(|condition| match *condition {
            FoeCondition::Number(FoeSubject::Distance, _, distance) => Some(distance),
            _ => None,
        })
    }

    pub fn reads_life(&self, whose: Whose) -> bool {
        let mut conditions = self.rules.iter().flat_map(|rule| &rule.conditions);
        conditions.any(|condition| match condition.in_whole_numbers([0; 2]) {
            Some((FoeSubject::Vital(owner, Vital::Life), ..)) => owner == whose,
            Some((FoeSubject::HeroDigit, ..)) => whose == Whose::Target,
            _ => false,
        })
    }

    /// Each `intent` that it may pick, with its chance.
    pub fn chances(&self, view: &FoeView<i32>) -> Chances {
        let mut undecided = 1.0;
        let mut intents = Vec::new();
        for rule in &self.rules {
            let chance_of = |&condition: &FoeCondition| match condition {
                FoeCondition::Chance(parts) => f64::from(parts) / f64::from(PARTS_OF_A_WHOLE),
                _ => f64::from(condition.holds(view) == Some(true)),
            };
            let fits: f64 = rule.conditions.iter().map(chance_of).product();
            intents.push((intent_of(rule.choice), undecided * fits));
            undecided *= 1.0 - fits;
        }
        intents.push((PATTERN_INTENT, undecided));
        intents.into_iter().collect()
    }

    /// The foe's `intent`: the one that it has, or else the one that it picks among those that it `can_play`.
    pub fn pick<N: Number>(
        &self,
        view: &FoeView<N>,
        time: PickTime,
        rolls: &mut impl Rolls<N>,
        can_play: impl Fn(Move) -> bool,
    ) -> N {
        let had = view.vitals[Whose::User as usize].counters.intent;
        let mut undecided = had.equals(had.splat(NO_INTENT));
        let mut intent = N::select(undecided, had.splat(PATTERN_INTENT), had);
        let mut slot =
            Slot::first(Side::Array, Purpose::Chance).on(Occasion::of_pick(time as usize));

        for rule in &self.rules {
            let mut fits = undecided & had.everywhere(can_play(rule.choice));
            for &condition in &rule.conditions {
                if let Some(holds) = condition.holds(view) {
                    fits = fits & holds;
                } else if let FoeCondition::Chance(parts) = condition {
                    let rolled = rolls.roll(slot, had.splat(PARTS_OF_A_WHOLE), fits);
                    fits = fits & rolled.below(had.splat(parts));
                    slot = slot.next();
                }
            }
            intent = N::select(fits, had.splat(intent_of(rule.choice)), intent);
            undecided = undecided & had.not(fits);
        }
        intent
    }
}
