//! One egui pass. It may run twice in a frame, so its systems draw, and send messages for what is to change.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};
use egui::{LayerId, Ui, UiBuilder};

use super::keys::Hotkeys;
use super::look::scenery::Scenery;
use super::pace::Pace;

pub fn plugin(app: &mut App) {
    let stages = (
        DrawStage::Input,
        DrawStage::Screen,
        DrawStage::Notices,
        DrawStage::Dialog,
    );
    let stages = stages
        .chain()
        .distributive_run_if(resource_exists::<RootUi>);
    app.configure_sets(EguiPrimaryContextPass, stages);
    app.add_systems(
        EguiPrimaryContextPass,
        (
            begin_pass.before(DrawStage::Input),
            end_pass.after(DrawStage::Dialog),
        ),
    );
    // Every panel draws in the one `RootUi`, so threads would only hand it about.
    app.edit_schedule(EguiPrimaryContextPass, |pass| {
        pass.set_executor(SingleThreadedExecutor::new());
    });
}

/// The parts of a pass, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DrawStage {
    /// Takes keys that the screen is not to see.
    Input,
    Screen,
    Notices,
    Dialog,
}

/// The whole window, less the panels that have been drawn in it. It exists only during a pass.
#[derive(Resource, Deref, DerefMut)]
pub struct RootUi(Ui);

fn has_text_focus(context: &egui::Context) -> bool {
    context.text_edit_focused() || context.any_popup_open()
}

fn begin_pass(
    mut commands: Commands,
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    mut keys: ResMut<Hotkeys>,
    mut scenery: ResMut<Scenery>,
) {
    let context = context.get_mut().clone();
    // Escape has taken the focus away by now, so the last pass's typing counts too.
    keys.is_typing |= has_text_focus(&context);
    context.input(|input| keys.read(&input.events));

    scenery.begin(context.viewport_rect());

    let builder = UiBuilder::new()
        .layer_id(LayerId::background())
        .max_rect(context.viewport_rect());
    commands.insert_resource(RootUi(Ui::new(context, "window".into(), builder)));
}

fn end_pass(
    mut commands: Commands,
    ui: If<Res<RootUi>>,
    mut keys: ResMut<Hotkeys>,
    mut pace: ResMut<Pace>,
) {
    keys.is_typing = has_text_focus(ui.ctx());
    // Whatever the input asked for is done in the next frame.
    let had_input = ui.input(|input| !input.events.is_empty());
    if had_input || ui.ctx().has_requested_repaint() {
        pace.at_once();
    }
    commands.remove_resource::<RootUi>();
}
