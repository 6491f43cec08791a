//! A map of ways for each place that a side is making for, and the queues that slow those ways.

use std::sync::OnceLock;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::patches::Patches;
use super::pull::way_along;
use super::travel_times::TravelTimes;
use crate::rules::Side;
use crate::scenario::terrain::Tile;
use crate::war::dice::{CellDice, TickUse};
use crate::war::field::Battlefield;
use crate::war::regiments::{Corners, Quarry};
use crate::war::war_tables::WarTables;

/// The ticks for which a map is used, at least. It is about the time in which half a patch is crossed.
const MIN_MAP_LIFE: u64 = 4;
const MAX_MAP_LIFE: u64 = 32;
/// Many or detailed maps are kept for longer, up to this, so that they take a bounded share of a tick.
const MAX_STRETCHED_MAP_LIFE: u64 = 256;
const PATCHES_SOLVED_A_TICK: u64 = 2_000;
const CREATURES_FOR_ONE_MORE_PATCH: u64 = 16;

/// A patch in which everyone stands still takes so many times longer to cross.
const MAX_QUEUE_DELAY: f32 = 16.0;
/// Counts of steps lose one part in so many with each life of a map.
const QUEUE_MEMORY: u32 = 4;

/// For those who can't walk there: the cost of a cell that they can't get to, and of a wall.
/// It brings them to the bank that is nearest, and from which they may shoot.
const BEYOND_REACH_COST: f32 = 64.0;
const WALL_COST: f32 = 512.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum MarchDestination {
    Enemy(Quarry),
    Ground(#[serde(with = "Corners")] IRect),
    AwayFromEnemy,
}

/// What the map says in one patch.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Signpost {
    way: [i8; 2],
    /// Whether the destination was in this patch or the next.
    pub is_near: bool,
    /// Whether nobody can walk there from here.
    pub is_cut_off: bool,
}

impl Signpost {
    #[inline(always)]
    pub fn way(self) -> IVec2 {
        IVec2::new(self.way[0].into(), self.way[1].into())
    }
}

pub(super) struct Guide {
    pub destination: MarchDestination,
    /// By patch. It is worked out when a creature first needs it.
    pub map: OnceLock<Vec<Signpost>>,
    /// The ticks since then.
    pub age: u64,
}

/// Recent steps in one patch, by those who press on.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Queue {
    blocked: u32,
    taken: u32,
}

#[derive(Resource)]
pub struct Guides {
    pub(super) patches: Patches,
    /// By [`Side`], as are `queues`.
    pub(super) guides: [HashMap<MarchDestination, Guide>; 2],
    /// By patch.
    pub(super) queues: [Vec<Queue>; 2],
    map_life: u64,
    patches_solved_a_tick: u64,
    pub(super) ties: CellDice,
}

impl Guides {
    pub fn new(field: &Battlefield, war_tables: &WarTables) -> Self {
        let creatures = war_tables
            .regiments
            .iter()
            .map(|regiment| regiment.count)
            .sum();
        let patches = Patches::new(field, creatures, war_tables.regiments.len());
        Self {
            guides: Default::default(),
            queues: Side::BOTH.map(|_| vec![Queue::default(); patches.partition.count()]),
            map_life: (patches.side as u64 / 2).clamp(MIN_MAP_LIFE, MAX_MAP_LIFE),
            patches_solved_a_tick: PATCHES_SOLVED_A_TICK + creatures / CREATURES_FOR_ONE_MORE_PATCH,
            ties: CellDice::new(war_tables.seed, 0, TickUse::Field),
            patches,
        }
    }

    /// Keeps a guide for each of a side's destinations, and drops the maps that are too old.
    pub(super) fn begin_tick(
        &mut self,
        side: Side,
        tick: u64,
        destinations: impl Iterator<Item = MarchDestination>,
    ) {
        let mut known = std::mem::take(&mut self.guides[side as usize]);
        let guides = &mut self.guides[side as usize];
        for destination in destinations {
            guides.entry(destination).or_insert_with(|| {
                let map = OnceLock::new();
                known.remove(&destination).unwrap_or(Guide {
                    destination,
                    map,
                    age: 0,
                })
            });
        }

        let patches_of_all = (guides.len() * self.patches.partition.count()) as u64;
        let affordable_life = patches_of_all / self.patches_solved_a_tick;
        let life = affordable_life.clamp(self.map_life, MAX_STRETCHED_MAP_LIFE);
        for guide in guides.values_mut() {
            guide.age += u64::from(guide.map.get().is_some());
            if guide.age >= life {
                guide.map.take();
                guide.age = 0;
            }
        }

        if tick.is_multiple_of(self.map_life) {
            for queue in &mut self.queues[side as usize] {
                queue.blocked -= queue.blocked.div_ceil(QUEUE_MEMORY);
                queue.taken -= queue.taken.div_ceil(QUEUE_MEMORY);
            }
        }
    }

    /// Drops every map and every queue.
    pub(super) fn forget(&mut self) {
        self.guides = Default::default();
        for queues in &mut self.queues {
            queues.fill(Queue::default());
        }
    }

    pub(super) fn guide(&self, side: Side, destination: MarchDestination) -> &Guide {
        &self.guides[side as usize][&destination]
    }

    #[inline(always)]
    pub(super) fn count_steps(&mut self, side: Side, patch: usize, blocked: u32, taken: u32) {
        let queue = &mut self.queues[side as usize][patch];
        queue.blocked = queue.blocked.saturating_add(blocked);
        queue.taken = queue.taken.saturating_add(taken);
    }

    /// The time that a cell of a patch takes, with its slow ground and its queue.
    fn cost(&self, side: Side, index: usize) -> f32 {
        let patches = &self.patches;
        if !patches.tiles[index].is_open() {
            return f32::INFINITY;
        }
        let queue = self.queues[side as usize][index];
        let slow = patches.slows[index];
        if queue.blocked == 0 {
            return slow;
        }
        let size = patches
            .partition
            .rectangle(patches.partition.part(index))
            .size()
            + 1;
        let remembered_ticks = (self.map_life as u32 * QUEUE_MEMORY) as f32;
        let steps_if_full = size.as_vec2().element_product() * remembered_ticks / slow;
        slow * (1.0 + queue.blocked as f32 / (queue.taken as f32 + steps_if_full / MAX_QUEUE_DELAY))
    }

    /// The map that leads to some patches, or away from them.
    pub(super) fn draw_map(
        &self,
        side: Side,
        destination: MarchDestination,
        goals: &[usize],
    ) -> Vec<Signpost> {
        let patches = &self.patches;
        let partition = &patches.partition;
        let indices = 0..partition.count();
        // Those who flee go by distance. By time, every marsh and every jam would seem a safe place.
        let cost = |index: usize| match destination {
            MarchDestination::AwayFromEnemy if patches.tiles[index].is_open() => 1.0,
            _ => self.cost(side, index),
        };
        let walking = TravelTimes::new(partition, indices.clone().map(cost), goals);

        let is_cut_off = |index: usize| patches.tiles[index].is_open() && !walking.has_way(index);
        let cost_if_cut_off = |index: usize| match patches.tiles[index] {
            _ if is_cut_off(index) => patches.slows[index],
            Tile::Wall => WALL_COST,
            _ => BEYOND_REACH_COST,
        };
        let mut flying = None;

        let mut map = vec![Signpost::default(); partition.count()];
        for (index, signpost) in map.iter_mut().enumerate() {
            let patch = partition.part(index);
            if goals.is_empty() || !patches.is_open(patch) {
                continue;
            }
            signpost.is_cut_off = is_cut_off(index);
            let times = if signpost.is_cut_off {
                let costs = indices.clone().map(cost_if_cut_off);
                &*flying.get_or_insert_with(|| TravelTimes::new(partition, costs, goals))
            } else {
                &walking
            };
            let prefers_back = self.ties.words_at(patch).roll(2) == 0;
            let slope = match destination {
                MarchDestination::AwayFromEnemy => way_off_field(partition.counts(), patch)
                    .unwrap_or_else(|| {
                        times.slope(patch, -1.0, |next| patches.is_open(next), prefers_back)
                    }),
                _ => times.slope(patch, 1.0, |_| true, prefers_back),
            };
            signpost.way = way_along(slope).to_array().map(|part| part as i8);
        }

        for &goal in goals {
            let goal = partition.part(goal);
            for patch in with_neighbours(goal) {
                if patches.is_open(goal) && patches.is_open(patch) {
                    map[partition.index(patch)].is_near = true;
                }
            }
        }
        map
    }
}

pub(super) fn with_neighbours(patch: IVec2) -> [IVec2; 5] {
    [IVec2::ZERO, IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|step| patch + step)
}

/// The way out, for a patch at just one of the two edges that an axis has.
fn way_off_field(counts: IVec2, patch: IVec2) -> Option<Vec2> {
    let outward =
        |axis: usize| i32::from(patch[axis] == counts[axis] - 1) - i32::from(patch[axis] == 0);
    let way = IVec2::new(outward(0), outward(1));
    (way != IVec2::ZERO).then(|| way.as_vec2())
}
