//! The top bar of a battle.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use egui::{Key, Modifiers, Ui};

use super::super::running::{CurrentWar, Speed};
use super::super::toolbar::show_speed;
use super::commander::{BattleCommand, Commander};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::widgets;
use crate::gui::pass::RootUi;
use crate::gui::shared::file_dialog::{AskForFile, FilePurpose};
use crate::gui::sound::volume_controls;
use crate::profile::PlayerProfile;

pub fn show(
    mut ui: ResMut<RootUi>,
    mut tools: BattleTools,
    mut art: ResMut<Art>,
    mut profile: ResMut<PlayerProfile>,
) {
    let war = tools.current.0.as_ref();
    let title = war
        .map_or("Battle", |war| war.plan.scenario.name())
        .to_owned();
    let mut goes_back = widgets::top_bar(&mut ui, &title, |ui| {
        volume_controls(ui, &mut art, &mut profile.settings.sound);
        tools.show(ui);
    });

    if tools.keys.pressed(&ui, Key::Escape) {
        goes_back |= !tools.let_go();
    }
    if goes_back {
        tools.battle_commands.write(BattleCommand::Leave);
    }
}

/// What the bar's buttons read and change.
#[derive(SystemParam)]
pub struct BattleTools<'w> {
    keys: Res<'w, Hotkeys>,
    current: ResMut<'w, CurrentWar>,
    commander: ResMut<'w, Commander>,
    speed: ResMut<'w, Speed>,
    battle_commands: MessageWriter<'w, BattleCommand>,
    ask_for_file: MessageWriter<'w, AskForFile>,
}

impl BattleTools<'_> {
    /// From right to left.
    fn show(&mut self, ui: &mut Ui) {
        let Some(war) = &mut self.current.0 else {
            return;
        };
        let keys = &self.keys;
        let save = ui
            .button("Save…")
            .on_hover_text("The battle as it stands: Ctrl+S");
        let is_save_pressed =
            !keys.is_typing && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S));
        if save.clicked() || is_save_pressed {
            war.controls.is_playing = false;
            self.ask_for_file
                .write(AskForFile(FilePurpose::SaveWarSoFar));
        }
        if widgets::keyed(ui, keys, "Briefing", Key::F1, false) {
            war.controls.is_playing = false;
            self.commander.is_briefing_open = true;
        }
        let try_again = |ui: &mut Ui| widgets::keyed(ui, keys, "Try again", Key::R, false);
        if ui
            .add_enabled_ui(!self.commander.is_placing, try_again)
            .inner
        {
            self.battle_commands.write(BattleCommand::TryAgain);
        }

        ui.separator();
        show_speed(ui, keys, &mut self.speed, war);
        let text = match war.is_playing() {
            true => "Pause",
            false if self.commander.is_placing => "Start",
            false => "Go on",
        };
        // A button that has the focus takes Space for itself.
        let has_focus = ui.memory(|memory| memory.focused().is_some());
        let is_space_pressed = keys.pressed(ui, Key::Space) && !has_focus;
        let play = |ui: &mut Ui| widgets::keyed(ui, keys, text, Key::P, war.is_playing());
        if ui.add_enabled_ui(!war.is_over(), play).inner || is_space_pressed {
            self.battle_commands.write(BattleCommand::PlayOrPause);
        }
    }

    /// Escape ends one thing at a time. Returns whether there was any.
    fn let_go(&mut self) -> bool {
        let commander = &mut *self.commander;
        let Some(war) = &self.current.0 else {
            return false;
        };
        if commander.is_decided(war) {
            return false;
        }
        if commander.aim.is_some() || commander.drag.is_some() {
            commander.aim = None;
            commander.drag = None;
        } else if !commander.selected.is_empty() {
            commander.select([], false);
        } else if war.is_playing() {
            self.battle_commands.write(BattleCommand::PlayOrPause);
        } else {
            return false;
        }
        commander.refusal = None;
        true
    }
}
