//! What a war forgets as it goes: where the fallen lie, and when each regiment broke. Only a watcher keeps one.

use super::orders::Orders;
use super::{ArrayPlace, War};
use crate::battle::{Identity, Life};
use crate::rules::Side;

/// The ticks at which a regiment's losses came to so much.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Milestones {
    pub first_loss: Option<u64>,
    pub halved: Option<u64>,
    pub wiped_out: Option<u64>,
}

/// How many of each side have fallen in a cell, up to 15.
#[derive(Clone, Copy)]
pub(crate) struct Mark(u8);

impl Mark {
    pub fn fallen(self, side: Side) -> u8 {
        self.0 >> (4 * side as u8) & 15
    }
}

pub(crate) struct Chronicle {
    width: usize,
    /// By cell.
    marks: Vec<u8>,
    /// By regiment.
    pub milestones: Vec<Milestones>,
    /// By post: the life of those who wait behind it.
    life_behind: Vec<u64>,
}

impl Chronicle {
    pub fn new(war: &War) -> Self {
        let ([width, height], orders) = (war.field_size(), war.world.resource::<Orders>());
        let (mut life_behind, mut waiting) = (vec![0; orders.posts.len()], 0);
        for (behind, post) in life_behind.iter_mut().zip(&orders.posts).rev() {
            *behind = waiting;
            waiting = if post.role == 0 {
                0
            } else {
                waiting + orders.foe(post.role).foe_group.foe.start_life as u64
            };
        }
        let milestones = war.regiments().map(|_| Milestones::default()).collect();
        Self {
            width,
            marks: vec![0; width * height],
            milestones,
            life_behind,
        }
    }

    /// To be called after every tick. It takes time in step with the tick's deaths.
    pub fn note_tick(&mut self, war: &War) {
        for (at, role) in war.last_fallen() {
            let (mark, side) = (
                &mut self.marks[usize::from(at.y) * self.width + usize::from(at.x)],
                Identity::side_of(role),
            );
            *mark += u8::from(Mark(*mark).fallen(side) < 15) << (4 * side as u8);
        }
        let tick = war.census().tick;
        for (
            Milestones {
                first_loss,
                halved,
                wiped_out,
            },
            regiment,
        ) in self.milestones.iter_mut().zip(war.regiments())
        {
            let thresholds = [
                (first_loss, 1),
                (halved, regiment.mustered.div_ceil(2)),
                (wiped_out, regiment.mustered),
            ];
            for (milestone, losses) in thresholds {
                *milestone = milestone.or((regiment.lost >= losses.max(1)).then_some(tick));
            }
        }
    }

    /// The cells of part of a row in which anyone has fallen, each with its column.
    pub fn marks(
        &self,
        y: u32,
        columns: std::ops::Range<u32>,
    ) -> impl Iterator<Item = (u32, Mark)> {
        let row =
            &self.marks[y as usize * self.width..][columns.start as usize..columns.end as usize];
        let stretches = row
            .chunks(32)
            .zip(columns.step_by(32))
            .filter(|(cells, _)| **cells != [0; 32]);
        stretches.flat_map(|(cells, first)| {
            (first..)
                .zip(cells)
                .filter(|cell| *cell.1 != 0)
                .map(|(x, &mark)| (x, Mark(mark)))
        })
    }

    /// The life that each regiment has left, with that of every creature still queued in its arrays.
    pub fn life_left(&self, war: &War) -> Vec<u64> {
        let (mut lives, orders) = (
            vec![0; self.milestones.len()],
            war.world.resource::<Orders>(),
        );
        let mut query = war
            .world
            .try_query::<(&Identity, &Life, Option<&ArrayPlace>)>();
        for (who, life, place) in query
            .as_mut()
            .and_then(|query| query.contiguous_iter(&war.world).ok())
            .into_iter()
            .flatten()
        {
            for (row, (who, life)) in who.iter().zip(life).enumerate() {
                let (regiment, behind) =
                    place.map_or((Identity::hero_regiment(who.role), 0), |places| {
                        let foe = orders.foe(who.role);
                        (
                            orders.heroes.len() + foe.regiment,
                            self.life_behind[foe.first_post + places[row].0 as usize - 1],
                        )
                    });
                lives[regiment] += life.0 as u64 + behind;
            }
        }
        lives
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::scenario::Scenario;
    use crate::scenario::terrain::Area;
    use crate::war::{Plan, Position};

    #[test]
    fn a_watcher_sees_everyone_every_blow_and_every_death() {
        let mut plan = Plan::of_regiments(Scenario::open("ford").unwrap(), 1).unwrap();
        (plan.heroes, plan.arrays) = (300, 300);
        let (mut war, armies) = (War::muster(&plan).unwrap(), plan.armies().unwrap());
        let (mut chronicle, [width, height]) = (Chronicle::new(&war), armies.terrain.size());
        let life = |group: &crate::scenario::CreatureGroup| {
            u64::from(group.count) * group.creature.stats.life as u64
        };
        let lives = armies
            .all()
            .map(|(_, regiment)| regiment.count * regiment.groups.iter().map(life).sum::<u64>());
        assert_eq!(chronicle.life_left(&war), lives.collect::<Vec<_>>());

        let halves = [0..150, 150..width].map(|columns| Area([columns, 0..height]));
        while !war.is_over() {
            let turns = war.census().turns;
            war.tick();
            chronicle.note_tick(&war);
            let mut sides: HashMap<Position, Side> = war
                .last_fallen()
                .map(|(at, role)| (at, Identity::side_of(role)))
                .collect();
            let (dead, mut blows) = (sides.len() as u64, 0);
            halves
                .iter()
                .for_each(|half| war.each_within(half, |at, side, _| _ = sides.insert(at, side)));
            assert_eq!(
                sides.len() as u64,
                war.census().heroes + war.census().arrays + dead
            );
            for half in &halves {
                war.each_blow_within(
                    half,
                    || u64::MAX,
                    |cells| {
                        assert_eq!(cells.map(|at| sides[&at]), Side::BOTH);
                        blows += 1;
                    },
                );
            }
            // An attacker loses its turn only if the array is emptied first.
            assert!((0..=3 * dead).contains(&(blows - (war.census().turns - turns))));
            assert_eq!(
                blows,
                halves
                    .iter()
                    .map(|half| war.blows_within(half))
                    .sum::<u64>()
            );
        }
        let marks = || (0..height).flat_map(|y| chronicle.marks(y, 0..width));
        let marked = Side::BOTH.map(|side| {
            marks()
                .map(|(_, mark)| u64::from(mark.fallen(side)))
                .sum::<u64>()
        });
        assert_eq!(
            marked,
            [300 - war.census().heroes, 300 - war.census().arrays]
        );
        let last = chronicle
            .milestones
            .iter()
            .filter_map(|milestones| milestones.wiped_out)
            .max();
        assert_eq!(last, Some(war.census().tick));
    }
}
