//! Whatever chooses the hero's moves. Finding best play is left to [`crate::odds`].

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::built_in::BEST;
use super::list::Strategy;
use super::situation::Situation;
use crate::rules::Move;
use crate::scenario::{Lineup, Scenario, State};
use crate::warnings::Warnings;

/// Whatever chooses the hero's moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Pilot {
    /// A priority list.
    Strategy(Strategy),
    /// The solver's best play.
    Best(Policy),
}

impl Pilot {
    /// `pattern_place` is where the foe is in its pattern.
    pub(crate) fn choose(&self, situation: &Situation<i32>, pattern_place: usize) -> Move {
        match self {
            Self::Strategy(strategy) => strategy.choose(situation),
            Self::Best(policy) => policy.choose_playable(situation, pattern_place),
        }
    }

    pub(crate) fn strategy(&self) -> Option<&Strategy> {
        match self {
            Self::Strategy(strategy) => Some(strategy),
            Self::Best(_) => None,
        }
    }

    /// Warns of each rule that can never fire from `lineup` on.
    pub(crate) fn warn_of_dead_rules(
        &self,
        scenario: &Scenario,
        lineup: &Lineup,
        warnings: &Warnings,
    ) {
        if let Self::Strategy(strategy) = self {
            warnings.extend(strategy.dead_rules(scenario, lineup));
        }
    }

    pub(crate) fn names_best(argument: &str) -> bool {
        argument.trim().eq_ignore_ascii_case(BEST)
    }
}

impl From<Strategy> for Pilot {
    fn from(strategy: Strategy) -> Self {
        Self::Strategy(strategy)
    }
}

impl fmt::Display for Pilot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Strategy(strategy) => strategy.fmt(f),
            Self::Best(_) => f.write_str(BEST),
        }
    }
}

/// A move for each state that it knows.
pub(crate) trait MoveTable: fmt::Debug + Send + Sync + RefUnwindSafe {
    fn choice(&self, state: &State) -> Option<Move>;
}

/// Best play, as a move for each state. It wins within the default tolerance of the most that any play can.
#[derive(Clone, Debug)]
pub struct Policy(pub(crate) Arc<dyn MoveTable>);

impl Policy {
    /// Best play all but never leaves its table. If it does, it plays as a strategy does when no rule fits.
    pub(crate) fn choose(&self, state: &State, fallback: Move) -> Move {
        self.0.choice(state).unwrap_or(fallback)
    }

    /// Likewise in a fight that an edit may have made unlike the one that was solved.
    fn choose_playable(&self, situation: &Situation<i32>, pattern_place: usize) -> Move {
        let state = State {
            foe_index: situation.foe_index,
            hero: *situation.hero,
            foe: *situation.foe,
            place: pattern_place,
        };
        let rulebook = situation.rulebook;
        match self.0.choice(&state) {
            Some(choice) if rulebook.can_play(choice, situation.hero_moves, &state.hero) => choice,
            _ => rulebook.fallback(situation.hero_moves),
        }
    }
}
