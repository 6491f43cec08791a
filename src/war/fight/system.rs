//! The system that lends the creatures' columns to the tasks, and gathers what they did.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use rayon::prelude::*;

use super::columns::SideColumns;
use super::engine::FightEngine;
use super::report::{Reports, TaskReport};
use super::scene::FightScene;
use super::{classic, compiled};
use crate::battle::{
    Bombs, Charisma, Counters, Guard, Identity, Life, PatternPlace, Poison, Strength, Stun, Traits,
    Uses, Weapon,
};
use crate::rules::{MAX_COUNTERS, MAX_HERO_MOVES, Vital};
use crate::war::engage::{Contacts, Sector};
use crate::war::field::{Battlefield, Occupants};
use crate::war::ledger::DamageLedger;
use crate::war::shared::SharedColumn;
use crate::war::war_tables::WarTables;
use crate::war::{ArrayPlace, Census};

/// Enough for many turns of each program, and few enough to stay in the cache.
const SECTORS_A_TASK: usize = 8;

pub(in crate::war) fn fight(
    engine: Res<FightEngine>,
    war_tables: Res<WarTables>,
    positions: FightPositions,
    mut results: FightResults,
    mut heroes: HeroQueries,
    mut heads: HeadQueries,
    mut hero_traits: Query<&mut Traits, Without<ArrayPlace>>,
) -> Result {
    let (Some(heroes), Some(heads)) = (heroes.columns()?, heads.columns()?) else {
        return Ok(());
    };
    let hero_traits = match hero_traits.contiguous_iter_mut()?.next() {
        Some(traits) => unmarked(traits),
        None => &mut [],
    };
    let scene = FightScene {
        grid: positions.field.grid,
        occupants: &positions.occupants.0,
        war_tables: &war_tables,
        tick: results.census.tick,
        has_detail: results.ledger.is_some(),
        heroes,
        hero_traits,
        heads: heads.vitals,
        array_places: heads.array_places,
        pattern_places: heads.pattern_places,
    };

    let tasks = positions.contacts.0.par_chunks(SECTORS_A_TASK);
    let reports = &mut results.reports.0;
    reports.resize_with(tasks.len(), TaskReport::default);
    tasks
        .zip(reports)
        .for_each(|(sectors, report)| play_task(&scene, &engine, sectors, report));

    results.gather(hero_traits);
    Ok(())
}

fn play_task(
    scene: &FightScene,
    engine: &FightEngine,
    sectors: &[Sector],
    report: &mut TaskReport,
) {
    report.forget_deaths();
    if sectors.iter().all(Sector::is_quiet) {
        return;
    }
    match engine {
        FightEngine::Classic(priorities) => classic::play(scene, priorities, sectors, report),
        FightEngine::Compiled(programs) => compiled::play(scene, Some(programs), sectors, report),
        FightEngine::Plain => compiled::play(scene, None, sectors, report),
    }
}

/// Who stands where, and who touches whom.
#[derive(SystemParam)]
pub(in crate::war) struct FightPositions<'w> {
    field: Res<'w, Battlefield>,
    occupants: Res<'w, Occupants>,
    contacts: Res<'w, Contacts>,
}

#[derive(SystemParam)]
pub(in crate::war) struct FightResults<'w> {
    reports: ResMut<'w, Reports>,
    census: ResMut<'w, Census>,
    ledger: Option<ResMut<'w, DamageLedger>>,
}

impl FightResults<'_> {
    /// Applies what tasks can't write side by side. Their deaths stay, to be buried.
    fn gather(&mut self, hero_traits: &mut [Traits]) {
        for report in &mut self.reports.0 {
            self.census.turns += std::mem::take(&mut report.turns);
            for (row, traits) in report.looted_traits.drain(..) {
                hero_traits[row as usize] = traits;
            }
            if let Some(ledger) = &mut self.ledger {
                ledger.take_from(&mut report.ledger);
            }
        }
    }
}

type HeroStatComponents = (
    &'static mut Life,
    &'static mut Strength,
    &'static mut Charisma,
    &'static mut Weapon,
    &'static mut Bombs,
);

type ConditionComponents = (
    &'static mut Guard,
    &'static mut Poison,
    &'static mut Stun,
    &'static mut Counters,
);

/// The heroes are one table. A classic war's lacks the components of the second query.
#[derive(SystemParam)]
pub(in crate::war) struct HeroQueries<'w, 's> {
    stats: Query<'w, 's, (&'static Identity, HeroStatComponents), Without<ArrayPlace>>,
    own_rules: Query<'w, 's, (ConditionComponents, &'static mut Uses), Without<ArrayPlace>>,
}

impl HeroQueries<'_, '_> {
    /// `None` once no hero is left.
    fn columns(&mut self) -> Result<Option<SideColumns<'_>>> {
        let Some((identities, stats)) = self.stats.contiguous_iter_mut()?.next() else {
            return Ok(None);
        };
        let (life, strength, charisma, weapon, bombs) = stats;
        let mut columns = SideColumns::new(identities);
        columns.add(Vital::Life, unmarked(life).into());
        columns.add(Vital::Strength, unmarked(strength).into());
        columns.add(Vital::Charisma, unmarked(charisma).into());
        columns.add(Vital::Weapon, unmarked(weapon).into());
        columns.add(Vital::Bombs, unmarked(bombs).into());

        if let Some((conditions, uses)) = self.own_rules.contiguous_iter_mut()?.next() {
            add_conditions(&mut columns, conditions);
            columns.add_array(Vital::Uses, MAX_HERO_MOVES, unmarked(uses).into());
        }
        Ok(Some(columns))
    }
}

type HeadComponents = (
    &'static Identity,
    &'static mut Life,
    &'static mut ArrayPlace,
);

/// The heads are one table too. Their other stats are those of their entries.
#[derive(SystemParam)]
pub(in crate::war) struct HeadQueries<'w, 's> {
    stats: Query<'w, 's, HeadComponents>,
    own_rules: Query<'w, 's, (ConditionComponents, &'static mut PatternPlace), With<ArrayPlace>>,
}

struct HeadColumns<'a> {
    vitals: SideColumns<'a>,
    array_places: SharedColumn<'a>,
    pattern_places: Option<SharedColumn<'a>>,
}

impl HeadQueries<'_, '_> {
    /// `None` once no array is left.
    fn columns(&mut self) -> Result<Option<HeadColumns<'_>>> {
        let Some((identities, life, array_places)) = self.stats.contiguous_iter_mut()?.next()
        else {
            return Ok(None);
        };
        let mut columns = HeadColumns {
            vitals: SideColumns::new(identities),
            array_places: unmarked(array_places).into(),
            pattern_places: None,
        };
        columns.vitals.add(Vital::Life, unmarked(life).into());

        if let Some((conditions, pattern_places)) = self.own_rules.contiguous_iter_mut()?.next() {
            add_conditions(&mut columns.vitals, conditions);
            columns.pattern_places = Some(unmarked(pattern_places).into());
        }
        Ok(Some(columns))
    }
}

type ConditionColumns<'a> = (
    ContiguousMut<'a, Guard>,
    ContiguousMut<'a, Poison>,
    ContiguousMut<'a, Stun>,
    ContiguousMut<'a, Counters>,
);

fn add_conditions<'a>(columns: &mut SideColumns<'a>, conditions: ConditionColumns<'a>) {
    let (guard, poison, stun, counters) = conditions;
    columns.add(Vital::Guard, unmarked(guard).into());
    columns.add(Vital::Poison, unmarked(poison).into());
    columns.add(Vital::Stun, unmarked(stun).into());
    columns.add_array(Vital::Counter, MAX_COUNTERS, unmarked(counters).into());
}

/// Marking a whole column as changed would cost as much as fighting.
fn unmarked<T>(column: ContiguousMut<'_, T>) -> &mut [T] {
    let (values, _change_ticks) = ContiguousMut::bypass_change_detection_split(column);
    values
}
