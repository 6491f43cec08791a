//! The order of the fight screen's systems.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::duel::Duel;
use crate::gui::pass::DrawStage;
use crate::gui::shared::navigation::Screen;

pub fn plugin(app: &mut App) {
    use FightPanel::{Arena, Dock, Hand, Keys, Overlay, Status, Toolbar};
    use FightStep::{Autoplay, Follow, Obey, Save, Script, Summarise};
    let steps = (Obey, Script, Autoplay, Summarise, Follow, Save);
    let panels = (Keys, Toolbar, Dock, Hand, Arena, Status, Overlay);
    app.configure_sets(Update, steps.chain().run_if(resource_exists::<Duel>))
        .configure_sets(
            EguiPrimaryContextPass,
            panels
                .chain()
                .in_set(DrawStage::Screen)
                .run_if(in_state(Screen::Fight)),
        );
}

/// In `Update`, once there is a fight, whichever screen shows.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FightStep {
    /// The player's commands.
    Obey,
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
    Hand,
    Arena,
    Status,
    Overlay,
}
