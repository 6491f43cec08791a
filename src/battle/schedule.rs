//! Keeps the systems of a turn, and runs them in order.

use std::sync::Arc;

use bevy::ecs::system::{BoxedSystem, RunSystemError};
use bevy::prelude::*;

use super::Dice;
use super::systems::{self, Turn};
use crate::scenario::Scenario;

pub(crate) fn ready<I: SystemInput + 'static, O: 'static, M>(
    world: &mut World,
    system: impl IntoSystem<I, O, M>,
) -> BoxedSystem<I, O> {
    let mut system = IntoSystem::into_system(system);
    system.initialize(world);
    Box::new(system)
}

struct Step {
    /// As the inspector shows it.
    name: &'static str,
    is_due: fn(&Turn) -> bool,
    system: BoxedSystem<InMut<'static, Turn>>,
}

const STEPS: usize = 8;

fn in_order(world: &mut World) -> [Step; STEPS] {
    let step = |name, is_due, system| Step { name, is_due, system };
    [
        step("make_move", Turn::goes_on as fn(&Turn) -> bool, ready(world, systems::make_move)),
        step("hit", Turn::goes_on, ready(world, systems::hit)),
        step("power_up (foe)", Turn::goes_on, ready(world, systems::power_up)),
        step("wound_or_kill (foe)", Turn::goes_on, ready(world, systems::wound_or_kill)),
        step("loot", Turn::foe_died, ready(world, systems::loot)),
        step("retaliate", Turn::goes_on, ready(world, systems::retaliate)),
        step("power_up (hero)", Turn::goes_on, ready(world, systems::power_up)),
        step("wound_or_kill (hero)", Turn::goes_on, ready(world, systems::wound_or_kill)),
    ]
}

/// The systems take the [`Turn`] as their input, which spares each a lookup that costs more than its work.
pub(super) struct TurnSchedule {
    pub turn: Turn,
    steps: [Step; STEPS],
    restore: BoxedSystem<(InMut<'static, Turn>, InRef<'static, Arc<Scenario>>), bool>,
}

/// Empty only while its systems run.
#[derive(Resource)]
pub(super) struct Stored(Option<Box<TurnSchedule>>);

const AT_REST: &str = "no system of a turn starts another";

pub(super) fn turn(world: &World) -> &Turn {
    &world.resource::<Stored>().0.as_ref().expect(AT_REST).turn
}

pub(super) fn turn_mut(world: &mut World) -> &mut Turn {
    &mut world.resource_mut::<Stored>().into_inner().0.as_mut().expect(AT_REST).turn
}

impl TurnSchedule {
    pub fn install(world: &mut World, dice: &Dice) {
        let schedule = Self { turn: Turn::new(dice), steps: in_order(world), restore: ready(world, systems::restore) };
        world.insert_resource(Stored(Some(Box::new(schedule))));
    }

    /// Lends the schedule beside its world.
    pub fn scope<T>(world: &mut World, work: impl FnOnce(&mut Self, &mut World) -> T) -> T {
        let mut schedule = world.resource_mut::<Stored>().0.take().expect(AT_REST);
        let result = work(&mut schedule, world);
        world.resource_mut::<Stored>().0 = Some(schedule);
        result
    }

    /// Whether the last fight's creatures could be put back as they began, for another of `scenario`.
    pub fn restore(&mut self, world: &mut World, scenario: &Arc<Scenario>) -> bool {
        // Before the first fight its resources are missing, and it doesn't run.
        self.restore.run_without_applying_deferred((&mut self.turn, scenario), world).unwrap_or(false)
    }

    /// Runs up to `count` more systems of the open turn, and returns the name of the last.
    pub fn run(&mut self, world: &mut World, count: usize) -> Result<Option<&'static str>, RunSystemError> {
        let Some(first) = self.turn.ledger.next_system else { return Ok(None) };
        let steps = first..STEPS.min(first.saturating_add(count));
        self.turn.ledger.next_system = (steps.end < STEPS).then_some(steps.end);
        for Step { is_due, system, .. } in &mut self.steps[steps.clone()] {
            if is_due(&self.turn) {
                system.run_without_applying_deferred(&mut self.turn, world)?;
            }
        }
        Ok(Some(self.steps[steps.end - 1].name))
    }
}
