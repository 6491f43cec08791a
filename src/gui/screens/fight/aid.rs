//! Hints and rewinds. One stray key or click would mark a run for good, so the first in a run is asked about.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::command::FightCommand;
use super::duel::Duel;
use crate::gui::keys::Hotkeys;
use crate::gui::look::choices::{self, Answer};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::navigation::CurrentSetting;
use crate::gui::shared::runs::Runs;

pub fn plugin(app: &mut App) {
    let take_keys = |mut keys: ResMut<Hotkeys>| keys.is_typing = true;
    app.add_systems(
        EguiPrimaryContextPass,
        (
            take_keys.in_set(DrawStage::Input),
            grant.in_set(DrawStage::Dialog),
        )
            .distributive_run_if(resource_exists::<WantedAid>),
    );
}

#[derive(Resource)]
pub enum WantedAid {
    Hints,
    Rewind(FightCommand),
}

fn grant(
    mut commands: Commands,
    ui: Res<RootUi>,
    wanted: Res<WantedAid>,
    (runs, setting): (Res<Runs>, Res<CurrentSetting>),
    mut duel: ResMut<Duel>,
) {
    let (heading, take) = match *wanted {
        WantedAid::Hints => ("Take a hint?", "Show the hint"),
        WantedAid::Rewind(_) => ("Rewind?", "Turn back"),
    };
    let answer = if setting.is_in_run() && runs.current().is_some_and(|run| !run.is_aided()) {
        let text = "It marks this run as aided, for good. The run can still be won.";
        choices::confirm(&ui, heading, text, ["Play on unaided", take])
    } else {
        Some(Answer::Replace)
    };
    let Some(answer) = answer else { return };
    commands.remove_resource::<WantedAid>();
    match &*wanted {
        _ if answer != Answer::Replace => {}
        WantedAid::Hints => duel.shows_hints = true,
        WantedAid::Rewind(command) => _ = commands.write_message(command.clone()),
    }
}
