//! What scripts can see and do.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::World;
use rhai::{Array, Dynamic, Engine, EvalAltResult, Map};

use super::fight::{Change, Listener};
use super::{Shared, describe};
use crate::battle::{
    Battle, BattleInternals, Command, Dice, DwemthysArray, Edit, Gauge, Identity, Outcome, Roster,
};
use crate::input::{InputError, unknown};
use crate::odds::{Limits, solve};
use crate::rules::{Move, Stat, Stats};
use crate::scenario::{FormulaText, Key, Overrides, Scenario, example_names, level_names};
use crate::strategy::Strategy;
use crate::text::shortened;

pub(super) const HELP: &str = "\
Moves:  ^ boomerang   / sword   % lettuce   * bomb      again (g) repeats the last command
Anything else is Rhai (https://rhai.rs), over the live fight:
  rabbit ^ array            play a turn; also  /  %  *
  play(\"slash\")             play a move by its key; typed alone, a key does the same
  Rabbit / ScubaArgentine   start a fight against that creature alone, with that move
  rabbit.life, array.life   also strength, charisma, weapon, bombs, name, cargo; array.len
  rabbit.guard, array.intent     with a scenario's own rules: conditions, traits, counters, moves
  uses(\"potion\")            how often a move can still be played, or () if there is no limit
  turn(), won(), lost()     the turns played, and how the fight stands
  status()                  both fighters
  odds(), odds(\"bomb\")      the chance of best play or of a strategy: #{lower, upper, best_move}
  undo(), undo(5)           take back turns and edits; the dice stay the same
  restart()                 the same scenario on the next run's dice
  restart(7), restart(\"scuba\"), restart(\"scuba\", 7)      a seed, a built-in scenario, or both
  summon(\"Dragon\", #{life: 50, place: 1})      add a foe; any stat or trait, name, cargo, moves, place
  help, quit";

/// Functions that may be typed bare.
pub(super) const BARE_CALLS: [&str; 8] = [
    "help", "status", "odds", "undo", "restart", "turn", "won", "lost",
];
pub(super) const OTHER_WORDS: [&str; 11] = [
    "rabbit", "hero", "array", "life", "bombs", "summon", "play", "uses", "print", "again", "quit",
];

const ODDS_TIME: Duration = Duration::from_secs(6);

pub(super) fn properties<'a>() -> impl Iterator<Item = &'a str> {
    Stat::ALL
        .map(Stat::name)
        .into_iter()
        .chain(["name", "cargo", "len", "moves", "intent"])
}

/// A live handle: it reads the world each time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Handle {
    Hero,
    Array,
}

/// A creature's key, written bare.
#[derive(Clone)]
pub(super) struct Kind(pub String);

impl Handle {
    fn read(self, world: &World) -> (Identity, Stats) {
        let status = world.status();
        if self == Self::Hero {
            (status.hero, status.hero_stats)
        } else {
            (status.foe, status.foe_stats)
        }
    }

    pub fn describe(self, world: &World) -> String {
        let (who, stats) = self.read(world);
        describe::creature(world, who, stats)
    }
}

type Fallible<T> = Result<T, Box<EvalAltResult>>;

/// Clones the shared fight into a function for Rhai.
macro_rules! with {
    ($shared:ident, $function:expr) => {{
        let $shared = $shared.clone();
        $function
    }};
}

pub(super) fn register<A: Listener>(engine: &mut Engine, shared: &Shared<A>) {
    engine
        .register_type_with_name::<Handle>("fighter")
        .register_type_with_name::<Kind>("creature");
    register_variables(engine, shared);
    register_readers(engine, shared);
    register_moves(engine, shared);
    register_commands(engine, shared);
}

fn register_variables<A: Listener>(engine: &mut Engine, shared: &Shared<A>) {
    // Rhai's functions see no outer variable, so these are resolved by name wherever they appear.
    #[expect(
        deprecated,
        reason = "Rhai marks `on_var` as volatile by deprecating it"
    )]
    engine.on_var(with!(shared, move |name, index, context| {
        match context.scope().get(name) {
            // Rhai shares a variable just before a closure takes it. What closures hold escapes the
            // size limits, and can form a cycle.
            Some(value) if value.is_shared() => {
                return Err(format!(
                    "a closure can't capture the variable {name}; pass it as an argument"
                )
                .into());
            }
            None if index == 0 => {}
            _ => return Ok(None),
        }
        Ok(match name {
            "rabbit" | "Rabbit" | "hero" => Some(Dynamic::from(Handle::Hero)),
            "array" => Some(Dynamic::from(Handle::Array)),
            "life" => Some(i64::from(shared.lock().world.state().hero.life).into()),
            "bombs" => Some(i64::from(shared.lock().world.state().hero.bombs).into()),
            key => shared
                .lock()
                .world
                .cast()
                .scenario
                .catalogue
                .find(key)
                .map(|_| Dynamic::from(Kind(key.into()))),
        })
    }));
}

fn register_readers<A: Listener>(engine: &mut Engine, shared: &Shared<A>) {
    for stat in Stat::ALL {
        engine.register_get(
            stat.name(),
            with!(shared, move |handle: &mut Handle| i64::from(
                handle.read(&shared.lock().world).1[stat]
            )),
        );
    }
    engine.register_get(
        "name",
        with!(shared, move |handle: &mut Handle| {
            let world = &shared.lock().world;
            world.cast().name(handle.read(world).0).to_owned()
        }),
    );
    engine.register_get(
        "cargo",
        with!(shared, move |handle: &mut Handle| -> Array {
            let world = &shared.lock().world;
            describe::cargo(world, handle.read(world).0)
                .into_iter()
                .map(|key| key.to_owned().into())
                .collect()
        }),
    );
    let len = with!(shared, move |handle: &mut Handle| -> Fallible<i64> {
        match handle {
            Handle::Array => Ok(shared.lock().world.resource::<DwemthysArray>().len() as i64),
            Handle::Hero => Err("only array has a len".into()),
        }
    });
    engine
        .register_get("len", len.clone())
        .register_fn("len", len);
    register_own_rules(engine, shared);
    for property in properties() {
        engine.register_set(
            property,
            move |_: &mut Handle, _: Dynamic| -> Fallible<()> {
                Err(format!("{property} is read-only").into())
            },
        );
    }
    for name in ["to_string", "to_debug"] {
        engine.register_fn(
            name,
            with!(shared, move |handle: &mut Handle| handle
                .describe(&shared.lock().world)),
        );
        engine.register_fn(name, |kind: &mut Kind| kind.0.clone());
    }
    engine.register_fn(
        "turn",
        with!(shared, move || shared.lock().world.ledger().record.turns()
            as i64),
    );
    engine.register_fn(
        "won",
        with!(shared, move || shared.lock().world.ledger().outcome
            == Some(Outcome::Won)),
    );
    engine.register_fn(
        "lost",
        with!(shared, move || shared.lock().world.ledger().outcome
            == Some(Outcome::Lost)),
    );
    engine.register_fn("status", with!(shared, move || shared.say_status()));
    engine.register_fn(
        "help",
        with!(shared, move || shared.lock().listener.said(HELP)),
    );
    engine.register_fn("odds", with!(shared, move || odds(&shared, None)));
    engine.register_fn(
        "odds",
        with!(shared, move |strategy: &str| odds(&shared, Some(strategy))),
    );
}

fn register_own_rules<A: Listener>(engine: &mut Engine, shared: &Shared<A>) {
    // Rhai asks an indexer for any property that has no getter, and a file names its own.
    engine.register_indexer_get(with!(shared, move |handle: &mut Handle,
                                                    name: &str|
          -> Fallible<i64> {
        let world = &shared.lock().world;
        let (cast, who) = (world.cast(), handle.read(world).0);
        let value = Gauge::find(cast, who.side(), name)
            .and_then(|gauge| gauge.read(Roster::find(world, who.id)?));
        value.map(i64::from).ok_or_else(|| {
            let own: Vec<String> = Gauge::all(cast, who.side())
                .map(|gauge| gauge.name(cast))
                .collect();
            unknown(
                "property",
                name,
                properties().chain(own.iter().map(String::as_str)),
            )
            .into()
        })
    }));
    engine.register_indexer_set(|_: &mut Handle, name: &str, _: Dynamic| -> Fallible<()> {
        Err(format!("{} is read-only", shortened(name, 60)).into())
    });
    engine.register_get(
        "moves",
        with!(shared, move |handle: &mut Handle| -> Array {
            let world = &shared.lock().world;
            let moves = &world.cast().role(handle.read(world).0.role).profile.moves;
            moves
                .iter()
                .map(|&id| world.cast().rulebook().rule(id).key.clone().into())
                .collect()
        }),
    );
    engine.register_get(
        "intent",
        with!(shared, move |handle: &mut Handle| -> Fallible<String> {
            let world = &shared.lock().world;
            match handle {
                Handle::Array => Ok(world.cast().rulebook().rule(world.intent()).key.clone()),
                Handle::Hero => Err("only array has an intent".into()),
            }
        }),
    );
    engine.register_fn(
        "uses",
        with!(shared, move |key: &str| -> Fallible<Dynamic> {
            let world = &shared.lock().world;
            Ok(world
                .uses_left(find_move(world, key)?)
                .map_or(Dynamic::UNIT, |left| i64::from(left).into()))
        }),
    );
    engine.register_fn(
        "play",
        with!(shared, move |key: &str| -> Fallible<()> {
            let id = find_move(&shared.lock().world, key)?;
            Ok(shared.change(Change::Command(Command::Play(id)))?)
        }),
    );
}

fn find_move(world: &World, key: &str) -> Result<Move, String> {
    let (rulebook, moves) = (world.cast().rulebook(), world.cast().scenario.hero_moves());
    rulebook.find(key).ok_or_else(|| {
        unknown(
            "move",
            key,
            moves.iter().map(|&id| rulebook.rule(id).key.as_str()),
        )
    })
}

fn register_moves<A: Listener>(engine: &mut Engine, shared: &Shared<A>) {
    for choice in Move::ALL {
        let operator = choice.symbol().expect("a built-in move has a symbol");
        let symbol = operator.to_string();
        let play = with!(shared, move |hero: Handle,
                                       key: Option<&str>|
              -> Fallible<()> {
            if hero != Handle::Hero {
                return Err(format!("the hero goes on the left: rabbit {} array", operator).into());
            }
            if let Some(key) = key {
                let mut fight = shared.lock();
                let scenario = fight.world.cast().scenario.against(key).map_err(said)?;
                let (dice, status) = (fight.world.ledger().dice.clone(), fight.world.status());
                if status.turns > 0
                    && status.outcome.is_none()
                    && !std::mem::replace(&mut fight.was_told_of_dropping, true)
                {
                    fight.listener.said(&format!(
                        "A move against a creature's key starts a new fight, so the undecided one is dropped. To go on with a fight, write: rabbit {} array",
                        operator
                    ));
                }
                fight.change(Change::Start(scenario.into(), dice))?;
            }
            Ok(shared.change(Change::Command(Command::Play(choice)))?)
        });
        engine.register_fn(
            &symbol,
            with!(play, move |hero: Handle, foe: Handle| play(
                hero,
                (foe == Handle::Hero).then_some("Rabbit")
            )),
        );
        engine.register_fn(
            &symbol,
            with!(play, move |hero: Handle, kind: Kind| play(
                hero,
                Some(&kind.0)
            )),
        );
        engine.register_fn(&symbol, move |hero: Handle, key: &str| {
            play(hero, Some(key))
        });
    }
}

fn register_commands<A: Listener>(engine: &mut Engine, shared: &Shared<A>) {
    engine.register_fn("undo", with!(shared, move || undo(&shared, 1)));
    engine.register_fn(
        "undo",
        with!(shared, move |count: i64| undo(&shared, count)),
    );
    engine.register_fn(
        "restart",
        with!(shared, move || restart(&shared, None, None)),
    );
    engine.register_fn(
        "restart",
        with!(shared, move |seed: i64| restart(&shared, None, Some(seed))),
    );
    engine.register_fn(
        "restart",
        with!(shared, move |name: &str| restart(&shared, Some(name), None)),
    );
    engine.register_fn(
        "restart",
        with!(shared, move |name: &str, seed: i64| restart(
            &shared,
            Some(name),
            Some(seed)
        )),
    );
    engine.register_fn(
        "summon",
        with!(shared, move |key: Dynamic| summon(
            &shared,
            &key,
            Map::new()
        )),
    );
    engine.register_fn(
        "summon",
        with!(shared, move |key: Dynamic, overrides: Map| summon(
            &shared, &key, overrides
        )),
    );
}

fn said(error: InputError) -> String {
    error.to_string()
}

fn odds<A: Listener>(shared: &Shared<A>, strategy: Option<&str>) -> Fallible<Map> {
    let mut fight = shared.lock();
    fight.marks.hinted = true;
    let strategy = strategy
        .map(|text| Strategy::parse(text, &fight.world.cast().scenario))
        .transpose()
        .map_err(said)?;
    let limits = Limits {
        time: ODDS_TIME.min(shared.watchdog.time_left()),
        tolerance: 1e-5,
        ..Limits::default()
    };
    let (lineup, scenario, stop) = (
        fight.world.lineup(),
        &fight.world.cast().scenario,
        &shared.watchdog.stop,
    );
    stop.warnings().extend(
        strategy
            .iter()
            .flat_map(|strategy| strategy.dead_rules(scenario, &lineup)),
    );
    let solution = solve(&lineup, strategy.as_ref(), &limits, stop);
    let mut odds = Map::from([
        ("lower".into(), solution.chance().lower.into()),
        ("upper".into(), solution.chance().upper.into()),
    ]);
    if let Some(choice) = solution.best_move().filter(|_| strategy.is_none()) {
        odds.insert("best_move".into(), scenario.rulebook().token(choice).into());
    }
    Ok(odds)
}

fn undo<A: Listener>(shared: &Shared<A>, count: i64) -> Fallible<()> {
    let mut fight = shared.lock();
    let record = &fight.world.ledger().record;
    let kept = u64::try_from(count)
        .ok()
        .and_then(|count| record.len().checked_sub(count));
    let kept = record.first(kept.ok_or_else(|| {
        format!(
            "can't undo {count}: the turns and edits so far are {}",
            record.len()
        )
    })?);
    Ok(fight.change(Change::Rewind(kept))?)
}

fn restart<A: Listener>(shared: &Shared<A>, name: Option<&str>, seed: Option<i64>) -> Fallible<()> {
    let mut fight = shared.lock();
    let scenario = match name {
        // Scripts reach no file.
        Some(name) => Arc::new(Scenario::built_in(name).ok_or_else(|| {
            unknown(
                "built-in scenario",
                name,
                example_names().into_iter().chain(level_names()),
            )
        })?),
        None => fight.world.cast().scenario.clone(),
    };
    let dice = match (seed, fight.world.ledger().dice.clone()) {
        (Some(seed), _) => Dice::Seeded {
            seed: seed.try_into().map_err(|_| "a seed can't be negative")?,
            run: 0,
        },
        (None, Dice::Seeded { seed, run }) if name.is_none() => Dice::Seeded {
            seed,
            run: run.wrapping_add(1),
        },
        (None, dice) => dice,
    };
    Ok(fight.change(Change::Start(scenario, dice))?)
}

fn summon<A: Listener>(shared: &Shared<A>, key: &Dynamic, overrides: Map) -> Fallible<()> {
    let key = match (
        key.clone().try_cast::<Kind>(),
        key.clone().try_cast::<Handle>(),
    ) {
        (Some(Kind(key)), _) => key,
        (_, Some(Handle::Hero)) => "Rabbit".into(),
        _ => key
            .clone()
            .into_string()
            .map_err(|found| format!("summon takes a creature's key, not a {found}"))?,
    };
    let mut traits = Overrides::default();
    let mut place = shared.lock().world.resource::<DwemthysArray>().len() + 1;
    let own = shared.lock().world.cast().rulebook().traits.clone();
    let keys = |list: Dynamic| {
        Some(
            list.into_array()
                .ok()?
                .iter()
                .map(|key| Key::new(&key.to_string()))
                .collect(),
        )
    };
    for (name, value) in overrides {
        let number = value
            .as_int()
            .map_err(|_| format!("{name} must be a whole number"));
        match (name.as_str(), Stat::parse(&name)) {
            (_, Some(stat)) => traits.set(stat, stat.check(number?)?),
            ("place", _) => place = number?.try_into().unwrap_or(0),
            ("name", _) => {
                traits.name = Some(value.into_string().map_err(|_| "name must be text")?)
            }
            ("cargo", _) => {
                traits.cargo = Some(keys(value).ok_or("cargo must be a list of items")?)
            }
            ("moves", _) => {
                traits.moves = Some(keys(value).ok_or("moves must be a list of moves")?)
            }
            ("max_life", _) => traits.max_life = Some(Stat::Life.check(number?)?),
            _ if own.contains(&name.to_string()) => {
                traits.set_trait(Key::new(&name), FormulaText::new(value))
            }
            _ => {
                let others = ["name", "cargo", "place", "moves", "max_life"];
                let known = Stat::ALL
                    .map(Stat::name)
                    .into_iter()
                    .chain(others)
                    .chain(own.iter().map(String::as_str));
                return Err(unknown("key", &name, known).into());
            }
        }
    }
    let edit = Edit::Summon {
        template: Key::new(&key),
        traits,
        place,
    };
    Ok(shared.change(Change::Command(Command::Edit(Box::new(edit))))?)
}
