//! How long it takes to get somewhere from each patch, by the fast marching method.
//!
//! Unlike a count of steps, such a time falls along straight lines over open ground. It takes only
//! sums, products, quotients and square roots, which give the same floats on every machine.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy::math::{IVec2, Vec2};

use crate::war::field::Partition;

pub(super) struct TravelTimes<'a> {
    partition: &'a Partition,
    /// By patch, the time from its centre to its edge along each axis. Infinite where it is closed.
    half_crossings: Vec<Vec2>,
    /// By patch. Infinite where there is no way.
    times: Vec<f32>,
}

/// The neighbour along one axis through which the way is quickest.
#[derive(Clone, Copy)]
struct Upwind {
    time: f32,
    /// From there to here.
    crossing: f32,
}

impl<'a> TravelTimes<'a> {
    /// `costs` are the time that a cell of each patch takes, and `goals` the patches to get to.
    pub fn new(
        partition: &'a Partition,
        costs: impl Iterator<Item = f32>,
        goals: &[usize],
    ) -> Self {
        let sizes = (0..partition.count())
            .map(|index| partition.rectangle(partition.part(index)).size() + 1);
        let mut travel = Self {
            partition,
            half_crossings: sizes
                .zip(costs)
                .map(|(size, cost)| size.as_vec2() * cost / 2.0)
                .collect(),
            times: vec![f32::INFINITY; partition.count()],
        };
        travel.spread_from(goals);
        travel
    }

    pub fn has_way(&self, index: usize) -> bool {
        self.times[index].is_finite()
    }

    fn is_passable(&self, patch: IVec2) -> bool {
        self.partition.has(patch)
            && self.half_crossings[self.partition.index(patch)]
                .x
                .is_finite()
    }

    fn spread_from(&mut self, goals: &[usize]) {
        // Floats that aren't negative are in the order of their bits.
        let entry = |time: f32, patch: IVec2| {
            Reverse(u64::from(time.to_bits()) << 32 | (patch.y as u64) << 16 | patch.x as u64)
        };
        let goals = goals.iter().map(|&goal| self.partition.part(goal));
        let goals = goals.filter(|&goal| self.is_passable(goal));
        let mut queue: BinaryHeap<_> = goals.map(|goal| entry(0.0, goal)).collect();
        let mut best_offers = vec![f32::INFINITY; self.times.len()];

        while let Some(Reverse(next)) = queue.pop() {
            let patch = IVec2::new((next as u16).into(), ((next >> 16) as u16).into());
            let index = self.partition.index(patch);
            if self.has_way(index) {
                continue;
            }
            self.times[index] = f32::from_bits((next >> 32) as u32);

            for step in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y] {
                let neighbour = patch + step;
                if !self.is_passable(neighbour) || self.has_way(self.partition.index(neighbour)) {
                    continue;
                }
                // Rounding must not leave a patch with no lower neighbour.
                let time = self
                    .time_by_neighbours(neighbour)
                    .max(self.times[index].next_up());
                let best = &mut best_offers[self.partition.index(neighbour)];
                if time < *best {
                    *best = time;
                    queue.push(entry(time, neighbour));
                }
            }
        }
    }

    #[inline(always)]
    fn neighbour(&self, patch: IVec2, axis: usize, sign: i32) -> Upwind {
        let other = patch + sign * IVec2::AXES[axis];
        if !self.partition.has(other) {
            return Upwind {
                time: f32::INFINITY,
                crossing: 1.0,
            };
        }
        let half_crossing = |patch| self.half_crossings[self.partition.index(patch)][axis];
        Upwind {
            time: self.times[self.partition.index(other)],
            crossing: half_crossing(patch) + half_crossing(other),
        }
    }

    /// When a straight front gets to a patch, from when it got to those beside it.
    fn time_by_neighbours(&self, patch: IVec2) -> f32 {
        let arrival = |upwind: Upwind| upwind.time + upwind.crossing;
        let quicker = |axis| {
            let before = self.neighbour(patch, axis, -1);
            let after = self.neighbour(patch, axis, 1);
            if arrival(before) < arrival(after) {
                before
            } else {
                after
            }
        };
        let a = quicker(0);
        let b = quicker(1);
        let along_one_axis = arrival(a).min(arrival(b));
        if along_one_axis <= a.time.max(b.time) {
            return along_one_axis;
        }

        // The time at which the squares of the two slopes add up to 1.
        let [a_time, a_crossing, b_time, b_crossing] =
            [a.time, a.crossing, b.time, b.crossing].map(f64::from);
        let a_weight = b_crossing * b_crossing;
        let b_weight = a_crossing * a_crossing;
        let lead = a_time - b_time;
        let root = (a_weight + b_weight - lead * lead).max(0.0).sqrt();
        let sum = a_weight * a_time + b_weight * b_time + a_crossing * b_crossing * root;
        (sum / (a_weight + b_weight)) as f32
    }

    /// The way down the slope of time, or up it for a `climb` of -1. It has a part along an axis only
    /// if the neighbour there is strictly better and `may_enter` allows it, so no way runs in a circle.
    /// `prefers_back` settles a tie between two opposite neighbours.
    pub fn slope(
        &self,
        patch: IVec2,
        climb: f32,
        may_enter: impl Fn(IVec2) -> bool,
        prefers_back: bool,
    ) -> Vec2 {
        let time = self.times[self.partition.index(patch)];
        let along = |axis: usize| {
            let gain = |sign: i32| {
                let there = self.neighbour(patch, axis, sign);
                if there.time.is_finite() && may_enter(patch + sign * IVec2::AXES[axis]) {
                    (climb * (time - there.time) / there.crossing).max(0.0)
                } else {
                    0.0
                }
            };
            let back = gain(-1);
            let forward = gain(1);
            if back > forward || (back == forward && prefers_back) {
                -back
            } else {
                forward
            }
        };
        Vec2::new(along(0), along(1))
    }
}
