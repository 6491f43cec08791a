//! The order of a turn.

use super::action::{Action, Moves, bite};
use super::number::Number;
use super::stats::Side;
use super::vitals::Vitals;

/// A step of an action is named by the side that acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Prepare(Side),
    Attack(Side),
    PowerUp(Side),
    Wound(Side),
    Afflict(Side),
    /// Poison bites this side.
    Bite(Side),
    /// If the foe is dead: loot, and then the win or the next foe.
    Loot(Cause),
}

/// What may have killed the foe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    Hit,
    Poison,
}

/// A death that ends the turn, or brings on the next foe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Death {
    Hero,
    Foe(Cause),
}

impl Step {
    /// The steps of a whole turn, in order.
    pub fn all() -> Vec<Self> {
        let mut steps = Vec::new();
        whole(&mut steps);
        steps
    }

    /// The death that is looked for once this step is taken.
    #[inline(always)]
    pub fn settles(self) -> Option<Death> {
        match self {
            Self::Loot(cause) => Some(Death::Foe(cause)),
            Self::Afflict(Side::Array) | Self::Bite(Side::Hero) => Some(Death::Hero),
            _ => None,
        }
    }

    /// Whose life it may take.
    #[inline(always)]
    pub fn victim(self) -> Option<Side> {
        match self {
            Self::Wound(side) => Some(side.other()),
            Self::Bite(side) => Some(side),
            _ => None,
        }
    }

    /// Whether the foe goes on to the next move of its pattern once this step is taken.
    #[inline(always)]
    pub fn advances_pattern(self) -> bool {
        self == Self::Afflict(Side::Array)
    }
}

impl StepTaker for Vec<Step> {
    fn take(&mut self, step: Step) {
        self.push(step);
    }
}

/// Whatever takes the steps. It ends the turn itself, at the win or at the hero's death.
pub(crate) trait StepTaker {
    fn take(&mut self, step: Step);
}

/// A whole turn.
#[inline(always)]
pub(crate) fn whole(taker: &mut impl StepTaker) {
    act(taker, Side::Hero);
    taker.take(Step::Loot(Cause::Hit));
    answer(taker);
    taker.take(Step::Loot(Cause::Poison));
    close(taker);
}

/// An engine that meets one foe at a time takes a turn in three parts, between which the foe may change.
/// The first is the hero's action.
#[inline(always)]
pub(crate) fn act(taker: &mut impl StepTaker, side: Side) {
    taker.take(Step::Prepare(side));
    taker.take(Step::Attack(side));
    taker.take(Step::PowerUp(side));
    taker.take(Step::Wound(side));
    taker.take(Step::Afflict(side));
}

/// The second part: the foe's action, and its poison.
#[inline(always)]
pub(crate) fn answer(taker: &mut impl StepTaker) {
    act(taker, Side::Array);
    taker.take(Step::Bite(Side::Array));
}

/// The third part: the hero's poison.
#[inline(always)]
pub(crate) fn close(taker: &mut impl StepTaker) {
    taker.take(Step::Bite(Side::Hero));
}

/// Takes the steps on two creatures that it holds. Loot is left to its owner.
pub(crate) struct Duel<N: Number, M: Moves<N>> {
    pub hero: Vitals<N, M::MoveCounters>,
    pub foe: Vitals<N, M::MoveCounters>,
    pub moves: M,
    pub action: Action<N, M::MoveCounters>,
}

impl<N: Number, M: Moves<N>> Duel<N, M> {
    #[inline(always)]
    pub fn new(
        hero: Vitals<N, M::MoveCounters>,
        foe: Vitals<N, M::MoveCounters>,
        moves: M,
    ) -> Self {
        Self {
            action: Action::new(Side::Hero, &hero, &foe),
            hero,
            foe,
            moves,
        }
    }
}

impl<N: Number, M: Moves<N>> StepTaker for Duel<N, M> {
    #[inline(always)]
    fn take(&mut self, step: Step) {
        take(
            step,
            &mut self.hero,
            &mut self.foe,
            &mut self.action,
            &mut self.moves,
        );
    }
}

/// Takes any step but the loot.
#[inline(always)]
pub(crate) fn take<N: Number, M: Moves<N>>(
    step: Step,
    hero: &mut Vitals<N, M::MoveCounters>,
    foe: &mut Vitals<N, M::MoveCounters>,
    action: &mut Action<N, M::MoveCounters>,
    moves: &mut M,
) {
    use Step::{Afflict, Attack, Bite, Loot, PowerUp, Prepare, Wound};
    let (Prepare(side) | Attack(side) | PowerUp(side) | Wound(side) | Afflict(side) | Bite(side)) =
        step
    else {
        return;
    };
    let (user, target) = if side == Side::Hero {
        (hero, foe)
    } else {
        (foe, hero)
    };
    match step {
        Prepare(_) => {
            *action = Action::new(side, user, target);
            action.prepare(user, moves);
        }
        Attack(_) => action.attack(moves),
        PowerUp(_) => _ = action.power_up(target, moves),
        Wound(_) => _ = action.wound(target),
        Afflict(_) => action.afflict(target),
        Bite(_) => bite(user),
        Loot(_) => {}
    }
}
