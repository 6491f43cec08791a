//! The timeline, by which a fight is rewound, with the fight's marks and dice beside it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Commands, Local, Res};
use egui::{Align, Key, Layout, RichText, Slider, Ui};

use crate::battle::Dice;
use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::gui::screens::fight::control::{DiscardedFight, WantedAid};
use crate::gui::screens::fight::state::{CurrentDuel, FightCommand, FightSummary};
use crate::gui::shared::navigation::CurrentSetting;
use crate::profile::mark_words;
use crate::text::grouped;

/// A longer fight is rewound only when the slider is let go, since each rewind replays it.
const LONGEST_REWOUND_WHILE_DRAGGING: u64 = 5_000;
/// A longer seed is only there to be copied.
const LARGEST_SEED_SHOWN: u64 = 999_999;
const ROOM_AFTER_SLIDER: f32 = 680.0;
const MINIMUM_SLIDER_WIDTH: f32 = 120.0;

/// A position on it is a number of commands.
#[derive(SystemParam)]
pub struct Timeline<'w, 's> {
    commands: Commands<'w, 's>,
    keys: Res<'w, Hotkeys>,
    duel: Res<'w, CurrentDuel>,
    summary: Res<'w, FightSummary>,
    setting: Res<'w, CurrentSetting>,
    discarded: Res<'w, DiscardedFight>,
    dragged_to: Local<'s, Option<u64>>,
}

impl Timeline<'_, '_> {
    pub fn show(&mut self, ui: &mut Ui) {
        let here = self.summary.commands;
        let end = match &self.duel.record_before_rewind {
            Some(record) => record.len(),
            None => here,
        };

        ui.horizontal(|ui| {
            if self.show_button(ui, "Rewind", Key::Z, here > 0) {
                self.seek(here - 1);
            }
            if self.show_button(ui, "Forward", Key::Y, here < end) {
                self.seek(here + 1);
            }
            self.show_slider(ui, here, end);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.show_notes(ui)
            });
        });
    }

    fn seek(&mut self, position: u64) {
        self.commands
            .insert_resource(WantedAid::Rewind(FightCommand::Seek(position)));
    }

    /// Returns whether it was pressed.
    fn show_button(&self, ui: &mut Ui, label: &str, key: Key, is_enabled: bool) -> bool {
        let button = |ui: &mut Ui| widgets::keyed(ui, &self.keys, label, key, false);
        ui.add_enabled_ui(is_enabled, button).inner
    }

    fn show_slider(&mut self, ui: &mut Ui, here: u64, end: u64) {
        let mut position = self.dragged_to.unwrap_or(here);
        ui.spacing_mut().slider_width =
            (ui.available_width() - ROOM_AFTER_SLIDER).max(MINIMUM_SLIDER_WIDTH);
        let slider = Slider::new(&mut position, 0..=end.max(1))
            .smart_aim(false)
            .show_value(false);
        let slider = ui.add_enabled(end > 0, slider);

        *self.dragged_to = slider.dragged().then_some(position);
        let waits_for_release = slider.dragged() && end > LONGEST_REWOUND_WHILE_DRAGGING;
        if position != here && !waits_for_release {
            self.seek(position);
        }

        let turn = self.dragged_to.unwrap_or(self.summary.status.turns);
        let label = ui.label(widgets::title(&format!("Turn {}", grouped(turn)), 15.0));
        slider.labelled_by(label.id);
    }

    /// From the right.
    fn show_notes(&mut self, ui: &mut Ui) {
        let marks = mark_words(self.duel.marks, self.summary.is_edited);
        if self.setting.0.is_none() {
            show_dice(ui, &self.summary.dice);
        } else if self.setting.is_in_run() && marks.is_empty() {
            show_note(ui, "A hint, a rewind or autoplay marks the run as aided");
        }

        if self.discarded.is_held() && widgets::keyed(ui, &self.keys, "Undo retry", Key::U, false) {
            self.commands.write_message(FightCommand::UndoRetry);
        }
        ui.label(RichText::new(marks.join(", ")).size(14.0).color(theme::SKY));
    }
}

fn show_dice(ui: &mut Ui, dice: &Dice) {
    match *dice {
        Dice::Seeded { seed, run: 0 } if seed <= LARGEST_SEED_SHOWN => {
            show_note(ui, &format!("seed {seed}"))
        }
        Dice::Seeded { seed, run } => {
            let options = format!("--seed {seed} --run {run}");
            if ui.button("Copy the seed").on_hover_text(&options).clicked() {
                ui.ctx().copy_text(options);
            }
        }
        Dice::Scripted { .. } => show_note(ui, "scripted rolls"),
    }
}

fn show_note(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(14.0).color(theme::MIST));
}
