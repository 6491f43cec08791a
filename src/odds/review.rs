//! A finished fight, looked back on: its chance to win turn by turn, and its costliest choices.

use super::{Bracket, Solution};
use crate::rules::MoveId;
use crate::scenario::State;

/// A long fight's chances are thinned to about this many.
const POINTS: usize = 400;
/// Weighing a choice sums over its rolls, so only the first so many that depart from best play are weighed.
const CHOICES_WEIGHED: usize = 2_000;
/// A tenth of a point, the least that a review shows.
const LEAST_COST: f64 = 0.001;
const MISTAKES_KEPT: usize = 3;

/// A choice that lowered the chance to win.
pub(crate) struct Mistake {
    pub turn: u64,
    pub played: MoveId,
    pub better: MoveId,
    pub chance: f64,
    pub cost: f64,
}

pub(crate) struct Review {
    /// After so many turns.
    pub chances: Vec<(u64, Bracket)>,
    /// The costliest first.
    pub mistakes: Vec<Mistake>,
}

impl Review {
    /// `trail` is each state and the move made in it, from `first_turn`, at which `solution` was solved.
    pub fn new(solution: &Solution, first_turn: u64, trail: &[(State, MoveId)], is_won: bool) -> Self {
        let turns = || (first_turn..).zip(trail);
        let mut chances: Vec<_> = turns()
            .step_by(trail.len().div_ceil(POINTS).max(1))
            .map(|(turn, (state, _))| (turn, solution.chance_at(state)))
            .collect();
        chances.push((first_turn + trail.len() as u64, if is_won { Bracket::WON } else { Bracket::LOST }));

        let departures = turns().filter_map(|(turn, &(ref state, played))| {
            Some((turn, state, played, solution.choice(state).filter(|&better| better != played)?))
        });
        let weigh = |(turn, state, played, better): (u64, &State, MoveId, MoveId)| {
            // Only what the bounds prove counts as a cost.
            let chance = solution.chance_at(state).lower;
            let cost = chance - solution.chance_at_after(state, played)?.upper;
            (cost > LEAST_COST).then_some(Mistake { turn: turn + 1, played, better, chance, cost })
        };
        let mut mistakes: Vec<Mistake> = departures.take(CHOICES_WEIGHED).filter_map(weigh).collect();
        mistakes.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        mistakes.truncate(MISTAKES_KEPT);
        Self { chances, mistakes }
    }
}
