//! Puts the status panel over the arena, in time with the animation.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::animation::Animation;
use crate::gui::pass::RootUi;
use crate::gui::platform::clock::Clock;
use crate::gui::screens::fight::state::{CurrentDuel, FightPanel, FightSummary};
use crate::gui::status_panel::{
    AnimationLag, LifeLag, StatusPanelArea, StatusPanelPlugin, StatusPanelSystems,
};

pub fn plugin(app: &mut App) {
    app.add_plugins(StatusPanelPlugin)
        .configure_sets(
            EguiPrimaryContextPass,
            StatusPanelSystems.in_set(FightPanel::Status),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (place_panel, delay_panel).in_set(FightPanel::Arena),
        );
}

fn place_panel(ui: Res<RootUi>, mut area: ResMut<StatusPanelArea>) {
    area.0 = Some(ui.available_rect_before_wrap());
}

fn delay_panel(
    duel: Res<CurrentDuel>,
    summary: Res<FightSummary>,
    animation: Res<Animation>,
    clock: Res<Clock>,
    mut lag: ResMut<AnimationLag>,
) {
    let status = summary.status;
    let foe = animation.foe_on_stage(status.foe, clock.now);
    let is_fallen_foe_on_stage = if status.standing == 0 {
        animation.is_moving(clock.now)
    } else {
        foe != status.foe
    };

    let life_lag = |who| LifeLag {
        to_come: animation.life_to_come(who, clock.now),
        fresh_damage: animation.fresh_damage(who, clock.now),
    };
    *lag = AnimationLag {
        fallen_foe: is_fallen_foe_on_stage.then_some(foe),
        is_turn_showing: duel.is_mid_turn() || animation.is_moving(clock.now),
        lives: [status.hero, foe].map(life_lag),
    };
}
