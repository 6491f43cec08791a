//! The war screen. `worker` plays a war and paints it, `field` shows that, and `sandbox` edits one.
//! `commanding` and `debrief` make a battle of it.

mod banners;
mod command;
mod commanding;
mod control;
mod course_chart;
mod debrief;
mod ending;
mod experiments;
mod field;
mod form;
mod inspection;
mod lens;
mod marks;
mod notes;
mod objectives;
mod odds;
mod orders;
mod overlay;
mod pause_when;
mod regiment_editor;
mod regiments;
mod running;
mod sandbox;
mod scrubber;
mod side_panel;
mod sounds;
mod stage;
mod story;
mod strength;
mod timeline_bar;
mod toolbar;
mod what_if;
mod wording;
mod worker;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
pub use command::WarCommand;
pub use field::FieldView;
pub use form::WarForm;
pub use inspection::WarInspector;
pub use pause_when::PauseWhen;
pub use running::{CurrentWar, FLAT_OUT, RunningWar, Speed};
pub use worker::FieldOverlay;

use self::commanding::Commander;
use crate::gui::pass::DrawStage;
use crate::gui::shared::navigation::Screen;

pub fn plugin(app: &mut App) {
    app.add_message::<WarCommand>()
        .add_message::<command::WatchWar>()
        .init_resource::<WarForm>()
        .init_resource::<CurrentWar>()
        .init_resource::<Speed>()
        .init_resource::<FieldView>()
        .init_resource::<WarInspector>()
        .init_resource::<PauseWhen>()
        .init_resource::<debrief::Debriefing>()
        .init_resource::<sandbox::Sandbox>()
        .init_resource::<experiments::Experiments>();

    let in_battle = || resource_exists::<Commander>;
    app.add_plugins(commanding::plugin)
        .add_systems(
            OnEnter(Screen::War),
            control::apply_form.run_if(not(in_battle())),
        )
        .add_systems(OnExit(Screen::War), control::stop_work);

    let while_open = (
        commanding::run_battle_commands.run_if(in_battle()),
        control::run_commands,
        control::exchange_with_thread,
        commanding::hear_war.run_if(in_battle()),
        sounds::play,
        inspection::export,
        sandbox::save,
        control::save_war,
        what_if::poll_odds,
        experiments::poll,
    );
    let while_open = while_open.chain().run_if(in_state(Screen::War));
    let opening = (
        commanding::start_battle,
        control::take_chosen_scenario,
        control::open_war,
    );
    app.add_systems(
        Update,
        (opening.chain(), while_open, debrief::follow_battle).chain(),
    );

    // Each panel takes its room from what the ones before it have left.
    let panels = (
        toolbar::show.run_if(not(in_battle())),
        commanding::show_toolbar.run_if(in_battle()),
        timeline_bar::show,
        (
            inspection::show,
            what_if::show,
            ending::show,
            side_panel::show,
        )
            .chain()
            .run_if(not(in_battle())),
        (debrief::show_panel, commanding::show_panel)
            .chain()
            .run_if(in_battle()),
        strength::show,
        commanding::show_prompt.run_if(in_battle()),
        stage::show,
        debrief::show_routes.run_if(in_battle()),
        sandbox::commit,
    );
    app.add_systems(
        EguiPrimaryContextPass,
        panels
            .chain()
            .in_set(DrawStage::Screen)
            .run_if(in_state(Screen::War)),
    );
}
