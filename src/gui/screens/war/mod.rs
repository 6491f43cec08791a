//! The war screen.

mod form;
mod map;
mod paint;
mod running;
mod worker;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{CentralPanel, Color32, Frame, Key, Panel, ScrollArea};
use form::WarForm;
use running::RunningWar;

use crate::gui::inspector::{InspectorView, Request, Subject};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::scenery::Scenery;
use crate::gui::look::widgets;
use crate::gui::pace::Pace;
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::file_dialog::{AskForFile, FileChosen, FilePurpose};
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::opening::ScenarioChosen;
use crate::gui::shared::scenarios::Scenarios;
use crate::gui::shared::writing::FileWriter;

pub fn plugin(app: &mut App) {
    let panels = (show_controls, show_inspector, show_plan, show_field);
    app.init_resource::<WarForm>()
        .add_systems(Update, (take_chosen_scenario, follow_war.run_if(in_state(Screen::War))))
        .add_systems(OnExit(Screen::War), |war: If<Res<RunningWar>>| war.pause())
        .add_systems(EguiPrimaryContextPass, panels.chain().in_set(DrawStage::Screen).run_if(in_state(Screen::War)));
}

fn take_chosen_scenario(mut chosen: MessageReader<ScenarioChosen>, mut form: ResMut<WarForm>) {
    chosen.read().for_each(|chosen| form.scenario = Some(chosen.0.clone()));
}

fn follow_war(
    mut commands: Commands,
    mut war: If<ResMut<RunningWar>>,
    mut form: ResMut<WarForm>,
    mut chosen: MessageReader<FileChosen>,
    mut writer: ResMut<FileWriter>,
    mut pace: ResMut<Pace>,
) {
    war.inspector.export(chosen.read().find_map(|chosen| chosen.path_for(FilePurpose::ExportWarTable)), &mut writer);
    pace.poll_if(war.is_inspected && war.inspector.is_busy());
    if let Some(error) = war.take_error() {
        form.error = Some(error);
        commands.remove_resource::<RunningWar>();
    }
}

fn show_controls(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut war: Option<ResMut<RunningWar>>,
    mut next: ResMut<NextState<Screen>>,
) {
    let is_escaped = !war.as_ref().is_some_and(|war| war.is_inspected) && keys.pressed(&ui, Key::Escape);
    if widgets::top_bar(&mut ui, "War", |ui| war.iter_mut().for_each(|war| war.show_controls(ui, &keys))) || is_escaped
    {
        next.set(Screen::Title);
    }
}

fn show_inspector(
    mut ui: ResMut<RootUi>,
    mut view: InspectorView,
    mut war: If<ResMut<RunningWar>>,
    mut ask: MessageWriter<AskForFile>,
) {
    if !war.is_inspected {
        return;
    }
    let (keys, art, flash) = view.parts();
    let dock = Panel::bottom("war dock").frame(widgets::panel()).exact_size(270.0).resizable(false);
    if let Some(Request::ExportTable) =
        dock.show_inside(&mut ui, |ui| war.inspector.show(ui, Subject::War, keys, art, flash)).inner
    {
        ask.write(AskForFile(FilePurpose::ExportWarTable));
    }
    war.is_inspected = !keys.pressed(&ui, Key::Escape);
}

fn show_plan(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    (mut form, war): (ResMut<WarForm>, Option<Res<RunningWar>>),
    scenarios: Res<Scenarios>,
    screen: Res<State<Screen>>,
    mut ask: MessageWriter<AskForFile>,
    mut writer: ResMut<FileWriter>,
) {
    Panel::left("war plan").frame(widgets::panel()).exact_size(300.0).resizable(false).show_inside(&mut ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if !war.as_ref().is_some_and(|war| war.is_inspected)
                && let Some(plan) = form.show(ui, &scenarios, screen.is_changed(), &mut ask)
            {
                writer.protect_strategy(&form.strategy);
                commands.insert_resource(RunningWar::start(plan));
            }
            war.iter().for_each(|war| war.show_report(ui));
        });
    });
}

fn show_field(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut art: ResMut<Art>,
    war: Option<ResMut<RunningWar>>,
    mut scenery: ResMut<Scenery>,
    mut pace: ResMut<Pace>,
) {
    CentralPanel::default().frame(Frame::NONE).show_inside(&mut ui, |ui| match war {
        Some(mut war) => war.show_field(ui, &keys, &mut art, &mut pace),
        None => {
            scenery.backdrop("arena", Color32::from_gray(130));
            ui.centered_and_justified(|ui| ui.label(widgets::title("How many rabbits does it take?", 28.0)));
        }
    });
}
