//! What the engine takes for granted of each of the cast.

use crate::rules::{Vital, VitalSet, Vitals};
use crate::war::columns::SideColumns;
use crate::war::together::Matchups;
use crate::war::war_tables::WarTables;

/// By place in the cast: how each starts, and which of its numbers are read from their columns.
pub(in crate::war) struct CastStarts(pub(super) Vec<(Vitals<i32>, VitalSet)>);

impl CastStarts {
    /// A melee in turns has no matchups.
    pub fn new(war_tables: &WarTables, matchups: Option<&Matchups>) -> Self {
        if let Some(matchups) = matchups {
            return Self(matchups.starts().collect());
        }
        let heroes = war_tables.heroes.iter();
        let heroes = heroes.map(|regiment| (regiment.hero.vitals, regiment.varying));
        let foes = war_tables.foes.iter();
        let foes = foes.map(|entry| (entry.foe_group.foe.vitals, entry.varying));
        Self(heroes.chain(foes).collect())
    }

    /// The numbers that a table has, less the counters and uses that mean nothing in this war.
    pub fn vitals_of(&self, war_tables: &WarTables, table: &SideColumns) -> VitalSet {
        let means_anything = |vital: &Vital| match *vital {
            Vital::Counter(counter) => counter < war_tables.rulebook.counters.len(),
            Vital::Uses(_) => self.0.iter().any(|(start, _)| start.get(*vital) > 0),
            _ => true,
        };
        let held = Vital::ALL.into_iter().filter(|&vital| table.has(vital));
        held.filter(means_anything).collect()
    }
}
