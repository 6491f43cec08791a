//! A fight in words.

use bevy::prelude::World;

use crate::battle::{Battle, BattleInternals, Cargo, Identity, Outcome, Roster};
use crate::rules::{Side, Stats};
use crate::text::{grouped, plural, shortened};

const BAR: usize = 20;

pub(super) fn cargo(world: &World, who: Identity) -> Vec<&str> {
    let cargo = Roster::find(world, who.id).and_then(|creature| creature.get::<Cargo>());
    cargo.map(|cargo| cargo.keys(world.cast()).collect()).unwrap_or_default()
}

/// One line on a creature.
pub(super) fn creature(world: &World, who: Identity, stats: Stats) -> String {
    let full = world.cast().role(who.role).stats.life.max(stats.life);
    let filled = (stats.life.max(0) as usize * BAR).div_ceil(full as usize);
    let Stats { life, strength, charisma, weapon, bombs } = stats;
    let kit = if who.side() == Side::Hero {
        format!("bombs {}", grouped(bombs))
    } else {
        format!("weapon {}", grouped(weapon))
    };
    let cargo = cargo(world, who);
    let cargo =
        if cargo.is_empty() { String::new() } else { format!(", carrying {}", shortened(&cargo.join(", "), 60)) };
    format!(
        "[{:-<BAR$}] {}: life {}{}, strength {}, charisma {}, {kit}{cargo}",
        "#".repeat(filled),
        shortened(world.cast().name(who), 60),
        grouped(life),
        if life < 1 { " (dead)" } else { "" },
        grouped(strength),
        grouped(charisma),
    )
}

/// The hero, the foe, and how the fight stands.
pub(crate) fn status(world: &World) -> String {
    let status = world.status();
    let standing = match (status.standing, status.outcome) {
        (0, Some(Outcome::Lost)) => "the array is empty, though the hero died on the way".into(),
        (0, _) => "the fight is won".into(),
        (left, _) if status.hero_stats.life < 1 => {
            format!("the hero is dead, with {} left (try lettuce, undo or restart)", plural(left, "foe"))
        }
        (left, _) => format!("{} left", plural(left, "foe")),
    };
    let (hero, foe) = (creature(world, status.hero, status.hero_stats), creature(world, status.foe, status.foe_stats));
    format!("  {hero}\n  {foe}\n  After {}, {standing}.", plural(status.turns, "turn"))
}
