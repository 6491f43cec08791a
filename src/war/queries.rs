//! The queries that lend the creatures' components as [`Columns`].

use bevy::ecs::query::ArchetypeFilter;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::columns::{Columns, SideColumns};
use super::components::{ArrayPlace, HeadTable, HeroTable, Position};
use super::shared::SharedColumn;
use crate::battle::{
    Bombs, Charisma, Cooldowns, Counters, Guard, HoldsGuard, Identity, Intent, Life,
    LootedTriggers, MaxLife, PatternPlace, Poison, Strength, Stun, Traits, Uses, Weapon,
};
use crate::rules::{MAX_COUNTERS, MAX_HERO_MOVES, Vital};

const IN_TABLES: &str = "all of a creature's components are stored in tables";

#[derive(SystemParam)]
pub(super) struct CreatureQueries<'w, 's> {
    heroes: SideQueries<'w, 's, HeroTable>,
    heads: SideQueries<'w, 's, HeadTable>,
    array_places: Query<'w, 's, &'static mut ArrayPlace, HeadTable>,
    pattern_places: Query<'w, 's, &'static mut PatternPlace, HeadTable>,
}

impl CreatureQueries<'_, '_> {
    /// A side with nobody on the field has empty columns.
    pub fn columns(&mut self) -> Columns<'_> {
        let array_places = self.array_places.contiguous_iter_mut();
        let array_places = array_places.expect(IN_TABLES).next();
        let pattern_places = self.pattern_places.contiguous_iter_mut();
        let pattern_places = pattern_places.expect(IN_TABLES).next();
        Columns {
            heroes: self.heroes.columns(),
            heads: self.heads.columns(),
            array_places: array_places.map(shared).unwrap_or_default(),
            pattern_places: pattern_places.map(shared),
        }
    }
}

type EveryStat = (
    &'static mut Life,
    &'static mut Strength,
    &'static mut Charisma,
    &'static mut Weapon,
    &'static mut Bombs,
);

type ConditionComponents = (
    &'static mut MaxLife,
    &'static mut Guard,
    &'static mut Poison,
    &'static mut Stun,
    &'static mut Counters,
    &'static mut Traits,
);

type ReactingComponents = (
    &'static mut Cooldowns,
    &'static mut HoldsGuard,
    &'static mut Intent,
    &'static mut LootedTriggers,
);

/// A side is one table. A classic war's has only the components of the first query.
#[derive(SystemParam)]
struct SideQueries<'w, 's, F: ArchetypeFilter + 'static> {
    stats: Query<'w, 's, (&'static Identity, EveryStat), F>,
    conditions: Query<'w, 's, ConditionComponents, F>,
    uses: Query<'w, 's, &'static mut Uses, F>,
    reactions: Query<'w, 's, ReactingComponents, F>,
}

impl<F: ArchetypeFilter> SideQueries<'_, '_, F> {
    fn columns(&mut self) -> SideColumns<'_> {
        let stats = self.stats.contiguous_iter_mut().expect(IN_TABLES).next();
        let Some((identities, (life, strength, charisma, weapon, bombs))) = stats else {
            return SideColumns::new(&[]);
        };
        let mut columns = SideColumns::new(identities);
        columns.add(Vital::Life, shared(life));
        columns.add(Vital::Strength, shared(strength));
        columns.add(Vital::Charisma, shared(charisma));
        columns.add(Vital::Weapon, shared(weapon));
        columns.add(Vital::Bombs, shared(bombs));

        let conditions = self.conditions.contiguous_iter_mut();
        if let Some(conditions) = conditions.expect(IN_TABLES).next() {
            let (max_life, guard, poison, stun, counters, traits) = conditions;
            columns.traits = unmarked(traits);
            columns.add(Vital::MaxLife, shared(max_life));
            columns.add(Vital::Guard, shared(guard));
            columns.add(Vital::Poison, shared(poison));
            columns.add(Vital::Stun, shared(stun));
            columns.add_array(Vital::Counter, MAX_COUNTERS, shared(counters));
        }
        if let Some(uses) = self.uses.contiguous_iter_mut().expect(IN_TABLES).next() {
            columns.add_array(Vital::Uses, MAX_HERO_MOVES, shared(uses));
        }
        let reactions = self
            .reactions
            .contiguous_iter_mut()
            .expect(IN_TABLES)
            .next();
        if let Some((cooldowns, holds_guard, intent, looted_triggers)) = reactions {
            columns.add_array(Vital::Cooldown, MAX_HERO_MOVES, shared(cooldowns));
            columns.add(Vital::HoldsGuard, shared(holds_guard));
            columns.add(Vital::Intent, shared(intent));
            columns.looted_triggers = shared(looted_triggers);
        }
        columns
    }
}

#[derive(SystemParam)]
pub(super) struct PositionQueries<'w, 's> {
    heroes: Query<'w, 's, &'static mut Position, HeroTable>,
    heads: Query<'w, 's, &'static mut Position, HeadTable>,
}

impl PositionQueries<'_, '_> {
    /// By [`Side`](crate::rules::Side).
    pub fn columns(&mut self) -> [&mut [Position]; 2] {
        let heroes = self.heroes.contiguous_iter_mut().expect(IN_TABLES).next();
        let heads = self.heads.contiguous_iter_mut().expect(IN_TABLES).next();
        [heroes, heads].map(|table| table.map(unmarked).unwrap_or_default())
    }
}

fn shared<'a, T>(column: ContiguousMut<'a, T>) -> SharedColumn<'a>
where
    &'a mut [T]: Into<SharedColumn<'a>>,
{
    unmarked(column).into()
}

/// Marking a whole column as changed would cost as much as fighting.
fn unmarked<T>(column: ContiguousMut<'_, T>) -> &mut [T] {
    let (values, _change_ticks) = ContiguousMut::bypass_change_detection_split(column);
    values
}
