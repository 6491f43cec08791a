//! The timeline, by which a fight is rewound.

use egui::{Key, RichText, Slider, Ui};

use super::duel::{Duel, FightSummary};
use crate::battle::{Dice, Record};
use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::profile::mark_words;
use crate::text::grouped;

/// A longer fight is rewound when the slider is let go, since each rewind replays it.
const LONGEST_SCRUBBED: u64 = 5_000;

#[derive(Default)]
pub struct Timeline {
    /// Where the slider is being held.
    dragged: Option<u64>,
}

impl Timeline {
    /// Returns the number of commands to go back to, or forward.
    pub fn show(&mut self, ui: &mut Ui, keys: &Hotkeys, summary: &FightSummary, duel: &Duel) -> Option<u64> {
        let (here, end) = (summary.commands, duel.future.as_ref().map_or(summary.commands, Record::len));
        let mut asked = None;
        ui.horizontal(|ui| {
            if ui.add_enabled_ui(here > 0, |ui| widgets::keyed(ui, keys, "Rewind", Key::Z, false)).inner {
                asked = Some(here - 1);
            }
            if ui.add_enabled_ui(here < end, |ui| widgets::keyed(ui, keys, "Forward", Key::Y, false)).inner {
                asked = Some(here + 1);
            }
            let mut at = self.dragged.unwrap_or(here);
            ui.spacing_mut().slider_width = (ui.available_width() - 640.0).max(120.0);
            let slider =
                ui.add_enabled(end > 0, Slider::new(&mut at, 0..=end.max(1)).smart_aim(false).show_value(false));
            self.dragged = slider.dragged().then_some(at);
            if at != here && (end <= LONGEST_SCRUBBED || self.dragged.is_none()) {
                asked = Some(at);
            }
            let turn = if self.dragged.is_some() { at } else { summary.status.turns };
            slider.labelled_by(ui.label(widgets::title(&format!("Turn {}", grouped(turn)), 15.0)).id);
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let dice = match summary.dice {
                    Dice::Seeded { seed, run } => format!("seed {seed}, run {run}"),
                    Dice::Scripted { .. } => "scripted rolls".into(),
                };
                ui.add(egui::Label::new(RichText::new(dice).small().color(theme::MIST)).selectable(true));
                ui.label(RichText::new(mark_words(duel.marks, summary.is_edited).join(", ")).small().color(theme::SKY));
            });
        });
        asked
    }
}
