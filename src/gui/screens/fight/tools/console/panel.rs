//! The console's systems, and its dock.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Frame, Key, Margin, Modifiers, Panel, Ui};

use super::prompt::{ConsolePrompt, PromptAction};
use super::session::ScriptSession;
use crate::gui::keys::Hotkeys;
use crate::gui::pace::Pace;
use crate::gui::pass::RootUi;
use crate::gui::screens::fight::state::{
    CurrentDuel, Dock, FightCommand, FightPanel, FightStep, OpenTools, dock_panel, is_docked,
    reset_on_opening,
};
use crate::gui::shared::navigation::Screen;

pub fn plugin(app: &mut App) {
    app.init_resource::<ScriptSession>()
        .init_resource::<ConsolePrompt>()
        .add_observer(reset_on_opening::<ScriptSession>)
        .add_observer(reset_on_opening::<ConsolePrompt>)
        .add_systems(
            Update,
            (follow_commands, run_lines)
                .chain()
                .in_set(FightStep::Script),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (
                stop_on_escape.in_set(FightPanel::Keys),
                show_console
                    .in_set(FightPanel::Dock)
                    .run_if(is_docked(Dock::Console)),
            ),
        );
}

fn follow_commands(
    mut fight_commands: MessageReader<FightCommand>,
    mut session: ResMut<ScriptSession>,
    duel: Res<CurrentDuel>,
    screen: Res<State<Screen>>,
) {
    for command in fight_commands.read() {
        match command {
            FightCommand::Script(line) => session.queue(line.clone()),
            _ => session.abandon(),
        }
    }

    if session.is_playing_another_fight(&duel) || *screen != Screen::Fight {
        session.abandon();
    }
}

fn run_lines(world: &mut World) {
    if !world.resource::<ScriptSession>().has_work() {
        return;
    }

    world.resource_scope(|world, mut session: Mut<ScriptSession>| {
        world.resource_scope(|world, mut duel: Mut<CurrentDuel>| session.update(world, &mut duel));
    });
    world.resource_mut::<Pace>().at_once();
}

/// With the console closed, Escape stops its script before it leaves the screen.
fn stop_on_escape(
    ui: Res<RootUi>,
    keys: Res<Hotkeys>,
    tools: Res<OpenTools>,
    session: Res<ScriptSession>,
) {
    if tools.dock.is_none() && session.is_running() && keys.pressed(&ui, Key::Escape) {
        consume_escape(&ui);
        session.stop();
    }
}

fn show_console(
    mut ui: ResMut<RootUi>,
    mut session: ResMut<ScriptSession>,
    mut prompt: ResMut<ConsolePrompt>,
    mut tools: ResMut<OpenTools>,
    mut fight_commands: MessageWriter<FightCommand>,
) {
    let wants_focus = std::mem::take(&mut tools.wants_focus);
    // An empty line costs nothing, and brings the words to complete.
    if wants_focus && !session.has_started() {
        session.queue(String::new());
    }

    dock_panel(&ui).show_inside(&mut ui, |ui| {
        let input_panel =
            Panel::bottom("console input").frame(Frame::NONE.inner_margin(Margin::symmetric(0, 4)));
        let action = input_panel
            .show_inside(ui, |ui| prompt.show(ui, &mut session, wants_focus))
            .inner;
        match action {
            Some(PromptAction::Run(line)) => {
                fight_commands.write(FightCommand::Script(line));
            }
            Some(PromptAction::Close) => tools.dock = None,
            None => {}
        }

        let is_escaped = consume_escape(ui);
        // egui reports Ctrl-C as a copy.
        let is_interrupted = ui.input(|input| input.events.contains(&egui::Event::Copy));
        if session.is_running() && (is_escaped || is_interrupted) {
            session.stop();
            tools.wants_focus = true;
        } else if is_escaped {
            tools.dock = None;
        }

        session.output.show(ui);
    });
}

/// Returns whether it was pressed.
fn consume_escape(ui: &Ui) -> bool {
    ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
}
