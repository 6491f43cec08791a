//! The moves of a fight whose file adds none, on vector lanes.

use super::action::Moves;
use super::dice::{Slot, Stream};
use super::lanes::Lanes;
use super::moves::Move;
use super::rule_set::RuleSet;
use super::stats::Side;

/// The hero's move: one for all lanes, which spares the work of the other three, or an id in each.
pub(crate) trait Choice<L: Lanes>: Copy {
    fn is(self, lanes: L, choice: Move) -> L::Mask;
}

impl<L: Lanes> Choice<L> for Move {
    #[inline(always)]
    fn is(self, lanes: L, choice: Move) -> L::Mask {
        lanes.everywhere(self == choice)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ByLane<L>(pub L);

impl<L: Lanes> Choice<L> for ByLane<L> {
    #[inline(always)]
    fn is(self, lanes: L, choice: Move) -> L::Mask {
        self.0.equals(choice.in_lanes(lanes))
    }
}

/// Every roll takes the stream's next word, made or not, which keeps the lanes in step.
pub(crate) struct Classic<L, C> {
    pub choice: C,
    pub dice: Stream<L>,
}

impl<L: Lanes, C: Choice<L>> Moves<L> for Classic<L, C> {
    type MoveCounters = ();

    #[inline(always)]
    fn plays(&self, lanes: L, choice: Move) -> L::Mask {
        self.choice.is(lanes, choice)
    }

    #[inline(always)]
    fn plays_built_in(&self, lanes: L, _: Side) -> L::Mask {
        lanes.everywhere(true)
    }

    #[inline(always)]
    fn has_magick(&self) -> bool {
        true
    }

    #[inline(always)]
    fn sets_weapon(&self) -> bool {
        RuleSet::CLASSIC.moves_set_weapon
    }

    #[inline(always)]
    fn roll(&mut self, _: Slot, sides: L, _: L::Mask) -> L {
        self.dice.roll(sides)
    }
}
