//! A war's compiled programs: one for each regiment of heroes and each place in a foe's pattern.

use std::sync::OnceLock;

use crate::machine::{Exit, ExitKind, KnownVitals, Premises, Program, StateColumn, Trace};
use crate::rules::turn::Death;
use crate::rules::{Side, Vital};
use crate::war::compilable::{NotCompiled, check_compilable, pairing_count};
use crate::war::war_tables::{FoeEntry, RegimentHero, WarTables};

/// By [`program_index`]. Each is compiled when its hero and foe first meet.
pub(in crate::war) struct WarPrograms {
    programs: Vec<OnceLock<Box<Program>>>,
    /// Whether they give the losses that a ledger counts.
    has_detail: bool,
}

#[inline(always)]
pub(super) fn program_index(regiment: usize, pattern_index: usize, pattern_count: usize) -> usize {
    regiment * pattern_count + pattern_index
}

impl WarPrograms {
    pub(super) fn new(war_tables: &WarTables, has_detail: bool) -> Result<Self, NotCompiled> {
        check_compilable(war_tables)?;
        let programs = (0..pairing_count(war_tables))
            .map(|_| OnceLock::new())
            .collect();
        Ok(Self {
            programs,
            has_detail,
        })
    }

    pub(super) fn count(&self) -> usize {
        self.programs.len()
    }

    pub(super) fn get(&self, index: usize, war_tables: &WarTables) -> &Program {
        self.programs[index].get_or_init(|| {
            let regiment = &war_tables.heroes[index / war_tables.pattern_index_count()];
            let (entry, pattern_place) =
                war_tables.at_pattern_index(index % war_tables.pattern_index_count());
            let foe = war_tables.foe(entry);
            Box::new(compile(
                war_tables,
                regiment,
                foe,
                pattern_place,
                self.has_detail,
            ))
        })
    }
}

fn compile(
    war_tables: &WarTables,
    regiment: &RegimentHero,
    foe: &FoeEntry,
    pattern_place: usize,
    has_detail: bool,
) -> Program {
    let mut known_vitals = KnownVitals::all(&regiment.hero.vitals, &foe.foe_group.foe.vitals);
    known_vitals.forget(Side::Hero, regiment.varying);
    known_vitals.forget(Side::Array, foe.varying);
    let trace_of = if has_detail {
        Trace::of_turn_with_losses
    } else {
        Trace::of_turn
    };
    let trace = trace_of(Premises {
        rulebook: &war_tables.rulebook,
        hero: &regiment.hero,
        foe_group: &foe.foe_group,
        strategy: Some(&regiment.strategy),
        known_vitals,
        written: war_tables.written,
        varying_traits: &war_tables.looted_traits,
        array_place: None,
        pattern_place: Some(pattern_place),
        is_opening: true,
        counted: &[],
    });

    Program::compile(&trace, |exit, column| {
        let StateColumn::Vital(side, vital) = column else {
            return matches!(
                column,
                StateColumn::HeroMove | StateColumn::Loss(_) | StateColumn::PatternPlace
            );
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
