//! Whatever chooses the hero's moves. Finding best play is left to [`crate::odds`].

use std::fmt;
use std::sync::Arc;

use super::{Situation, Strategy};
use crate::rules::Move;
use crate::scenario::{Lineup, Scenario, State};
use crate::warnings::Warnings;

/// A move for each state that it knows.
pub(crate) trait MoveTable: fmt::Debug + Send + Sync + std::panic::RefUnwindSafe {
    fn choice(&self, state: &State) -> Option<Move>;
}

/// Best play, as a move for each state. It wins within the default tolerance of the most that any play can.
#[derive(Clone, Debug)]
pub struct Policy(pub(crate) Arc<dyn MoveTable>);

impl Policy {
    /// Off its table, where best play is all but never found, it plays as a strategy does when no rule fits.
    pub(crate) fn choose(&self, state: &State, fallback: Move) -> Move {
        self.0.choice(state).unwrap_or(fallback)
    }
}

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
    /// `place` is where the foe is in its pattern.
    pub(crate) fn choose(&self, situation: &Situation<i32>, place: usize) -> Move {
        let Situation {
            rulebook,
            hero_moves,
            hero,
            foe,
            foe_index,
            ..
        } = *situation;
        match self {
            Self::Strategy(strategy) => strategy.choose(situation),
            Self::Best(policy) => {
                let choice = policy.0.choice(&State {
                    foe_index,
                    hero: *hero,
                    foe: *foe,
                    place,
                });
                choice
                    .filter(|&id| rulebook.can_play(id, hero_moves, hero))
                    .unwrap_or_else(|| rulebook.fallback(hero_moves))
            }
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
        warnings.extend(
            self.strategy()
                .into_iter()
                .flat_map(|strategy| strategy.dead_rules(scenario, lineup)),
        );
    }

    pub(crate) fn names_best(argument: &str) -> bool {
        argument.trim().eq_ignore_ascii_case("best")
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
            Self::Best(_) => f.write_str("best"),
        }
    }
}
