//! Grants hints and rewinds. One stray key or click would mark an expedition as aided for good, so
//! the player is asked about the first.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::gui::keys::Hotkeys;
use crate::gui::look::choices::{self, Confirmation};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::screens::fight::state::{CurrentDuel, FightCommand};
use crate::gui::shared::navigation::CurrentSetting;
use crate::gui::shared::runs::ExpeditionRuns;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (
            suspend_hotkeys.in_set(DrawStage::Input),
            grant_aid.in_set(DrawStage::Dialog),
        )
            .distributive_run_if(resource_exists::<WantedAid>),
    );
}

/// Exists from when the player asks for aid until it is granted or turned down.
#[derive(Resource)]
pub enum WantedAid {
    Hints,
    Rewind(FightCommand),
}

fn suspend_hotkeys(mut keys: ResMut<Hotkeys>) {
    keys.is_typing = true;
}

fn grant_aid(
    mut commands: Commands,
    ui: Res<RootUi>,
    wanted: Res<WantedAid>,
    runs: Res<ExpeditionRuns>,
    setting: Res<CurrentSetting>,
    mut duel: ResMut<CurrentDuel>,
) {
    let would_mark_run = setting.is_in_run() && runs.current().is_some_and(|run| !run.is_aided());
    let is_granted = if would_mark_run {
        let Some(answer) = ask(&ui, &wanted) else {
            return;
        };
        answer == Confirmation::Replace
    } else {
        true
    };

    commands.remove_resource::<WantedAid>();
    if !is_granted {
        return;
    }
    match &*wanted {
        WantedAid::Hints => duel.shows_hints = true,
        WantedAid::Rewind(command) => {
            commands.write_message(command.clone());
        }
    }
}

fn ask(ui: &egui::Ui, wanted: &WantedAid) -> Option<Confirmation> {
    let (heading, accept) = match wanted {
        WantedAid::Hints => ("Take a hint?", "Show the hint"),
        WantedAid::Rewind(_) => ("Rewind?", "Turn back"),
    };
    let text = "It marks this run as aided, for good. The run can still be won.";
    choices::confirm(ui, heading, text, ["Play on unaided", accept])
}
