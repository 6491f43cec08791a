//! A war as a game: the player places the heroes' regiments, and gives them their orders.

mod aiming;
mod briefing;
mod card;
mod commander;
mod control;
mod field;
mod footprint;
mod lesson;
mod panel;
mod pointer;
mod prompt;
mod routes;
mod signs;
mod start;
mod toolbar;
mod wording;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
pub use commander::{BattleCommand, Commander};
pub use control::{hear_war, run_battle_commands};
pub use field::FieldCommander;
pub use panel::show as show_panel;
pub use prompt::show as show_prompt;
pub use routes::colour_of;
pub use start::start_battle;
pub use toolbar::show as show_toolbar;

use crate::gui::keys::take_keys;
use crate::gui::pass::DrawStage;
use crate::gui::shared::navigation::Screen;

pub fn plugin(app: &mut App) {
    app.add_message::<BattleCommand>()
        .add_systems(OnExit(Screen::War), start::end_battle)
        .add_systems(
            EguiPrimaryContextPass,
            (
                take_keys.in_set(DrawStage::Input),
                briefing::show.in_set(DrawStage::Dialog),
            )
                .run_if(in_state(Screen::War))
                .run_if(briefing::is_open),
        );
}
