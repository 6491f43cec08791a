//! The fields for a war's goal, and for what makes it a battle to command.

use egui::Ui;

use super::fields::{number, optional, prose};
use crate::rules::Side;
use crate::scenario::draft::WarDraft;
use crate::scenario::limits::{MAX_CREATURES, MAX_PACE, MAX_STORY};
use crate::scenario::{Armies, Entry};

pub fn show_goal(ui: &mut Ui, armies: &mut Armies<Entry>) {
    let Some(goal) = &mut armies.goal else {
        return;
    };
    ui.horizontal(|ui| {
        number(ui, "Goal for", &mut goal.count, MAX_CREATURES);
        ui.selectable_value(&mut goal.side, Side::Hero, "heroes");
        ui.selectable_value(&mut goal.side, Side::Array, "arrays");
    });
    if ui.button("Drop the goal").clicked() {
        armies.goal = None;
    }
}

pub fn show_battle(ui: &mut Ui, draft: &mut WarDraft) {
    let armies = &mut draft.armies;
    if armies.zone.is_some() && ui.button("Drop the zone").clicked() {
        armies.zone = None;
    }
    let usual_pace = armies.ticks_a_second();
    optional(ui, "Own pace", &mut armies.pace, usual_pace, |ui, pace| {
        number(ui, "Ticks a second", pace, MAX_PACE as u64);
    });
    prose(
        ui,
        "Briefing",
        &mut draft.story,
        "Who is coming, and why",
        MAX_STORY,
    );
    prose(ui, "Hint", &mut draft.tip, "How it can be won", MAX_STORY);
}
