//! Asks where a file is, or is to go. A path can be typed, so it works where the desktop has no file picker.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Id, Key, Modal, TextEdit, Ui};

use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::gui::pace::Pace;
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::platform::files;
use crate::gui::platform::threads::Task;

pub fn plugin(app: &mut App) {
    app.add_message::<AskForFile>()
        .add_message::<FileChosen>()
        .add_systems(Update, open)
        .add_systems(
            EguiPrimaryContextPass,
            (
                take_keys.in_set(DrawStage::Input),
                show.in_set(DrawStage::Dialog),
            )
                .run_if(resource_exists::<FileDialog>),
        );
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilePurpose {
    Open,
    OpenTable,
    NewScenario,
    SaveCopy,
    SaveStrategy,
    Report,
    ExportRuns,
    ExportMatchups,
    SaveFight,
    ExportScenario,
    ExportDuelTable,
    ExportWarTable,
    SaveWar,
}

impl FilePurpose {
    /// The title, the verb, and the file that is suggested.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Open => ["Open a scenario, an expedition or a save", "Open", ""],
            Self::OpenTable => ["Open a table of monsters: CSV or a workbook", "Open", ""],
            Self::NewScenario => [
                "Where is the table's scenario to go?",
                "Save",
                "scenario.toml",
            ],
            Self::SaveCopy => ["Save this fight as a scenario", "Save", "scenario.toml"],
            Self::SaveStrategy => ["Save this strategy", "Save", "strategy.txt"],
            Self::Report => ["Write a report", "Write", "report.html"],
            Self::ExportRuns => ["Export a row for each run", "Export", "runs.csv"],
            Self::ExportMatchups => ["Export the matchups", "Export", "matchups.csv"],
            Self::SaveFight => ["Save this fight", "Save", "fight.json"],
            Self::ExportScenario => [
                "Export this moment as a scenario",
                "Export",
                "scenario.toml",
            ],
            Self::ExportDuelTable | Self::ExportWarTable => {
                ["Export the table", "Export", "table.csv"]
            }
            Self::SaveWar => ["Save this war as a scenario", "Save", "war.toml"],
        }
    }
}

/// Opens the dialog.
#[derive(Message)]
pub struct AskForFile(pub FilePurpose);

/// The dialog's answer, or a file dropped on the window.
#[derive(Message, Clone)]
pub struct FileChosen(pub FilePurpose, pub PathBuf);

impl FileChosen {
    pub fn path_for(&self, purpose: FilePurpose) -> Option<PathBuf> {
        (self.0 == purpose).then(|| self.1.clone())
    }
}

/// Exists while the dialog is open.
#[derive(Resource)]
struct FileDialog {
    purpose: FilePurpose,
    path: String,
    picker: Task<Option<PathBuf>>,
}

fn open(mut commands: Commands, mut asked: MessageReader<AskForFile>) {
    if let Some(&AskForFile(purpose)) = asked.read().last() {
        commands.insert_resource(FileDialog {
            purpose,
            path: purpose.words()[2].into(),
            picker: Task::default(),
        });
    }
}

fn take_keys(mut keys: ResMut<Hotkeys>) {
    keys.is_typing = true;
}

fn show(
    mut commands: Commands,
    ui: Res<RootUi>,
    mut dialog: ResMut<FileDialog>,
    mut pace: ResMut<Pace>,
) {
    let (is_new, picked) = (
        dialog.is_added(),
        dialog.picker.poll().and_then(|picked| picked.ok()?),
    );
    let modal = Modal::new(Id::new("path")).frame(widgets::card().inner_margin(22));
    let modal = modal.show(ui.ctx(), |ui| dialog.form(ui, is_new));
    pace.poll_if(dialog.picker.is_busy());
    let is_cancelled = modal.should_close();
    let chosen = picked.or(modal.inner);
    if is_cancelled || chosen.is_some() {
        commands.remove_resource::<FileDialog>();
        pace.at_once();
    }
    if let Some(path) = chosen {
        commands.write_message(FileChosen(dialog.purpose, path));
    }
}

impl FileDialog {
    /// Returns the path, once it is confirmed.
    fn form(&mut self, ui: &mut Ui, is_new: bool) -> Option<PathBuf> {
        let (is_opening, [title, verb, suggested]) = (
            matches!(self.purpose, FilePurpose::Open | FilePurpose::OpenTable),
            self.purpose.words(),
        );
        ui.set_width(560.0);
        ui.heading(title);
        let label = ui.weak(format!(
            "File, whole or relative to {}",
            files::working_folder().display()
        ));
        let field = ui
            .add(TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY))
            .labelled_by(label.id);
        if is_new {
            field.request_focus();
        }
        let path = Path::new(self.path.trim().trim_matches('"'));
        let replaces = !is_opening && files::is_file(path);
        if self.purpose == FilePurpose::Open && files::can_be_dropped() {
            ui.weak("You can also drop a file on the window.");
        } else {
            ui.colored_label(
                theme::GOLD,
                if replaces {
                    "This file exists, and will be replaced."
                } else {
                    ""
                },
            );
        }
        let buttons = ui.horizontal(|ui| {
            let confirm = ui.add(widgets::primary(if replaces { "Replace" } else { verb }));
            if ui
                .add_enabled(!self.picker.is_busy(), egui::Button::new("Browse…"))
                .clicked()
            {
                self.picker = Task::start(move |_| {
                    Ok::<_, String>(files::pick(title, suggested, is_opening))
                });
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            confirm.clicked()
        });
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        ((buttons.inner || is_entered) && !path.as_os_str().is_empty()).then(|| path.into())
    }
}
