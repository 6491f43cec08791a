//! The inspector, docked in a war.

use bevy::prelude::*;
use egui::Panel;

use super::field::FieldView;
use super::running::CurrentWar;
use crate::gui::inspector::{Inspector, InspectorRequest, InspectorSubject, InspectorView};
use crate::gui::look::widgets;
use crate::gui::pace::Pace;
use crate::gui::pass::RootUi;
use crate::gui::shared::file_dialog::{AskForNamedFile, FileChosen, FilePurpose};
use crate::gui::shared::writing::FileWriter;

#[derive(Resource, Default)]
pub struct WarInspector {
    pub panel: Inspector,
    pub is_open: bool,
}

pub fn show(
    mut ui: ResMut<RootUi>,
    mut view: InspectorView,
    mut inspector: ResMut<WarInspector>,
    mut field: ResMut<FieldView>,
    mut ask_for_file: MessageWriter<AskForNamedFile>,
    current: Res<CurrentWar>,
) {
    if !inspector.is_open {
        return;
    }

    let (keys, art, flash) = view.parts();
    let height = (ui.available_height() * 0.42).clamp(270.0, 300.0);
    let dock = Panel::bottom("war dock")
        .frame(widgets::panel())
        .exact_size(height)
        .resizable(false);
    let shown = dock.show_inside(&mut ui, |ui| {
        let report = current.0.as_ref()?.report.as_ref()?;
        let subject = InspectorSubject::War {
            ledger: &report.ledger,
            timings: &report.timings,
        };
        inspector.panel.show(ui, subject, keys, art, flash)
    });

    match shown.inner {
        Some(InspectorRequest::ExportTable) => {
            ask_for_file.write(AskForNamedFile {
                purpose: FilePurpose::ExportWarTable,
                name: inspector.panel.export_name().into(),
            });
        }
        Some(InspectorRequest::Locate) => field.camera.approach(),
        Some(InspectorRequest::Edit(_) | InspectorRequest::ExportScenario) => {
            unreachable!("a war's inspector is read-only")
        }
        None => {}
    }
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
