//! The top bar, whose buttons open the tools.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Key, Ui};

use crate::battle::Cast;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::widgets;
use crate::gui::pass::RootUi;
use crate::gui::platform::host;
use crate::gui::screens::fight::control::{ReturnTo, WantedAid};
use crate::gui::screens::fight::state::{
    AutoplayMode, CurrentDuel, Dock, FightCommand, FightPanel, OpenTools,
};
use crate::gui::shared::file_dialog::{AskForFile, FilePurpose};
use crate::gui::shared::links::{CopyLink, Link};
use crate::gui::shared::navigation::{CurrentSetting, Screen};
use crate::gui::shared::notices::Notices;
use crate::gui::sound::volume_controls;
use crate::profile::PlayerProfile;
use crate::save::Snapshot;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show_toolbar.in_set(FightPanel::Toolbar),
    );
}

fn show_toolbar(
    mut ui: ResMut<RootUi>,
    mut buttons: ToolbarButtons,
    cast: Res<Cast>,
    setting: Res<CurrentSetting>,
    return_to: Res<ReturnTo>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    // While a dock is open, Escape closes that.
    let is_escaped = buttons.tools.dock.is_none() && buttons.keys.pressed(&ui, Key::Escape);
    let title = match &setting.0 {
        Some(setting) => &setting.caption,
        None => cast.scenario.name(),
    };

    // From the right.
    let is_back_clicked = widgets::top_bar(&mut ui, title, |ui| {
        buttons.show_help_and_volume(ui);
        if setting.0.is_none() {
            buttons.show_open_save_and_retry(ui);
        }
        if !setting.is_lesson() {
            buttons.show_dock_toggle(ui, Dock::Console, "Console", Key::C);
            buttons.show_dock_toggle(ui, Dock::Inspector, "Inspect", Key::I);
            buttons.show_autoplay_toggle(ui);
        }
        buttons.show_hint_toggle(ui);
        if cast.scenario.blueprint.tip.is_some() {
            buttons.show_tip_toggle(ui);
        }
    });

    if is_back_clicked || is_escaped {
        next_screen.set(return_to.0);
    }
}

/// It holds the scenario, the seed and the turns so far.
fn copy_link(world: &mut World) {
    let fight = Snapshot::of(world, world.resource::<CurrentDuel>().marks);
    let save = fight.to_save().map_err(|error| error.to_string());
    match save.and_then(|save| save.to_text().map_err(|error| error.to_string())) {
        Ok(text) => _ = world.write_message(CopyLink(Link::Save(text))),
        Err(error) => world.resource_mut::<Notices>().error(error),
    }
}

#[derive(SystemParam)]
struct ToolbarButtons<'w, 's> {
    commands: Commands<'w, 's>,
    keys: Res<'w, Hotkeys>,
    tools: ResMut<'w, OpenTools>,
    art: ResMut<'w, Art>,
    profile: ResMut<'w, PlayerProfile>,
    duel: ResMut<'w, CurrentDuel>,
}

impl ToolbarButtons<'_, '_> {
    fn show_help_and_volume(&mut self, ui: &mut Ui) {
        let is_pressed = widgets::keyed(ui, &self.keys, "Help", Key::F1, false);
        if is_pressed || self.keys.presses().any(|press| press.text == "?") {
            self.tools.shows_help = true;
        }
        volume_controls(ui, &mut self.art, &mut self.profile.settings.sound);
    }

    fn show_open_save_and_retry(&mut self, ui: &mut Ui) {
        if widgets::keyed(ui, &self.keys, "Open", Key::O, false) {
            self.commands.write_message(AskForFile(FilePurpose::Open));
        }
        if widgets::keyed(ui, &self.keys, "Save", Key::S, false) {
            self.commands
                .write_message(FightCommand::Autoplay(AutoplayMode::Paused));
            self.commands
                .write_message(AskForFile(FilePurpose::SaveFight));
        }
        if host::IS_PAGE && ui.button("Copy link").clicked() {
            self.commands.queue(copy_link);
        }
        if widgets::keyed(ui, &self.keys, "Retry", Key::R, false) {
            self.commands.write_message(FightCommand::Retry);
        }
        ui.separator();
    }

    fn show_dock_toggle(&mut self, ui: &mut Ui, dock: Dock, label: &str, key: Key) {
        if widgets::keyed(ui, &self.keys, label, key, self.tools.dock == Some(dock)) {
            self.tools.toggle_dock(dock);
            // The key's letter must not land in the console.
            let is_text = |event: &egui::Event| matches!(event, egui::Event::Text(_));
            ui.input_mut(|input| input.events.retain(|event| !is_text(event)));
        }
    }

    fn show_autoplay_toggle(&mut self, ui: &mut Ui) {
        let is_on = self.tools.shows_autoplay;
        if widgets::keyed(ui, &self.keys, "Autoplay", Key::A, is_on) {
            self.tools.shows_autoplay = !is_on;
        }
    }

    fn show_hint_toggle(&mut self, ui: &mut Ui) {
        let is_on = self.duel.shows_hints;
        if widgets::keyed(ui, &self.keys, "Hint", Key::H, is_on) {
            if is_on {
                self.duel.shows_hints = false;
            } else {
                self.commands.insert_resource(WantedAid::Hints);
            }
        }
    }

    fn show_tip_toggle(&mut self, ui: &mut Ui) {
        let is_on = self.tools.shows_tip;
        if widgets::keyed(ui, &self.keys, "Tip", Key::G, is_on) {
            self.tools.shows_tip = !is_on;
        }
    }
}
