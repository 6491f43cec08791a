//! The order of the fight screen's systems.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::duel::CurrentDuel;
use crate::gui::pass::DrawStage;
use crate::gui::shared::navigation::Screen;

pub fn plugin(app: &mut App) {
    app.configure_sets(
        Update,
        (
            FightStep::Commands,
            FightStep::Script,
            FightStep::Autoplay,
            FightStep::Summarise,
            FightStep::Follow,
            FightStep::Save,
        )
            .chain()
            .run_if(resource_exists::<CurrentDuel>),
    );
    app.configure_sets(
        EguiPrimaryContextPass,
        (
            FightPanel::Keys,
            FightPanel::Toolbar,
            FightPanel::Dock,
            FightPanel::Bottom,
            FightPanel::Arena,
            FightPanel::Status,
            FightPanel::Overlay,
        )
            .chain()
            .in_set(DrawStage::Screen)
            .run_if(in_state(Screen::Fight)),
    );
}

/// In `Update`, once there is a fight, whichever screen shows.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FightStep {
    /// The player's commands are carried out.
    Commands,
    /// What the console's script has done is replayed.
    Script,
    Autoplay,
    /// The fight has had its last change of this frame.
    Summarise,
    /// Whatever reads it: the animation, the odds and the inspector.
    Follow,
    /// The autosave and the profile, after the odds may have marked a hint.
    Save,
}

/// In egui's pass. Each takes its room from what those before it have left.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FightPanel {
    Keys,
    Toolbar,
    Dock,
    Bottom,
    Arena,
    Status,
    Overlay,
}
