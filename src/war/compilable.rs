//! Whether a war is played by compiled programs, and which of its turns are worth one.

use super::sorter::MAX_PROGRAMS;
use super::war_tables::WarTables;
use crate::machine::{self, TooLargeToCompile};
use crate::text::grouped;

/// Fewer turns than this are quicker one by one than in a block.
pub(super) const MIN_ROWS_A_BLOCK: usize = 4;

/// Why a war has no programs.
#[derive(Debug, thiserror::Error)]
pub(super) enum NotCompiled {
    #[error("{0}")]
    TooLarge(TooLargeToCompile),
    #[error(
        "the war is too varied to compile: its regiments of heroes, times the moves listed by \
         every entry of its arrays, are past the limit of {}",
        grouped(MAX_PROGRAMS)
    )]
    TooMany,
    #[error("with melee = \"turns\", morale, flanks and the traits of ground aren't compiled")]
    Footing,
    #[error("with melee = \"turns\", triggers that come as loot aren't compiled")]
    LootedTriggers,
    #[error("with melee = \"turns\", counting the kills of rules that react isn't compiled")]
    DetailOfReactions,
}

/// The ways in which a regiment of heroes can meet a foe at some place in its pattern.
pub(super) fn pairing_count(war_tables: &WarTables) -> usize {
    war_tables.heroes.len() * war_tables.pattern_index_count()
}

pub(super) fn check_compilable(war_tables: &WarTables) -> Result<(), NotCompiled> {
    let heroes = war_tables.heroes.iter().map(|regiment| &regiment.hero);
    let foes = war_tables.foes.iter().map(|entry| &entry.foe_group.foe);
    let profiles = heroes.chain(foes).map(|creature| &*creature.profile);
    machine::check_size(&war_tables.rulebook, profiles).map_err(NotCompiled::TooLarge)?;
    if pairing_count(war_tables) > MAX_PROGRAMS {
        return Err(NotCompiled::TooMany);
    }
    Ok(())
}
