//! The top bar: play and speed, or the sandbox's own buttons.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use egui::{Button, Key, Label, Modifiers, Slider, SliderClamping, Ui, WidgetInfo};

use super::command::WarCommand;
use super::form::WarForm;
use super::inspection::WarInspector;
use super::pause_when::PauseWhen;
use super::running::{CurrentWar, FLAT_OUT, RunningWar, Speed};
use super::sandbox::Sandbox;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::widgets;
use crate::gui::pass::RootUi;
use crate::gui::platform::host;
use crate::gui::shared::battles::StartBattle;
use crate::gui::shared::file_dialog::{AskForFile, FilePurpose};
use crate::gui::shared::links::{CopyLink, Link};
use crate::gui::shared::navigation::Screen;
use crate::gui::sound::volume_controls;
use crate::profile::PlayerProfile;

pub fn show(
    mut ui: ResMut<RootUi>,
    mut tools: WarTools,
    mut art: ResMut<Art>,
    mut profile: ResMut<PlayerProfile>,
    mut next_screen: ResMut<NextState<Screen>>,
    form: Res<WarForm>,
) {
    let title = if tools.sandbox.is_open {
        "Sandbox"
    } else {
        form.scenario.name()
    };
    let mut goes_back = widgets::top_bar(&mut ui, title, |ui| {
        volume_controls(ui, &mut art, &mut profile.settings.sound);
        tools.show(ui);
    });

    // Escape closes one thing at a time.
    if tools.keys.pressed(&ui, Key::Escape) {
        if tools.sandbox.is_open {
            tools.leave_sandbox();
        } else if tools.pause_when.is_open {
            tools.pause_when.is_open = false;
        } else if tools.inspector.takes_dock() {
            tools.inspector.close_dock();
        } else {
            goes_back = true;
        }
    }
    if goes_back {
        next_screen.set(Screen::Title);
    }
}

/// What the bar's buttons read and change.
#[derive(SystemParam)]
pub struct WarTools<'w> {
    keys: Res<'w, Hotkeys>,
    current: ResMut<'w, CurrentWar>,
    speed: ResMut<'w, Speed>,
    sandbox: ResMut<'w, Sandbox>,
    inspector: ResMut<'w, WarInspector>,
    pause_when: ResMut<'w, PauseWhen>,
    war_commands: MessageWriter<'w, WarCommand>,
    start_battle: MessageWriter<'w, StartBattle>,
    ask_for_file: MessageWriter<'w, AskForFile>,
    copy_link: MessageWriter<'w, CopyLink>,
}

impl WarTools<'_> {
    /// From right to left.
    fn show(&mut self, ui: &mut Ui) {
        let is_in_sandbox = self.sandbox.is_open;
        let toggles_sandbox = widgets::keyed(ui, &self.keys, "Sandbox", Key::B, is_in_sandbox);
        if is_in_sandbox {
            self.show_sandbox_tools(ui);
        } else {
            self.show_war_tools(ui);
        }

        if toggles_sandbox && is_in_sandbox {
            self.leave_sandbox();
        } else if toggles_sandbox {
            self.war_commands.write(WarCommand::Edit);
        }
    }

    fn leave_sandbox(&mut self) {
        self.sandbox.is_open = false;
        self.war_commands.write(WarCommand::Reset);
    }

    fn show_sandbox_tools(&mut self, ui: &mut Ui) {
        let can_save = self.sandbox.error.is_none();
        if ui.add_enabled(can_save, Button::new("Save…")).clicked() {
            self.ask_for_file.write(AskForFile(FilePurpose::SaveWar));
        }
        if ui.button("Open…").clicked() {
            self.ask_for_file.write(AskForFile(FilePurpose::Open));
        }
        if host::IS_PAGE
            && can_save
            && let Some(draft) = self.sandbox.draft()
            && ui.button("Copy link").clicked()
        {
            let seed = self.current.0.as_ref().map(|war| war.plan.seed);
            self.copy_link.write(CopyLink(Link::Scenario {
                text: draft.to_toml(),
                seed,
            }));
        }

        ui.separator();
        if self.sandbox.show_history(ui, &self.keys) {
            self.war_commands.write(WarCommand::TakeDraft);
        }

        ui.separator();
        if let Some(war) = &self.current.0 {
            if widgets::keyed(ui, &self.keys, "Command", Key::C, false) {
                self.start_battle
                    .write(StartBattle(war.plan.scenario.clone()));
            }
            let start = ui.add(widgets::primary("Start the war")).on_hover_text("P");
            if start.clicked() || self.keys.pressed(ui, Key::P) {
                self.war_commands.write(WarCommand::Start);
            }
        }
    }

    fn show_war_tools(&mut self, ui: &mut Ui) {
        let Some(war) = &mut self.current.0 else {
            return;
        };
        if widgets::keyed(ui, &self.keys, "Inspect", Key::I, self.inspector.is_open) {
            self.inspector.is_open = !self.inspector.is_open;
        }
        if self.keys.pressed(ui, Key::L) {
            let selected = self.inspector.panel.selected;
            self.inspector.tell_story_of(selected);
        }

        let with_command = |ui: &Ui, key| {
            !self.keys.is_typing && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, key))
        };
        let save = ui
            .button("Save…")
            .on_hover_text("The war as it stands: Ctrl+S");
        if save.clicked() || with_command(ui, Key::S) {
            war.controls.is_playing = false;
            self.ask_for_file
                .write(AskForFile(FilePurpose::SaveWarSoFar));
        }
        if with_command(ui, Key::O) {
            self.ask_for_file.write(AskForFile(FilePurpose::Open));
        }

        ui.separator();
        show_speed(ui, &self.keys, &mut self.speed, war);
        if let Some(command) = show_playback(ui, &self.keys, war) {
            self.war_commands.write(command);
        }
    }
}

pub fn show_speed(ui: &mut Ui, keys: &Hotkeys, chosen: &mut Speed, war: &RunningWar) {
    let faster = keys.pressed(ui, Key::Period);
    let slower = keys.pressed(ui, Key::Comma);
    let doublings = i32::from(faster) - i32::from(slower);
    let speed = chosen.ticks_a_second(war) * 2_f64.powi(doublings);
    let mut speed = speed.clamp(1.0, FLAT_OUT);

    let text = if speed < FLAT_OUT {
        format!("{speed:.0} ticks/s")
    } else {
        "flat out".into()
    };
    ui.add_sized([84.0, 24.0], Label::new(text));

    let slider = Slider::new(&mut speed, 1.0..=FLAT_OUT)
        .logarithmic(true)
        .clamping(SliderClamping::Edits)
        .show_value(false);
    let slider = ui.add(slider);
    slider.widget_info(|| WidgetInfo::slider(true, speed, "Speed"));
    let slider = slider.on_hover_text("Speed: , is slower and . is faster");
    if slider.changed() || doublings != 0 {
        chosen.0 = Some(speed);
    }
}

/// Restart, Step, and Play or Pause.
fn show_playback(ui: &mut Ui, keys: &Hotkeys, war: &mut RunningWar) -> Option<WarCommand> {
    let mut button = |is_enabled, text, key| {
        let add = |ui: &mut Ui| widgets::keyed(ui, keys, text, key, false);
        ui.add_enabled_ui(is_enabled, add).inner
    };
    let restarts = button(war.has_begun(), "Restart", Key::R);
    if button(!war.is_over(), "Step", Key::T) {
        war.controls.is_playing = false;
        war.controls.steps += 1;
    }

    let was_playing = war.is_playing();
    let text = if was_playing { "Pause" } else { "Play" };
    let toggles = widgets::keyed(ui, keys, text, Key::P, was_playing);
    if toggles {
        war.controls.is_playing = false;
    }

    if restarts {
        Some(WarCommand::Reset)
    } else if toggles && !was_playing {
        Some(WarCommand::Start)
    } else {
        None
    }
}
