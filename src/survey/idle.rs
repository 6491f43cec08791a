//! The columns that play no part in a war: nothing reads them, or nobody can have anything in them.

use super::measure::CreatureColumn;
use crate::battle::Cast;
use crate::rules::formula::{Formula, Name};
use crate::rules::{Move, Stat};
use crate::scenario::{Armies, Creature};

pub fn idle_columns(cast: &Cast, armies: &Armies) -> Vec<CreatureColumn> {
    let rulebook = cast.rulebook();
    let creatures: Vec<&Creature> = cast.cast_ids().map(|id| cast.creature(id)).collect();
    let mut moves: Vec<Move> = Vec::new();
    let mut formulas: Vec<&Formula> = Vec::new();
    for creature in &creatures {
        moves.extend(creature.profile.all_moves());
        let traits = creature.profile.traits.iter();
        formulas.extend(traits.filter_map(|own| own.dice.as_deref()));
    }
    moves.sort_unstable();
    moves.dedup();
    // Loot can give any trigger to a hero.
    let triggers = &rulebook.triggers;
    let effects = || {
        let of_moves = moves.iter().map(|&own| &rulebook.rule(own).effects);
        of_moves.chain(triggers.iter().map(|rule| &rule.effects))
    };
    formulas.extend(triggers.iter().flat_map(|rule| &rule.when));
    formulas.extend(effects().flat_map(|effects| effects.formulas()));

    let has_built_in_move = moves.iter().any(|own| !own.is_own());
    let plays_part = |stat: Stat| {
        let is_read = |formula: &&Formula| formula.reads(|_, name| name == Name::Stat(stat));
        let is_built_in = match stat {
            Stat::Life => true,
            Stat::Strength | Stat::Weapon => has_built_in_move,
            Stat::Charisma => rulebook.magick || moves.contains(&Move::Lettuce),
            Stat::Bombs => moves.contains(&Move::Bomb),
        };
        is_built_in || formulas.iter().any(is_read)
    };
    let has_conditions = effects().any(|effects| {
        let conditions = [&effects.guard, &effects.poison, &effects.stun].into_iter();
        let mut lasting = conditions.chain(&effects.set).chain(&effects.inflict);
        lasting.any(Option::is_some)
    });
    let has_cargo = creatures.iter().any(|creature| !creature.cargo.is_empty());
    let has_queues = armies.all().any(|(_, regiment)| {
        let counts = regiment.groups.iter().map(|group| u64::from(group.count));
        counts.sum::<u64>() > 1
    });

    let stats = Stat::ALL.map(|stat| (CreatureColumn::of_stat(stat), plays_part(stat)));
    let others = [
        (CreatureColumn::CONDITIONS, has_conditions),
        (CreatureColumn::CARGO, has_cargo),
        (CreatureColumn::PLACE, has_queues),
    ];
    let columns = stats.into_iter().chain(others);
    let idle = columns.filter(|&(_, plays_part)| !plays_part);
    idle.map(|(column, _)| column).collect()
}
