//! The inspector, docked in a war. "What if?" takes turns with it in that dock.

use bevy::prelude::*;
use egui::{Panel, Ui};

use super::field::FieldView;
use super::regiment_editor::RegimentEditor;
use super::running::CurrentWar;
use super::story::{StoryRequest, StoryView};
use crate::battle::{CreatureId, Edit};
use crate::gui::inspector::{Inspector, InspectorRequest, InspectorSubject, InspectorView, View};
use crate::gui::look::art::Art;
use crate::gui::look::widgets;
use crate::gui::pace::Pace;
use crate::gui::pass::RootUi;
use crate::gui::shared::file_dialog::{AskForNamedFile, FileChosen, FilePurpose};
use crate::gui::shared::notices::Notices;
use crate::gui::shared::writing::FileWriter;
use crate::war::WarEdit;

#[derive(Resource, Default)]
pub struct WarInspector {
    pub panel: Inspector,
    pub is_open: bool,
    /// The inspector covers it.
    is_what_if_open: bool,
    pub regiment_editor: RegimentEditor,
    story_view: StoryView,
}

impl WarInspector {
    /// Whether either is open.
    pub fn takes_dock(&self) -> bool {
        self.is_open || self.is_what_if_open
    }

    pub fn close_dock(&mut self) {
        self.is_open = false;
        self.is_what_if_open = false;
    }

    pub fn shows_what_if(&self) -> bool {
        self.is_what_if_open && !self.is_open
    }

    pub fn toggle_what_if(&mut self) {
        self.is_what_if_open = !self.shows_what_if();
        self.is_open = false;
    }

    pub fn edit_regiment(&mut self, regiment: usize) {
        self.regiment_editor.choose(regiment);
        self.is_what_if_open = true;
        self.is_open = false;
    }

    pub fn shows_story(&self) -> bool {
        self.is_open && self.panel.view == View::Story
    }

    pub fn tell_story_of(&mut self, creature: Option<CreatureId>) {
        self.panel.selected = creature;
        self.panel.view = View::Story;
        self.is_open = true;
    }
}

pub fn dock(ui: &Ui) -> Panel {
    Panel::bottom("war dock")
        .frame(widgets::panel())
        .exact_size((ui.available_height() * 0.42).clamp(262.0, 300.0))
        .resizable(false)
}

pub fn show(
    mut ui: ResMut<RootUi>,
    mut view: InspectorView,
    mut inspector: ResMut<WarInspector>,
    mut field: ResMut<FieldView>,
    mut ask_for_file: MessageWriter<AskForNamedFile>,
    mut current: ResMut<CurrentWar>,
    mut notices: ResMut<Notices>,
) {
    if !inspector.is_open {
        return;
    }

    let (keys, art, flash) = view.parts();
    let WarInspector {
        panel, story_view, ..
    } = &mut *inspector;
    let selected = panel.selected;
    let mut story_request = None;
    let shown = dock(&ui).show_inside(&mut ui, |ui| {
        let war = current.0.as_ref()?;
        let report = war.report.as_ref()?;
        let subject = InspectorSubject::War {
            ledger: &report.ledger,
            timings: &report.timings,
            story: &mut |ui: &mut Ui, art: &mut Art| {
                story_request = story_view.show(ui, art, war, selected)
            },
        };
        panel.show(ui, subject, keys, art, flash)
    });
    let Some(war) = &mut current.0 else { return };

    match shown.inner {
        Some(InspectorRequest::ExportTable) => {
            ask_for_file.write(AskForNamedFile {
                purpose: FilePurpose::ExportWarTable,
                name: panel.export_name().into(),
            });
        }
        Some(InspectorRequest::Locate) => field.camera.approach(),
        Some(InspectorRequest::Edit(Ok(edit))) => war.edit(as_war_edit(edit)),
        Some(InspectorRequest::Edit(Err(error))) => notices.error(error),
        Some(InspectorRequest::ExportScenario) => unreachable!("only a duel offers it"),
        None => {}
    }
    match story_request {
        Some(StoryRequest::Select(creature)) => panel.selected = Some(creature),
        Some(StoryRequest::Seek(tick)) => war.seek(tick),
        Some(StoryRequest::Locate) => field.camera.approach(),
        None => {}
    }
}

fn as_war_edit(edit: Edit) -> WarEdit {
    let (id, number, value) = match edit {
        Edit::Set {
            creature,
            stat,
            value,
        } => (creature, stat.name().to_owned(), value),
        Edit::Adjust {
            creature,
            gauge,
            value,
        } => (creature, gauge, value),
        _ => unreachable!("a war's inspector edits only numbers"),
    };
    WarEdit::Creature { id, number, value }
}

pub fn export(
    mut chosen: MessageReader<FileChosen>,
    mut inspector: ResMut<WarInspector>,
    mut writer: ResMut<FileWriter>,
    mut pace: ResMut<Pace>,
) {
    let mut chosen = chosen.read();
    let path = chosen.find_map(|chosen| chosen.path_for(FilePurpose::ExportWarTable));
    pace.poll_if(path.is_some());
    inspector.panel.export(path, &mut writer);
}
