//! A point in a fight with rules of its own: all of its state but the hero's life.

use crate::rules::Vitals;
use crate::rules::turn::Cause;
use crate::scenario::State;

/// What comes next in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum PositionPhase {
    /// The start of a turn, and the only phase with a choice.
    HeroActs,
    /// The foe has died of this cause, and the next steps in.
    Loot(Cause),
    /// The foe acts, and poison bites it.
    FoeActs,
    /// Poison bites the hero.
    HeroPoison,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FightPosition {
    /// The foes that have fallen since the lineup.
    pub stage: usize,
    pub phase: PositionPhase,
    /// With a life of 0.
    pub hero: Vitals<i32>,
    pub foe: Vitals<i32>,
    /// Where the foe is in its pattern.
    pub pattern_place: usize,
}

impl FightPosition {
    pub fn at_start_of_turn(stage: usize, state: &State) -> Self {
        let position = Self {
            stage,
            phase: PositionPhase::HeroActs,
            hero: state.hero,
            foe: state.foe,
            pattern_place: state.place,
        };
        position.normalised()
    }

    /// The one form of all the positions that play on alike: without the hero's life, a phase that
    /// would do nothing, or a guard that is about to drop.
    pub fn normalised(mut self) -> Self {
        if self.phase == PositionPhase::HeroPoison && self.hero.poison == 0 {
            self.phase = PositionPhase::HeroActs;
        }
        match self.phase {
            PositionPhase::FoeActs => self.foe.guard = 0,
            PositionPhase::HeroActs | PositionPhase::HeroPoison => self.hero.guard = 0,
            PositionPhase::Loot(_) => {}
        }
        self.hero.life = 0;
        self
    }
}
