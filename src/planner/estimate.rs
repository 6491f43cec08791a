//! Chances to win by simulation, for a fight that is too large to solve.

use super::plan::{MovePlan, SearchEffort};
use super::playout::{PlayoutState, Playouts};
use crate::rules::Move;
use crate::rules::dice::Stream;
use crate::scenario::{Lineup, State};
use crate::strategy::Strategy;

/// A playout that is still on after so many turns counts as lost.
const MAX_TURNS: usize = 300;
const MAX_FIGHTS: u64 = 1_000;
/// Each move at each turn gets a plan of its own, so those are rough.
const EFFORT: SearchEffort = SearchEffort {
    tries: 300,
    fights: 12,
    bomb_worth: 0.0,
};

/// The share of some playouts that were won.
#[derive(Clone, Copy)]
pub(super) struct WinEstimate {
    pub chance: f64,
    fights: u64,
}

impl WinEstimate {
    /// Whether it is ahead of another by more than two standard errors.
    pub fn is_clearly_above(self, other: Self) -> bool {
        self.chance - other.chance > 2.0 * (self.variance() + other.variance()).sqrt()
    }

    fn variance(self) -> f64 {
        self.chance * (1.0 - self.chance) / self.fights as f64
    }

    fn is_certain(self) -> bool {
        self.chance == 1.0
    }
}

pub(super) struct WinEstimator<'a> {
    playouts: Playouts<'a>,
    strategy: &'a Strategy,
    turns_per_estimate: usize,
    /// The best plan from the state that was last asked about, if any plan won.
    last_best_plan: Option<MovePlan>,
}

impl<'a> WinEstimator<'a> {
    pub fn new(lineup: &'a Lineup, strategy: &'a Strategy, turns_per_estimate: usize) -> Self {
        Self {
            playouts: Playouts::new(lineup, MAX_TURNS + 1, 0),
            strategy,
            turns_per_estimate: turns_per_estimate.max(1),
            last_best_plan: None,
        }
    }

    /// The chance after each move that can be played, as the better of the strategy and a plan
    /// plays on. Without the plan, a player who outdoes the strategy would be told that it was luck.
    ///
    /// Ask about a fight's states from the last to the first. Each move is then tried with the next
    /// turn's best plan too, so that a search that missed it doesn't blame the move and credit the dice.
    pub fn after_each_move(&mut self, state: &State) -> Vec<(Move, WinEstimate)> {
        let sequel = self.last_best_plan.take();
        let mut best_planned_chance = 0.0;
        let mut estimates = Vec::new();
        for (place, choice) in self.playouts.playable_moves(state) {
            let (plan, planned) = self.best_plan_opening_with(place, sequel, state);
            if planned.chance > best_planned_chance {
                best_planned_chance = planned.chance;
                self.last_best_plan = Some(plan);
            }
            estimates.push((choice, self.or_by_strategy(planned, choice, state)));
        }
        estimates
    }

    /// Likewise for one state alone. Each move is tried with the rest of the best move's plan too.
    pub fn after_each_move_alone(&mut self, state: &State) -> Vec<(Move, WinEstimate)> {
        self.after_each_move(state);
        self.last_best_plan = self.last_best_plan.map(MovePlan::rest);
        self.after_each_move(state)
    }

    /// The better of a plan that is searched for, and `sequel` played after the opening.
    fn best_plan_opening_with(
        &self,
        opening: usize,
        sequel: Option<MovePlan>,
        state: &State,
    ) -> (MovePlan, WinEstimate) {
        let estimate = |plan| self.sample(|dice| self.playouts.play_plan(&plan, state, dice));

        let searched = self.playouts.plan_opening_with(opening, state, EFFORT);
        let of_searched = estimate(searched);
        if let Some(sequel) = sequel
            && !of_searched.is_certain()
        {
            let borrowed = sequel.preceded_by(opening);
            let of_borrowed = estimate(borrowed);
            if of_borrowed.chance > of_searched.chance {
                return (borrowed, of_borrowed);
            }
            // On a tie the searched plan stays, with the later of the two samples.
            if of_borrowed.chance == of_searched.chance {
                return (searched, of_borrowed);
            }
        }
        (searched, of_searched)
    }

    /// The better of `planned`, and the strategy's chance after the opening.
    fn or_by_strategy(&self, planned: WinEstimate, opening: Move, state: &State) -> WinEstimate {
        if planned.is_certain() {
            return planned;
        }
        let by_strategy = self.sample(|dice| {
            self.playouts
                .play_strategy(opening, self.strategy, state, dice, MAX_TURNS)
        });
        if by_strategy.chance > planned.chance {
            by_strategy
        } else {
            planned
        }
    }

    fn sample(&self, play: impl Fn(Stream<i32>) -> PlayoutState) -> WinEstimate {
        let mut wins = 0;
        let mut fights = 0;
        let mut turns = 0;
        while turns < self.turns_per_estimate && fights < MAX_FIGHTS {
            let end = play(self.playouts.dice(fights));
            wins += u32::from(end.is_won);
            fights += 1;
            turns += end.turns;
        }
        WinEstimate {
            chance: f64::from(wins) / fights as f64,
            fights,
        }
    }
}
