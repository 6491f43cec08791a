use std::fmt;
use std::sync::Arc;

use super::budget::Budget;
use super::round::Aim;
use super::{Limits, Shortfall, Solution, narrow};
use crate::input::InputError;
use crate::progress::Progress;
use crate::rules::Move;
use crate::scenario::{Lineup, Scenario, State};
use crate::strategy::Strategy;
use crate::text::percent;
use crate::warnings::Warnings;

/// The cells that may be swept to find a policy. It counts work, not time, so that every machine finds the same one.
const POLICY_WORK: u64 = 3_000_000_000;

/// Best play, as a move for each state. It wins within the default tolerance of the most that any play can.
#[derive(Clone)]
pub struct Policy(Arc<Solution>);

impl Policy {
    /// Solves a fight, or says why no policy is known to be best.
    pub fn find(lineup: &Lineup, progress: &Progress) -> Result<Self, InputError> {
        let limits = Limits::default();
        let budget = Budget::new(None, POLICY_WORK, progress);
        let mut solution = narrow(lineup, None, &limits, Aim::Bracket, 1.0, &budget);
        let best = solution.bracket;
        let refuse =
            |why: String| Err(InputError::new(format!("the strategy \"best\" can't play this scenario: {why}")));
        if solution.shortfall.is_none() && solution.farmed_foe().is_some() {
            solution = narrow(lineup, None, &limits, Aim::Policy, best.lower, &budget);
            if solution.shortfall.is_some_and(|shortfall| shortfall != Shortfall::Cancelled) {
                return refuse(format!(
                    "its best chance, {}, is a limit approached by farming ever more life, and no policy that fits the solver's budget attains it; write a strategy that farms, as \"farmer\" does",
                    percent(best.lower)
                ));
            }
        }
        match solution.shortfall {
            None => Ok(Self(Arc::new(solution))),
            Some(Shortfall::Cancelled) => refuse("the search was cancelled".into()),
            Some(_) => refuse(format!(
                "it is too large for the solver, which knows only that the best chance is between {:.7} and {:.7}; write a strategy, and rank it with compare",
                best.lower, best.upper
            )),
        }
    }

    /// Off the tables, where best play is all but never found, it throws the boomerang.
    pub(crate) fn choose(&self, state: State) -> Move {
        self.0.choice(state).unwrap_or(Move::Boomerang)
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Policy").field(&self.0.bracket).finish()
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
    /// Reads what `--strategy` takes: a strategy's text, a built-in's name, `@FILE` or `best`.
    pub fn from_argument(argument: &str, scenario: &Scenario, progress: &Progress) -> Result<Self, InputError> {
        Self::for_lineup(argument, scenario, &scenario.lineup(), progress)
    }

    /// Likewise for a fight under way, which edits may have made unlike its scenario.
    pub(crate) fn for_lineup(
        argument: &str,
        scenario: &Scenario,
        lineup: &Lineup,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        if Self::names_best(argument) {
            Policy::find(lineup, progress).map(Self::Best)
        } else {
            Strategy::from_argument(argument, scenario, progress.warnings()).map(Self::Strategy)
        }
    }

    pub(crate) fn strategy(&self) -> Option<&Strategy> {
        match self {
            Self::Strategy(strategy) => Some(strategy),
            Self::Best(_) => None,
        }
    }

    /// Warns of each rule that can never fire from `lineup` on.
    pub(crate) fn warn_of_dead_rules(&self, scenario: &Scenario, lineup: &Lineup, warnings: &Warnings) {
        warnings.extend(self.strategy().into_iter().flat_map(|strategy| strategy.dead_rules(scenario, lineup)));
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
