//! The one path by which a fight changes: a command, applied and recorded there and then.

use std::sync::Arc;

use bevy::prelude::*;

use super::components::{Roster, register_components};
use super::schedule::{Stored, TurnSchedule, turn, turn_mut};
use super::{Cast, Command, CreatureId, Dice, DwemthysArray, Edit, Identity, Outcome, Record, Refusal};
use crate::rules::Move;
use crate::scenario::Scenario;
use crate::text::grouped;

/// Keeps a save's replay short, since an edit can take time in step with the array.
pub(crate) const MAX_EDITS: usize = 1_000;

pub(super) fn start(world: &mut World, scenario: Arc<Scenario>, dice: Dice) {
    if !world.contains_resource::<Stored>() {
        register_components(world);
        TurnSchedule::install(world, &dice);
    }
    if !TurnSchedule::scope(world, |schedule, world| schedule.restore(world, &scenario)) {
        respawn(world, Cast::new(scenario));
    }
    turn_mut(world).reset(dice);
}

fn respawn(world: &mut World, cast: Cast) {
    for entity in world.remove_resource::<Roster>().unwrap_or_default().0 {
        // An edit may have removed it already.
        let _ = world.try_despawn(entity);
    }
    let roles: Vec<u32> = std::iter::once(Identity::HERO_ROLE).chain(cast.array_roles()).collect();
    let identities = || roles.iter().enumerate().map(|(id, &role)| Identity { id: CreatureId(id as u32), role });
    let entities: Vec<Entity> = world.spawn_batch(identities().map(|who| cast.body(who.id, who.role))).collect();
    let (array, turn) =
        (DwemthysArray::new(entities.iter().copied().zip(identities()).skip(1).collect()), turn_mut(world));
    (turn.hero.0, turn.foe) = (entities[0], array.foe());
    world.insert_resource(array);
    world.insert_resource(Roster(entities));
    world.insert_resource(cast);
}

pub(super) fn open_turn(world: &mut World, choice: Move) -> Result<(), Refusal> {
    let turn = turn_mut(world);
    if turn.ledger.next_system.is_none() && turn.ledger.outcome.is_none() {
        turn.open(choice);
        return Ok(());
    }
    finish_turn(world)?;
    if world.resource::<DwemthysArray>().is_empty() {
        return Err(Refusal::AlreadyWon);
    }
    turn_mut(world).open(choice);
    Ok(())
}

/// Runs up to `count` more systems of the open turn, and returns the name of the last.
pub(super) fn run_systems(world: &mut World, count: usize) -> Result<Option<&'static str>, Refusal> {
    let ran = TurnSchedule::scope(world, |schedule, world| {
        let lost = |_| Refusal::Invalid("a fighter has lost its entity or one of its components".into());
        let (name, turn) = (schedule.run(world, count).map_err(lost)?, &mut schedule.turn);
        if name.is_some() && turn.ledger.next_system.is_none() {
            turn.roller.take_fault().map_or(Ok(()), |fault| Err(Refusal::BadRoll(fault)))?;
            turn.close();
        }
        Ok(name)
    });
    if let Err(Refusal::BadRoll(_)) = ran {
        let record = &turn(world).ledger.record;
        replay(world, &record.first(record.len() - 1))?;
    }
    ran
}

pub(super) fn finish_turn(world: &mut World) -> Result<(), Refusal> {
    run_systems(world, usize::MAX).map(drop)
}

pub(super) fn edit(world: &mut World, edit: &Edit) -> Result<(), Refusal> {
    finish_turn(world)?;
    if turn(world).ledger.record.edits() >= MAX_EDITS {
        return Err(Refusal::Invalid(format!("a fight takes at most {} edits", grouped(MAX_EDITS))));
    }
    edit.apply(world).map_err(Refusal::Invalid)?;
    let array = world.resource::<DwemthysArray>();
    let (foe, is_empty) = (array.foe(), array.is_empty());
    let turn = turn_mut(world);
    turn.foe = foe;
    turn.happenings.clear();
    let ledger = &mut turn.ledger;
    ledger.record.push(Command::Edit(Box::new(edit.clone())), 1);
    ledger.outcome = ledger.outcome.filter(|&outcome| outcome == Outcome::Lost || is_empty);
    Ok(())
}

pub(super) fn apply(world: &mut World, command: &Command) -> Result<(), Refusal> {
    match command {
        Command::Play(choice) => open_turn(world, *choice).and_then(|()| finish_turn(world)),
        Command::Edit(change) => edit(world, change),
    }
}

/// Starts the same fight again, on the same dice, and applies `record`.
pub(super) fn replay(world: &mut World, record: &Record) -> Result<(), Refusal> {
    let (scenario, dice) = (world.resource::<Cast>().scenario.clone(), turn(world).ledger.dice.clone());
    start(world, scenario, dice);
    record.commands().try_for_each(|command| apply(world, command))
}
