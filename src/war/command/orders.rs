//! Each regiment takes up its next order once the last is done.

use bevy::prelude::*;

use super::gathering::Gatherers;
use crate::scenario::{Order, OrderTask, Until};
use crate::war::census::{Census, RegimentCensus};
use crate::war::field::{Battlefield, Whereabouts, rectangle_of};
use crate::war::regiments::{Activity, Duty, Quarry, RegimentState, Regiments};
use crate::war::war_tables::WarTables;

/// What follows the last order.
const ATTACK: Order = Order {
    task: OrderTask::Attack,
    until: None,
};

pub(in crate::war) fn follow_orders(
    In(()): In<()>,
    field: Res<Battlefield>,
    war_tables: Res<WarTables>,
    census: Res<Census>,
    mut regiments: ResMut<Regiments>,
    mut activity: ResMut<Activity>,
) {
    let whereabouts = Whereabouts::new(&field);
    for number in 0..regiments.len() {
        let numbers = &regiments[number].census;
        if numbers.standing() == 0 || numbers.is_routed() {
            continue;
        }
        let officer = Officer::new(
            &field,
            &whereabouts,
            &war_tables,
            number,
            numbers,
            census.tick,
        );
        let its_rectangle = rectangle_of(&war_tables.regiments[number].area);
        if officer.follow_orders(&mut regiments, Some(its_rectangle)) {
            activity.note_event(census.tick);
        }
    }
}

/// A regiment drops what it is doing, and starts on the first of its orders where it stands.
pub(in crate::war) fn start_orders_afresh(
    In(number): In<usize>,
    field: Res<Battlefield>,
    war_tables: Res<WarTables>,
    census: Res<Census>,
    mut regiments: ResMut<Regiments>,
) {
    regiments[number].order = 0;
    regiments[number].duty = Duty::Wait;
    let numbers = &regiments[number].census;
    if numbers.standing() > 0 {
        let whereabouts = Whereabouts::new(&field);
        let officer = Officer::new(
            &field,
            &whereabouts,
            &war_tables,
            number,
            numbers,
            census.tick,
        );
        officer.follow_orders(&mut regiments, None);
    }
}

/// Whether a regiment's order may end by the mere passing of time.
pub(super) fn awaits_time(
    regiment: &RegimentState,
    orders: &[Order],
    tick: u64,
    slowest_step: u64,
) -> bool {
    let until = orders.get(regiment.order).and_then(|order| order.until);
    match regiment.duty {
        Duty::Wait | Duty::Flee => false,
        Duty::Go(gathering)
            if Gatherers::is_still_patient(&gathering, tick.saturating_sub(1), slowest_step) =>
        {
            true
        }
        _ => matches!(until, Some(Until::Tick(_))),
    }
}

/// Carries out one regiment's orders.
struct Officer<'a> {
    war_tables: &'a WarTables,
    gatherers: Gatherers<'a>,
}

impl<'a> Officer<'a> {
    fn new(
        field: &'a Battlefield,
        whereabouts: &'a Whereabouts<'a>,
        war_tables: &'a WarTables,
        regiment: usize,
        numbers: &RegimentCensus,
        tick: u64,
    ) -> Self {
        let gatherers = Gatherers {
            field,
            whereabouts,
            side: numbers.side,
            regiment,
            count: numbers.standing() + numbers.waiting,
            tick,
            slowest_step: war_tables.slowest_step,
        };
        Self {
            war_tables,
            gatherers,
        }
    }

    /// Returns whether the regiment has taken up another. `first_ground` is for one that has no duty yet.
    fn follow_orders(&self, regiments: &mut Regiments, first_ground: Option<IRect>) -> bool {
        let number = self.gatherers.regiment;
        let plan = &self.war_tables.regiments[number];
        let order_at = |place: usize| plan.orders.get(place).copied().unwrap_or(ATTACK);
        let mut duty = regiments[number].duty;
        let mut place = regiments[number].order;
        if duty == Duty::Wait {
            duty = self.duty_for(order_at(place).task, first_ground);
        }

        loop {
            let order = order_at(place);
            let is_done = match &mut duty {
                Duty::Go(gathering) => self.gatherers.have_gathered(gathering),
                Duty::Attack(Quarry::Regiment(quarry)) => regiments[*quarry].census.is_beaten(),
                _ => false,
            };
            if !is_done
                && !order
                    .until
                    .is_some_and(|until| self.has_come_to_pass(until, regiments))
            {
                break;
            }
            let ground = match duty {
                Duty::Go(gathering) if is_done => Some(gathering.ground),
                Duty::Hold(ground) => Some(ground),
                _ => None,
            };
            place += 1;
            duty = self.duty_for(order_at(place).task, ground);
        }

        let regiment = &mut regiments[number];
        let has_changed = place != regiment.order || regiment.duty == Duty::Wait;
        if has_changed {
            regiment.take_up(duty);
        }
        regiment.order = place;
        regiment.duty = duty;
        has_changed
    }

    /// `ground` is what it has been given, if anything. Otherwise it holds the ground that it covers.
    fn duty_for(&self, task: OrderTask, ground: Option<IRect>) -> Duty {
        let Gatherers {
            whereabouts,
            side,
            regiment,
            ..
        } = self.gatherers;
        match task {
            OrderTask::Attack => Duty::Attack(Quarry::AnyEnemy),
            OrderTask::AttackRegiment(quarry) => Duty::Attack(Quarry::Regiment(quarry)),
            OrderTask::Go([x, y]) => {
                Duty::Go(self.gatherers.set_out_for(IVec2::new(x as i32, y as i32)))
            }
            OrderTask::Hold => {
                let ground = ground.or_else(|| whereabouts.bounds(side, regiment));
                Duty::Hold(ground.expect("some of it is on the field"))
            }
        }
    }

    fn has_come_to_pass(&self, until: Until, regiments: &Regiments) -> bool {
        let Gatherers {
            whereabouts,
            side,
            regiment,
            tick,
            ..
        } = self.gatherers;
        let numbers = &regiments[regiment].census;
        match until {
            Until::Tick(awaited) => tick >= awaited,
            Until::EnemyWithin(distance) => whereabouts.has_enemy_within(side, regiment, distance),
            Until::LostPercent(percent) => {
                100 * numbers.lost >= u64::from(percent) * numbers.mustered
            }
            Until::Engaged(awaited) => regiments[awaited].has_engaged,
        }
    }
}
