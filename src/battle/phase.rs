//! The points of a turn at which an app's systems run.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

/// Schedules that run inside a turn, and take any system through `add_systems`.
///
/// A creature whose [`Life`](super::Life) is 0 or less when one ends dies there and then.

#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TurnPhase {
    /// Before the hero's move.
    Start,
    /// For each hit, after its damage is rolled and before magick. [`Blow`] is there to read or change.
    Hit,
    /// Last, in a turn that left the fight undecided.
    End,
}

/// The hit that is about to land. It exists only during [`TurnPhase::Hit`]. Poison is no hit.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blow {
    /// Who strikes.
    pub attacker: Entity,
    /// Who is struck. It may be changed to any living creature of the fight.
    pub victim: Entity,
    /// Before guard. Below 0 counts as 0.
    pub damage: i32,
}

/// Runs the phases that an app has added to. Even an empty schedule costs half a turn.
pub(super) struct Phases {
    labels: [InternedScheduleLabel; 3],
    is_single_threaded: [bool; 3],
}

impl Phases {
    pub fn new() -> Self {
        let labels = [TurnPhase::Start, TurnPhase::Hit, TurnPhase::End].map(|phase| phase.intern());
        Self {
            labels,
            is_single_threaded: [false; 3],
        }
    }

    /// By [`TurnPhase`].
    pub fn in_use(&self, world: &World) -> [bool; 3] {
        match world.get_resource::<Schedules>() {
            Some(schedules) => self.labels.map(|label| schedules.contains(label)),
            None => [false; 3],
        }
    }

    /// What runs the phase, once the fight is back in its world.
    pub fn runner(&mut self, phase: TurnPhase) -> impl FnOnce(&mut World) + use<> {
        let label = self.labels[phase as usize];
        let is_ready = std::mem::replace(&mut self.is_single_threaded[phase as usize], true);
        move |world| {
            // The app may have removed it since the turn began.
            let _ = world.try_schedule_scope(label, |world, schedule| {
                if !is_ready {
                    // Waking other threads takes a hundred times as long as a turn.
                    schedule.set_executor(SingleThreadedExecutor::new());
                }
                schedule.run(world);
            });
        }
    }
}
