//! The inspector, docked in a fight.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Key, Ui};

use super::command::{FightCommand, reset};
use super::duel::Duel;
use super::sets::{FightPanel, FightStep};
use super::stepper::Stepper;
use super::toolbar::{Dock, Tools, dock_panel, is_docked};
use crate::battle::{Battle, BattleInternals, Cast, CreatureId};
use crate::gui::inspector::{
    Inspector, InspectorView, Moment, Request, Subject, View, WorldReader,
};
use crate::gui::pace::Pace;
use crate::gui::pass::RootUi;
use crate::gui::platform::clock::Clock;
use crate::gui::shared::file_dialog::{AskForFile, FileChosen, FilePurpose};
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::notices::Notices;
use crate::gui::shared::writing::FileWriter;

pub fn plugin(app: &mut App) {
    app.init_resource::<DuelInspector>()
        .add_observer(reset::<DuelInspector>)
        .add_observer(select)
        .add_systems(Update, time_turns.in_set(FightStep::Follow))
        .add_systems(
            Update,
            keep_up
                .in_set(FightStep::Follow)
                .run_if(in_state(Screen::Fight).and_then(is_docked(Dock::Inspector))),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (read_world, show)
                .chain()
                .in_set(FightPanel::Dock)
                .run_if(is_docked(Dock::Inspector)),
        );
}

#[derive(Resource, Default)]
struct DuelInspector(Inspector, Option<WorldReader>);

/// Opens the inspector on a creature.
#[derive(Event)]
pub struct Inspect(pub CreatureId);

fn select(creature: On<Inspect>, mut inspector: ResMut<DuelInspector>, mut tools: ResMut<Tools>) {
    tools.dock = Some(Dock::Inspector);
    inspector.0.select(creature.0);
}

fn time_turns(inspector: Res<DuelInspector>, tools: Res<Tools>, mut duel: If<ResMut<Duel>>) {
    duel.bypass_change_detection().history.is_timing =
        tools.dock == Some(Dock::Inspector) && inspector.0.view == View::Ecs;
}

fn read_world(world: &mut World) {
    // A quarter of a millisecond at 60 frames a second, and more where frames are slow anyway.
    let budget = world
        .resource::<Clock>()
        .budget
        .saturating_sub(Duration::from_millis(7))
        / 4;
    let moment = Moment {
        revision: world.resource::<Duel>().revision,
        time: world.status().turns,
    };
    world.resource_scope(|world, mut inspector: Mut<DuelInspector>| {
        let DuelInspector(inspector, reader) = &mut *inspector;
        inspector.take_in(WorldReader::of_duel(reader, world.cast()).read(
            world,
            &inspector.question(),
            moment,
            Some(budget),
        ));
    });
}

fn keep_up(
    mut chosen: MessageReader<FileChosen>,
    mut inspector: ResMut<DuelInspector>,
    mut writer: ResMut<FileWriter>,
    mut pace: ResMut<Pace>,
) {
    inspector.0.export(
        chosen
            .read()
            .find_map(|chosen| chosen.path_for(FilePurpose::ExportDuelTable)),
        &mut writer,
    );
    if inspector.0.is_busy() {
        pace.within(Duration::from_millis(16));
    }
}

fn show(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    mut view: InspectorView,
    mut inspector: ResMut<DuelInspector>,
    (duel, cast, mut stepper): (Res<Duel>, Res<Cast>, ResMut<Stepper>),
    mut tools: ResMut<Tools>,
    mut notices: ResMut<Notices>,
) {
    let (keys, art, flash) = view.parts();
    let mut systems = |ui: &mut Ui| {
        if let Some(choice) = stepper.show(ui, keys, &cast.scenario, duel.is_mid_turn()) {
            commands.write_message(FightCommand::StepSystem(choice));
        }
    };
    let subject = Subject::Duel {
        history: &duel.history,
        systems: &mut systems,
    };
    match dock_panel(&ui)
        .show_inside(&mut ui, |ui| {
            inspector.0.show(ui, subject, keys, art, flash)
        })
        .inner
    {
        Some(Request::Edit(Ok(edit))) => {
            _ = commands.write_message(FightCommand::Edit(Box::new(edit)))
        }
        Some(Request::Edit(Err(error))) => notices.error(error),
        Some(Request::ExportScenario) => {
            _ = commands.write_message(AskForFile(FilePurpose::ExportScenario))
        }
        Some(Request::ExportTable) => {
            _ = commands.write_message(AskForFile(FilePurpose::ExportDuelTable))
        }
        Some(Request::Locate) | None => {}
    }
    if keys.pressed(&ui, Key::Escape) {
        tools.dock = None;
    }
}
