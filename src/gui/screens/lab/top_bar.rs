//! The Lab's top bar: what can be done with the changed scenario.

use std::sync::Arc;

use bevy::prelude::*;
use egui::{Button, Key, Ui};

use super::saving::LabWrites;
use super::state::Lab;
use crate::gui::keys::Hotkeys;
use crate::gui::look::widgets;
use crate::gui::pass::RootUi;
use crate::gui::shared::file_dialog::{AskForFile, FilePurpose};
use crate::gui::shared::navigation::{Screen, StartFight};
use crate::progress::Progress;
use crate::scenario::Scenario;

pub fn show(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut lab: ResMut<Lab>,
    mut writes: ResMut<LabWrites>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    let is_back_clicked = widgets::top_bar(&mut ui, "Lab", |ui| {
        if let Some(scenario) = lab.scenario.clone() {
            show_tools(ui, &mut commands, &mut lab, &mut writes, &scenario);
        }
    });
    if is_back_clicked || keys.pressed(&ui, Key::Escape) {
        next_screen.set(Screen::Title);
    }
}

/// From right to left.
fn show_tools(
    ui: &mut Ui,
    commands: &mut Commands,
    lab: &mut Lab,
    writes: &mut LabWrites,
    scenario: &Arc<Scenario>,
) {
    let is_free = writes.progress().is_none();

    let about = "Writes one page on this fight's balance, to send to others";
    if tool(ui, "Report…", about, is_free) {
        commands.write_message(AskForFile(FilePurpose::Report));
    }

    if let Ok(file) = scenario.own_file() {
        let file = file.display();
        let about = format!("Puts the changes in {file}, and keeps its comments");
        let has_changes = !lab.work.form.changes.trim().is_empty();
        if tool(ui, "Save the changes", &about, is_free && has_changes) {
            writes.save_changes(lab, scenario.clone());
        }
    } else {
        let about = "Writes this fight, with the changes, as a scenario of your own";
        if tool(ui, "Save a copy…", about, is_free) {
            commands.write_message(AskForFile(FilePurpose::SaveCopy));
        }
    }

    if tool(ui, "▶ Play it", "Fight it yourself, with the changes", true) {
        match lab.work.form.changed(scenario, &Progress::default()) {
            Ok(changed) => {
                commands.write_message(StartFight::on_new_dice(&changed));
            }
            Err(error) => lab.error = Some(error.to_string()),
        }
    }

    let about = "Makes a scenario from a table of monsters: CSV, JSON or a workbook";
    if tool(ui, "From a table…", about, is_free) {
        commands.write_message(AskForFile(FilePurpose::OpenTable));
    }
}

/// Returns whether it was clicked.
fn tool(ui: &mut Ui, label: &str, about: &str, is_enabled: bool) -> bool {
    ui.add_enabled(is_enabled, Button::new(label))
        .on_hover_text(about)
        .clicked()
}
