//! The rules by which a foe picks its next move.

use super::action::last_digit;
use super::dice::{Occasion, Purpose, Rolls, Slot};
use super::formula::{Comparison, PARTS_OF_A_WHOLE, Whose};
use super::moves::Move;
use super::number::Number;
use super::stats::Side;
use super::vital::Vital;
use super::vitals::Vitals;

/// A foe's `intent` while it has picked nothing. One with no strategy never has another.
pub(crate) const NO_INTENT: i32 = 0;
/// No rule has fitted, so it takes the next move of its pattern.
pub(crate) const PATTERN_INTENT: i32 = 1;

/// A foe's `intent` once a rule has picked a move.
pub(crate) fn intent_of(choice: Move) -> i32 {
    PATTERN_INTENT + 1 + choice.index() as i32
}

/// Undoes [`intent_of`].
#[inline(always)]
pub(crate) fn intended_move(intent: i32) -> Option<Move> {
    (intent > PATTERN_INTENT).then(|| Move((intent - PATTERN_INTENT - 1) as u16))
}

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// `None` for a chance.
    pub fn holds<N: Number>(self, view: &FoeView<N>) -> Option<N::Mask> {
        let (seen, (comparison, value)) = match self {
            Self::Chance(_) => return None,
            Self::Share(whose, comparison, parts) => {
                let whole = comparison.with_share(parts, view.start_lives[whose as usize]);
                (view.vitals[whose as usize].life, whole)
            }
            Self::Number(subject, comparison, value) => {
                let seen = match subject {
                    FoeSubject::Vital(whose, vital) => view.vitals[whose as usize].get(vital),
                    FoeSubject::HeroDigit => last_digit(view.vitals[Whose::Target as usize].life),
                    FoeSubject::Distance => view.distance,
                };
                (seen, (comparison, value))
            }
        };
        Some(comparison.with_number(seen, value))
    }
}

impl FoeStrategy {
    /// The foe's `intent`: the one that it has, or else the one that it picks.
    pub fn pick<N: Number>(
        &self,
        view: &FoeView<N>,
        time: PickTime,
        rolls: &mut impl Rolls<N>,
    ) -> N {
        let had = view.vitals[Whose::User as usize].counters.intent;
        let mut undecided = had.equals(had.splat(NO_INTENT));
        let mut intent = N::select(undecided, had.splat(PATTERN_INTENT), had);
        let mut slot =
            Slot::first(Side::Array, Purpose::Chance).on(Occasion::of_pick(time as usize));

        for rule in &self.rules {
            let mut fits = undecided;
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
