//! The inspector, docked in a fight.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Key, Ui};

use super::stepper_view::StepperView;
use crate::battle::{Battle, BattleInternals, Cast, CreatureId};
use crate::gui::inspector::{
    Inspector, InspectorRequest, InspectorSubject, InspectorView, View, WorldMoment, WorldReader,
};
use crate::gui::pace::Pace;
use crate::gui::pass::RootUi;
use crate::gui::platform::clock::Clock;
use crate::gui::screens::fight::control::Stepper;
use crate::gui::screens::fight::state::{
    CurrentDuel, Dock, FightCommand, FightPanel, FightStep, OpenTools, dock_panel, is_docked,
    reset_on_opening,
};
use crate::gui::shared::file_dialog::{AskForFile, AskForNamedFile, FileChosen, FilePurpose};
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::notices::Notices;
use crate::gui::shared::writing::FileWriter;

pub fn plugin(app: &mut App) {
    app.init_resource::<DuelInspector>()
        .add_observer(reset_on_opening::<DuelInspector>)
        .add_observer(select_creature)
        .add_systems(Update, time_turns_when_shown.in_set(FightStep::Follow))
        .add_systems(
            Update,
            export_table
                .in_set(FightStep::Follow)
                .run_if(in_state(Screen::Fight).and_then(is_docked(Dock::Inspector))),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (read_world, show_inspector)
                .chain()
                .in_set(FightPanel::Dock)
                .run_if(is_docked(Dock::Inspector)),
        );
}

/// The part of a frame's budget that reading the world never takes from.
const RESERVED_BUDGET: Duration = Duration::from_millis(7);
const WAIT_WHILE_BUSY: Duration = Duration::from_millis(16);

/// Opens the inspector on a creature.
#[derive(Event)]
pub struct Inspect(pub CreatureId);

#[derive(Resource, Default)]
struct DuelInspector {
    inspector: Inspector,
    reader: Option<WorldReader>,
    stepper_view: StepperView,
}

#[derive(SystemParam)]
struct InspectedDuel<'w> {
    duel: Res<'w, CurrentDuel>,
    cast: Res<'w, Cast>,
    stepper: Res<'w, Stepper>,
}

fn select_creature(
    inspect: On<Inspect>,
    mut docked: ResMut<DuelInspector>,
    mut tools: ResMut<OpenTools>,
) {
    tools.dock = Some(Dock::Inspector);
    docked.inspector.select(inspect.0);
}

fn time_turns_when_shown(
    docked: Res<DuelInspector>,
    tools: Res<OpenTools>,
    mut duel: ResMut<CurrentDuel>,
) {
    let shows_timings = tools.dock == Some(Dock::Inspector) && docked.inspector.view == View::Ecs;
    duel.history.is_timing = shows_timings;
}

fn export_table(
    mut chosen_files: MessageReader<FileChosen>,
    mut docked: ResMut<DuelInspector>,
    mut writer: ResMut<FileWriter>,
    mut pace: ResMut<Pace>,
) {
    let path = chosen_files
        .read()
        .find_map(|chosen| chosen.path_for(FilePurpose::ExportDuelTable));
    docked.inspector.export(path, &mut writer);
    if docked.inspector.is_busy() {
        pace.within(WAIT_WHILE_BUSY);
    }
}

fn read_world(world: &mut World) {
    // A quarter of a millisecond at 60 frames a second, and more where frames are slow anyway.
    let frame_budget = world.resource::<Clock>().budget;
    let budget = frame_budget.saturating_sub(RESERVED_BUDGET) / 4;
    let moment = WorldMoment {
        revision: world.resource::<CurrentDuel>().revision,
        time: world.status().turns,
    };

    world.resource_scope(|world, mut docked: Mut<DuelInspector>| {
        let question = docked.inspector.question();
        let reader = WorldReader::of_duel(&mut docked.reader, world.cast());
        let answer = reader.read(world, &question, moment, Some(budget));
        docked.inspector.take_in(answer);
    });
}

fn show_inspector(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    mut view: InspectorView,
    mut docked: ResMut<DuelInspector>,
    inspected: InspectedDuel,
    mut tools: ResMut<OpenTools>,
    mut notices: ResMut<Notices>,
) {
    let (keys, art, flash) = view.parts();
    let DuelInspector {
        inspector,
        stepper_view,
        ..
    } = &mut *docked;
    let InspectedDuel {
        duel,
        cast,
        stepper,
    } = &inspected;

    let mut show_systems = |ui: &mut Ui| {
        if let Some(choice) =
            stepper_view.show(ui, keys, &cast.scenario, stepper, duel.is_mid_turn())
        {
            commands.write_message(FightCommand::StepSystem(choice));
        }
    };
    let subject = InspectorSubject::Duel {
        history: &duel.history,
        systems: &mut show_systems,
    };
    let shown =
        dock_panel(&ui).show_inside(&mut ui, |ui| inspector.show(ui, subject, keys, art, flash));

    if let Some(request) = shown.inner {
        pass_on(request, inspector, &mut commands, &mut notices);
    }
    if keys.pressed(&ui, Key::Escape) {
        tools.dock = None;
    }
}

fn pass_on(
    request: InspectorRequest,
    inspector: &Inspector,
    commands: &mut Commands,
    notices: &mut Notices,
) {
    match request {
        InspectorRequest::Edit(Ok(edit)) => {
            commands.write_message(FightCommand::Edit(Box::new(edit)));
        }
        InspectorRequest::Edit(Err(error)) => notices.error(error),
        InspectorRequest::ExportScenario => {
            commands.write_message(AskForFile(FilePurpose::ExportScenario));
        }
        InspectorRequest::ExportTable => {
            commands.write_message(AskForNamedFile {
                purpose: FilePurpose::ExportDuelTable,
                name: inspector.export_name().into(),
            });
        }
        // Only a war has a field on which to find a creature.
        InspectorRequest::Locate => {}
    }
}
