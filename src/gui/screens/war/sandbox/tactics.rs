//! The fields for how a regiment behaves, and for how a war is decided.

use egui::{DragValue, Ui};

use super::fields::{number, optional};
use crate::rules::Side;
use crate::scenario::limits::{MAX_MORALE, MAX_TICKS, SPEEDS};
use crate::scenario::{Armies, Direction, Entry, Melee, Regiment, TimeLimit, UNIT_SPEED};

const FACINGS: [(Option<Direction>, &str); 5] = [
    (None, "Foe"),
    (Some(Direction::North), "North"),
    (Some(Direction::East), "East"),
    (Some(Direction::South), "South"),
    (Some(Direction::West), "West"),
];
// What a ticked box starts with.
const USUAL_MORALE: u32 = 60;
const USUAL_ARRIVAL: u64 = 100;
const USUAL_LIMIT: TimeLimit = TimeLimit {
    ticks: 1_000,
    winner: Side::Hero,
};

pub fn show_conduct(ui: &mut Ui, regiment: &mut Regiment<Entry>) {
    ui.horizontal(|ui| {
        show_speed(ui, &mut regiment.speed);
        let vital = ui.checkbox(&mut regiment.is_vital, "Vital");
        vital.on_hover_text("Its side loses once it is wiped out or routed");
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 4.0;
        ui.weak("Faces");
        for (facing, text) in FACINGS {
            ui.selectable_value(&mut regiment.facing, facing, text);
        }
    });
    optional(
        ui,
        "Can rout",
        &mut regiment.morale,
        USUAL_MORALE,
        |ui, morale| {
            number(ui, "Morale", morale, MAX_MORALE as u64);
        },
    );

    let mut arrives = Some(regiment.arrives).filter(|&tick| tick > 0);
    optional(ui, "Comes late", &mut arrives, USUAL_ARRIVAL, |ui, tick| {
        number(ui, "Arrives", tick, MAX_TICKS);
    });
    regiment.arrives = arrives.unwrap_or(0);
}

fn show_speed(ui: &mut Ui, speed: &mut u32) {
    let label = ui.weak("Speed");
    let mut cells = f64::from(*speed) / f64::from(UNIT_SPEED);
    let field = DragValue::new(&mut cells)
        .range(SPEEDS)
        .speed(0.02)
        .update_while_editing(false);
    let field = ui.add(field).labelled_by(label.id);
    if field.on_hover_text("Cells a tick").changed() {
        *speed = (cells * f64::from(UNIT_SPEED)).round() as u32;
    }
}

pub fn show_terms(ui: &mut Ui, armies: &mut Armies<Entry>) {
    ui.horizontal(|ui| {
        ui.weak("Melee");
        let together = ui.selectable_value(&mut armies.melee, Melee::Together, "Together");
        together.on_hover_text("Everyone acts once a tick, and all blows land at once");
        let turns = ui.selectable_value(&mut armies.melee, Melee::Turns, "In turns");
        turns.on_hover_text("A hero strikes, and an array only answers");
    });

    optional(
        ui,
        "Time limit",
        &mut armies.limit,
        USUAL_LIMIT,
        |ui, limit| {
            number(ui, "Ticks", &mut limit.ticks, MAX_TICKS);
        },
    );
    if let Some(limit) = &mut armies.limit {
        ui.horizontal(|ui| {
            ui.weak("Won by");
            ui.selectable_value(&mut limit.winner, Side::Hero, "the heroes");
            ui.selectable_value(&mut limit.winner, Side::Array, "the arrays");
        });
    }
}
