//! The timeline, by which a fight is rewound.

use egui::{Key, RichText, Slider, Ui};

use super::command::FightCommand;
use super::duel::{Duel, FightSummary};
use crate::battle::{Dice, Record};
use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::gui::shared::navigation::CurrentSetting;
use crate::profile::mark_words;
use crate::text::grouped;

/// A longer fight is rewound when the slider is let go, since each rewind replays it.
const LONGEST_SCRUBBED: u64 = 5_000;
/// A longer seed is only there to be copied.
const LONGEST_SEED_SHOWN: u64 = 999_999;

#[derive(Default)]
pub struct Timeline {
    /// Where the slider is being held.
    dragged: Option<u64>,
}

impl Timeline {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        keys: &Hotkeys,
        summary: &FightSummary,
        duel: &Duel,
        setting: &CurrentSetting,
        can_undo_retry: bool,
    ) -> Option<FightCommand> {
        let (here, end) = (
            summary.commands,
            duel.future.as_ref().map_or(summary.commands, Record::len),
        );
        let mut asked = None;
        ui.horizontal(|ui| {
            if ui
                .add_enabled_ui(here > 0, |ui| {
                    widgets::keyed(ui, keys, "Rewind", Key::Z, false)
                })
                .inner
            {
                asked = Some(FightCommand::Seek(here - 1));
            }
            if ui
                .add_enabled_ui(here < end, |ui| {
                    widgets::keyed(ui, keys, "Forward", Key::Y, false)
                })
                .inner
            {
                asked = Some(FightCommand::Seek(here + 1));
            }
            let mut at = self.dragged.unwrap_or(here);
            ui.spacing_mut().slider_width = (ui.available_width() - 680.0).max(120.0);
            let slider = ui.add_enabled(
                end > 0,
                Slider::new(&mut at, 0..=end.max(1))
                    .smart_aim(false)
                    .show_value(false),
            );
            self.dragged = slider.dragged().then_some(at);
            if at != here && (end <= LONGEST_SCRUBBED || self.dragged.is_none()) {
                asked = Some(FightCommand::Seek(at));
            }
            let turn = if self.dragged.is_some() {
                at
            } else {
                summary.status.turns
            };
            slider.labelled_by(
                ui.label(widgets::title(&format!("Turn {}", grouped(turn)), 15.0))
                    .id,
            );
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let note = |ui: &mut Ui, text: &str| {
                    drop(ui.label(RichText::new(text).size(14.0).color(theme::MIST)))
                };
                let marks = mark_words(duel.marks, summary.is_edited);
                match summary.dice {
                    _ if setting.is_in_run() && marks.is_empty() => {
                        note(ui, "A hint, a rewind or autoplay marks the run as aided")
                    }
                    _ if setting.0.is_some() => {}
                    Dice::Seeded {
                        seed: seed @ ..=LONGEST_SEED_SHOWN,
                        run: 0,
                    } => note(ui, &format!("seed {seed}")),
                    Dice::Seeded { seed, run } => {
                        let options = format!("--seed {seed} --run {run}");
                        if ui.button("Copy the seed").on_hover_text(&options).clicked() {
                            ui.ctx().copy_text(options);
                        }
                    }
                    Dice::Scripted { .. } => note(ui, "scripted rolls"),
                }
                if can_undo_retry && widgets::keyed(ui, keys, "Undo retry", Key::U, false) {
                    asked = Some(FightCommand::UndoRetry);
                }
                ui.label(RichText::new(marks.join(", ")).size(14.0).color(theme::SKY));
            });
        });
        asked
    }
}
