//! The war screen. `worker` plays a war and paints it, `field` shows that, and `sandbox` edits one.

mod command;
mod control;
mod ending;
mod experiments;
mod field;
mod form;
mod inspection;
mod lens;
mod running;
mod sandbox;
mod side_panel;
mod sounds;
mod stage;
mod strength;
mod toolbar;
mod worker;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
pub use command::WarCommand;
pub use field::Field;
pub use form::WarForm;
pub use inspection::WarInspector;
pub use running::{CurrentWar, FLAT_OUT, Speed};

use crate::gui::pass::DrawStage;
use crate::gui::shared::navigation::Screen;

pub fn plugin(app: &mut App) {
    let updates = (
        control::obey,
        control::exchange,
        sounds::play,
        inspection::export,
        sandbox::save,
        experiments::poll,
    );
    let panels = (
        toolbar::show,
        inspection::show,
        ending::show,
        side_panel::show,
        strength::show,
        stage::show,
        sandbox::commit,
    );
    app.add_message::<WarCommand>()
        .init_resource::<WarForm>()
        .init_resource::<CurrentWar>()
        .init_resource::<Speed>()
        .init_resource::<Field>()
        .init_resource::<WarInspector>()
        .init_resource::<sandbox::Sandbox>()
        .init_resource::<experiments::Experiments>()
        .add_systems(
            Update,
            (
                control::take_chosen_scenario,
                updates.chain().run_if(in_state(Screen::War)),
            )
                .chain(),
        )
        .add_systems(OnEnter(Screen::War), control::enter)
        .add_systems(OnExit(Screen::War), control::stop_work)
        .add_systems(
            EguiPrimaryContextPass,
            panels
                .chain()
                .in_set(DrawStage::Screen)
                .run_if(in_state(Screen::War)),
        );
}
