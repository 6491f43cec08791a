//! The functions that change the fight without a turn: `undo`, `restart` and `summon`.

use std::sync::Arc;

use rhai::{Dynamic, Engine, Map};

use super::handles::{CreatureHandle, RABBIT, TemplateKey};
use crate::battle::{BattleInternals, Command, Dice, DwemthysArray, Edit};
use crate::console::builtins::ScriptError;
use crate::console::fight::{FightChange, FightListener};
use crate::console::host::ScriptHost;
use crate::input::unknown;
use crate::rules::Stat;
use crate::scenario::{FormulaText, Key, Overrides, Scenario, built_in_names};

pub fn register<L: FightListener>(engine: &mut Engine, host: &Arc<ScriptHost<L>>) {
    engine.register_fn("undo", with!(host, move || host.undo(1)));
    engine.register_fn("undo", with!(host, move |count: i64| host.undo(count)));

    let next_run = with!(host, move || host.restart(None, None));
    let by_seed = with!(host, move |seed: i64| host.restart(None, Some(seed)));
    let by_name = with!(host, move |name: &str| host.restart(Some(name), None));
    let by_both = with!(host, move |name: &str, seed: i64| {
        host.restart(Some(name), Some(seed))
    });
    engine
        .register_fn("restart", next_run)
        .register_fn("restart", by_seed)
        .register_fn("restart", by_name)
        .register_fn("restart", by_both);

    let plain = with!(host, move |key: Dynamic| host.summon(key, Map::new()));
    let changed = with!(host, move |key: Dynamic, map: Map| host.summon(key, map));
    engine.register_fn("summon", plain);
    engine.register_fn("summon", changed);
}

impl<L: FightListener> ScriptHost<L> {
    fn undo(&self, count: i64) -> Result<(), ScriptError> {
        let mut fight = self.fight();
        let record = &fight.world.ledger().record;
        let commands = record.len();
        let kept = match u64::try_from(count) {
            Ok(count) if count <= commands => record.first(commands - count),
            _ => {
                let cause =
                    format!("can't undo {count}: the turns and edits so far are {commands}");
                return Err(cause.into());
            }
        };
        Ok(fight.change(FightChange::Rewind(kept))?)
    }

    fn restart(&self, name: Option<&str>, seed: Option<i64>) -> Result<(), ScriptError> {
        let mut fight = self.fight();
        let scenario = match name {
            Some(name) => Arc::new(built_in_scenario(name)?),
            None => fight.world.cast().scenario.clone(),
        };

        let mut dice = fight.world.ledger().dice.clone();
        if let Some(seed) = seed {
            let seed = seed.try_into().map_err(|_| "a seed can't be negative")?;
            dice = Dice::Seeded { seed, run: 0 };
        } else if name.is_none()
            && let Dice::Seeded { run, .. } = &mut dice
        {
            *run = run.wrapping_add(1);
        }
        Ok(fight.change(FightChange::Start(scenario, dice))?)
    }

    fn summon(&self, template: Dynamic, changes: Map) -> Result<(), ScriptError> {
        let template = template_key(template)?;
        let mut fight = self.fight();
        let trait_keys = &fight.world.cast().rulebook().traits;

        let mut place = fight.world.resource::<DwemthysArray>().len() + 1;
        let mut overrides = Overrides::default();
        for (name, value) in changes {
            if name == "place" {
                // The fight refuses place 0, and says which places there are.
                place = integer(&name, &value)?.try_into().unwrap_or(0);
            } else {
                set_override(&mut overrides, &name, value, trait_keys)?;
            }
        }

        let edit = Edit::Summon {
            template,
            traits: Box::new(overrides),
            place,
        };
        Ok(fight.change(FightChange::Command(Command::Edit(Box::new(edit))))?)
    }
}

/// Scripts reach no file.
fn built_in_scenario(name: &str) -> Result<Scenario, String> {
    Scenario::built_in(name).ok_or_else(|| unknown("built-in scenario", name, built_in_names()))
}

fn template_key(value: Dynamic) -> Result<Key, String> {
    if let Some(TemplateKey(key)) = value.clone().try_cast() {
        return Ok(Key::new(&key));
    }
    if let Some(CreatureHandle::Hero) = value.clone().try_cast() {
        return Ok(Key::new(RABBIT));
    }
    match value.into_string() {
        Ok(key) => Ok(Key::new(&key)),
        Err(found) => Err(format!("summon takes a creature's key, not a {found}")),
    }
}

fn set_override(
    overrides: &mut Overrides,
    name: &str,
    value: Dynamic,
    trait_keys: &[String],
) -> Result<(), ScriptError> {
    if let Some(stat) = Stat::parse(name) {
        overrides.set(stat, stat.check(integer(name, &value)?)?);
        return Ok(());
    }
    match name {
        "name" => overrides.name = Some(value.into_string().map_err(|_| "name must be text")?),
        "cargo" => overrides.cargo = Some(keys(value, "cargo must be a list of items")?),
        "moves" => overrides.moves = Some(keys(value, "moves must be a list of moves")?),
        "max_life" => overrides.max_life = Some(Stat::Life.check(integer(name, &value)?)?),
        _ if trait_keys.iter().any(|key| key == name) => {
            overrides.set_trait(Key::new(name), FormulaText::new(value));
        }
        "triggers" => {
            overrides.triggers = Some(keys(value, "triggers must be a list of triggers")?)
        }
        "strategy" => {
            let text = value.into_string().map_err(|_| "strategy must be text")?;
            overrides.strategy = Some(FormulaText::new(text));
        }
        _ => {
            let mut known = Stat::ALL.map(Stat::name).to_vec();
            known.extend([
                "name", "cargo", "place", "moves", "max_life", "triggers", "strategy",
            ]);
            known.extend(trait_keys.iter().map(String::as_str));
            return Err(unknown("key", name, known).into());
        }
    }
    Ok(())
}

fn integer(name: &str, value: &Dynamic) -> Result<i64, String> {
    value
        .as_int()
        .map_err(|_| format!("{name} must be a whole number"))
}

fn keys(list: Dynamic, refusal: &str) -> Result<Vec<Key>, ScriptError> {
    let list = list.into_array().map_err(|_| refusal)?;
    Ok(list.iter().map(|key| Key::new(&key.to_string())).collect())
}
