//! How the fight would end after each of the hero's moves.

use bevy::prelude::World;

use super::solutions::Solutions;
use crate::battle::{Battle, BattleInternals};
use crate::gui::pace::Pace;
use crate::gui::platform::threads::Task;
use crate::gui::screens::fight::state::CurrentDuel;
use crate::gui::shared::navigation::CurrentSetting;
use crate::odds::Bracket;
use crate::planner::MoveValue;
use crate::rules::Move;
use crate::strategy::Strategy;

/// A hint is solved afresh where the tables at hand leave its bounds further apart than this.
const MAXIMUM_WIDTH: f64 = 0.005;

/// Those of the fight as it stands. There are none until they are asked for and worked out.
#[derive(Default)]
pub struct Hints {
    by_move: Vec<(Move, Hint)>,
    is_up_to_date: bool,
    estimating: Task<Vec<(Move, MoveValue)>>,
}

#[derive(Clone, Copy)]
pub enum Hint {
    /// The chance to win, under best play.
    Solved(Bracket),
    /// In an expedition's fight.
    Estimated(MoveValue),
}

impl Hint {
    /// The higher, the better the move. `None` for one that can't win.
    fn score(self) -> Option<f64> {
        match self {
            Self::Solved(chance) if chance.lower > 0.0 => Some(chance.lower),
            Self::Estimated(estimate) if estimate.chance > 0.0 => Some(estimate.worth),
            _ => None,
        }
    }
}

impl Hints {
    pub fn is_empty(&self) -> bool {
        self.by_move.is_empty()
    }

    pub fn of(&self, choice: Move) -> Option<Hint> {
        let (_, hint) = self.by_move.iter().find(|(other, _)| *other == choice)?;
        Some(*hint)
    }

    /// Whether a move with this hint can win, and none is better.
    pub fn is_best(&self, hint: Hint) -> bool {
        let scores = self.by_move.iter().filter_map(|(_, hint)| hint.score());
        let best = scores.reduce(f64::max);
        best.is_some() && hint.score() == best
    }

    /// Those that are shown stay until better ones are found.
    pub(super) fn ask_again(&mut self) {
        self.is_up_to_date = false;
    }

    /// Reads them from the solver's tables, and has it solve again if those are too vague here.
    pub(super) fn look_up(&mut self, world: &World, solutions: &mut Solutions) {
        if self.is_up_to_date {
            return;
        }
        self.is_up_to_date = true;

        let state = world.state();
        let solution = solutions
            .narrowest_at(&state)
            .expect("the basis has been solved");
        self.by_move.clear();
        for &choice in world.cast().scenario.hero_moves() {
            if let Some(chance) = solution.chance_at_after(&state, choice) {
                self.by_move.push((choice, Hint::Solved(chance)));
            }
        }

        if solution.chance_at(&state).width() > MAXIMUM_WIDTH {
            solutions.solve_from_here_if_idle(world);
        }
    }

    /// Estimates them on a thread, if they are wanted.
    pub(super) fn estimate(
        &mut self,
        world: &World,
        duel: &CurrentDuel,
        pace: &mut Pace,
    ) -> Result<(), String> {
        if duel.shows_hints && !duel.is_mid_turn() && !self.is_up_to_date {
            self.is_up_to_date = true;
            self.estimating = start_estimating(world);
        }

        if let Some(result) = self.estimating.poll() {
            pace.at_once();
            self.by_move = result?
                .into_iter()
                .map(|(choice, estimate)| (choice, Hint::Estimated(estimate)))
                .collect();
        }
        pace.poll_if(self.estimating.is_busy());
        Ok(())
    }
}

fn start_estimating(world: &World) -> Task<Vec<(Move, MoveValue)>> {
    let lineup = world.lineup();
    let state = world.state();
    let strategy = Strategy::default_for(&lineup, &world.cast().scenario);
    let estimate = if world.resource::<CurrentSetting>().carries_life() {
        MoveValue::hints
    } else {
        MoveValue::chances
    };
    Task::start(move |_| Ok::<_, String>(estimate(&lineup, &strategy, &state)))
}
