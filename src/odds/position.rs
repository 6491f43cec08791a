//! A point in a fight with rules of its own: all of its state but the hero's life.

use crate::rules::foe_strategy::PickTime;
use crate::rules::turn::Cause;
use crate::rules::{Move, Vitals};
use crate::scenario::State;

/// What comes next in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum PositionPhase {
    /// A foe with a strategy picks its next move.
    FoePicks(PickTime),
    /// The start of a turn, and the only phase with a choice.
    HeroActs,
    /// The hero opens with a move that was chosen before the foe had picked.
    HeroOpens(Move),
    /// The foe has died of this cause, and the next steps in.
    Loot(Cause),
    FoeActs,
    FoePoison,
    HeroPoison,
    /// Cooldowns count the turn, and the `turn` triggers run.
    Close,
}

impl PositionPhase {
    /// Once a part of a turn is settled.
    pub fn after(settled: Cause) -> Self {
        match settled {
            Cause::Hit => Self::FoePicks(PickTime::BeforeItActs),
            Cause::Answer => Self::FoePoison,
            Cause::Poison => Self::HeroPoison,
            Cause::HeroPoison => Self::Close,
            Cause::Close => Self::FoePicks(PickTime::BeforeHeroChooses),
        }
    }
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
    /// `phase` is one that a turn can start in.
    pub fn at(phase: PositionPhase, stage: usize, state: &State) -> Self {
        let position = Self {
            stage,
            phase,
            hero: state.hero,
            foe: state.foe,
            pattern_place: state.place,
        };
        position.normalised()
    }

    /// The one form of all the positions that play on alike: without the hero's life, or a guard
    /// that is about to drop.
    pub fn normalised(mut self) -> Self {
        let holds_guard = &mut self.hero.counters.holds_guard;
        match self.phase {
            PositionPhase::FoeActs | PositionPhase::FoePicks(PickTime::BeforeItActs) => {
                self.foe.guard = 0;
            }
            PositionPhase::Loot(_) => {}
            _ if *holds_guard == 0 => self.hero.guard = 0,
            _ if self.hero.guard == 0 => *holds_guard = 0,
            _ => {}
        }
        self.hero.life = 0;
        self
    }
}
