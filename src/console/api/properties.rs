//! The properties of `rabbit` and `array`, which are all read-only.

use std::sync::Arc;

use bevy::prelude::World;
use rhai::{Array, Dynamic, Engine};

use super::handles::CreatureHandle;
use crate::battle::{BattleInternals, DwemthysArray, Gauge, Roster};
use crate::console::builtins::ScriptError;
use crate::console::describe;
use crate::console::fight::FightListener;
use crate::console::host::ScriptHost;
use crate::console::words::properties;
use crate::input::unknown;
use crate::rules::Stat;
use crate::text::shortened;

type PropertyReader = fn(CreatureHandle, &World) -> Result<Dynamic, ScriptError>;

pub fn register<L: FightListener>(engine: &mut Engine, host: &Arc<ScriptHost<L>>) {
    for stat in Stat::ALL {
        let getter = with!(host, move |handle: &mut CreatureHandle| {
            i64::from(handle.stats(&host.fight().world)[stat])
        });
        engine.register_get(stat.name(), getter);
    }

    let getter = |read: PropertyReader| {
        with!(host, move |handle: &mut CreatureHandle| {
            read(*handle, &host.fight().world)
        })
    };
    engine
        .register_get("name", getter(name))
        .register_get("cargo", getter(cargo))
        .register_get("moves", getter(moves))
        .register_get("intent", getter(intent))
        .register_get("len", getter(len))
        .register_fn("len", getter(len));

    // Rhai asks an indexer for any property that has no getter, and a file names its own.
    let indexer = with!(host, move |handle: &mut CreatureHandle, name: &str| {
        gauge(*handle, name, &host.fight().world)
    });
    engine.register_indexer_get(indexer);

    for name in properties() {
        engine.register_set(name, move |_: &mut CreatureHandle, _: Dynamic| {
            read_only(name)
        });
    }
    engine.register_indexer_set(|_: &mut CreatureHandle, name: &str, _: Dynamic| read_only(name));
}

fn read_only(property: &str) -> Result<(), ScriptError> {
    Err(format!("{} is read-only", shortened(property, 60)).into())
}

fn name(handle: CreatureHandle, world: &World) -> Result<Dynamic, ScriptError> {
    Ok(world.cast().name(handle.identity(world)).into())
}

fn cargo(handle: CreatureHandle, world: &World) -> Result<Dynamic, ScriptError> {
    let keys = describe::cargo(world, handle.identity(world));
    let keys: Array = keys.into_iter().map(Into::into).collect();
    Ok(keys.into())
}

fn moves(handle: CreatureHandle, world: &World) -> Result<Dynamic, ScriptError> {
    let cast = world.cast();
    let moves = &cast.creature(handle.identity(world).cast_id).profile.moves;
    let key_of = |&choice| cast.rulebook().rule(choice).key.clone().into();
    let keys: Array = moves.iter().map(key_of).collect();
    Ok(keys.into())
}

fn intent(handle: CreatureHandle, world: &World) -> Result<Dynamic, ScriptError> {
    if handle != CreatureHandle::Array {
        return Err("only array has an intent".into());
    }
    let rule = world.cast().rulebook().rule(world.intent());
    Ok(rule.key.clone().into())
}

fn len(handle: CreatureHandle, world: &World) -> Result<Dynamic, ScriptError> {
    if handle != CreatureHandle::Array {
        return Err("only array has a len".into());
    }
    let standing = world.resource::<DwemthysArray>().len();
    Ok((standing as i64).into())
}

/// A condition, a trait or a counter.
fn gauge(handle: CreatureHandle, name: &str, world: &World) -> Result<i64, ScriptError> {
    let cast = world.cast();
    let identity = handle.identity(world);
    if let Some(gauge) = Gauge::find(cast, identity.side(), name)
        && let Some(creature) = Roster::find(world, identity.id)
        && let Some(value) = gauge.read(creature)
    {
        return Ok(value.into());
    }

    let gauges = Gauge::all(cast, identity.side());
    let gauge_names: Vec<String> = gauges.map(|gauge| gauge.name(cast)).collect();
    let known = properties().chain(gauge_names.iter().map(String::as_str));
    Err(unknown("property", name, known).into())
}
