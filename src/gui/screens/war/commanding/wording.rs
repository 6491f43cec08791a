//! A regiment and its orders, in a general's words.

use super::super::running::RunningWar;
use super::footprint::range_of;
use crate::gui::look::names;
use crate::scenario::{OrderTask, UNIT_SPEED};
use crate::text::{grouped, shortened};

pub fn name_of(war: &RunningWar, regiment: usize) -> String {
    shortened(&war.regiment(regiment).name.text, 24)
}

/// What one of the player's is doing, and how many orders it has after that.
pub fn doing(war: &RunningWar, regiment: usize) -> String {
    let Some(report) = &war.report else {
        return String::new();
    };
    let own = &report.regiments[regiment];
    let census = own.census();
    if census.is_routed() {
        return "routed".into();
    }
    if census.is_beaten() {
        return "wiped out".into();
    }
    if census.waiting == census.mustered {
        return format!(
            "arrives at tick {}",
            grouped(war.regiment(regiment).arrives)
        );
    }

    let now = match own.order().map_or(OrderTask::Attack, |order| order.task) {
        OrderTask::Attack => "charging".into(),
        OrderTask::AttackRegiment(quarry) => format!("attacking {}", name_of(war, quarry)),
        OrderTask::Go(_) => "marching".into(),
        OrderTask::Hold => "holding".into(),
    };
    let later = own.orders.iter().skip(own.state.order + 1);
    match later.filter(|order| order.task != OrderTask::Hold).count() {
        0 => now,
        queued => format!("{now}, then {queued} more"),
    }
}

/// What a general needs to know of a regiment of either side.
pub fn profile(war: &RunningWar, regiment: usize) -> String {
    let plan = war.regiment(regiment);
    let creature = &plan.groups[0].creature;
    let mut parts = vec![
        shortened(&names::spaced(&creature.name), 30),
        format!("life {}", grouped(creature.stats.life)),
    ];
    parts.push(match range_of(war, regiment) {
        1 => "fights in contact".into(),
        range => format!("range {range}"),
    });
    parts.push(format!(
        "speed {}",
        f64::from(plan.speed) / f64::from(UNIT_SPEED)
    ));
    parts.push(match plan.morale {
        Some(morale) => format!("routs by {morale}% lost"),
        None => "never routs".into(),
    });
    if plan.is_vital {
        parts.push("vital".into());
    }
    format!("{}: {}.", name_of(war, regiment), parts.join(", "))
}
