//! The ways into the solver: within a time for users, and within an amount of work for results
//! that must be the same on every machine.

use super::bracket::Bracket;
use super::budget::Budget;
use super::limits::Limits;
use super::problem::{Aim, Problem, Proved};
use super::solution::{Solution, SolutionTables};
use super::{grid, states};
use crate::progress::Progress;
use crate::rules::action::is_dead;
use crate::scenario::{Lineup, State};
use crate::strategy::Strategy;

/// The chance that `strategy` wins from `lineup`, or without one, that best play does.
/// It describes the game with no cap on turns, nor on life unless the scenario sets one,
/// in which the hero's first death is a loss.
pub fn solve(
    lineup: &Lineup,
    strategy: Option<&Strategy>,
    limits: &Limits,
    progress: &Progress,
) -> Solution {
    solve_problem(Problem {
        lineup,
        strategy,
        aim: Aim::Bracket,
        limits,
        budget: &Budget::of_time(limits.time, progress),
    })
}

/// Best play's chance, if a few seconds' work finds it.
pub(crate) fn best_chance(lineup: &Lineup, progress: &Progress) -> Option<Bracket> {
    const WORK: u64 = 1_000_000_000;
    const TOLERANCE: f64 = 1e-5;
    /// A bracket that is this share of the chance wide is still worth telling.
    const RELATIVE_TOLERANCE: f64 = 0.01;

    let chance = chance_within(&Budget::of_work(WORK, progress), lineup, None, TOLERANCE);
    let is_known = chance.width() <= TOLERANCE.max(RELATIVE_TOLERANCE * chance.upper);
    is_known.then_some(chance)
}

impl Bracket {
    /// The chance that a strategy wins, or without one that best play does, by a fixed amount of
    /// work. It is wider than `tolerance` if the fight is too large, or the work is cancelled.
    pub(crate) fn within_budget(
        lineup: &Lineup,
        strategy: Option<&Strategy>,
        tolerance: f64,
        progress: &Progress,
    ) -> Self {
        /// A strategy can be simulated instead, so it gets less than best play.
        const STRATEGY_WORK: u64 = 200_000_000;
        const BEST_PLAY_WORK: u64 = 3_000_000_000;

        let work = match strategy {
            Some(_) => STRATEGY_WORK,
            None => BEST_PLAY_WORK,
        };
        let budget = Budget::of_work(work, &progress.part());
        chance_within(&budget, lineup, strategy, tolerance)
    }
}

fn chance_within(
    budget: &Budget,
    lineup: &Lineup,
    strategy: Option<&Strategy>,
    tolerance: f64,
) -> Bracket {
    let limits = Limits {
        tolerance,
        ..Limits::default()
    };
    let problem = Problem {
        lineup,
        strategy,
        aim: Aim::Bracket,
        limits: &limits,
        budget,
    };
    solve_problem(problem).chance()
}

/// Hands a problem to the solver that suits its rules.
pub(super) fn solve_problem(problem: Problem) -> Solution {
    let lineup = problem.lineup;
    if is_dead(lineup.hero.vitals.life) {
        return Solution::without_tables(lineup, Bracket::LOST);
    }
    let Some(start) = lineup.state() else {
        return Solution::without_tables(lineup, Bracket::WON);
    };

    if lineup.plays_as_classic() {
        solve_on_grids(problem, start)
    } else {
        solve_on_graphs(problem, start)
    }
}

fn solve_on_grids(problem: Problem, start: State) -> Solution {
    let mut proved = Proved::nothing(problem.aim);
    let shortfall = grid::narrow(problem, &mut proved).err();

    let stages_seen = match &proved.tables {
        Some(tables) => tables.stage_count(),
        None => 1,
    };
    let mut stages = problem.lineup.stages().take(stages_seen);

    Solution {
        shortfall,
        finest_width: proved.finest_width,
        tables: proved.tables.map(SolutionTables::Grid),
        start: Some(start),
        farmed_foe: stages.find(grid::can_be_farmed),
        ..Solution::without_tables(problem.lineup, proved.bracket)
    }
}

fn solve_on_graphs(problem: Problem, start: State) -> Solution {
    let mut proved = Proved::nothing(problem.aim);
    let shortfall = states::narrow(problem, &start, &mut proved).err();

    Solution {
        shortfall,
        finest_width: proved.finest_width,
        tables: proved.tables.map(Box::new).map(SolutionTables::Graph),
        start: Some(start),
        ..Solution::without_tables(problem.lineup, proved.bracket)
    }
}
