//! Works out the review of a decided fight, on a thread.

use std::sync::Arc;

use bevy::prelude::World;

use crate::battle::{Battle, BattleInternals, Outcome};
use crate::gui::pace::Pace;
use crate::gui::platform::threads::Task;
use crate::gui::screens::fight::state::CurrentDuel;
use crate::gui::shared::navigation::CurrentSetting;
use crate::odds::Solution;
use crate::planner::{LifeReview, PlayedFight, Review};
use crate::strategy::Strategy;

#[derive(Default)]
pub struct Reviewer {
    /// `None` until it is worked out.
    pub result: Option<Result<FinishedReview, String>>,
    reviewing: Task<FinishedReview>,
}

pub enum FinishedReview {
    /// What the player's choices did to the chance of winning.
    Chances(Review),
    /// What they did to the hero's life, in a run.
    Life(LifeReview),
}

impl Reviewer {
    pub(super) fn is_busy(&self) -> bool {
        self.reviewing.is_busy()
    }

    /// A run's fight needs no `solution`, since it is reviewed for its life.
    pub(super) fn start_if_idle(
        &mut self,
        world: &World,
        duel: &CurrentDuel,
        solution: Option<Arc<Solution>>,
        outcome: Outcome,
    ) {
        if self.is_busy() {
            return;
        }

        let basis = duel.basis.clone();
        let first_turn = duel.turns_before_basis;
        let turns = duel.turns_since_basis.clone();
        let scenario = world.cast().scenario.clone();
        let end = world.status().hero_stats;
        let carries_life = world.resource::<CurrentSetting>().carries_life();

        self.reviewing = Task::start(move |progress| {
            let fight = PlayedFight {
                first_turn,
                steps: &turns,
                is_won: outcome == Outcome::Won,
            };
            Ok::<_, String>(match solution {
                Some(solution) => {
                    let strategy = Strategy::default_for(&basis, &scenario);
                    FinishedReview::Chances(Review::new(
                        &solution, &basis, &strategy, fight, progress,
                    ))
                }
                None => {
                    FinishedReview::Life(LifeReview::of(&basis, fight, end, carries_life, progress))
                }
            })
        });
    }

    pub(super) fn poll(&mut self, pace: &mut Pace) {
        if let Some(result) = self.reviewing.poll() {
            self.result = Some(result);
            pace.at_once();
        }
    }
}
