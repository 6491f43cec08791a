//! Works out the review of a decided fight, on a thread.

use std::sync::Arc;

use bevy::prelude::World;

use crate::battle::{BattleInternals, Outcome};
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

pub struct FinishedReview {
    /// What the player's choices did to the chance of winning.
    pub of_chances: Review,
    /// What they did to the hero's life, where that is carried to a later fight.
    pub of_life: Option<LifeReview>,
}

impl Reviewer {
    pub(super) fn is_busy(&self) -> bool {
        self.reviewing.is_busy()
    }

    pub(super) fn start_if_idle(
        &mut self,
        world: &World,
        duel: &CurrentDuel,
        solution: Arc<Solution>,
        outcome: Outcome,
    ) {
        if self.is_busy() {
            return;
        }

        let basis = duel.basis.clone();
        let first_turn = duel.turns_before_basis;
        let turns = duel.turns_since_basis.clone();
        let scenario = world.cast().scenario.clone();
        let carries_life = world.resource::<CurrentSetting>().carries_life();

        self.reviewing = Task::start(move |progress| {
            let of_life = if carries_life {
                LifeReview::of(&basis, first_turn, &turns, progress)
            } else {
                None
            };
            let strategy = Strategy::default_for(&basis, &scenario);
            let trail = PlayedFight {
                first_turn,
                steps: &turns,
                is_won: outcome == Outcome::Won,
            };
            let of_chances = Review::new(&solution, &basis, &strategy, trail, progress);
            Ok::<_, String>(FinishedReview {
                of_chances,
                of_life,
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
