//! Chances to win by simulation, for a fight that is too large to solve.

use super::plan::{Care, Plan};
use super::playout::{Imagination, Moment};
use crate::rules::Move;
use crate::rules::dice::Stream;
use crate::scenario::{Lineup, State};
use crate::strategy::Strategy;

/// A fight that is still on after so many turns counts as lost.
const LONGEST_IMAGINED: usize = 300;
const MOST_FIGHTS: u64 = 1_000;
/// Each move at each turn gets a plan of its own, so those are rough.
const QUICK_PLANNING: Care = Care {
    tries: 300,
    fights: 12,
    bomb_worth: 0.0,
};

#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub chance: f64,
    fights: u64,
}

impl Estimate {
    /// Whether it is ahead of another by more than two standard errors.
    pub fn is_clearly_above(self, other: Self) -> bool {
        let variance = |Self { chance, fights }| chance * (1.0 - chance) / fights as f64;
        self.chance - other.chance > 2.0 * (variance(self) + variance(other)).sqrt()
    }
}

pub(super) struct Estimator<'a> {
    imagination: Imagination<'a>,
    strategy: &'a Strategy,
    /// The turns that one estimate may imagine.
    turns: usize,
    /// The best plan from the state that was last asked about.
    sequel: Option<Plan>,
}

impl<'a> Estimator<'a> {
    pub fn new(lineup: &'a Lineup, strategy: &'a Strategy, turns: usize) -> Self {
        Self {
            imagination: Imagination::new(lineup, LONGEST_IMAGINED + 1, 0),
            strategy,
            turns: turns.max(1),
            sequel: None,
        }
    }

    /// The chance after each move that can be played, as the better of the strategy and a plan plays on. Without
    /// the plan, a player who outdoes the strategy would be told that it was luck.
    ///
    /// Ask about a fight's states from the last to the first. Each move is then tried with the next turn's best plan
    /// too, so that a search that missed it doesn't blame the move and credit the dice.
    pub fn after_each_move(&mut self, state: &State) -> Vec<(Move, Estimate)> {
        let (lineup, strategy, sequel) =
            (self.imagination.lineup, self.strategy, self.sequel.take());
        let (moves, mut top) = (&lineup.hero.profile.moves, 0.0);
        let playable = moves
            .iter()
            .enumerate()
            .filter(|&(_, &id)| lineup.rulebook.can_play(id, moves, &state.hero));
        let estimate = |(place, &id): (usize, &Move)| {
            let mut best = Estimate {
                chance: 0.0,
                fights: 1,
            };
            let found = self.imagination.plan_after(place, state, QUICK_PLANNING);
            for plan in [found]
                .into_iter()
                .chain(sequel.map(|plan| plan.after(place)))
            {
                let planned =
                    self.sample(|imagination, dice| imagination.carry_out(&plan, state, dice));
                if planned.chance > top {
                    (top, self.sequel) = (planned.chance, Some(plan));
                }
                best = if planned.chance >= best.chance {
                    planned
                } else {
                    best
                };
                if best.chance == 1.0 {
                    return (id, best);
                }
            }
            let followed = self.sample(|imagination, dice| {
                imagination.follow((Some(id), strategy), state, dice, LONGEST_IMAGINED)
            });
            (
                id,
                if followed.chance > best.chance {
                    followed
                } else {
                    best
                },
            )
        };
        playable.map(estimate).collect()
    }

    /// Likewise for one state alone. Each move is tried with the rest of the best move's plan too.
    pub fn after_each_move_alone(&mut self, state: &State) -> Vec<(Move, Estimate)> {
        self.after_each_move(state);
        self.sequel = self.sequel.map(Plan::rest);
        self.after_each_move(state)
    }

    fn sample(
        &mut self,
        mut play: impl FnMut(&mut Imagination, Stream<i32>) -> Moment,
    ) -> Estimate {
        let (mut wins, mut fights, mut turns) = (0, 0, 0);
        while turns < self.turns && fights < MOST_FIGHTS {
            let dice = self.imagination.dice(fights);
            let end = play(&mut self.imagination, dice);
            (wins, fights, turns) = (wins + u32::from(end.is_won), fights + 1, turns + end.turns);
        }
        Estimate {
            chance: f64::from(wins) / fights as f64,
            fights,
        }
    }
}
