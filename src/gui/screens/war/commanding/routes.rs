//! Where each regiment is bound: the whole route of the player's, and the present order of the enemy's.

use egui::{Color32, Painter, Pos2, Ui};

use super::super::lens::{Lens, centre_of};
use super::super::running::RunningWar;
use super::super::{marks, orders};
use super::aiming::target;
use super::commander::{Commander, own_count};
use super::footprint::{footprint, start_of};
use crate::gui::look::{sides, theme};
use crate::rules::Side;
use crate::scenario::OrderTask;

pub fn paint(ui: &Ui, lens: Lens, war: &RunningWar, commander: &Commander) {
    let Some(report) = &war.report else { return };
    for (index, regiment) in report.regiments.iter().enumerate() {
        if regiment.census().is_beaten() {
            continue;
        }
        let plan = war.regiment(index);
        let colour = colour_of(war, index);
        if regiment.census().waiting > 0 {
            orders::paint_arrival(ui, lens, regiment, plan, colour.gamma_multiply(0.8));
        }

        if commander.selected.contains(&index) {
            paint_route(ui.painter(), lens, war, index, Color32::WHITE);
        } else if index < own_count(war) {
            paint_route(ui.painter(), lens, war, index, colour.gamma_multiply(0.8));
        } else if commander.pointed == Some(index) {
            orders::paint_order(ui, lens, report, regiment, colour);
        } else if !commander.is_placing {
            orders::paint_order(ui, lens, report, regiment, colour.gamma_multiply(0.4));
        }
    }
}

pub fn colour_of(war: &RunningWar, regiment: usize) -> Color32 {
    match regiment.checked_sub(own_count(war)) {
        None => sides::colour(Side::Hero, regiment),
        Some(place) => sides::colour(Side::Array, place),
    }
}

fn paint_route(painter: &Painter, lens: Lens, war: &RunningWar, regiment: usize, colour: Color32) {
    let mut from = start_of(war, regiment);
    for (to, is_attack) in legs(war, regiment) {
        let end = lens.to_screen(to);
        if is_attack {
            let colour = theme::CORAL.gamma_multiply_u8(colour.a());
            paint_leg(painter, lens.to_screen(from), end, colour);
        } else {
            paint_leg(painter, lens.to_screen(from), end, colour);
            marks::paint_destination(painter, end, colour);
        }
        from = to;
    }
}

/// It stops short, so that its head hides nothing.
pub fn paint_leg(painter: &Painter, from: Pos2, to: Pos2, colour: Color32) {
    marks::paint_arrow(painter, from, to + (from - to).normalized() * 9.0, colour);
}

/// The end of each order that it has yet to finish, in cells, and whether that is an enemy.
pub fn legs(war: &RunningWar, regiment: usize) -> Vec<(Pos2, bool)> {
    let Some(report) = &war.report else {
        return Vec::new();
    };
    let own = &report.regiments[regiment];
    let mut legs = Vec::new();
    let mut at = start_of(war, regiment);
    for order in own.orders.iter().skip(own.state.order) {
        let end = match order.task {
            OrderTask::Go(cell) => Some(centre_of(cell)),
            OrderTask::AttackRegiment(enemy) => footprint(war, enemy).map(|cells| cells.center()),
            OrderTask::Attack => target(war, at).map(|(_, cells)| cells.center()),
            OrderTask::Hold => None,
        };
        if let Some(end) = end {
            legs.push((end, !matches!(order.task, OrderTask::Go(_))));
            at = end;
        }
    }
    legs
}
