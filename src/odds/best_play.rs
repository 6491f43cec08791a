//! The strategy `best`: a solution's tables, put to choosing the hero's moves.

use std::fmt;
use std::sync::Arc;

use super::budget::Budget;
use super::limits::{Limits, Shortfall};
use super::problem::{Aim, Problem};
use super::solution::Solution;
use super::solver::solve_problem;
use crate::input::InputError;
use crate::progress::Progress;
use crate::rules::Move;
use crate::scenario::{Lineup, Scenario, State};
use crate::strategy::{MoveTable, Pilot, Policy, Strategy};
use crate::text::percent;

/// The cells that may be swept to find a policy. It counts work, not time, so that every machine
/// finds the same one.
const POLICY_WORK: u64 = 3_000_000_000;

impl Policy {
    /// Solves a fight, or says why no policy is known to be best.
    pub fn find(lineup: &Lineup, progress: &Progress) -> Result<Self, InputError> {
        let problem = Problem {
            lineup,
            strategy: None,
            aim: Aim::Bracket,
            limits: &Limits::default(),
            budget: &Budget::of_work(POLICY_WORK, progress),
        };
        let mut solution = solve_problem(problem);
        let best = solution.chance();

        // Where a foe can be farmed, the bracket counts on life that no table holds. Its moves
        // must then be found again, without that credit.
        let counts_on_farming = solution.shortfall().is_none() && solution.farmed_foe().is_some();
        if counts_on_farming {
            let aim = Aim::Policy { target: best.lower };
            solution = solve_problem(Problem { aim, ..problem });
        }

        let reason = match solution.shortfall() {
            None => return Ok(Self(Arc::new(BestPlay(solution)))),
            Some(Shortfall::Cancelled) => "the search was cancelled".into(),
            Some(_) if counts_on_farming => format!(
                "its best chance, {}, is a limit approached by farming ever more life, \
                 and no policy that fits the solver's budget attains it; \
                 write a strategy that farms, as \"farmer\" does",
                percent(best.lower)
            ),
            Some(_) => format!(
                "it is too large for the solver, which knows only that the best chance is \
                 between {:.7} and {:.7}; write a strategy, and rank it with compare",
                best.lower, best.upper
            ),
        };
        Err(InputError::new(format!(
            "the strategy \"best\" can't play this scenario: {reason}"
        )))
    }
}

struct BestPlay(Solution);

impl MoveTable for BestPlay {
    fn choice(&self, state: &State) -> Option<Move> {
        self.0.choice(state)
    }
}

impl fmt::Debug for BestPlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chance().fmt(f)
    }
}

impl Pilot {
    /// Reads what `--strategy` takes: a strategy's text, a built-in's name, `@FILE` or `best`.
    pub fn from_argument(
        argument: &str,
        scenario: &Scenario,
        progress: &Progress,
    ) -> Result<Self, InputError> {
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
}
