//! The one path by which a fight changes: a command, applied and recorded there and then.

use std::sync::Arc;

use bevy::prelude::*;

use super::components::{Roster, register_components, write_body};
use super::systems::Turn;
use super::{Cast, Command, CreatureId, Dice, DwemthysArray, Edit, Identity, Outcome, Record, Refusal};
use crate::input::grouped;
use crate::rules::Move;
use crate::scenario::Scenario;

/// Keeps a save's replay short, since an edit can take time in step with the array.
pub(crate) const MAX_EDITS: usize = 1_000;

pub(super) fn start(world: &mut World, scenario: Arc<Scenario>, dice: Dice) {
    let is_reusable = match world.get_resource::<Turn>() {
        Some(turn) => turn.ledger.record.edits() == 0 && Arc::ptr_eq(&world.resource::<Cast>().scenario, &scenario),
        None => {
            register_components(world);
            let turn = Turn::new(world, &dice);
            world.insert_resource(turn);
            false
        }
    };
    if is_reusable {
        restore(world)
    } else {
        respawn(world, Cast::new(scenario))
    }
    let (hero, foe) = (world.resource::<Roster>().0[0], world.resource::<DwemthysArray>().foe());
    world.resource_mut::<Turn>().reset(hero, foe, dice);
}

fn respawn(world: &mut World, cast: Cast) {
    for entity in world.remove_resource::<Roster>().unwrap_or_default().0 {
        // An edit may have removed it already.
        let _ = world.try_despawn(entity);
    }
    let roles: Vec<u32> = std::iter::once(Identity::HERO_ROLE).chain(cast.array_roles()).collect();
    let identities = || roles.iter().enumerate().map(|(id, &role)| Identity { id: CreatureId(id as u32), role });
    let entities: Vec<Entity> = world.spawn_batch(identities().map(|who| cast.body(who.id, who.role))).collect();
    world.insert_resource(DwemthysArray::new(entities.iter().copied().zip(identities()).skip(1).collect()));
    world.insert_resource(Roster(entities));
    world.insert_resource(cast);
}

/// Puts back the creatures that play has changed, and visits no other.
fn restore(world: &mut World) {
    let mut array = world.resource_mut::<DwemthysArray>();
    let touched = (std::mem::take(&mut array.fallen) + 1).min(array.line.len());
    for index in 0..=touched {
        let (entity, who) = match index.checked_sub(1) {
            None => world.resource::<Turn>().hero,
            Some(index) => world.resource::<DwemthysArray>().line[index],
        };
        let body = world.resource::<Cast>().body(who.id, who.role);
        write_body(world.entity_mut(entity), body);
    }
}

pub(super) fn open_turn(world: &mut World, choice: Move) -> Result<(), Refusal> {
    let mut turn = world.resource_mut::<Turn>();
    if turn.ledger.next_system.is_none() && turn.ledger.outcome.is_none() {
        turn.open(choice);
        return Ok(());
    }
    finish_turn(world)?;
    if world.resource::<DwemthysArray>().is_empty() {
        return Err(Refusal::AlreadyWon);
    }
    world.resource_mut::<Turn>().open(choice);
    Ok(())
}

/// Runs up to `count` more systems of the open turn, and returns the name of the last.
pub(super) fn run_systems(world: &mut World, count: usize) -> Result<Option<&'static str>, Refusal> {
    let mut turn = world.resource_mut::<Turn>();
    let Some(first) = turn.ledger.next_system else { return Ok(None) };
    let mut systems = std::mem::take(&mut turn.systems);
    let end = systems.len().min(first.saturating_add(count));
    let ran =
        systems[first..end].iter_mut().try_for_each(|(_, system)| system.run_without_applying_deferred((), world));

    let turn = world.resource_mut::<Turn>().into_inner();
    turn.ledger.next_system = (end < systems.len()).then_some(end);
    let name = systems[end - 1].0;
    turn.systems = systems;
    ran.map_err(|_| Refusal::Invalid("a fighter has lost its entity or one of its components".into()))?;
    if turn.ledger.next_system.is_some() {
        return Ok(Some(name));
    }
    if let Some(fault) = turn.cup.take_fault() {
        let before = turn.ledger.record.first(turn.ledger.record.len() - 1);
        replay(world, &before)?;
        return Err(Refusal::BadRoll(fault));
    }
    turn.close();
    Ok(Some(name))
}

pub(super) fn finish_turn(world: &mut World) -> Result<(), Refusal> {
    run_systems(world, usize::MAX).map(drop)
}

pub(super) fn edit(world: &mut World, edit: &Edit) -> Result<(), Refusal> {
    finish_turn(world)?;
    if world.resource::<Turn>().ledger.record.edits() >= MAX_EDITS {
        return Err(Refusal::Invalid(format!("a fight takes at most {} edits", grouped(MAX_EDITS))));
    }
    edit.apply(world).map_err(Refusal::Invalid)?;
    let array = world.resource::<DwemthysArray>();
    let (foe, is_empty) = (array.foe(), array.is_empty());
    let mut turn = world.resource_mut::<Turn>();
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
    let (scenario, dice) = (world.resource::<Cast>().scenario.clone(), world.resource::<Turn>().ledger.dice.clone());
    start(world, scenario, dice);
    record.commands().try_for_each(|command| apply(world, command))
}
