//! The odds of the fight as it stands. The solver runs off the main thread, and only when it is wanted.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::World;

use super::duel::Duel;
use crate::battle::{Battle, BattleInternals, Outcome};
use crate::gui::action::Pace;
use crate::gui::task::Task;
use crate::odds::{Bracket, Forecast, Limits, Solution, solve};
use crate::progress::Progress;
use crate::rules::Move;
use crate::scenario::{Lineup, State};

/// A hint is solved afresh where the tables at hand leave it wider than this.
const WIDEST_HINT: f64 = 0.005;

fn solve_for_window(lineup: &Lineup, progress: &Progress) -> Solution {
    solve(lineup, None, &Limits { tolerance: 1e-4, time: Duration::from_secs(10), memory: 512 << 20 }, progress)
}

/// A choice that lowered the chance to win.
pub(super) struct Slip {
    pub turn: u64,
    pub played: Move,
    pub better: Move,
    pub chance: f64,
    pub cost: f64,
}

/// A finished fight's chance to win, turn by turn.
pub(super) struct Review {
    pub chances: Vec<(u64, Bracket)>,
    /// The costliest first.
    pub slips: Vec<Slip>,
}

#[derive(Default)]
pub(super) struct Oracle {
    /// By move.
    pub forecasts: [Option<Forecast>; 4],
    pub hints: Option<[Option<Bracket>; 4]>,
    pub review: Option<Result<Review, String>>,
    revision: Option<u64>,
    basis: Option<Arc<Lineup>>,
    /// From the basis, then from the latest state that those tables missed.
    solutions: Vec<Arc<Solution>>,
    solving: Task<Solution>,
    solved_for: Option<State>,
    reviewing: Task<Review>,
    is_stale: bool,
}

impl Oracle {
    pub fn update(&mut self, world: &World, duel: &Duel, wants_hints: bool, pace: &mut Pace) {
        if self.revision.replace(duel.revision) != Some(duel.revision) && !duel.is_mid_turn() {
            if self.basis.as_ref().is_none_or(|basis| !Arc::ptr_eq(basis, &duel.basis) && *basis != duel.basis) {
                *self = Self { revision: self.revision, ..Self::default() };
            }
            self.basis = Some(duel.basis.clone());
            let lineup = world.near_lineup();
            self.forecasts = Move::ALL.map(|choice| Forecast::new(&lineup, choice));
            (self.hints, self.review, self.reviewing, self.is_stale) = (None, None, Task::default(), true);
        }
        match self.solving.poll() {
            Some(Ok(solution)) => {
                self.solutions.truncate(1);
                self.solutions.push(solution.into());
                self.is_stale = true;
                pace.at_once();
            }
            Some(Err(error)) => self.review = Some(Err(error)),
            None => {}
        }
        self.review = self.reviewing.poll().inspect(|_| pace.at_once()).or(self.review.take());

        let outcome = world.ledger().outcome;
        if !duel.is_mid_turn() && (wants_hints || outcome.is_some()) && self.review.is_none() {
            match (self.solutions.first(), outcome) {
                (None, _) if !self.solving.is_busy() => {
                    let basis = duel.basis.clone();
                    self.solving = Task::start(move |progress| Ok::<_, String>(solve_for_window(&basis, progress)));
                }
                (Some(solution), Some(outcome)) if !self.reviewing.is_busy() => {
                    let (solution, trail) = (solution.clone(), duel.trail.clone());
                    self.reviewing =
                        Task::start(move |_| Ok::<_, String>(review(&solution, trail.0, &trail.1, outcome)));
                }
                (Some(_), None) if self.is_stale => self.hint(world),
                _ => {}
            }
        }
        pace.poll_if(self.solving.is_busy() || self.reviewing.is_busy());
    }

    fn hint(&mut self, world: &World) {
        let state = world.state();
        let width = |solution: &Solution| solution.chance_at(state).width();
        let Some(best) = self.solutions.iter().min_by(|a, b| width(a).total_cmp(&width(b))) else { return };
        (self.hints, self.is_stale) = (Some(Move::ALL.map(|choice| best.chance_at_after(state, choice))), false);
        if width(best) > WIDEST_HINT && !self.solving.is_busy() && self.solved_for.replace(state) != Some(state) {
            let lineup = world.lineup();
            self.solving = Task::start(move |progress| Ok::<_, String>(solve_for_window(&lineup, progress)));
        }
    }
}

fn review(solution: &Solution, first_turn: u64, trail: &[(State, Move)], outcome: Outcome) -> Review {
    const POINTS: usize = 400;
    const SLIPS_WEIGHED: usize = 2_000;
    let turns = || (first_turn..).zip(trail);
    let mut chances: Vec<_> = turns()
        .step_by(trail.len().div_ceil(POINTS).max(1))
        .map(|(turn, &(state, _))| (turn, solution.chance_at(state)))
        .collect();
    chances.push((first_turn + trail.len() as u64, if outcome == Outcome::Won { Bracket::WON } else { Bracket::LOST }));

    let departures = turns().filter_map(|(turn, &(state, played))| {
        Some((turn, state, played, solution.choice(state).filter(|&better| better != played)?))
    });
    let weigh = |(turn, state, played, better): (u64, State, Move, Move)| {
        // Only what the bounds prove counts as a cost.
        let chance = solution.chance_at(state).lower;
        let cost = chance - solution.chance_at_after(state, played)?.upper;
        (cost > 0.001).then_some(Slip { turn: turn + 1, played, better, chance, cost })
    };
    let mut slips: Vec<Slip> = departures.take(SLIPS_WEIGHED).filter_map(weigh).collect();
    slips.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    slips.truncate(3);
    Review { chances, slips }
}
