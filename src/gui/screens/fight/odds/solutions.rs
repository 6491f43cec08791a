//! Runs the solver on a thread, and keeps its tables for the hints and the review.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::World;

use crate::battle::{Battle, BattleInternals};
use crate::gui::pace::Pace;
use crate::gui::platform::threads::Task;
use crate::odds::{Limits, Solution, solve};
use crate::scenario::{Lineup, State};

/// The solver's time for a fight with moves of its own. One is mostly solved at once or not at all,
/// and then its review is estimated.
pub const HINT_TIME: Duration = Duration::from_secs(4);
pub const REVIEW_TIME: Duration = Duration::from_secs(2);
/// Its time for a classic fight, whose bounds narrow steadily.
const CLASSIC_TIME: Duration = Duration::from_secs(10);
const TOLERANCE: f64 = 1e-4;
const MEMORY_BYTES: u64 = 512 << 20;

#[derive(Default)]
pub struct Solutions {
    of_basis: Option<Arc<Solution>>,
    /// From the latest state that the basis's tables missed.
    of_later_state: Option<Solution>,
    /// The last such state that the solver was started on.
    later_state: Option<State>,
    solving: Task<Solution>,
}

impl Solutions {
    pub fn of_basis(&self) -> Option<&Arc<Solution>> {
        self.of_basis.as_ref()
    }

    /// The solution whose bounds at a state are closest together.
    pub fn narrowest_at(&self, state: &State) -> Option<&Solution> {
        let width = |solution: &Solution| solution.chance_at(state).width();
        [self.of_basis.as_deref(), self.of_later_state.as_ref()]
            .into_iter()
            .flatten()
            .min_by(|a, b| width(a).total_cmp(&width(b)))
    }

    pub fn is_busy(&self) -> bool {
        self.solving.is_busy()
    }

    pub fn solve_basis_if_idle(&mut self, basis: Arc<Lineup>, time: Duration) {
        if !self.is_busy() {
            self.solving = start_solving(basis, time);
        }
    }

    /// Solves the fight from where it stands, at most once for a state.
    pub fn solve_from_here_if_idle(&mut self, world: &World) {
        let state = Some(world.state());
        if !self.is_busy() && self.later_state != state {
            self.later_state = state;
            self.solving = start_solving(world.lineup().into(), HINT_TIME);
        }
    }

    /// Says how the solver ended, once.
    pub fn poll(&mut self, pace: &mut Pace) -> Option<Result<(), String>> {
        let result = self.solving.poll()?;
        pace.at_once();
        Some(result.map(|solution| self.keep(solution)))
    }

    fn keep(&mut self, solution: Solution) {
        if self.of_basis.is_none() {
            self.of_basis = Some(solution.into());
        } else {
            self.of_later_state = Some(solution);
        }
    }
}

fn start_solving(lineup: Arc<Lineup>, time: Duration) -> Task<Solution> {
    let limits = Limits {
        tolerance: TOLERANCE,
        time: if lineup.plays_as_classic() {
            CLASSIC_TIME
        } else {
            time
        },
        memory: MEMORY_BYTES,
    };
    Task::start(move |progress| Ok::<_, String>(solve(&lineup, None, &limits, progress)))
}
