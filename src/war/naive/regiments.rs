//! The naive war's orders, morale, facing and endings.

use bevy::math::IVec2;

use super::state::{NaiveCreature, NaiveWar, rounded_up};
use crate::rules::Side;
use crate::scenario::{OrderTask, Until};
use crate::war::command::{Ending, Winner};
use crate::war::field::rectangle_of;
use crate::war::regiments::{Duty, Quarry, RegimentState};

impl NaiveWar {
    fn members(&self, regiment: usize) -> impl Iterator<Item = &NaiveCreature> {
        self.creatures
            .iter()
            .filter(move |creature| creature.regiment == regiment)
    }

    /// Checks that each regiment of the real war has gone on through just the orders that are done.
    pub fn take_orders(&mut self, real: &[RegimentState]) {
        for (number, real) in real.iter().enumerate() {
            let known = &self.regiments[number];
            if self.members(number).count() == 0 || known.census.is_routed() {
                assert_eq!((real.order, real.duty), (known.order, known.duty));
                continue;
            }
            let orders = &self.plan_of(number).orders;
            for passed in &orders[known.order..real.order] {
                let may_have_gathered = matches!(passed.task, OrderTask::Go(_));
                assert!(
                    may_have_gathered || self.is_done(number, passed.task, passed.until),
                    "{passed:?} isn't done"
                );
            }

            let order = orders.get(real.order);
            let task = order.map_or(OrderTask::Attack, |order| order.task);
            assert!(
                !self.is_done(number, task, order.and_then(|order| order.until)),
                "{order:?} is done"
            );
            let is_obeyed = match (task, real.duty) {
                (OrderTask::Attack, duty) => duty == Duty::Attack(Quarry::AnyEnemy),
                (OrderTask::AttackRegiment(quarry), duty) => {
                    duty == Duty::Attack(Quarry::Regiment(quarry))
                }
                (OrderTask::Go(cell), Duty::Go(gathering)) => {
                    gathering.cell.as_uvec2().to_array() == cell
                }
                (task, duty) => matches!((task, duty), (OrderTask::Hold, Duty::Hold(_))),
            };
            assert!(is_obeyed, "{task:?} has become {:?}", real.duty);
            self.regiments[number].order = real.order;
            self.regiments[number].duty = real.duty;
        }
    }

    fn is_done(&self, regiment: usize, task: OrderTask, until: Option<Until>) -> bool {
        let census = &self.regiments[regiment].census;
        let is_near = |within: u32| {
            let mut enemies = self
                .creatures
                .iter()
                .filter(|creature| creature.side != census.side);
            enemies.any(|enemy| {
                self.members(regiment)
                    .any(|own| rounded_up(enemy.cell - own.cell) <= within)
            })
        };
        let has_come_to_pass = until.is_some_and(|until| match until {
            Until::Tick(tick) => self.tick >= tick,
            Until::EnemyWithin(distance) => is_near(distance),
            Until::LostPercent(percent) => {
                census.lost as f64 / census.mustered as f64 >= f64::from(percent) / 100.0
            }
            Until::Engaged(other) => self.regiments[other].has_engaged,
        });
        has_come_to_pass
            || matches!(task, OrderTask::AttackRegiment(quarry) if self.is_beaten(quarry))
    }

    fn is_beaten(&self, regiment: usize) -> bool {
        let census = &self.regiments[regiment].census;
        census.is_routed() || (self.members(regiment).count() == 0 && census.waiting == 0)
    }

    /// Buries the dead, lets the routed go, and ends the tick. `real` is the real war's regiments by then.
    pub fn end_tick(&mut self, real: &[RegimentState]) {
        for creature in std::mem::take(&mut self.creatures) {
            let is_at_edge = [IVec2::ONE, IVec2::NEG_ONE]
                .iter()
                .any(|&step| !self.is_on_field(creature.cell + step));
            let regiment = &mut self.regiments[creature.regiment];
            let has_fled = |routed_at| is_at_edge || self.tick + 1 - routed_at >= 100;
            if creature.vitals.life <= 0 {
                regiment.census.lost += 1;
                regiment.shock += 1 + self.fatal_flanks.remove(&creature.id).unwrap_or(0) as u64;
            } else if regiment.census.routed_at.is_some_and(has_fled) {
                regiment.census.fled += 1;
            } else {
                self.creatures.push(creature);
            }
        }
        self.fatal_flanks.clear();
        self.tick += 1;

        for (number, real) in real.iter().enumerate() {
            let plan = self.plan_of(number);
            let shock_percent = 100.0 * self.regiments[number].shock as f64 / plan.count as f64;
            let breaks = plan
                .morale
                .is_some_and(|morale| shock_percent >= morale.into())
                && !self.is_beaten(number);
            let regiment = &mut self.regiments[number];
            if breaks {
                regiment.census.routed_at = Some(self.tick);
                regiment.census.fled += std::mem::take(&mut regiment.census.waiting);
                regiment.duty = Duty::Flee;
            }
            if self.tick.is_multiple_of(16) {
                take_facing(regiment, real);
            }
        }
    }

    /// How it has ended, other than by nothing changing any more.
    pub fn verdict(&self) -> Option<(Ending, Option<Winner>)> {
        let winner = |side| {
            Some(if side == Side::Hero {
                Winner::Heroes
            } else {
                Winner::Arrays
            })
        };
        match Side::BOTH.map(|side| self.victory_of(side)) {
            [Some(_), Some(_)] => Some((Ending::Draw, None)),
            [Some(ending), None] => Some((ending, winner(Side::Hero))),
            [None, Some(ending)] => Some((ending, winner(Side::Array))),
            [None, None] => {
                let limit = self.armies.limit.filter(|limit| self.tick >= limit.ticks)?;
                Some((Ending::Limit, winner(limit.winner)))
            }
        }
    }

    fn victory_of(&self, side: Side) -> Option<Ending> {
        if let Some(goal) = self.armies.goal.as_ref().filter(|goal| goal.side == side) {
            let steady = self
                .creatures
                .iter()
                .filter(|creature| creature.side == side && !self.is_routed(creature));
            let inside = steady.filter(|creature| rectangle_of(&goal.area).contains(creature.cell));
            if inside.count() as u64 >= goal.count {
                return Some(Ending::Goal);
            }
        }

        let mut deciding: Vec<usize> = (0..self.regiments.len()).collect();
        deciding.retain(|&number| self.regiments[number].census.side != side);
        if !deciding.iter().all(|&number| self.is_beaten(number)) {
            deciding.retain(|&number| self.plan_of(number).is_vital && self.is_beaten(number));
            deciding.truncate(1);
        }
        let has_routed = deciding
            .iter()
            .any(|&number| self.regiments[number].census.is_routed());
        let ending = if has_routed {
            Ending::Routed
        } else {
            Ending::Won
        };
        (!deciding.is_empty()).then_some(ending)
    }
}

/// One that wasn't struck may have marched anywhere.
fn take_facing(regiment: &mut RegimentState, real: &RegimentState) {
    let blows = std::mem::take(&mut regiment.blows_taken);
    if blows != [0; 4] && !regiment.census.is_routed() {
        if blows[regiment.facing as usize] > 0 {
            assert_eq!(real.facing, regiment.facing, "it is pinned");
        } else {
            assert_eq!(
                Some(&blows[real.facing as usize]),
                blows.iter().max(),
                "it turns to most blows"
            );
        }
    }
    regiment.facing = real.facing;
}
