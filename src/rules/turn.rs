//! The order of a turn.

use super::action::{Action, Moves, bite};
use super::number::Number;
use super::stats::Side;
use super::vitals::Vitals;

/// A step of an action is named by the side that acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// A foe that has a strategy and no intent picks one.
    Intend,
    Prepare(Side),
    Attack(Side),
    PowerUp(Side),
    Wound(Side),
    Afflict(Side),
    /// The triggers of a blow that has landed.
    React(Side),
    /// The foe's intent is used up, and its pattern goes on.
    MoveOn,
    /// Poison bites this side.
    Bite(Side),
    /// The hero's cooldowns count the turn.
    Cool,
    /// The `turn` triggers.
    Close,
    /// If the hero is dead, the fight is lost. Otherwise, if the foe is: loot, and then the win or
    /// the next foe.
    Settle(Cause),
}

/// The part of a turn that may have killed, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Cause {
    /// The hero's action.
    Hit,
    /// The foe's.
    Answer,
    /// The foe's, and then the hero's.
    Poison,
    HeroPoison,
    /// Nothing follows it. So it also stands for a quick move.
    Close,
}

impl Cause {
    pub const ALL: [Self; 5] = [
        Self::Hit,
        Self::Answer,
        Self::Poison,
        Self::HeroPoison,
        Self::Close,
    ];
}

/// A death that ends the turn, or brings on the next foe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Death {
    Hero,
    Foe(Cause),
}

impl Step {
    /// Whose life it may take, other than by a trigger.
    #[inline(always)]
    pub fn victim(self) -> Option<Side> {
        match self {
            Self::Wound(side) => Some(side.other()),
            Self::Bite(side) => Some(side),
            _ => None,
        }
    }
}

/// Whatever takes the steps. It ends the turn itself, at the win or at the hero's death.
pub(crate) trait StepTaker {
    fn take(&mut self, step: Step);

    /// Goes on to the action's next blow, if it may have one.
    #[inline(always)]
    fn strikes_again(&mut self) -> bool {
        false
    }

    /// Whether the hero's move, which has just been settled, was quick.
    #[inline(always)]
    fn was_quick(&self) -> bool {
        false
    }
}

/// A turn, from the hero's choice. The foe has picked its intent before that.
#[inline(always)]
pub(crate) fn whole(taker: &mut impl StepTaker) {
    act(taker, Side::Hero);
    taker.take(Step::Settle(Cause::Hit));
    if !taker.was_quick() {
        rest(taker, Cause::Hit);
    }
}

#[inline(always)]
pub(crate) fn act(taker: &mut impl StepTaker, side: Side) {
    taker.take(Step::Prepare(side));
    loop {
        taker.take(Step::Attack(side));
        taker.take(Step::PowerUp(side));
        taker.take(Step::Wound(side));
        taker.take(Step::Afflict(side));
        taker.take(Step::React(side));
        if !taker.strikes_again() {
            return;
        }
    }
}

/// All that follows once a part of a turn is settled. An engine that meets one foe at a time takes
/// up the turn here with the next.
#[inline(always)]
pub(crate) fn rest(taker: &mut impl StepTaker, settled: Cause) {
    if settled < Cause::Answer {
        taker.take(Step::Intend);
        act(taker, Side::Array);
        taker.take(Step::MoveOn);
        taker.take(Step::Settle(Cause::Answer));
    }
    if settled < Cause::Poison {
        taker.take(Step::Bite(Side::Array));
        taker.take(Step::Settle(Cause::Poison));
    }
    if settled < Cause::HeroPoison {
        taker.take(Step::Bite(Side::Hero));
        taker.take(Step::Settle(Cause::HeroPoison));
    }
    if settled < Cause::Close {
        taker.take(Step::Cool);
        taker.take(Step::Close);
        taker.take(Step::Settle(Cause::Close));
    }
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

/// Takes any step that needs only the two creatures and their moves. The engine takes the others.
#[inline(always)]
pub(crate) fn take<N: Number, M: Moves<N>>(
    step: Step,
    hero: &mut Vitals<N, M::MoveCounters>,
    foe: &mut Vitals<N, M::MoveCounters>,
    action: &mut Action<N, M::MoveCounters>,
    moves: &mut M,
) {
    use Step::{Afflict, Attack, Bite, Cool, PowerUp, Prepare, Wound};
    let side = match step {
        Prepare(side) | Attack(side) | PowerUp(side) | Wound(side) | Afflict(side) | Bite(side) => {
            side
        }
        Cool => return moves.cool(hero),
        _ => return,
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
        _ => {}
    }
}
