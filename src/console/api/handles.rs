//! The names that a script starts with: `rabbit`, `array`, and each template's key.

use std::sync::Arc;

use bevy::prelude::World;
use rhai::{Dynamic, Engine, EvalContext};

use crate::battle::{Battle, BattleInternals, Identity};
use crate::console::builtins::ScriptError;
use crate::console::describe;
use crate::console::fight::FightListener;
use crate::console::host::ScriptHost;
use crate::rules::Stats;

/// The one template whose key a script can't write bare, since it names the hero.
pub const RABBIT: &str = "Rabbit";

/// The hero or the foe. It reads the world each time, so it is never stale.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CreatureHandle {
    Hero,
    Array,
}

impl CreatureHandle {
    pub fn identity(self, world: &World) -> Identity {
        match self {
            Self::Hero => world.status().hero,
            Self::Array => world.status().foe,
        }
    }

    pub fn stats(self, world: &World) -> Stats {
        match self {
            Self::Hero => world.status().hero_stats,
            Self::Array => world.status().foe_stats,
        }
    }
}

/// A template's key, written bare.
#[derive(Clone)]
pub struct TemplateKey(pub String);

pub fn register<L: FightListener>(engine: &mut Engine, host: &Arc<ScriptHost<L>>) {
    // Scripts see these names through `type_of`.
    engine.register_type_with_name::<CreatureHandle>("fighter");
    engine.register_type_with_name::<TemplateKey>("creature");

    for name in ["to_string", "to_debug"] {
        let describe = with!(host, move |handle: &mut CreatureHandle| {
            let world = &host.fight().world;
            describe::creature(world, handle.identity(world), handle.stats(world))
        });
        engine.register_fn(name, describe);
        engine.register_fn(name, |key: &mut TemplateKey| key.0.clone());
    }

    // Rhai's functions see no outer variable, so these are resolved by name wherever they appear.
    #[expect(
        deprecated,
        reason = "Rhai marks `on_var` as volatile by deprecating it"
    )]
    engine.on_var(with!(host, move |name, index, context| {
        host.watchdog.before_reading(context.scope());
        if is_scripts_own(name, index, &context)? {
            return Ok(None);
        }
        Ok(global_named(name, &host.fight().world))
    }));
}

/// Whether a script has declared the name. Rhai gives an `index` above 0 for one that it has placed.
fn is_scripts_own(name: &str, index: usize, context: &EvalContext) -> Result<bool, ScriptError> {
    let declared = context.scope().get(name);
    // Rhai shares a variable just before a closure takes it. What closures hold escapes the size
    // limits, and can form a cycle.
    if declared.is_some_and(Dynamic::is_shared) {
        let cause = format!("a closure can't capture the variable {name}; pass it as an argument");
        return Err(cause.into());
    }
    Ok(declared.is_some() || index > 0)
}

fn global_named(name: &str, world: &World) -> Option<Dynamic> {
    match name {
        "rabbit" | RABBIT | "hero" => Some(Dynamic::from(CreatureHandle::Hero)),
        "array" => Some(Dynamic::from(CreatureHandle::Array)),
        "life" => Some(i64::from(world.state().hero.life).into()),
        "bombs" => Some(i64::from(world.state().hero.bombs).into()),
        key if world.cast().scenario.catalogue.find(key).is_some() => {
            Some(Dynamic::from(TemplateKey(key.into())))
        }
        _ => None,
    }
}
