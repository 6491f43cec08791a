//! The inspector, docked in a war.

use bevy::prelude::*;
use egui::Panel;

use super::field::Field;
use super::running::CurrentWar;
use crate::gui::inspector::{Inspector, InspectorView, Request, Subject};
use crate::gui::look::widgets;
use crate::gui::pace::Pace;
use crate::gui::pass::RootUi;
use crate::gui::shared::file_dialog::{AskForFile, FileChosen, FilePurpose};
use crate::gui::shared::writing::FileWriter;

#[derive(Resource, Default)]
pub struct WarInspector {
    pub panel: Inspector,
    pub is_open: bool,
}

pub fn export(
    mut chosen: MessageReader<FileChosen>,
    mut inspector: ResMut<WarInspector>,
    mut writer: ResMut<FileWriter>,
    mut pace: ResMut<Pace>,
) {
    let path = chosen
        .read()
        .find_map(|chosen| chosen.path_for(FilePurpose::ExportWarTable));
    pace.poll_if(path.is_some());
    inspector.panel.export(path, &mut writer);
}

pub fn show(
    (mut ui, mut view): (ResMut<RootUi>, InspectorView),
    (mut inspector, current, mut field): (ResMut<WarInspector>, Res<CurrentWar>, ResMut<Field>),
    mut ask: MessageWriter<AskForFile>,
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
        let war = current.0.as_ref()?;
        let subject = Subject::War {
            tolls: &war.counter.tolls,
            timings: &war.report.as_ref()?.timings,
        };
        inspector.panel.show(ui, subject, keys, art, flash)
    });
    match shown.inner {
        Some(Request::ExportTable) => _ = ask.write(AskForFile(FilePurpose::ExportWarTable)),
        Some(Request::Locate) => field.camera.approach(),
        Some(Request::Edit(_) | Request::ExportScenario) | None => {}
    }
}
