//! A war's compiled programs: one for each regiment of heroes and each place in a foe's pattern.

use std::sync::OnceLock;

use crate::machine::{
    self, Exit, ExitKind, KnownVitals, Premises, Program, StateColumn, TooLargeToCompile, Trace,
};
use crate::rules::turn::Death;
use crate::rules::{Side, Vital};
use crate::text::grouped;
use crate::war::war_tables::{FoeEntry, RegimentHero, WarTables};

/// Each thread keeps a count for every program, and with more than this few turns would share one.
pub(super) const MAX_PROGRAMS: usize = 1 << 16;

/// By [`program_index`]. Each is compiled when its hero and foe first meet.
pub(in crate::war) struct WarPrograms(Vec<OnceLock<Box<Program>>>);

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
}

#[inline(always)]
pub(super) fn program_index(regiment: usize, pattern_index: usize, pattern_count: usize) -> usize {
    regiment * pattern_count + pattern_index
}

impl WarPrograms {
    pub(super) fn new(war_tables: &WarTables) -> Result<Self, NotCompiled> {
        let heroes = war_tables.heroes.iter().map(|regiment| &regiment.hero);
        let foes = war_tables.foes.iter().map(|entry| &entry.foe_group.foe);
        let profiles = heroes.chain(foes).map(|creature| &*creature.profile);
        machine::check_size(&war_tables.rulebook, profiles).map_err(NotCompiled::TooLarge)?;

        let count = war_tables.heroes.len() * war_tables.pattern_index_count();
        if count > MAX_PROGRAMS {
            return Err(NotCompiled::TooMany);
        }
        Ok(Self((0..count).map(|_| OnceLock::new()).collect()))
    }

    pub(super) fn get(&self, index: usize, war_tables: &WarTables) -> &Program {
        self.0[index].get_or_init(|| {
            let regiment = index / war_tables.pattern_index_count();
            let pattern_index = index % war_tables.pattern_index_count();
            let entries_begun = war_tables
                .foes
                .partition_point(|foe| foe.first_pattern_index <= pattern_index);
            let foe = &war_tables.foes[entries_begun - 1];
            let pattern_place = pattern_index - foe.first_pattern_index;
            Box::new(compile(
                war_tables,
                &war_tables.heroes[regiment],
                foe,
                pattern_place,
            ))
        })
    }
}

fn compile(
    war_tables: &WarTables,
    regiment: &RegimentHero,
    foe: &FoeEntry,
    pattern_place: usize,
) -> Program {
    let mut known_vitals = KnownVitals::all(&regiment.hero.vitals, &foe.foe_group.foe.vitals);
    known_vitals.forget(Side::Hero, regiment.varying);
    known_vitals.forget(Side::Array, foe.varying);
    let trace = Trace::of_turn(Premises {
        rulebook: &war_tables.rulebook,
        hero: &regiment.hero,
        foe_group: &foe.foe_group,
        strategy: Some(&regiment.strategy),
        known_vitals,
        varying_traits: &war_tables.looted_traits,
        array_place: None,
        pattern_place,
    });

    Program::compile(&trace, |exit, column| {
        let StateColumn::Vital(side, vital) = column else {
            return false;
        };
        let has_changed = exit.changed[side as usize].contains(vital);
        debug_assert!(
            !has_changed || known_vitals.get(side, vital).is_none(),
            "a turn changes {vital:?}, which `VitalSet` says that nothing does"
        );
        // Of the dead, only the life is read again.
        has_changed && (vital == Vital::Life || !has_died(side, exit))
    })
}

fn has_died(side: Side, exit: &Exit) -> bool {
    matches!(
        (side, exit.kind),
        (Side::Hero, ExitKind::Died(Death::Hero)) | (Side::Array, ExitKind::Died(Death::Foe(_)))
    )
}
