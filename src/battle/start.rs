//! Puts a fight in a world.

use std::sync::Arc;

use bevy::ecs::archetype::Archetype;
use bevy::prelude::*;

use super::components::register_components;
use super::parts::{OwnParts, StatParts};
use super::schedule::{Stored, TurnSchedule, stored_mut};
use super::turn::Turn;
use super::{AppRng, Cargo, Cast, CreatureId, Dice, DwemthysArray, Foe, Hero, Identity, Roster};
use crate::rules::Side;
use crate::scenario::Scenario;

/// What may have changed the last fight's creatures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    OnlyTurns,
    Anything,
}

pub(super) fn start(world: &mut World, scenario: Arc<Scenario>, dice: Dice, trust: Trust) {
    // An app's systems expect a new fight to have new entities. In a bare world the old ones can serve again.
    let is_same = world
        .get_resource::<Cast>()
        .is_some_and(|cast| Arc::ptr_eq(&cast.scenario, &scenario));
    let is_restored = is_same
        && (trust == Trust::OnlyTurns
            || (!world.contains_resource::<Schedules>() && world.contains_resource::<Stored>()))
        && TurnSchedule::scope(world, |schedule, world| {
            let is_unedited = schedule.turn.ledger.record.edits() == 0;
            schedule.fight += 1;
            schedule.turn.reset(dice.clone());
            is_unedited && schedule.restore(world, trust)
        });
    if !is_restored {
        respawn(world, Cast::new(scenario), &dice);
    }
}

fn respawn(world: &mut World, cast: Cast, dice: &Dice) {
    for entity in world
        .get_resource::<Roster>()
        .map(|roster| roster.0.clone())
        .unwrap_or_default()
    {
        // An edit or an app may have despawned it already.
        let _ = world.try_despawn(entity);
    }
    // First, so that an app's observers of the new components find them.
    world.insert_resource(cast.clone());
    world.insert_resource(AppRng::new(dice));
    if !world.contains_resource::<Stored>() {
        register_components(world);
        TurnSchedule::install(world, Turn::new(&cast, dice));
    }
    let foes: Vec<Identity> = cast
        .array_roles()
        .zip(1..)
        .map(|(role, id)| Identity {
            id: CreatureId(id),
            role,
        })
        .collect();
    let mut entities = Vec::with_capacity(1 + foes.len());
    cast.spawn(
        world,
        Side::Hero,
        std::iter::once(cast.named(Identity::HERO)),
        &mut entities,
    );
    cast.spawn(
        world,
        Side::Array,
        foes.iter().map(|&who| cast.named(who)),
        &mut entities,
    );

    let (array, mut turn) = (
        DwemthysArray::new(entities[1..].iter().copied().zip(foes).collect()),
        Turn::new(&cast, dice),
    );
    turn.fighters[Side::Hero as usize].entity = entities[0];
    turn.face(&array, &cast);
    let schedule = stored_mut(world);
    (schedule.turn, schedule.fight) = (turn, schedule.fight + 1);
    world.insert_resource(array);
    world.insert_resource(Roster(entities));
}

type Label = (&'static Archetype, &'static Name, Has<Hero>, Has<Foe>);

/// Puts the creatures back as they began, unless one has gained or lost a component.
pub(super) fn restore(
    (InMut(turn), In(trust)): (InMut<Turn>, In<Trust>),
    (cast, mut array, mut rng): (Res<Cast>, ResMut<DwemthysArray>, ResMut<AppRng>),
    mut creatures: Query<(&Identity, StatParts, &mut Cargo)>,
    mut own_parts: Query<OwnParts>,
    labels: Query<Label>,
) -> bool {
    // The body, a marker and a name; then the conditions and the traits, and a hero's uses or a foe's place.
    let components = if !turn.rulebook.rule_set.has_conditions {
        9
    } else {
        16
    };
    let touched = if trust == Trust::OnlyTurns {
        array.fallen + 1
    } else {
        usize::MAX
    };
    let hero = (turn.hero().entity, turn.hero().who);
    for &(entity, who) in array.line.iter().take(touched).chain([&hero]) {
        let Ok((&identity, mut stats, mut cargo)) = creatures.get_mut(entity) else {
            return false;
        };
        let is_as_spawned =
            |(archetype, name, is_hero, is_foe): (&Archetype, &Name, bool, bool)| {
                (archetype.component_count(), name.as_str()) == (components, cast.name(who))
                    && (is_hero, is_foe) == (who == hero.1, who != hero.1)
            };
        if identity != who
            || (trust == Trust::Anything && !labels.get(entity).is_ok_and(is_as_spawned))
        {
            return false;
        }
        let role = cast.role(who.role);
        stats.reset(&role.stats);
        if turn.rulebook.rule_set.has_conditions {
            let Ok(mut parts) = own_parts.get_mut(entity) else {
                return false;
            };
            parts.reset(&cast.vitals(who), &role.profile);
        }
        cargo.0.clear();
        cargo.0.extend_from_slice(&role.cargo);
    }
    array.fallen = 0;
    turn.face(&array, &cast);
    *rng = AppRng::new(&turn.ledger.dice);
    trust == Trust::OnlyTurns || array.is_in_order()
}
