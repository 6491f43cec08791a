//! What a round found, kept for looking up any state.

use super::graph::{OPENING, PositionGraph, START};
use super::values::NodeValues;
use super::weigh::chance_of_option;
use crate::odds::bracket::Bracket;
use crate::odds::position::{FightPosition, PositionPhase};
use crate::rules::Move;
use crate::rules::turn::Cause;
use crate::scenario::State;

pub(in crate::odds) struct GraphTables {
    pub(super) first_foe_index: i32,
    pub(super) graph: PositionGraph,
    pub(super) values: NodeValues,
}

impl GraphTables {
    pub fn chance(&self, state: &State) -> Bracket {
        match self.node(state) {
            Some(node) => self.values.bracket(node, state.hero.life),
            None => Bracket::UNKNOWN,
        }
    }

    pub fn choice(&self, state: &State) -> Option<Move> {
        let node = self.node_in(PositionPhase::HeroActs, state)?;
        let best = self.values.best_option(node, state.hero.life);
        Some(self.graph.options(node).get(best)?.choice)
    }

    pub fn chance_after(&self, state: &State, choice: Move) -> Bracket {
        let node = match self.node(state) {
            // A strategy's graph has every move only at its opening.
            Some(START) => OPENING,
            Some(node) => node,
            None => return Bracket::UNKNOWN,
        };
        let mut options = self.graph.options(node).iter();
        match options.find(|option| option.choice == choice) {
            Some(option) => chance_of_option(&self.graph, &self.values, option, state.hero.life),
            None => Bracket::UNKNOWN,
        }
    }

    /// The foe may have yet to pick its next move.
    fn node(&self, state: &State) -> Option<usize> {
        let before_pick = || self.node_in(PositionPhase::after(Cause::Close), state);
        self.node_in(PositionPhase::HeroActs, state)
            .or_else(before_pick)
    }

    fn node_in(&self, phase: PositionPhase, state: &State) -> Option<usize> {
        if state.foe_index < self.first_foe_index {
            return None;
        }
        let stage = (state.foe_index - self.first_foe_index) as usize;
        let position = FightPosition::at(phase, stage, state);
        Some(*self.graph.node_of.get(&position)? as usize)
    }
}
