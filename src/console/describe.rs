//! A fight in words.

use bevy::prelude::World;

use crate::battle::{Battle, BattleInternals, Cargo, Gauge, Identity, Outcome, Roster};
use crate::rules::{Move, Side, Stats};
use crate::text::{grouped, plural, shortened};

const LIFE_BAR_WIDTH: usize = 20;

/// The hero, the foe, and how the fight stands.
pub(crate) fn status(world: &World) -> String {
    let status = world.status();
    let hero = creature(world, status.hero, status.hero_stats);
    let foe = creature(world, status.foe, status.foe_stats);
    let turns = plural(status.turns, "turn");
    format!("  {hero}\n  {foe}\n  After {turns}, {}.", standing(world))
}

fn standing(world: &World) -> String {
    let status = world.status();
    if status.standing == 0 {
        return match status.outcome {
            Some(Outcome::Lost) => "the array is empty, though the hero died on the way".into(),
            _ => "the fight is won".into(),
        };
    }

    let foes = plural(status.standing, "foe");
    let rulebook = world.cast().rulebook();
    if status.hero_stats.life < 1 {
        let remedies = if world.can_play(Move::Lettuce) {
            "lettuce, undo or restart"
        } else {
            "undo or restart"
        };
        format!("the hero is dead, with {foes} left (try {remedies})")
    } else if rulebook.rule_set.has_move_lists {
        let intent = &rulebook.rule(world.intent()).key;
        format!("{foes} left. Its next move is {intent}")
    } else {
        format!("{foes} left")
    }
}

/// The hero's moves as they are typed, each with its uses if they are limited, and any wait.
pub(crate) fn moves(world: &World) -> String {
    let scenario = &world.cast().scenario;
    let describe = |&choice: &Move| {
        if let Some(symbol) = choice.symbol() {
            return format!("{symbol} {choice}");
        }
        let key = &scenario.rulebook().rule(choice).key;
        let mut notes = Vec::new();
        if let Some(uses) = world.uses_left(choice) {
            notes.push(format!("{} left", grouped(uses)));
        }
        if let turns @ 1.. = world.cooling_for(choice) {
            notes.push(format!("ready in {}", plural(turns, "turn")));
        }
        if notes.is_empty() {
            return key.clone();
        }
        format!("{key} ({})", notes.join(", "))
    };
    let moves: Vec<String> = scenario.hero_moves().iter().map(describe).collect();
    moves.join(", ")
}

/// One line on a creature.
pub(super) fn creature(world: &World, identity: Identity, stats: Stats) -> String {
    let cast = world.cast();
    let at_start = cast.creature(identity.cast_id);

    let dead = if stats.life < 1 { " (dead)" } else { "" };
    let mut parts = vec![format!("life {}{dead}", grouped(stats.life))];
    if at_start.profile.has_built_in() {
        parts.push(format!("strength {}", grouped(stats.strength)));
        parts.push(format!("charisma {}", grouped(stats.charisma)));
        parts.push(match identity.side() {
            Side::Hero => format!("bombs {}", grouped(stats.bombs)),
            Side::Array => format!("weapon {}", grouped(stats.weapon)),
        });
    }
    parts.extend(gauges(world, identity));
    let cargo = cargo(world, identity);
    if !cargo.is_empty() {
        parts.push(format!("carrying {}", shortened(&cargo.join(", "), 60)));
    }

    let bar = life_bar(stats.life, at_start.stats.life);
    let name = shortened(cast.name(identity), 60);
    format!("{bar} {name}: {}", parts.join(", "))
}

fn life_bar(life: i32, starting_life: i32) -> String {
    let full = starting_life.max(life) as usize;
    let filled = (life.max(0) as usize * LIFE_BAR_WIDTH).div_ceil(full);
    format!("[{:-<LIFE_BAR_WIDTH$}]", "#".repeat(filled))
}

/// The conditions, traits and counters that aren't 0, such as `guard 3`.
fn gauges(world: &World, identity: Identity) -> Vec<String> {
    let cast = world.cast();
    let Some(creature) = Roster::find(world, identity.id) else {
        return Vec::new();
    };
    let mut shown = Vec::new();
    for gauge in Gauge::all(cast, identity.side()) {
        if !matches!(
            gauge,
            Gauge::MaxLife | Gauge::Uses(..) | Gauge::Cooldown(..)
        ) && let Some(value) = gauge.text(creature, cast)
            && value != "0"
        {
            shown.push(format!("{} {value}", gauge.name(cast)));
        }
    }
    shown
}

/// The keys of what a creature carries. One that has left the world carries nothing.
pub(super) fn cargo(world: &World, identity: Identity) -> Vec<&str> {
    match Roster::find(world, identity.id).and_then(|creature| creature.get::<Cargo>()) {
        Some(cargo) => cargo.keys(world.cast()).collect(),
        None => Vec::new(),
    }
}
