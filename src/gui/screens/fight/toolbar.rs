//! The top bar, and which tools it has opened.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Key, Panel, Ui};

use super::aid::WantedAid;
use super::command::{AutoplayMode, FightCommand, FightOpened};
use super::duel::Duel;
use super::sets::FightPanel;
use super::start::ReturnTo;
use crate::battle::Cast;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::widgets;
use crate::gui::pass::RootUi;
use crate::gui::shared::file_dialog::{AskForFile, FilePurpose};
use crate::gui::shared::navigation::{CurrentSetting, Screen};
use crate::gui::sound::volume_controls;
use crate::profile::Profile;

pub fn plugin(app: &mut App) {
    app.init_resource::<Tools>()
        .add_observer(close_tools)
        .add_systems(EguiPrimaryContextPass, show.in_set(FightPanel::Toolbar));
}

/// A tool that fills the lower part of the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dock {
    Inspector,
    Console,
}

#[derive(Resource, Default)]
pub struct Tools {
    pub dock: Option<Dock>,
    /// Set as a dock is opened, until its field has taken the focus.
    pub wants_focus: bool,
    pub shows_autoplay: bool,
    pub shows_tip: bool,
    pub shows_help: bool,
}

/// A run condition.
pub fn is_docked(dock: Dock) -> impl Fn(Res<Tools>) -> bool {
    move |tools| tools.dock == Some(dock)
}

/// Where a dock goes.
pub fn dock_panel(ui: &Ui) -> Panel {
    let height = (ui.available_height() * 0.5).max(330.0);
    Panel::bottom("dock")
        .frame(widgets::panel())
        .exact_size(height)
        .resizable(false)
}

fn close_tools(opened: On<FightOpened>, mut tools: ResMut<Tools>) {
    *tools = Tools {
        shows_autoplay: opened.pilot.is_some(),
        ..default()
    };
}

fn show(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    cast: Res<Cast>,
    (return_to, setting): (Res<ReturnTo>, Res<CurrentSetting>),
    (mut tools, mut art, mut profile): (ResMut<Tools>, ResMut<Art>, ResMut<Profile>),
    mut duel: ResMut<Duel>,
) {
    let is_escaped = tools.dock.is_none() && keys.pressed(&ui, Key::Escape);
    let buttons = |ui: &mut Ui| {
        tools.shows_help |= widgets::keyed(ui, &keys, "Help", Key::F1, false)
            || keys.presses().any(|press| press.text == "?");
        volume_controls(ui, &mut art, &mut profile.settings.sound);
        if setting.0.is_none() {
            if widgets::keyed(ui, &keys, "Open", Key::O, false) {
                commands.write_message(AskForFile(FilePurpose::Open));
            }
            if widgets::keyed(ui, &keys, "Save", Key::S, false) {
                commands.write_message(FightCommand::Autoplay(AutoplayMode::Paused));
                commands.write_message(AskForFile(FilePurpose::SaveFight));
            }
            if widgets::keyed(ui, &keys, "Retry", Key::R, false) {
                commands.write_message(FightCommand::Retry);
            }
            ui.separator();
        }
        for (dock, name, key) in [
            (Dock::Console, "Console", Key::C),
            (Dock::Inspector, "Inspect", Key::I),
        ] {
            if widgets::keyed(ui, &keys, name, key, tools.dock == Some(dock)) {
                (tools.dock, tools.wants_focus) =
                    ((tools.dock != Some(dock)).then_some(dock), true);
                // The key's letter must not land in the console.
                ui.input_mut(|input| {
                    input
                        .events
                        .retain(|event| !matches!(event, egui::Event::Text(_)))
                });
            }
        }
        tools.shows_autoplay ^= widgets::keyed(ui, &keys, "Autoplay", Key::A, tools.shows_autoplay);
        if widgets::keyed(ui, &keys, "Hint", Key::H, duel.shows_hints)
            && !std::mem::take(&mut duel.shows_hints)
        {
            commands.insert_resource(WantedAid::Hints);
        }
        if cast.scenario.blueprint.tip.is_some() {
            tools.shows_tip ^= widgets::keyed(ui, &keys, "Tip", Key::G, tools.shows_tip);
        }
    };
    let title = setting
        .0
        .as_ref()
        .map_or(cast.scenario.name(), |setting| &setting.caption);
    if widgets::top_bar(&mut ui, title, buttons) || is_escaped {
        commands.insert_resource(NextState::<Screen>::Pending(return_to.0));
    }
}
