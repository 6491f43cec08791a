//! The Lab screen: the terminal's questions of balance, with plots that grow as they are answered.

mod answers;
mod files;
mod findings;
mod findings_panel;
mod form;
mod form_panel;
mod plots;
mod question;
mod saving;
mod state;
mod study;
mod top_bar;
mod work;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::gui::pass::DrawStage;
use crate::gui::shared::navigation::Screen;

pub fn plugin(app: &mut App) {
    app.add_plugins((state::plugin, saving::plugin))
        .add_systems(
            EguiPrimaryContextPass,
            (top_bar::show, form_panel::show, findings_panel::show)
                .chain()
                .in_set(DrawStage::Screen)
                .run_if(in_state(Screen::Lab)),
        );
}
