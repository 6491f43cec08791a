//! What a war's systems need of its plan, in tables that only an edit changes.
//!
//! An *entry* is a group of like foes in a regiment's array. Entries are numbered from 1, through
//! all regiments, and a head's identity holds the number of its own.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy::prelude::*;

use super::plan::Plan;
use crate::battle::Identity;
use crate::rules::lanes::VectorKind;
use crate::rules::{MAX_HERO_MOVES, Move, Profile, Rulebook, Side, TraitGain, TriggerId, VitalSet};
use crate::scenario::{
    Armies, CreatureState, FoeGroup, Goal, Melee, Regiment, TimeLimit, UNIT_SPEED,
};
use crate::strategy::Strategy;

#[derive(Resource)]
pub(super) struct WarTables {
    pub seed: u64,
    pub vectors: VectorKind,
    pub rulebook: Arc<Rulebook>,
    pub melee: Melee,
    pub limit: Option<TimeLimit>,
    pub goal: Option<Goal>,
    /// By number: the heroes' first, and then the arrays'.
    pub regiments: Vec<Regiment>,
    /// The most ticks that anyone can take over one step.
    pub slowest_step: u64,
    /// By regiment.
    pub heroes: Vec<RegimentHero>,
    /// By entry. See [`Self::foe`].
    pub foes: Vec<FoeEntry>,
    /// Each regiment's array, creature by creature, and then an empty place.
    pub placed_foes: Vec<PlacedFoe>,
    /// The traits that loot adds to, by their places in the rulebook.
    pub looted_traits: Vec<usize>,
    /// Whether any rule reacts.
    pub has_reactions: bool,
    /// Those that some cargo gives, on either side.
    pub looted_triggers: Vec<TriggerId>,
    /// By [`Side`], the numbers that an app or an edit has set to what the rules never would.
    pub written: [VitalSet; 2],
}

/// The hero of which a regiment is copies.
pub(super) struct RegimentHero {
    pub hero: CreatureState,
    pub strategy: Strategy,
    /// Its other numbers stay as they were spawned, and their columns are never read or written.
    pub varying: VitalSet,
}

pub(super) struct FoeEntry {
    pub foe_group: FoeGroup,
    /// Its number, among all regiments.
    pub regiment: usize,
    /// Where its regiment's array starts in [`WarTables::placed_foes`].
    pub first_placed_foe: usize,
    /// Those of its foes in their array, from 1.
    pub places: RangeInclusive<u32>,
    /// The places in all entries' patterns are numbered in a row, each followed by the rules of its
    /// strategy. This is the first of its own.
    pub first_pattern_index: usize,
    /// As a hero's.
    pub varying: VitalSet,
}

/// The foe at one place in an array, with all that a classic turn reads of it.
#[derive(Clone, Copy)]
pub(super) struct PlacedFoe {
    /// Its entry, or 0 past the end of the array.
    pub cast_id: u32,
    pub reach: i32,
    pub charisma: i32,
    /// Its template.
    pub kind: i32,
}

impl PlacedFoe {
    const NONE: Self = Self {
        cast_id: 0,
        reach: 0,
        charisma: 0,
        kind: 0,
    };
}

impl WarTables {
    pub fn new(plan: &Plan, armies: &Armies) -> Self {
        let regiments: Vec<Regiment> = armies.all().map(|(_, regiment)| regiment.clone()).collect();
        let lowest_speed = regiments.iter().map(|regiment| regiment.speed).min();
        let highest_slow = armies.terrain.kinds.iter().map(|kind| kind.slow).max();
        let slowest_step =
            (UNIT_SPEED * highest_slow.unwrap_or(1)).div_ceil(lowest_speed.unwrap_or(UNIT_SPEED));
        let groups = regiments.iter().flat_map(|regiment| &regiment.groups);
        let cargo = groups.flat_map(|group| &*group.creature.cargo);
        let looted_triggers = cargo.flat_map(|&item| &*plan.scenario.catalogue.item(item).triggers);
        let looted_triggers: BTreeSet<TriggerId> = looted_triggers.copied().collect();
        let mut war_tables = Self {
            has_reactions: plan.scenario.has_reactions,
            looted_triggers: looted_triggers.into_iter().collect(),
            melee: armies.melee,
            limit: armies.limit,
            goal: armies.goal.clone(),
            regiments,
            slowest_step: slowest_step.into(),
            seed: plan.seed,
            vectors: plan.vectors,
            rulebook: plan.scenario.catalogue.rulebook.clone(),
            heroes: Vec::new(),
            foes: Vec::new(),
            placed_foes: Vec::new(),
            looted_traits: Vec::new(),
            written: Default::default(),
        };
        let [hero_regiments, array_regiments] = &armies.regiments;

        let changed_by_heroes = war_tables.changed_in_enemies_of(hero_regiments);
        for (regiment, number) in array_regiments.iter().zip(hero_regiments.len()..) {
            war_tables.add_array(plan, number, regiment, changed_by_heroes);
        }

        let mut changed_by_foes = war_tables.changed_in_enemies_of(array_regiments);
        for foe in &war_tables.foes {
            changed_by_foes |= VitalSet::changed_by_loot(foe.foe_group.loot);
        }
        for (regiment, strategy) in hero_regiments.iter().zip(plan.strategies()) {
            let hero = plan.scenario.creature_state(&regiment.groups[0].creature);
            let by_own_moves =
                VitalSet::changed_in_user(&war_tables.rulebook, &hero.profile, Side::Hero);
            war_tables.heroes.push(RegimentHero {
                hero,
                strategy: strategy.clone(),
                varying: changed_by_foes | by_own_moves,
            });
        }

        for index in 0..war_tables.rulebook.traits.len() {
            let adds_to_it = |foe: &FoeEntry| foe.foe_group.gains[index] != TraitGain::NONE;
            if war_tables.foes.iter().any(adds_to_it) {
                war_tables.looted_traits.push(index);
            }
        }
        war_tables
    }

    fn changed_in_enemies_of(&self, regiments: &[Regiment]) -> VitalSet {
        let mut changed = VitalSet::changed_by_triggers(&self.rulebook, &self.looted_triggers);
        for group in regiments.iter().flat_map(|regiment| &regiment.groups) {
            changed |= VitalSet::changed_in_target(&self.rulebook, &group.creature.profile);
        }
        changed
    }

    fn add_array(
        &mut self,
        plan: &Plan,
        number: usize,
        regiment: &Regiment,
        changed_by_heroes: VitalSet,
    ) {
        let first_placed_foe = self.placed_foes.len();
        for group in &regiment.groups {
            let creature = &group.creature;
            let foe_group = plan.scenario.foe_group(creature, group.count);
            let placed = PlacedFoe {
                cast_id: self.foes.len() as u32 + 1,
                reach: creature.stats.reach(),
                charisma: creature.stats.charisma,
                kind: foe_group.kind.0 as i32,
            };
            let foes_before = (self.placed_foes.len() - first_placed_foe) as u32;
            self.placed_foes
                .extend(std::iter::repeat_n(placed, group.count as usize));

            let by_own_moves =
                VitalSet::changed_in_user(&self.rulebook, &creature.profile, Side::Array);
            self.foes.push(FoeEntry {
                foe_group,
                regiment: number,
                first_placed_foe,
                places: foes_before + 1..=foes_before + group.count,
                first_pattern_index: self.pattern_index_count(),
                varying: changed_by_heroes | by_own_moves,
            });
        }
        self.placed_foes.push(PlacedFoe::NONE);
    }

    /// From now on these numbers of each [`Side`] may have any value within their limits.
    pub fn allow_for(&mut self, written: [VitalSet; 2]) {
        for (known, more) in self.written.iter_mut().zip(written) {
            *known |= more;
        }
        for hero in &mut self.heroes {
            hero.varying |= written[Side::Hero as usize];
        }
        for foe in &mut self.foes {
            foe.varying |= written[Side::Array as usize];
        }
    }

    #[inline(always)]
    pub fn side_of(&self, regiment: usize) -> Side {
        if regiment < self.heroes.len() {
            Side::Hero
        } else {
            Side::Array
        }
    }

    pub fn regiment_of(&self, cast_id: u32) -> usize {
        match Identity::side_of(cast_id) {
            Side::Hero => Identity::hero_regiment(cast_id),
            Side::Array => self.foe(cast_id).regiment,
        }
    }

    /// The cast id with which a regiment's creatures come onto the field.
    pub fn first_cast_id(&self, regiment: usize) -> u32 {
        match self.side_of(regiment) {
            Side::Hero => Identity::hero_cast_id(regiment),
            Side::Array => self.foes.partition_point(|foe| foe.regiment < regiment) as u32 + 1,
        }
    }

    /// That of the creature at a place in a regiment's array, from 1, or of its hero, at 0.
    pub fn cast_id_at(&self, regiment: usize, place: u32) -> u32 {
        let first = self.first_cast_id(regiment);
        match self.side_of(regiment) {
            Side::Hero => first,
            Side::Array => self.entry_at(first, place).expect("the array is that long"),
        }
    }

    /// The places that a regiment's creatures can have.
    pub fn places_in(&self, regiment: usize) -> RangeInclusive<u32> {
        match self.side_of(regiment) {
            Side::Hero => 0..=0,
            Side::Array => 1..=self.array_length(regiment),
        }
    }

    /// A cast id's place among those of all regiments, in their order.
    #[inline(always)]
    pub fn cast_place(&self, cast_id: u32) -> usize {
        match Identity::side_of(cast_id) {
            Side::Hero => Identity::hero_regiment(cast_id),
            Side::Array => self.heroes.len() + cast_id as usize - 1,
        }
    }

    /// The creatures in each array of a regiment.
    pub fn array_length(&self, regiment: usize) -> u32 {
        self.regiments[regiment]
            .groups
            .iter()
            .map(|group| group.count)
            .sum()
    }

    /// The entry, and the place in its pattern, that a pattern index stands for.
    pub fn at_pattern_index(&self, index: usize) -> (u32, usize) {
        let entry = self
            .foes
            .partition_point(|foe| foe.first_pattern_index <= index) as u32;
        (entry, index - self.foe(entry).first_pattern_index)
    }

    /// Whether any foe spends uses, as it does only where blows land together.
    pub fn foes_have_uses(&self) -> bool {
        let mut moves = self
            .foes
            .iter()
            .flat_map(|entry| entry.foe_group.foe.profile.all_moves());
        self.melee == Melee::Together && moves.any(|played| self.rulebook.can_run_out(played))
    }

    #[inline(always)]
    pub fn foe(&self, entry: u32) -> &FoeEntry {
        &self.foes[entry as usize - 1]
    }

    /// The entry at a place in the array that `entry` belongs to, or `None` just past its end.
    #[inline(always)]
    pub fn entry_at(&self, entry: u32, place: u32) -> Option<u32> {
        match self.placed_foes[self.foe(entry).first_placed_foe + place as usize - 1].cast_id {
            0 => None,
            entry => Some(entry),
        }
    }

    /// The foe of the entry that [`Self::entry_at`] gives.
    #[inline(always)]
    pub fn foe_group_at(&self, entry: u32, place: u32) -> Option<&FoeGroup> {
        Some(&self.foe(self.entry_at(entry, place)?).foe_group)
    }

    /// The places in the patterns of all entries.
    pub fn pattern_index_count(&self) -> usize {
        match self.foes.last() {
            Some(last) => last.first_pattern_index + last.foe_group.foe.profile.all_moves().count(),
            None => 0,
        }
    }
}

/// The moves by whose places a creature's uses are kept. A foe's pattern may be longer than there
/// are places, so it has them only for its moves that can run out.
pub(super) fn moves_by_use_place(rulebook: &Rulebook, profile: &Profile, side: Side) -> Vec<Move> {
    let mut moves = Vec::new();
    for played in profile.all_moves() {
        if (side == Side::Hero || rulebook.can_run_out(played)) && !moves.contains(&played) {
            moves.push(played);
        }
    }
    moves
}

/// By those places, the uses with which it starts.
pub(super) fn starting_uses(
    rulebook: &Rulebook,
    profile: &Profile,
    side: Side,
) -> [i32; MAX_HERO_MOVES] {
    let mut uses = [0; MAX_HERO_MOVES];
    for (left, played) in uses
        .iter_mut()
        .zip(moves_by_use_place(rulebook, profile, side))
    {
        *left = rulebook.rule(played).uses.unwrap_or(0);
    }
    uses
}
