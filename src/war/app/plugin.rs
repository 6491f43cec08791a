//! What an app calls: the plugin, the phases, and the methods of its world.

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;

use super::hosted::HostedWar;
use super::messages::{Fell, Fled, Routed, WarEnded, WarOutcome};
use crate::battle::DwemthysArray;
use crate::input::InputError;
use crate::war::plan::Plan;

/// Lets an app's systems hear a war's messages. The app starts and ticks it, by [`WarWorld`].
pub struct WarPlugin;

impl Plugin for WarPlugin {
    fn build(&self, app: &mut App) {
        app.add_message::<Fell>()
            .add_message::<Fled>()
            .add_message::<Routed>()
            .add_message::<WarEnded>();
    }
}

/// Schedules that run in each tick, and take any system through `add_systems`.
///
/// What they write to the creatures' components counts as soon as the phase ends. A creature whose
/// [`Life`](crate::battle::Life) is then 0 or less is buried.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarPhase {
    /// Before anyone arrives or moves.
    Start,
    /// After the dead are buried and the tick is counted, in the last tick too.
    End,
}

/// Holds a war in any [`World`]. It is the same war as a [`War`](crate::war::War) of that plan.
pub trait WarWorld {
    /// Puts both sides on the field, in place of any earlier war. It refuses the plans that
    /// [`War::muster`](crate::war::War::muster) does, and a world that holds a duel.
    fn start_war(&mut self, plan: &Plan) -> Result<(), InputError>;

    /// Plays one tick with its phases, unless there is no war or it is over.
    fn tick_war(&mut self);

    /// Whether there is no war, or it is over.
    fn is_war_over(&self) -> bool;

    /// As [`War::checksum`](crate::war::War::checksum), if there is a war.
    fn war_checksum(&self) -> Option<u64>;

    /// Despawns the war's creatures, and removes its resources.
    fn end_war(&mut self);
}

impl WarWorld for World {
    fn start_war(&mut self, plan: &Plan) -> Result<(), InputError> {
        if self.contains_resource::<DwemthysArray>() {
            return Err(InputError::new(
                "this world holds a duel; give the war a world of its own",
            ));
        }
        // A plan that is refused leaves the earlier war as it was.
        plan.with_regiment_strategies()?.armies()?;
        self.end_war();

        let hosted = HostedWar::start(self, plan).inspect_err(|_| HostedWar::clear(self))?;
        self.insert_resource(hosted);
        Ok(())
    }

    fn tick_war(&mut self) {
        if self.is_war_over() {
            return;
        }
        let schedules = self.get_resource::<Schedules>();
        let is_used = |phase| schedules.is_some_and(|schedules| schedules.contains(phase));
        let [has_start, has_end] = [WarPhase::Start, WarPhase::End].map(is_used);

        if has_start {
            run_phase(self, WarPhase::Start);
        }
        with_war(self, |war, world| war.tick(world, has_start || has_end));
        if has_end {
            run_phase(self, WarPhase::End);
        }
        with_war(self, HostedWar::finish_tick);
    }

    fn is_war_over(&self) -> bool {
        let outcome = self.get_resource::<WarOutcome>();
        // Starting a duel despawns a war's creatures.
        outcome.is_none_or(|outcome| outcome.is_over) || self.contains_resource::<DwemthysArray>()
    }

    fn war_checksum(&self) -> Option<u64> {
        Some(self.get_resource::<HostedWar>()?.checksum(self))
    }

    fn end_war(&mut self) {
        if self.remove_resource::<HostedWar>().is_some()
            && !self.contains_resource::<DwemthysArray>()
        {
            HostedWar::clear(self);
        }
    }
}

fn run_phase(world: &mut World, phase: WarPhase) {
    if !world.contains_resource::<HostedWar>() {
        return;
    }
    with_war(world, HostedWar::begin_phase);
    // An earlier phase may have removed it.
    let _ = world.try_run_schedule(phase);
    with_war(world, HostedWar::end_phase);
}

/// The war stays in the world during a phase, whose systems may end it or start another.
fn with_war(world: &mut World, work: impl FnOnce(&mut HostedWar, &mut World)) {
    if !world.contains_resource::<DwemthysArray>() {
        world.try_resource_scope(|world, mut war: Mut<HostedWar>| work(&mut war, world));
    }
}
