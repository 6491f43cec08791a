//! Plays a war whose creatures an app's own components have spread over several tables.
//!
//! A tick needs each side in one table. So the war moves to a world of its own, and the creatures'
//! components are copied there before each tick, and back after it.

use bevy::ecs::component::Mutable;
use bevy::prelude::*;

use crate::battle::{
    Bombs, Cargo, Charisma, Cooldowns, Counters, Guard, HoldsGuard, Identity, Intent, Life,
    LootedTriggers, MaxLife, PatternPlace, Poison, Roster, Strength, Stun, Traits, Uses, Weapon,
};
use crate::rules::Side;
use crate::war::census::Census;
use crate::war::components::{ArrayPlace, Position};
use crate::war::lives::Lives;
use crate::war::runner::WarRunner;
use crate::war::setup;
use crate::war::spawning::spawn_known;
use crate::war::state::WarState;
use crate::war::world::War;

/// The war of an app's world, in a world of its own.
pub(super) fn take_over(app: &mut World, runner: &WarRunner) -> War {
    let state = WarState::without_numbers(app, runner);
    let lives = app.remove_resource::<Lives>();
    setup::remove_engine(app);
    let mut world = World::new();
    let runner = runner.prepare_again(&mut world);
    let war = state.restore_prepared(world, runner, lives);
    let mut war = war.expect("the state is of this very war");
    copy_hidden(app, &mut war.world);
    war
}

/// Gives the war what the app has written.
pub(super) fn copy_in(app: &mut World, war: &mut World) {
    despawn_those_missing(app, war);
    copy_writable(app, war);
}

/// Shows the app what the war has come to.
pub(super) fn copy_out(war: &mut World, app: &mut World) {
    despawn_those_missing(war, app);
    spawn_newcomers(war, app);
    copy_writable(war, app);
    copy_hidden(war, app);
    app.insert_resource(*war.resource::<Census>());
}

fn copy_writable(from: &mut World, to: &mut World) {
    copy::<Position>(from, to);
    copy::<ArrayPlace>(from, to);
    copy::<Life>(from, to);
    copy::<Strength>(from, to);
    copy::<Charisma>(from, to);
    copy::<Weapon>(from, to);
    copy::<Bombs>(from, to);
    copy::<MaxLife>(from, to);
    copy::<Guard>(from, to);
    copy::<Poison>(from, to);
    copy::<Stun>(from, to);
}

/// Those that an app can't name, or whose values no tick reads from them.
fn copy_hidden(from: &mut World, to: &mut World) {
    copy::<Identity>(from, to);
    copy::<Cargo>(from, to);
    copy::<Counters>(from, to);
    copy::<Traits>(from, to);
    copy::<Uses>(from, to);
    copy::<PatternPlace>(from, to);
    copy::<Cooldowns>(from, to);
    copy::<HoldsGuard>(from, to);
    copy::<Intent>(from, to);
    copy::<LootedTriggers>(from, to);
}

fn copy<C: Component<Mutability = Mutable> + Clone>(from: &mut World, to: &mut World) {
    let mut values = by_id::<C>(from);
    if values.is_empty() {
        return;
    }
    let mut query = to.query::<&mut C>();
    let roster = std::mem::take(&mut to.resource_mut::<Roster>().0);
    let mut targets = query.query_mut(to);
    for (value, &entity) in values.iter_mut().zip(&roster) {
        if let Some(value) = value.take()
            && let Ok(mut target) = targets.get_mut(entity)
        {
            *target.bypass_change_detection() = value;
        }
    }
    to.resource_mut::<Roster>().0 = roster;
}

/// One component of each creature on the field. It may stop short of the last ids.
fn by_id<C: Component + Clone>(world: &mut World) -> Vec<Option<C>> {
    let mut creatures = world.query_filtered::<(Entity, &Identity, &C), With<Position>>();
    let roster = &world.resource::<Roster>().0;
    let mut values = Vec::new();
    creatures.iter(world).for_each(|(entity, who, value)| {
        let id = who.id.0 as usize;
        // An app may have made a copy of a creature.
        if roster.get(id) == Some(&entity) {
            if values.is_empty() {
                values.resize(roster.len(), None);
            }
            values[id] = Some(value.clone());
        }
    });
    values
}

/// Despawns in `to` those who are no longer on the field in `from`.
fn despawn_those_missing(from: &mut World, to: &mut World) {
    let is_there = by_id::<Position>(from);
    for (id, position) in by_id::<Position>(to).into_iter().enumerate() {
        if position.is_some() && is_there.get(id).is_none_or(Option::is_none) {
            let entity = to.resource::<Roster>().0[id];
            // An app's observer of an earlier despawn may have done so already.
            let _ = to.try_despawn(entity);
        }
    }
}

fn spawn_newcomers(war: &World, app: &mut World) {
    let roster = &war.resource::<Roster>().0;
    let known = app.resource::<Roster>().0.len();
    if known == roster.len() {
        return;
    }
    app.resource_mut::<Roster>()
        .0
        .resize(roster.len(), Entity::PLACEHOLDER);

    let newcomers = roster[known..]
        .iter()
        .filter_map(|&entity| war.get_entity(entity).ok());
    let newcomers = newcomers.map(|creature| {
        let (&who, &position) = creature.components::<(&Identity, &Position)>();
        (who, position)
    });
    for side in Side::BOTH {
        let of_side: Vec<_> = newcomers
            .clone()
            .filter(|(who, _)| who.side() == side)
            .collect();
        spawn_known(app, side, &of_side);
    }
}
