//! Plays a turn one system at a time, and notes what each changed.

use bevy::prelude::{Resource, World};

use crate::battle::{Battle, BattleInternals, Gauge, Identity, Refusal, Roster, read_stats};
use crate::gui::screens::fight::state::CurrentDuel;
use crate::rules::{Move, Stat};
use crate::text::shortened;

/// Of each system's.
const HAPPENINGS_KEPT: usize = 6;

#[derive(Resource, Default)]
pub struct Stepper {
    /// Those that have run in the last turn that was stepped through.
    pub systems: Vec<SteppedSystem>,
}

pub struct SteppedSystem {
    pub name: &'static str,
    /// In words, one a line.
    pub changes: Vec<String>,
}

impl Stepper {
    /// Opens a turn, and runs its first system.
    pub fn begin_turn(
        &mut self,
        world: &mut World,
        duel: &mut CurrentDuel,
        choice: Move,
    ) -> Result<(), Refusal> {
        self.systems.clear();
        duel.open_turn(world, choice)?;
        self.step(world, duel)
    }

    /// Runs what is left of any open turn.
    pub fn finish_turn(
        &mut self,
        world: &mut World,
        duel: &mut CurrentDuel,
    ) -> Result<(), Refusal> {
        while duel.is_mid_turn() {
            self.step(world, duel)?;
        }
        Ok(())
    }

    pub fn step(&mut self, world: &mut World, duel: &mut CurrentDuel) -> Result<(), Refusal> {
        let status = world.status();
        let hero_before = named_numbers(world, status.hero);
        let foe_before = named_numbers(world, status.foe);
        let happenings_before = world.happenings().len();

        let Some(name) = duel.step_system(world)? else {
            return Ok(());
        };

        let mut changes = describe_changes(world, status.hero, hero_before);
        changes.extend(describe_changes(world, status.foe, foe_before));
        let new_happenings = &world.happenings()[happenings_before..];
        for happening in new_happenings.iter().take(HAPPENINGS_KEPT) {
            changes.push(shortened(&happening.line(world.cast()), 80));
        }
        self.systems.push(SteppedSystem { name, changes });
        Ok(())
    }
}

/// Each of a creature's stats and gauges. One that has been despawned has none.
fn named_numbers(world: &World, who: Identity) -> Vec<(String, i32)> {
    let Some(creature) = Roster::find(world, who.id) else {
        return Vec::new();
    };

    let mut numbers = Vec::new();
    let stats = read_stats(creature);
    for stat in Stat::ALL {
        numbers.push((stat.name().into(), stats[stat]));
    }
    let cast = world.cast();
    for gauge in Gauge::all(cast, who.side()) {
        if let Some(value) = gauge.read(creature) {
            numbers.push((gauge.name(cast), value));
        }
    }
    numbers
}

fn describe_changes(world: &World, who: Identity, before: Vec<(String, i32)>) -> Vec<String> {
    let creature = shortened(world.cast().name(who), 24);
    before
        .into_iter()
        .zip(named_numbers(world, who))
        .filter(|(old, new)| old != new)
        .map(|((number, old), (_, new))| format!("{creature} {number}: {old} → {new}"))
        .collect()
}
