//! The battle log and the timeline.

use bevy::prelude::World;
use egui::{Key, RichText, ScrollArea, Slider, Ui};

use super::Order;
use super::duel::{Duel, LogLine};
use crate::battle::{BattleInternals, Dice, Happening, Record};
use crate::gui::action::Kit;
use crate::gui::look::{theme, widgets};
use crate::gui::profile::mark_words;
use crate::text::{grouped, printable};

/// A longer fight is rewound when the slider is let go, since each rewind replays it.
const LONGEST_SCRUBBED: u64 = 5_000;

pub(super) fn log(ui: &mut Ui, world: &World, duel: &Duel) {
    widgets::card().fill(theme::INK).inner_margin(8).show(ui, |ui| {
        ScrollArea::vertical().stick_to_bottom(true).auto_shrink(false).show(ui, |ui| {
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                if duel.log.is_empty() {
                    ui.weak("Choose a move: click its card, or press 1 to 4.");
                }
                for &line in &duel.log {
                    let (text, colour) = match line {
                        LogLine::Turn(turn, choice) => (format!("Turn {}: {choice}", grouped(turn)), theme::GOLD),
                        LogLine::Edited => ("The fight was edited.".into(), theme::SKY),
                        LogLine::Said(happening) => (happening.line(world.cast()), colour(happening)),
                    };
                    ui.add(egui::Label::new(RichText::new(printable(&text)).size(12.5).color(colour)).wrap());
                }
            });
        });
    });
}

fn colour(happening: Happening) -> egui::Color32 {
    match happening {
        Happening::Lettuce(_) | Happening::PickedUp(..) | Happening::Won => theme::LEAF,
        Happening::Magick(..) => theme::VIOLET,
        Happening::Retaliated(_) | Happening::Died(_) => theme::CORAL,
        _ => theme::PARCHMENT,
    }
}

#[derive(Default)]
pub(super) struct Timeline {
    /// Where the slider is being held.
    dragged: Option<u64>,
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, world: &World, duel: &Duel, kit: &mut Kit) {
        let ledger = world.ledger();
        let (here, end) = (ledger.record.len(), duel.future.as_ref().map_or(ledger.record.len(), Record::len));
        ui.horizontal(|ui| {
            if ui.add_enabled_ui(here > 0, |ui| widgets::keyed(ui, kit, "Rewind", Key::Z, false)).inner {
                kit.order(Order::Seek(here - 1));
            }
            if ui.add_enabled_ui(here < end, |ui| widgets::keyed(ui, kit, "Forward", Key::Y, false)).inner {
                kit.order(Order::Seek(here + 1));
            }
            let mut at = self.dragged.unwrap_or(here);
            ui.spacing_mut().slider_width = (ui.available_width() - 640.0).max(120.0);
            let slider =
                ui.add_enabled(end > 0, Slider::new(&mut at, 0..=end.max(1)).smart_aim(false).show_value(false));
            self.dragged = slider.dragged().then_some(at);
            if at != here && (end <= LONGEST_SCRUBBED || self.dragged.is_none()) {
                kit.order(Order::Seek(at));
            }
            let turn = if self.dragged.is_some() { at } else { ledger.record.turns() };
            slider.labelled_by(ui.label(widgets::title(&format!("Turn {}", grouped(turn)), 15.0)).id);
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let dice = match ledger.dice {
                    Dice::Seeded { seed, run } => format!("seed {seed}, run {run}"),
                    Dice::Scripted { .. } => "scripted rolls".into(),
                };
                ui.add(egui::Label::new(RichText::new(dice).small().color(theme::MIST)).selectable(true));
                ui.label(
                    RichText::new(mark_words(duel.marks, ledger.record.edits() > 0).join(", "))
                        .small()
                        .color(theme::SKY),
                );
            });
        });
    }
}
