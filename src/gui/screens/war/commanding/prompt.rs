//! The line over the field: why an order was refused, the lesson's next step, or what can be done now.

use bevy::prelude::*;
use egui::{Align, Color32, Label, Layout, Panel, RichText};

use super::super::running::{CurrentWar, RunningWar};
use super::commander::{AimPurpose, BattleCommand, Commander, is_in_the_past, own_count};
use super::wording;
use crate::gui::look::{theme, widgets};
use crate::gui::pass::RootUi;
use crate::text::printable;

/// It has room for two rows, so that the field never jumps.
const HEIGHT: f32 = 46.0;

pub fn show(
    mut ui: ResMut<RootUi>,
    mut commander: ResMut<Commander>,
    mut battle_commands: MessageWriter<BattleCommand>,
    current: Res<CurrentWar>,
) {
    let Some(war) = &current.0 else { return };
    if commander.is_decided(war) {
        return;
    }

    let lesson = commander.lesson.as_ref();
    let step = lesson.and_then(|lesson| lesson.step(commander.is_placing));
    let (text, colour) = match (&commander.refusal, &step) {
        (Some(refusal), _) => (format!("⚠ {refusal}"), theme::CORAL),
        (_, Some(step)) if commander.aim.is_none() && !war.is_over() => {
            let text = format!("{} of {}. {}", step.number, step.count, step.text);
            (text, theme::GOLD)
        }
        _ => (hint(&commander, war), theme::PARCHMENT),
    };

    let frame = widgets::panel()
        .fill(theme::PLUM.lerp_to_gamma(colour, if colour == theme::PARCHMENT { 0.0 } else { 0.1 }))
        .inner_margin(egui::Margin::symmetric(12, 2));
    let panel = Panel::top("prompt").frame(frame).exact_size(HEIGHT);
    panel.show_inside(&mut ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if commander.is_placing {
                let start = ui.add(widgets::primary("Start the battle"));
                if start.on_hover_text("Space").clicked() {
                    battle_commands.write(BattleCommand::PlayOrPause);
                }
            }
            if war.is_over() && ui.button("Call it off").clicked() {
                commander.has_called_it_off = true;
            }
            if step.is_some()
                && ui
                    .button("Skip")
                    .on_hover_text("End these prompts")
                    .clicked()
            {
                commander.lesson = None;
            }
            show_text(ui, &text, colour);
        });
    });
}

fn show_text(ui: &mut egui::Ui, text: &str, colour: Color32) {
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        let text = RichText::new(printable(text)).size(15.5).color(colour);
        ui.add(Label::new(text).wrap());
    });
}

fn hint(commander: &Commander, war: &RunningWar) -> String {
    let has_selection = !commander.selected.is_empty();
    let text = match (commander.aim.map(|aim| aim.purpose), commander.pointed) {
        (Some(AimPurpose::Place(_)), _) => {
            "Where is it to stand? Click, or use the arrows and Enter. Esc gives up."
        }
        (Some(AimPurpose::March), _) => {
            "March where? Click, or use the arrows and Enter. With Shift it is queued. Esc gives up."
        }
        (Some(AimPurpose::Attack), _) => {
            "Attack whom? Click, or use the arrows and Enter. With Shift it is queued. Esc gives up."
        }
        _ if war.is_over() => "Nothing more will happen until you give an order.",
        (_, Some(enemy)) if enemy >= own_count(war) && has_selection => {
            return format!("{} Right-click to attack.", wording::profile(war, enemy));
        }
        (_, Some(regiment)) => return wording::profile(war, regiment),
        _ if is_in_the_past(war) => {
            "This has been played already. An order now replaces all that came after it."
        }
        _ if commander.is_placing && has_selection => {
            "Drag it within the zone. Right-click the ground or an enemy for its first order; Shift queues."
        }
        _ if commander.is_placing => {
            "Drag your regiments to their places in the zone, and give their first orders. Space starts."
        }
        _ if has_selection => {
            "Right-click the ground to march, or an enemy to attack. Shift queues the order."
        }
        _ if war.is_playing() => "Select by a click, a box or a number. Space pauses.",
        _ => "Paused. Give your orders, and press Space to go on.",
    };
    text.into()
}
