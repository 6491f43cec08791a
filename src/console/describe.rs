//! A fight in words.

use bevy::prelude::World;

use crate::battle::{Battle, BattleInternals, Cargo, Gauge, Identity, Outcome, Roster};
use crate::rules::{Move, Side, Stats};
use crate::text::{grouped, plural, shortened};

const BAR: usize = 20;

pub(super) fn cargo(world: &World, who: Identity) -> Vec<&str> {
    let cargo = Roster::find(world, who.id).and_then(|creature| creature.get::<Cargo>());
    cargo
        .map(|cargo| cargo.keys(world.cast()).collect())
        .unwrap_or_default()
}

/// One line on a creature.
pub(super) fn creature(world: &World, who: Identity, stats: Stats) -> String {
    let full = world.cast().role(who.role).stats.life.max(stats.life);
    let filled = (stats.life.max(0) as usize * BAR).div_ceil(full as usize);
    let Stats {
        life,
        strength,
        charisma,
        weapon,
        bombs,
    } = stats;
    let (cast, is_hero) = (world.cast(), who.side() == Side::Hero);
    let mut parts = Vec::new();
    if cast.role(who.role).profile.has_built_in() {
        let kit = if is_hero {
            ("bombs", bombs)
        } else {
            ("weapon", weapon)
        };
        let shown = [("strength", strength), ("charisma", charisma), kit];
        parts.extend(shown.map(|(name, value)| format!("{name} {}", grouped(value))));
    }
    if let Some(creature) = Roster::find(world, who.id) {
        let is_shown = |gauge: &Gauge| match gauge {
            Gauge::MaxLife | Gauge::Uses(..) => false,
            _ => gauge.text(creature, cast).is_some_and(|text| text != "0"),
        };
        let text = |gauge: Gauge| {
            Some(format!(
                "{} {}",
                gauge.name(cast),
                gauge.text(creature, cast)?
            ))
        };
        parts.extend(
            Gauge::all(cast, who.side())
                .filter(is_shown)
                .filter_map(text),
        );
    }
    let parts: String = parts.iter().map(|part| format!(", {part}")).collect();
    let cargo = cargo(world, who);
    let cargo = if cargo.is_empty() {
        String::new()
    } else {
        format!(", carrying {}", shortened(&cargo.join(", "), 60))
    };
    format!(
        "[{:-<BAR$}] {}: life {}{}{parts}{cargo}",
        "#".repeat(filled),
        shortened(world.cast().name(who), 60),
        grouped(life),
        if life < 1 { " (dead)" } else { "" },
    )
}

/// The hero, the foe, and how the fight stands.
pub(crate) fn status(world: &World) -> String {
    let status = world.status();
    let standing = match (status.standing, status.outcome) {
        (0, Some(Outcome::Lost)) => "the array is empty, though the hero died on the way".into(),
        (0, _) => "the fight is won".into(),
        (left, _) if status.hero_stats.life < 1 => {
            let lettuce = if world.can_play(Move::Lettuce) {
                "lettuce, "
            } else {
                ""
            };
            format!(
                "the hero is dead, with {} left (try {lettuce}undo or restart)",
                plural(left, "foe")
            )
        }
        (left, _) if !world.cast().rulebook().rule_set.has_move_lists => {
            format!("{} left", plural(left, "foe"))
        }
        (left, _) => {
            format!(
                "{} left. Its next move is {}",
                plural(left, "foe"),
                world.cast().rulebook().rule(world.intent()).key
            )
        }
    };
    let (hero, foe) = (
        creature(world, status.hero, status.hero_stats),
        creature(world, status.foe, status.foe_stats),
    );
    format!(
        "  {hero}\n  {foe}\n  After {}, {standing}.",
        plural(status.turns, "turn")
    )
}

/// The hero's moves as they are typed, each with its uses if they are limited.
pub(crate) fn moves(world: &World) -> String {
    let rulebook = world.cast().rulebook();
    let one = |&id: &Move| match (id.symbol(), world.uses_left(id)) {
        (Some(symbol), _) => format!("{symbol} {id}"),
        (None, Some(left)) => format!("{} ({} left)", rulebook.rule(id).key, grouped(left)),
        (None, None) => rulebook.rule(id).key.clone(),
    };
    world
        .cast()
        .scenario
        .hero_moves()
        .iter()
        .map(one)
        .collect::<Vec<_>>()
        .join(", ")
}
