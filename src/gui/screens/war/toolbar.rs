//! The top bar: play and speed, or the sandbox's own buttons.

use bevy::prelude::*;
use egui::{Key, Slider, Ui};

use super::command::WarCommand;
use super::form::WarForm;
use super::inspection::WarInspector;
use super::running::{CurrentWar, FLAT_OUT, RunningWar, Speed};
use super::sandbox::Sandbox;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::widgets;
use crate::gui::pass::RootUi;
use crate::gui::shared::file_dialog::{AskForFile, FilePurpose};
use crate::gui::shared::navigation::Screen;
use crate::gui::sound::volume_controls;
use crate::profile::Profile;

pub fn show(
    mut commands: Commands,
    (mut ui, keys, mut art, mut profile): (
        ResMut<RootUi>,
        Res<Hotkeys>,
        ResMut<Art>,
        ResMut<Profile>,
    ),
    (mut current, mut speed, form): (ResMut<CurrentWar>, ResMut<Speed>, Res<WarForm>),
    (mut sandbox, mut inspector): (ResMut<Sandbox>, ResMut<WarInspector>),
    mut next: ResMut<NextState<Screen>>,
) {
    let is_escaped = keys.pressed(&ui, Key::Escape);
    let mut leaves_sandbox = is_escaped && sandbox.is_open;
    let leaves_screen = is_escaped && !sandbox.is_open && !std::mem::take(&mut inspector.is_open);
    let title = if sandbox.is_open {
        "Sandbox"
    } else {
        form.scenario.name()
    };
    // From right to left.
    let tools = |ui: &mut Ui| {
        volume_controls(ui, &mut art, &mut profile.settings.sound);
        if widgets::keyed(ui, &keys, "Sandbox", Key::B, sandbox.is_open) {
            leaves_sandbox = sandbox.is_open;
            if !leaves_sandbox {
                commands.write_message(WarCommand::Edit);
            }
        }
        if sandbox.is_open {
            if ui
                .add_enabled(sandbox.error.is_none(), egui::Button::new("Save…"))
                .clicked()
            {
                commands.write_message(AskForFile(FilePurpose::SaveWar));
            }
            if ui.button("Open…").clicked() {
                commands.write_message(AskForFile(FilePurpose::Open));
            }
            ui.separator();
            if sandbox.show_history(ui, &keys) {
                commands.write_message(WarCommand::TakeDraft);
            }
            ui.separator();
            if current.0.is_some()
                && (ui
                    .add(widgets::primary("Start the war"))
                    .on_hover_text("P")
                    .clicked()
                    || keys.pressed(ui, Key::P))
            {
                commands.write_message(WarCommand::Start);
            }
        } else if let Some(war) = &mut current.0 {
            inspector.is_open ^= widgets::keyed(ui, &keys, "Inspect", Key::I, inspector.is_open);
            ui.separator();
            show_speed(ui, &keys, &mut speed, war);
            show_transport(ui, &keys, war)
                .into_iter()
                .for_each(|command| _ = commands.write_message(command));
        }
    };
    if widgets::top_bar(&mut ui, title, tools) || leaves_screen {
        next.set(Screen::Title);
    }
    if leaves_sandbox {
        sandbox.is_open = false;
        commands.write_message(WarCommand::Muster);
    }
}

fn show_speed(ui: &mut Ui, keys: &Hotkeys, chosen: &mut Speed, war: &RunningWar) {
    let doublings =
        i32::from(keys.pressed(ui, Key::Period)) - i32::from(keys.pressed(ui, Key::Comma));
    let mut speed = (chosen.of(war) * 2_f64.powi(doublings)).clamp(1.0, FLAT_OUT);
    let text = if speed < FLAT_OUT {
        format!("{speed:.0} ticks/s")
    } else {
        "flat out".into()
    };
    ui.add_sized([84.0, 24.0], egui::Label::new(text));
    let slider = Slider::new(&mut speed, 1.0..=FLAT_OUT)
        .logarithmic(true)
        .clamping(egui::SliderClamping::Edits);
    let slider = ui.add(slider.show_value(false));
    slider.widget_info(|| egui::WidgetInfo::slider(true, speed, "Speed"));
    if slider
        .on_hover_text("Speed: , is slower and . is faster")
        .changed()
        || doublings != 0
    {
        chosen.0 = Some(speed);
    }
}

fn show_transport(ui: &mut Ui, keys: &Hotkeys, war: &mut RunningWar) -> Option<WarCommand> {
    let restarts = ui
        .add_enabled_ui(war.has_begun(), |ui| {
            widgets::keyed(ui, keys, "Restart", Key::R, false)
        })
        .inner;
    if ui
        .add_enabled_ui(!war.is_over(), |ui| {
            widgets::keyed(ui, keys, "Step", Key::T, false)
        })
        .inner
    {
        (war.wishes.is_playing, war.wishes.steps) = (false, war.wishes.steps + 1);
    }
    let is_playing = war.is_playing();
    let toggles = widgets::keyed(
        ui,
        keys,
        if is_playing { "Pause" } else { "Play" },
        Key::P,
        is_playing,
    );
    war.wishes.is_playing &= !toggles;
    restarts
        .then_some(WarCommand::Muster)
        .or((toggles && !is_playing).then_some(WarCommand::Start))
}
