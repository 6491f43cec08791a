//! All that a war is at one tick, beyond its plan and its lives.
//!
//! Keyframes and saved wars hold one. What can be worked out again, such as the field, is left out.

use std::collections::BTreeMap;

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::advance::Guides;
use super::census::Census;
use super::command::WarVerdict;
use super::components::{ArrayPlace, CreatureRef, Position};
use super::ledger::{DamageLedger, StoredHarm};
use super::lives::Lives;
use super::plan::Plan;
use super::queries::CreatureQueries;
use super::regiments::{Activity, RegimentState, Regiments};
use super::runner::WarRunner;
use super::spawning::spawn_known;
use super::state_checks::{self, check_regiment};
use super::together::{Conditions, Matchups};
use super::war_tables::WarTables;
use super::world::War;
use super::writes::CastStarts;
use crate::battle::{Cast, CreatureId, Identity, Roster};
use crate::input::InputError;
use crate::rules::{MAX_TRAIT, MAX_TRIGGERS, Rulebook, Side, Stat, Vital};
use crate::scenario::Order;

/// The columns that say who is on the field, and where.
const LISTING: [&str; 5] = ["id", "regiment", "place", "x", "y"];
const PATTERN_PLACE: &str = "pattern";

/// The part that doesn't grow with the creatures.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct WarSummary {
    pub census: Census,
    verdict: WarVerdict,
    activity: Activity,
    regiments: Vec<RegimentState>,
    /// By regiment.
    orders: Vec<Vec<Order>>,
    pub edits_made: usize,
    pub ids_given: u32,
    are_any_conditions: bool,
    harm: Vec<StoredHarm>,
}

/// One side's creatures, in the order of their rows. Columns go by name, and a number that has
/// none is as the creature was spawned.
type NamedColumns = BTreeMap<String, Vec<i32>>;

#[derive(Serialize, Deserialize)]
pub(super) struct WarColumns {
    /// By [`Side`].
    tables: [NamedColumns; 2],
    poisoners: Vec<i32>,
    /// What [`Guides`] remember, unless another engine made it.
    pub ways: Option<Vec<u8>>,
}

pub(super) struct WarState {
    pub summary: WarSummary,
    pub columns: WarColumns,
}

impl WarState {
    pub fn of(war: &mut War) -> Self {
        let mut state = Self::without_numbers(&mut war.world, &war.runner);
        let result = war
            .world
            .run_system_once_with(read_numbers, &mut state.columns.tables);
        result.expect("the world has every resource of a war");
        state
    }

    /// With every creature as it was spawned. The creatures may lie in any tables.
    pub fn without_numbers(world: &mut World, runner: &WarRunner) -> Self {
        let tables = list_creatures(world);
        let plans = world.resource::<WarTables>().regiments.iter();
        let conditions = world.get_resource::<Conditions>();
        let ledger = world.get_resource::<DamageLedger>();
        let summary = WarSummary {
            census: *world.resource(),
            verdict: *world.resource(),
            activity: *world.resource(),
            regiments: world.resource::<Regiments>().to_vec(),
            orders: plans.map(|plan| plan.orders.clone()).collect(),
            edits_made: runner.edits_made,
            ids_given: world.resource::<Roster>().0.len() as u32,
            are_any_conditions: conditions.is_some_and(|conditions| conditions.are_any),
            harm: ledger.map_or(Vec::new(), |ledger| ledger.to_stored(world.resource())),
        };
        let columns = WarColumns {
            tables,
            poisoners: conditions.map_or(Vec::new(), |conditions| conditions.poisoners.to_stored()),
            ways: Some(world.resource::<Guides>().to_bytes()),
        };
        Self { summary, columns }
    }

    /// The war that goes on from here. `lives` are those up to here, if the plan asks for them.
    pub fn restore(&self, plan: &Plan, lives: Option<Lives>) -> Result<War, InputError> {
        let mut world = World::new();
        let runner = WarRunner::prepare(&mut world, plan)?;
        self.restore_prepared(world, runner, lives)
    }

    /// Likewise, in a world that `runner` has made ready.
    pub fn restore_prepared(
        &self,
        mut world: World,
        mut runner: WarRunner,
        lives: Option<Lives>,
    ) -> Result<War, InputError> {
        debug_assert_eq!(runner.plan.lives, lives.is_some());
        if let Some(lives) = lives {
            world.insert_resource(lives);
        }
        let restored = self.restore_in(&mut world, &mut runner);
        restored
            .map_err(|part| state_checks::damaged(format!("its {part} don't fit its scenario")))?;

        runner.heed_writes(&mut world);
        runner.make_due_edits(&mut world);
        Ok(War { world, runner })
    }

    /// The error names the part that is unsound.
    fn restore_in(&self, world: &mut World, runner: &mut WarRunner) -> Result<(), &'static str> {
        let Self { summary, columns } = self;
        summary.restore_in(world, runner).ok_or("regiments")?;
        if let Some(ways) = &columns.ways {
            world.resource_mut::<Guides>().restore(ways).ok_or("maps")?;
        }
        if world.contains_resource::<DamageLedger>() {
            let ledger = DamageLedger::from_stored(&summary.harm, world.resource());
            world.insert_resource(ledger.ok_or("counts of damage")?);
        }
        if let Some(mut conditions) = world.remove_resource::<Conditions>() {
            conditions.are_any = summary.are_any_conditions;
            let cast_ids: Vec<u32> = world.resource::<Cast>().cast_ids().collect();
            let is_known = |who: CreatureRef, cast_id| {
                who.id.0 < summary.ids_given && cast_ids.contains(&cast_id)
            };
            conditions
                .poisoners
                .restore(&columns.poisoners, is_known)
                .ok_or("poisoners")?;
            world.insert_resource(conditions);
        }

        let creatures = self.listed_creatures(world).ok_or("creatures")?;
        world.resource_mut::<Roster>().0 = vec![Entity::PLACEHOLDER; summary.ids_given as usize];
        for side in Side::BOTH {
            spawn_known(world, side, &creatures[side as usize]);
        }
        let result = world.run_system_once_with(write_numbers, &columns.tables);
        result.expect("the world has every resource of a war");
        Ok(())
    }

    /// By [`Side`], unless any is listed twice or can't be of its regiment.
    fn listed_creatures(&self, world: &World) -> Option<[Vec<(Identity, Position)>; 2]> {
        let war_tables = world.resource::<WarTables>();
        let regiments = self.summary.regiments.iter();
        let mut unlisted: Vec<u64> = regiments
            .map(|regiment| regiment.census.standing())
            .collect();
        let kinds: Vec<_> = (0..unlisted.len())
            .map(|number| {
                (
                    war_tables.first_cast_id(number),
                    war_tables.places_in(number),
                )
            })
            .collect();
        let mut is_listed = vec![false; self.summary.ids_given as usize];

        let mut creatures = [Vec::new(), Vec::new()];
        for (side, table) in Side::BOTH.into_iter().zip(&self.columns.tables) {
            let [Some(ids), Some(regiments), Some(places), Some(xs), Some(ys)] =
                LISTING.map(|name| table.get(name))
            else {
                return None;
            };
            if table.values().any(|column| column.len() != ids.len()) {
                return None;
            }
            for row in 0..ids.len() {
                let regiment = regiments[row] as usize;
                let place = places[row] as u32;
                let (first_cast_id, its_places) = kinds.get(regiment)?;
                let was_listed = std::mem::replace(is_listed.get_mut(ids[row] as usize)?, true);
                if was_listed
                    || war_tables.side_of(regiment) != side
                    || !its_places.contains(&place)
                {
                    return None;
                }
                unlisted[regiment] = unlisted[regiment].checked_sub(1)?;

                let id = CreatureId(ids[row] as u32);
                let cast_id = match side {
                    Side::Hero => *first_cast_id,
                    Side::Array => war_tables.entry_at(*first_cast_id, place)?,
                };
                let x = xs[row].try_into().ok()?;
                let y = ys[row].try_into().ok()?;
                creatures[side as usize].push((Identity { id, cast_id }, Position { x, y }));
            }
        }
        Some(creatures)
    }
}

impl WarSummary {
    /// `None` if it can't be of this war.
    fn restore_in(&self, world: &mut World, runner: &mut WarRunner) -> Option<()> {
        let count = world.resource::<Regiments>().len();
        let tick = self.census.tick;
        let is_sound = [self.regiments.len(), self.orders.len()] == [count; 2]
            && self.edits_made <= runner.plan.edits.len()
            && state_checks::are_counts(&[tick, self.census.turns, self.activity.quiet_ticks])
            && self.activity.last_event <= tick
            && (0..count).all(|number| {
                check_regiment(
                    &runner.armies,
                    number,
                    &self.regiments[number],
                    &self.orders[number],
                    tick,
                )
            })
            && state_checks::do_counts_agree(&self.census, &self.regiments, self.ids_given);
        if !is_sound {
            return None;
        }

        runner.edits_made = self.edits_made;
        let plans = &mut world.resource_mut::<WarTables>().regiments;
        for (plan, orders) in plans.iter_mut().zip(&self.orders) {
            plan.orders.clone_from(orders);
        }
        world.insert_resource(Regiments(self.regiments.clone()));
        world.insert_resource(self.census);
        world.insert_resource(self.verdict);
        world.insert_resource(self.activity);
        Some(())
    }
}

fn list_creatures(world: &mut World) -> [NamedColumns; 2] {
    let mut creatures = world.query::<(Entity, &Identity, &Position, Option<&ArrayPlace>)>();
    let war_tables = world.resource::<WarTables>();
    let roster = &world.resource::<Roster>().0;
    let mut listings: [[Vec<i32>; LISTING.len()]; 2] = default();
    for (entity, who, position, place) in creatures.iter(world) {
        // An app may have made a copy of a creature, or written any place.
        if roster.get(who.id.0 as usize) != Some(&entity) {
            continue;
        }
        let place = match who.side() {
            Side::Hero => 0,
            Side::Array => {
                let places = &war_tables.foe(who.cast_id).places;
                place
                    .map_or(0, |place| place.0)
                    .clamp(*places.start(), *places.end())
            }
        };
        let regiment = war_tables.regiment_of(who.cast_id) as u32;
        let row = [
            who.id.0,
            regiment,
            place,
            position.x.into(),
            position.y.into(),
        ];
        for (column, value) in listings[who.side() as usize].iter_mut().zip(row) {
            column.push(value as i32);
        }
    }
    listings.map(|columns| LISTING.map(String::from).into_iter().zip(columns).collect())
}

fn read_numbers(
    InMut(tables): InMut<[NamedColumns; 2]>,
    war_tables: Res<WarTables>,
    matchups: Option<Res<Matchups>>,
    mut creatures: CreatureQueries,
) {
    let rulebook = &war_tables.rulebook;
    let starts = CastStarts::new(&war_tables, matchups.as_deref());
    let columns = creatures.columns();
    for (side, named) in Side::BOTH.into_iter().zip(tables) {
        let table = columns.of(side);
        let rows = 0..table.identities.len() as u32;
        for vital in starts.vitals_of(&war_tables, table).iter() {
            let column = table.column(vital);
            named.insert(
                name_of(vital, rulebook),
                rows.clone().map(|row| column.get(row)).collect(),
            );
        }
        for (index, key) in rulebook.traits.iter().enumerate() {
            let numbers = table.traits.iter().map(|traits| traits.0[index]);
            named.insert(name_of_trait(key), numbers.collect());
        }
        let looted = table.looted_triggers;
        for place in (0..MAX_TRIGGERS).take(looted.0.len()) {
            let words = (place..looted.0.len()).step_by(MAX_TRIGGERS);
            named.insert(
                name_of_looted(place),
                words.map(|index| looted.get(index)).collect(),
            );
        }
        if side == Side::Array {
            let places = rows.map(|row| columns.pattern_place(row) as i32);
            named.insert(PATTERN_PLACE.into(), places.collect());
        }
    }
}

/// [`WarRunner::heed_writes`] then holds the vitals to their limits.
fn write_numbers(
    InRef(tables): InRef<[NamedColumns; 2]>,
    war_tables: Res<WarTables>,
    matchups: Option<Res<Matchups>>,
    mut creatures: CreatureQueries,
) {
    let rulebook = &war_tables.rulebook;
    let starts = CastStarts::new(&war_tables, matchups.as_deref());
    let mut columns = creatures.columns();
    for (side, named) in Side::BOTH.into_iter().zip(tables) {
        let stored = |name: &str| (0..).zip(named.get(name).into_iter().flatten().copied());
        let table = columns.of_mut(side);
        for vital in starts.vitals_of(&war_tables, table).iter() {
            let column = table.column(vital);
            stored(&name_of(vital, rulebook)).for_each(|(row, value)| column.set(row, value));
        }
        for (index, key) in rulebook.traits.iter().enumerate() {
            for (row, value) in stored(&name_of_trait(key)) {
                table.traits[row as usize].0[index] = value.clamp(-MAX_TRAIT, MAX_TRAIT);
            }
        }
        let looted = table.looted_triggers;
        for place in (0..MAX_TRIGGERS).take(looted.0.len()) {
            for (row, word) in stored(&name_of_looted(place)) {
                looted.set(row as usize * MAX_TRIGGERS + place, word);
            }
        }
        if side == Side::Array {
            stored("place").for_each(|(row, place)| columns.set_array_place(row, place as u32));
            for (row, place) in stored(PATTERN_PLACE) {
                let foe = &war_tables.foe(columns.heads.cast_id(row)).foe_group.foe;
                columns.set_pattern_place(row, place as usize % foe.profile.moves.len());
            }
        }
    }
}

fn name_of(vital: Vital, rulebook: &Rulebook) -> String {
    match vital {
        Vital::Life => Stat::Life.name().into(),
        Vital::Strength => Stat::Strength.name().into(),
        Vital::Charisma => Stat::Charisma.name().into(),
        Vital::Weapon => Stat::Weapon.name().into(),
        Vital::Bombs => Stat::Bombs.name().into(),
        Vital::Guard => "guard".into(),
        Vital::Poison => "poison".into(),
        Vital::Stun => "stun".into(),
        Vital::MaxLife => "max_life".into(),
        Vital::Counter(counter) => format!("counter {}", rulebook.counters[counter].key),
        Vital::Uses(place) => format!("uses {place}"),
        Vital::Cooldown(place) => format!("cooldown {place}"),
        Vital::HoldsGuard => "holds guard".into(),
        Vital::Intent => "intent".into(),
    }
}

fn name_of_looted(place: usize) -> String {
    format!("looted trigger {place}")
}

fn name_of_trait(key: &str) -> String {
    format!("trait {key}")
}
