//! The system that lends the creatures' columns to the tasks, and gathers what they did.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use rayon::prelude::*;

use super::engage::{ChunkContacts, Contacts};
use super::engine::{FightEngine, does_footing_matter};
use super::report::{Reports, TaskReport};
use super::scene::FightScene;
use super::{classic, compiled};
use crate::battle::Traits;
use crate::war::casualties::Casualties;
use crate::war::census::Census;
use crate::war::field::{Battlefield, Occupants};
use crate::war::ledger::DamageLedger;
use crate::war::queries::{CreatureQueries, PositionQueries};
use crate::war::regiments::{Activity, Regiments};
use crate::war::war_tables::WarTables;

/// Enough for many turns of each program, and few enough to stay in the cache.
const CHUNKS_A_TASK: usize = 8;

pub(in crate::war) fn fight(
    engine: Res<FightEngine>,
    war_tables: Res<WarTables>,
    places: FightPlaces,
    mut results: FightResults,
    mut creatures: CreatureQueries,
    mut positions: PositionQueries,
) {
    let columns = creatures.columns();
    let is_plain = matches!(*engine, FightEngine::Plain);
    let has_footing = is_plain && does_footing_matter(&war_tables, &places.field.terrain);
    let scene = FightScene {
        field: &places.field,
        occupants: &places.occupants,
        war_tables: &war_tables,
        regiments: &results.regiments,
        tick: results.census.tick,
        has_detail: results.ledger.is_some(),
        columns: &columns,
        positions: has_footing.then(|| positions.columns().map(|column| &*column)),
    };

    let tasks = places.contacts.0.par_chunks(CHUNKS_A_TASK);
    let reports = &mut results.reports.0;
    reports.resize_with(tasks.len(), TaskReport::default);
    tasks
        .zip(reports)
        .for_each(|(chunks, report)| play_task(&scene, &engine, chunks, report));

    results.gather(creatures.columns().heroes.traits);
}

fn play_task(
    scene: &FightScene,
    engine: &FightEngine,
    chunks: &[ChunkContacts],
    report: &mut TaskReport,
) {
    if chunks.iter().all(ChunkContacts::is_quiet) {
        return;
    }
    match engine {
        FightEngine::Classic(priorities) => classic::play(scene, priorities, chunks, report),
        FightEngine::Compiled(programs) => compiled::play(scene, Some(programs), chunks, report),
        FightEngine::Plain => compiled::play(scene, None, chunks, report),
    }
}

/// Who stands where, and who touches whom.
#[derive(SystemParam)]
pub(in crate::war) struct FightPlaces<'w> {
    field: Res<'w, Battlefield>,
    occupants: Res<'w, Occupants>,
    contacts: Res<'w, Contacts>,
}

#[derive(SystemParam)]
pub(in crate::war) struct FightResults<'w> {
    reports: ResMut<'w, Reports>,
    casualties: ResMut<'w, Casualties>,
    census: ResMut<'w, Census>,
    regiments: ResMut<'w, Regiments>,
    activity: ResMut<'w, Activity>,
    ledger: Option<ResMut<'w, DamageLedger>>,
}

impl FightResults<'_> {
    /// Applies what tasks can't write side by side, and leaves their reports empty.
    fn gather(&mut self, hero_traits: &mut [Traits]) {
        self.casualties.clear();
        for report in &mut self.reports.0 {
            self.casualties.append(&mut report.casualties);
            self.activity.has_changed |= report.turns > 0;
            self.census.turns += std::mem::take(&mut report.turns);
            for (row, traits) in report.looted_traits.drain(..) {
                hero_traits[row as usize] = traits;
            }
            for (regiment, side) in report.blows_taken.drain(..) {
                self.regiments[regiment].blows_taken[side as usize] += 1;
            }
            if let Some(ledger) = &mut self.ledger {
                ledger.take_from(&mut report.ledger);
            }
        }
    }
}
