//! Chooses what plays a war's turns. It never changes a result.

use bevy::prelude::*;

use super::classic_harm::MAX_PLACES_COUNTED;
use super::programs::WarPrograms;
use crate::rules::{KernelKind, Side, VitalSet};
use crate::scenario::Melee;
use crate::scenario::terrain::Terrain;
use crate::strategy::Priorities;
use crate::war::compilable::{NotCompiled, check_compilable};
use crate::war::plan::Plan;
use crate::war::war_tables::WarTables;
use crate::warnings::Warnings;

#[derive(Resource)]
pub(in crate::war) enum FightEngine {
    /// The hand-written kernel, for one kind of hero against one array with the built-in moves.
    Classic(Priorities),
    Compiled(WarPrograms),
    /// One turn at a time, which alone heeds where the two stand.
    Plain,
}

impl FightEngine {
    pub fn new(war_tables: &WarTables, terrain: &Terrain, has_detail: bool) -> Self {
        // `Plan::warn_of_slow_engine` tells the user of the error.
        Self::on_vectors(war_tables, terrain, has_detail).unwrap_or(Self::Plain)
    }

    fn on_vectors(
        war_tables: &WarTables,
        terrain: &Terrain,
        has_detail: bool,
    ) -> Result<Self, NotCompiled> {
        if does_footing_matter(war_tables, terrain) {
            return Err(NotCompiled::Footing);
        }
        if !war_tables.looted_triggers.is_empty() {
            return Err(NotCompiled::LootedTriggers);
        }
        if has_detail && war_tables.has_reactions {
            return Err(NotCompiled::DetailOfReactions);
        }
        if war_tables.rulebook.rule_set.kernel == KernelKind::HandWritten
            && war_tables.regiments.len() == 2
            && war_tables.written[Side::Array as usize] == VitalSet::default()
            && (!has_detail || war_tables.array_length(1) as usize <= MAX_PLACES_COUNTED)
            && let [only] = &war_tables.heroes[..]
            && let Some(priorities) = only.strategy.against_any_foe(only.hero.start_life)
        {
            return Ok(Self::Classic(priorities));
        }
        WarPrograms::new(war_tables, has_detail).map(Self::Compiled)
    }
}

/// Whether anything hangs on the ground under a turn, or on the side from which its blows come.
pub(in crate::war) fn does_footing_matter(war_tables: &WarTables, terrain: &Terrain) -> bool {
    war_tables.rulebook.reads_flank()
        || terrain.kinds.iter().any(|kind| !kind.traits.is_empty())
        || war_tables
            .regiments
            .iter()
            .any(|regiment| regiment.morale.is_some())
}

impl Plan {
    /// Says why the war must play its turns one at a time, if it must.
    pub(crate) fn warn_of_slow_engine(&self, warnings: &Warnings) {
        // Starting the war reports these errors.
        let Ok(plan) = self.with_regiment_strategies() else {
            return;
        };
        let Ok(armies) = plan.armies() else {
            return;
        };
        let war_tables = WarTables::new(&plan, &armies);
        let slow = match armies.melee {
            Melee::Together => check_compilable(&war_tables).err(),
            Melee::Turns => {
                FightEngine::on_vectors(&war_tables, &armies.terrain, plan.detail).err()
            }
        };
        if let Some(cause) = slow {
            warnings.add(format!(
                "{cause}, so turns are played one at a time, far more slowly"
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Scenario;

    fn warning_for(scenario: &str) -> Option<String> {
        let scenario = Scenario::from_toml(scenario).unwrap();
        let plan = Plan::of_scenario(scenario.into(), None, 1, &Warnings::default()).unwrap();
        let warnings = Warnings::default();
        plan.warn_of_slow_engine(&warnings);
        warnings.all().pop()
    }

    /// So many foes, each with a pattern of 32 moves that have these formulas.
    fn scenario(foes: usize, formula: &str) -> String {
        // Like foes in a row would be one entry.
        let entry = |life| format!("{{ creature = 'Bore', life = {life} }}");
        let array = (1..=foes).map(entry).collect::<Vec<_>>().join(", ");
        let pattern = ["'rant'"; 32].join(", ");
        format!(
            "array = [{array}]
            traits.t = 1
            moves.rant = {{ heal = '{formula}', guard = '{formula}', damage = '{formula}' }}
            creatures.Bore = {{ life = 30, charisma = 1, moves = [{pattern}] }}"
        )
    }

    #[test]
    fn a_war_that_compiles_has_no_warning() {
        assert_eq!(warning_for(&scenario(2048, "t")), None);
    }

    #[test]
    fn a_war_that_is_played_plainly_says_which_limit_it_is_past() {
        let too_large = warning_for(&scenario(1, &["t"; 300].join("+"))).unwrap();
        assert!(too_large.contains("limit of 50,000"), "{too_large}");

        let too_varied = warning_for(&scenario(2049, "t")).unwrap();
        assert!(too_varied.contains("limit of 65,536"), "{too_varied}");
    }
}
