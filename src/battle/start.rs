//! Puts a fight in a world.

use std::sync::Arc;

use bevy::prelude::*;

use super::array::DwemthysArray;
use super::cast::{Cast, Roster};
use super::components::{CreatureId, Identity, register_components};
use super::dice::Dice;
use super::restore::PriorChanges;
use super::rng::AppRng;
use super::schedule::{StoredSchedule, TurnSchedule, stored_mut};
use super::turn::Turn;
use crate::rules::Side;
use crate::scenario::Scenario;

pub(super) fn start(
    world: &mut World,
    scenario: Arc<Scenario>,
    dice: Dice,
    prior_changes: PriorChanges,
) {
    let has_reactions = scenario.has_reactions;
    let is_reused = may_reuse_entities(world, &scenario, prior_changes)
        && reuse_entities(world, &dice, prior_changes);
    if !is_reused {
        despawn_creatures(world);
        spawn_fight(world, Cast::new(scenario), &dice);
    }
    if has_reactions {
        TurnSchedule::scope(world, TurnSchedule::pick_intent);
    }
}

fn may_reuse_entities(
    world: &World,
    scenario: &Arc<Scenario>,
    prior_changes: PriorChanges,
) -> bool {
    let cast = world.get_resource::<Cast>();
    if !cast.is_some_and(|cast| Arc::ptr_eq(&cast.scenario, scenario)) {
        return false;
    }
    match prior_changes {
        PriorChanges::OnlyTurns => true,
        // An app's systems expect a new fight to have new entities.
        PriorChanges::Anything => {
            !world.contains_resource::<Schedules>() && world.contains_resource::<StoredSchedule>()
        }
    }
}

/// Returns whether they could all serve again.
fn reuse_entities(world: &mut World, dice: &Dice, prior_changes: PriorChanges) -> bool {
    TurnSchedule::scope(world, |schedule, world| {
        let is_unedited = schedule.turn.ledger.record.edits() == 0;
        schedule.fight += 1;
        schedule.turn.reset(dice.clone());
        is_unedited && schedule.restore(world, prior_changes)
    })
}

fn despawn_creatures(world: &mut World) {
    let Some(roster) = world.get_resource::<Roster>() else {
        return;
    };
    for entity in roster.0.clone() {
        // An edit or an app may have despawned it already.
        let _ = world.try_despawn(entity);
    }
}

fn spawn_fight(world: &mut World, cast: Cast, dice: &Dice) {
    // First, so that an app's observers of the new components find them.
    world.insert_resource(cast.clone());
    world.insert_resource(AppRng::new(dice));
    if !world.contains_resource::<StoredSchedule>() {
        register_components(world);
        TurnSchedule::install(world, Turn::new(&cast, dice));
    }

    let foes: Vec<Identity> = cast
        .array_cast_ids()
        .zip(1..)
        .map(|(cast_id, id)| Identity {
            id: CreatureId(id),
            cast_id,
        })
        .collect();
    let named_hero = std::iter::once(cast.named(Identity::HERO));
    let named_foes = foes.iter().map(|&who| cast.named(who));
    let mut entities = Vec::with_capacity(1 + foes.len());
    cast.spawn(world, Side::Hero, named_hero, &mut entities);
    cast.spawn(world, Side::Array, named_foes, &mut entities);

    let array = DwemthysArray::new(entities[1..].iter().copied().zip(foes).collect());
    let mut turn = Turn::new(&cast, dice);
    turn.sides[Side::Hero as usize].entity = entities[0];
    turn.face(&array, &cast);

    let schedule = stored_mut(world);
    schedule.turn = turn;
    schedule.fight += 1;
    world.insert_resource(array);
    world.insert_resource(Roster(entities));
}
