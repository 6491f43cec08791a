//! Asks where a file is, or is to go. A path can be typed, so it works where the desktop has no file picker.
//!
//! It suggests a name that no file has, and asks before it lets a file be replaced.

use std::collections::HashSet;
use std::convert::Infallible;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Button, Id, Modal, TextEdit, Ui};

use super::writing::FileWriter;
use crate::gui::keys::take_keys;
use crate::gui::look::choices::{self, Confirmation};
use crate::gui::look::widgets;
use crate::gui::pace::Pace;
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::platform::threads::Task;
use crate::gui::platform::{files, host};
use crate::text::shortened;
use crate::war::stored::is_saved_war;

pub fn plugin(app: &mut App) {
    app.add_message::<AskForFile>()
        .add_message::<AskForNamedFile>()
        .add_message::<FileChosen>()
        .init_resource::<ChosenPaths>()
        .add_systems(Update, (suggest_usual_name, open).chain())
        .add_systems(
            EguiPrimaryContextPass,
            (
                take_keys.in_set(DrawStage::Input),
                show.in_set(DrawStage::Dialog),
            )
                .run_if(resource_exists::<FileDialog>),
        );
}

/// Opens the dialog, which suggests the purpose's usual name.
#[derive(Message)]
pub struct AskForFile(pub FilePurpose);

/// Opens the dialog, which suggests this name. One that is taken gets a number.
#[derive(Message)]
pub struct AskForNamedFile {
    pub purpose: FilePurpose,
    pub name: String,
}

/// The dialog's answer, or a file dropped on the window.
#[derive(Message, Clone)]
pub struct FileChosen(pub FilePurpose, pub PathBuf);

impl FileChosen {
    pub fn path_for(&self, purpose: FilePurpose) -> Option<PathBuf> {
        (self.0 == purpose).then(|| self.1.clone())
    }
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
    SaveWarSoFar,
}

impl FilePurpose {
    fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a scenario, an expedition, a table or a save",
            Self::OpenTable => "Open a table of monsters: CSV, JSON or a workbook",
            Self::NewScenario => "Where is the table's scenario to go?",
            Self::SaveCopy => "Save this fight as a scenario",
            Self::SaveStrategy => "Save this strategy",
            Self::Report => "Write a report",
            Self::ExportRuns => "Export a row for each run",
            Self::ExportMatchups => "Export the matchups",
            Self::SaveFight => "Save this fight",
            Self::ExportScenario => "Export this moment as a scenario",
            Self::ExportDuelTable | Self::ExportWarTable => "Export the table",
            Self::SaveWar => "Save this war as a scenario",
            Self::SaveWarSoFar => "Save this war as it stands",
        }
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Open | Self::OpenTable => "Open",
            Self::Report => "Write",
            Self::NewScenario
            | Self::SaveCopy
            | Self::SaveStrategy
            | Self::SaveFight
            | Self::SaveWar
            | Self::SaveWarSoFar => "Save",
            Self::ExportRuns
            | Self::ExportMatchups
            | Self::ExportScenario
            | Self::ExportDuelTable
            | Self::ExportWarTable => "Export",
        }
    }

    fn usual_name(self) -> &'static str {
        match self {
            Self::Open | Self::OpenTable => "",
            Self::NewScenario | Self::SaveCopy | Self::ExportScenario => "scenario.toml",
            Self::SaveStrategy => "strategy.txt",
            Self::Report => "report.html",
            Self::ExportRuns => "runs.csv",
            Self::ExportMatchups => "matchups.csv",
            Self::SaveFight => "fight.json",
            Self::ExportDuelTable | Self::ExportWarTable => "table.csv",
            Self::SaveWar => "war.toml",
            Self::SaveWarSoFar => "saved.war",
        }
    }

    fn is_opening(self) -> bool {
        matches!(self, Self::Open | Self::OpenTable)
    }

    /// Whether what the file holds would be lost. A save keeps any other fight as a backup.
    fn loses_old_file(self) -> bool {
        !self.is_opening() && self != Self::SaveFight
    }
}

/// Every path that the dialog has given. A slow export's file may not be there yet.
#[derive(Resource, Default)]
struct ChosenPaths(HashSet<PathBuf>);

impl ChosenPaths {
    /// The first of `NAME.EXT`, `NAME-2.EXT` and so on that is free.
    fn free_name(&self, name: &str) -> String {
        let is_taken = |path: &Path| self.0.contains(path) || files::exists(path);
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let mut candidate = name.to_owned();
        let mut number = 1;
        while is_taken(Path::new(&candidate)) {
            number += 1;
            candidate = format!("{stem}-{number}{extension}");
        }
        candidate
    }
}

/// Exists while the dialog is open.
#[derive(Resource)]
struct FileDialog {
    purpose: FilePurpose,
    typed_path: String,
    takes_focus: bool,
    /// The file that the user is being asked about.
    file_in_the_way: Option<PathBuf>,
    /// The desktop's, which asks for itself before it gives a file that exists.
    picker: Task<Option<PathBuf>>,
}

enum DialogState {
    Open,
    Cancelled,
    Chosen(PathBuf),
}

fn suggest_usual_name(
    mut asked: MessageReader<AskForFile>,
    mut named: MessageWriter<AskForNamedFile>,
) {
    for &AskForFile(purpose) in asked.read() {
        let name = purpose.usual_name().into();
        named.write(AskForNamedFile { purpose, name });
    }
}

fn open(
    mut commands: Commands,
    mut asked: MessageReader<AskForNamedFile>,
    chosen_paths: Res<ChosenPaths>,
) {
    let Some(AskForNamedFile { purpose, name }) = asked.read().last() else {
        return;
    };
    let typed_path = if purpose.loses_old_file() {
        chosen_paths.free_name(name)
    } else {
        name.clone()
    };
    let mut dialog = FileDialog {
        purpose: *purpose,
        typed_path,
        takes_focus: true,
        file_in_the_way: None,
        picker: Task::default(),
    };
    if dialog.is_only_picker() {
        dialog.browse();
    }
    commands.insert_resource(dialog);
}

fn show(
    mut commands: Commands,
    ui: Res<RootUi>,
    mut dialog: ResMut<FileDialog>,
    mut chosen_paths: ResMut<ChosenPaths>,
    writer: Res<FileWriter>,
    mut pace: ResMut<Pace>,
) {
    let state = match (dialog.picker.poll(), dialog.file_in_the_way.clone()) {
        (Some(Ok(Some(picked))), _) => DialogState::Chosen(picked),
        (Some(_), _) if dialog.is_only_picker() => DialogState::Cancelled,
        (None, _) if dialog.is_only_picker() => DialogState::Open,
        // Where the desktop's picker gives nothing, the path can still be typed.
        (_, None) => dialog.ask_for_path(&ui, &writer),
        (_, Some(file)) => dialog.ask_before_replacing(&ui, file),
    };
    pace.poll_if(dialog.picker.is_busy());

    match state {
        DialogState::Open => return,
        DialogState::Cancelled => {}
        DialogState::Chosen(path) => {
            chosen_paths.0.insert(path.clone());
            commands.write_message(FileChosen(dialog.purpose, path));
        }
    }
    commands.remove_resource::<FileDialog>();
    pace.at_once();
}

impl FileDialog {
    /// A page has no path to type for a file that it is to read.
    fn is_only_picker(&self) -> bool {
        host::IS_PAGE && self.purpose.is_opening()
    }

    fn browse(&mut self) {
        let purpose = self.purpose;
        let name = files::file_name(self.path());
        self.picker = Task::start(move |_| {
            Ok::<_, Infallible>(host::pick_file(
                purpose.title(),
                &name,
                purpose.is_opening(),
            ))
        });
    }

    fn ask_for_path(&mut self, ui: &Ui, writer: &FileWriter) -> DialogState {
        let modal = Modal::new(Id::new("path"))
            .frame(widgets::card().inner_margin(22))
            .show(ui.ctx(), |ui| self.show_form(ui));
        let is_cancelled = modal.should_close();
        let Some(path) = modal.inner else {
            return if is_cancelled {
                DialogState::Cancelled
            } else {
                DialogState::Open
            };
        };

        // There is nothing to ask about a file that the writer will refuse to replace.
        let may_replace = || {
            writer.guarded(&path).is_ok()
                || (self.purpose == FilePurpose::SaveWarSoFar && is_saved_war(&path))
        };
        let would_lose_file =
            self.purpose.loses_old_file() && files::is_file(&path) && may_replace();
        if would_lose_file {
            self.file_in_the_way = Some(path);
            DialogState::Open
        } else {
            DialogState::Chosen(path)
        }
    }

    fn ask_before_replacing(&mut self, ui: &Ui, file: PathBuf) -> DialogState {
        let name = shortened(&file.to_string_lossy(), 160);
        let text = format!("Replacing {name} loses what it holds.");
        let buttons = ["Choose another name", "Replace it"];
        match choices::confirm(ui, "This file exists", &text, buttons) {
            None => DialogState::Open,
            Some(Confirmation::Keep) => {
                self.file_in_the_way = None;
                self.takes_focus = true;
                DialogState::Open
            }
            Some(Confirmation::Replace) => DialogState::Chosen(file),
            Some(Confirmation::Cancel) => DialogState::Cancelled,
        }
    }

    /// Returns the path, once it is confirmed.
    fn show_form(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        ui.set_width(560.0);
        ui.heading(self.purpose.title());

        let label = ui.weak(host::path_label());
        let field = TextEdit::singleline(&mut self.typed_path).desired_width(f32::INFINITY);
        let field = ui.add(field).labelled_by(label.id);
        if std::mem::take(&mut self.takes_focus) {
            field.request_focus();
        }
        if self.purpose == FilePurpose::Open && host::takes_drops() {
            ui.weak("You can also drop a file on the window.");
        }

        let is_clicked = ui.horizontal(|ui| self.show_buttons(ui)).inner;
        let is_entered = widgets::is_entered(ui, &field);
        let path = self.path();
        ((is_clicked || is_entered) && !path.is_empty()).then(|| path.into())
    }

    /// Returns whether the path was confirmed.
    fn show_buttons(&mut self, ui: &mut Ui) -> bool {
        let confirm = ui.add(widgets::primary(self.purpose.verb()));
        let browse = Button::new("Browse…");
        if !host::IS_PAGE && ui.add_enabled(!self.picker.is_busy(), browse).clicked() {
            self.browse();
        }
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        confirm.clicked()
    }

    /// A path that is copied from Windows' Explorer comes in quotes.
    fn path(&self) -> &str {
        self.typed_path.trim().trim_matches('"')
    }
}
