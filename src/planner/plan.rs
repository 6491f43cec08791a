//! Looks for the moves that win with the most life left, which the solver doesn't ask.
//!
//! A foe's pattern is known, so a good list of moves is nearly as good as a rule for every state. The planner
//! changes its list at random, keeps what does better on imagined dice, and plans again each turn.

use super::playout::{Imagination, Moment};
use crate::rules::Move;
use crate::rules::dice::Stream;
use crate::scenario::State;

/// A longer fight goes round the list again.
const LENGTH: usize = 12;
const MAX_TURNS: usize = 2 * LENGTH;
/// A defeat is worse than a win with no life by this share of the hero's greatest life.
const DEFEAT: f64 = 0.6;

#[derive(Clone, Copy)]
pub(crate) struct Care {
    /// The changes to try.
    pub tries: usize,
    /// The fights in which each is tried.
    pub fights: u64,
    /// In life.
    pub bomb_worth: f64,
}

/// The places of moves in the hero's list.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Plan([u8; LENGTH]);

impl Plan {
    pub fn at(&self, turn: usize, moves: &[Move]) -> Move {
        moves[usize::from(self.0[turn % LENGTH])]
    }

    /// What is left of it after a turn.
    pub fn rest(mut self) -> Self {
        self.0.rotate_left(1);
        self
    }

    /// The same, after the move at this place.
    pub fn after(mut self, opening: usize) -> Self {
        self.0.rotate_right(1);
        self.0[0] = opening as u8;
        self
    }

    /// Changes it within the first so many turns.
    fn changed(mut self, turns: usize, moves: usize, chance: &mut Stream<i32>) -> Self {
        let mut below = |bound: usize| chance.roll(bound as i32) as usize;
        for _ in 0..=below(2) {
            let (at, choice) = (below(turns.clamp(1, LENGTH - 1)), below(moves) as u8);
            match below(6) {
                0 => self.0.swap(at, at + 1),
                1 => self.0[at..].rotate_left(1),
                2 => {
                    self.0[at..].rotate_right(1);
                    self.0[at] = choice;
                }
                _ => self.0[at] = choice,
            }
        }
        self
    }
}

/// What an ending is worth, in life.
pub(super) fn worth(from: &State, end: &Moment, bomb_worth: f64) -> f64 {
    if end.is_won {
        // Haste breaks ties.
        return f64::from(end.hero.life) + bomb_worth * f64::from(end.hero.bombs)
            - 0.05 * end.turns as f64;
    }
    let left = f64::from(end.head.vitals.life) / f64::from(from.foe.life.max(1));
    -f64::from(
        from.hero
            .max_life
            .min(from.hero.life.saturating_mul(4).max(50)),
    ) * DEFEAT
        * (1.0 + left.min(2.0) / 2.0)
}

impl Imagination<'_> {
    pub fn carry_out(&mut self, plan: &Plan, from: &State, dice: Stream<i32>) -> Moment {
        let moves = &self.lineup.hero.profile.moves;
        self.play(from, dice, MAX_TURNS, |now, _| plan.at(now.turns, moves))
    }

    /// Betters a plan. `round` picks the dice that it is tried on.
    pub fn improve(&mut self, first: Plan, from: &State, care: Care, round: u64) -> Plan {
        self.search(first, from, (care, round), |plan| plan)
    }

    /// A good plan that opens with the move at this place in the hero's list.
    pub fn plan_after(&mut self, opening: usize, from: &State, care: Care) -> Plan {
        self.search(Plan::default(), from, (care, 1), |mut plan| {
            plan.0[0] = opening as u8;
            plan
        })
    }

    /// Every plan that it tries goes through `constrain`.
    fn search(
        &mut self,
        first: Plan,
        from: &State,
        (care, round): (Care, u64),
        constrain: impl Fn(Plan) -> Plan,
    ) -> Plan {
        let moves = self.lineup.hero.profile.moves.len();
        let mut chance = self.dice(round << 32);
        let dice: Vec<Stream<i32>> = (1..=care.fights)
            .map(|fight| self.dice((round << 32) + fight))
            .collect();
        let mut judge = |plan: Plan| {
            let plan = constrain(plan);
            let ends = dice.iter().map(|&dice| self.carry_out(&plan, from, dice));
            let (total, turns) = ends.fold((0.0, 0), |(total, turns), end| {
                (
                    total + worth(from, &end, care.bomb_worth),
                    end.turns.max(turns),
                )
            });
            (plan, total, turns)
        };
        let mut best = judge(first);
        for attempt in 0..care.tries {
            // It starts from each move played throughout, which no small change would reach.
            let plan = if attempt < moves {
                Plan([attempt as u8; LENGTH])
            } else {
                best.0.changed(best.2, moves, &mut chance)
            };
            if plan != best.0 {
                best = Some(judge(plan))
                    .filter(|tried| tried.1 >= best.1)
                    .unwrap_or(best);
            }
        }
        best.0
    }
}
