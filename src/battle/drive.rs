//! The one path by which a fight changes: a command, applied and recorded there and then.

use std::sync::Arc;

use bevy::ecs::system::BoxedSystem;
use bevy::prelude::*;

use super::components::{Roster, register_components};
use super::dice::Cup;
use super::systems::{self, Turn};
use super::{
    Cast, Command, CreatureId, Dice, DwemthysArray, Edit, Happening, Identity, Ledger, Life, Outcome, Record, Refusal,
};
use crate::input::grouped;
use crate::rules::{Move, Side};
use crate::scenario::Scenario;

/// Keeps a save's replay short, since an edit can take time in step with the array.
pub(crate) const MAX_EDITS: usize = 1_000;

/// The systems of a turn, ready to run.
#[derive(Resource)]
struct TurnSystems(Vec<(&'static str, BoxedSystem)>);

pub(super) fn start(world: &mut World, scenario: Arc<Scenario>, dice: Dice) {
    if !world.contains_resource::<TurnSystems>() {
        register_components(world);
        let mut systems = Vec::from(systems::in_order());
        for (_, system) in &mut systems {
            system.initialize(world);
        }
        world.insert_resource(TurnSystems(systems));
    }
    let is_reusable = world.get_resource::<Cast>().is_some_and(|cast| Arc::ptr_eq(&cast.scenario, &scenario))
        && world.resource::<Ledger>().record.edits() == 0;
    if is_reusable {
        restore(world)
    } else {
        respawn(world, Cast::new(scenario))
    }

    let hero = (world.resource::<Roster>().0[0], Identity { id: CreatureId::HERO, role: Identity::HERO_ROLE });
    let foe = world.resource::<DwemthysArray>().foe();
    // The buffers of the last fight serve again, so that a run of a simulation allocates nothing.
    let mut happenings = world
        .get_resource_mut::<Turn>()
        .map_or_else(|| Vec::with_capacity(16), |mut turn| std::mem::take(&mut turn.happenings));
    let mut record =
        world.get_resource_mut::<Ledger>().map(|mut ledger| std::mem::take(&mut ledger.record)).unwrap_or_default();
    happenings.clear();
    record.clear();
    world.insert_resource(Turn::new(hero, foe, Cup::new(&dice), happenings));
    world.insert_resource(Ledger { dice, record, trace: 0, outcome: None, next_system: None });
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
        world.entity_mut(entity).insert(body);
    }
}

pub(super) fn open_turn(world: &mut World, choice: Move) -> Result<(), Refusal> {
    finish_turn(world)?;
    if world.resource::<DwemthysArray>().is_empty() {
        return Err(Refusal::AlreadyWon);
    }
    world.resource_mut::<Turn>().open(choice);
    let mut ledger = world.resource_mut::<Ledger>();
    ledger.record.push(Command::Play(choice), 1);
    ledger.next_system = Some(0);
    Ok(())
}

/// Runs up to `count` more systems of the open turn, and returns the name of the last.
pub(super) fn run_systems(world: &mut World, count: usize) -> Result<Option<&'static str>, Refusal> {
    let Some(first) = world.resource::<Ledger>().next_system else { return Ok(None) };
    let mut systems = std::mem::take(&mut world.resource_mut::<TurnSystems>().0);
    let end = systems.len().min(first.saturating_add(count));
    let ran =
        systems[first..end].iter_mut().try_for_each(|(_, system)| system.run_without_applying_deferred((), world));
    let (name, is_done) = (systems[end - 1].0, end == systems.len());
    world.resource_mut::<TurnSystems>().0 = systems;
    ran.map_err(|_| Refusal::Invalid("a fighter has lost its entity or one of its components".into()))?;
    if is_done {
        close_turn(world)?;
    } else {
        world.resource_mut::<Ledger>().next_system = Some(end);
    }
    Ok(Some(name))
}

pub(super) fn finish_turn(world: &mut World) -> Result<(), Refusal> {
    run_systems(world, usize::MAX).map(drop)
}

fn close_turn(world: &mut World) -> Result<(), Refusal> {
    let mut turn = world.resource_mut::<Turn>();
    if let Some(fault) = turn.cup.take_fault() {
        let record = &world.resource::<Ledger>().record;
        replay(world, &record.first(record.len() - 1))?;
        return Err(Refusal::BadRoll(fault));
    }
    let (hero, foe) = (turn.hero.0, turn.foe.0);
    let outcome = match turn.happenings.last() {
        Some(Happening::Died(who)) if who.side() == Side::Hero => Some(Outcome::Lost),
        Some(Happening::Won) => Some(Outcome::Won),
        _ => None,
    };
    let life = |entity| u64::from(world.get::<Life>(entity).map_or(0, |life| life.0.cast_unsigned()));
    let lives = life(hero) << 32 | life(foe);
    let mut ledger = world.resource_mut::<Ledger>();
    ledger.trace = (ledger.trace.rotate_left(23) ^ lives).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ledger.outcome = ledger.outcome.or(outcome);
    ledger.next_system = None;
    Ok(())
}

pub(super) fn edit(world: &mut World, edit: &Edit) -> Result<(), Refusal> {
    finish_turn(world)?;
    if world.resource::<Ledger>().record.edits() >= MAX_EDITS {
        return Err(Refusal::Invalid(format!("a fight takes at most {} edits", grouped(MAX_EDITS))));
    }
    edit.apply(world).map_err(Refusal::Invalid)?;
    let array = world.resource::<DwemthysArray>();
    let (foe, is_empty) = (array.foe(), array.is_empty());
    let mut turn = world.resource_mut::<Turn>();
    turn.foe = foe;
    turn.happenings.clear();
    let mut ledger = world.resource_mut::<Ledger>();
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
    let (scenario, dice) = (world.resource::<Cast>().scenario.clone(), world.resource::<Ledger>().dice.clone());
    start(world, scenario, dice);
    record.commands().try_for_each(|command| apply(world, command))
}
