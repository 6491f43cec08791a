//! The bottom panel: autoplay's bar and the timeline, over the hand or the result.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Panel, vec2};

use super::hand::{HAND_HEIGHT, Hand};
use super::result::ResultPanel;
use super::timeline::Timeline;
use crate::gui::look::widgets;
use crate::gui::pass::RootUi;
use crate::gui::screens::fight::state::{FightPanel, OpenTools};
use crate::gui::screens::fight::tools::AutoplayBar;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show_bottom_panel.in_set(FightPanel::Bottom),
    );
}

fn show_bottom_panel(
    mut ui: ResMut<RootUi>,
    tools: Res<OpenTools>,
    mut autoplay_bar: AutoplayBar,
    mut timeline: Timeline,
    mut result: ResultPanel,
    mut hand: Hand,
) {
    let has_room = tools.dock.is_none();
    // A card's details go at the top of the arena, clear of the creatures.
    let details_at = ui.available_rect_before_wrap().center_top() + vec2(0.0, 8.0);

    let panel = Panel::bottom("hand")
        .frame(widgets::panel())
        .resizable(false);
    panel.show_inside(&mut ui, |ui| {
        if tools.shows_autoplay {
            autoplay_bar.show(ui);
        }
        if has_room || !tools.shows_autoplay {
            timeline.show(ui);
        }

        if has_room && result.is_due() {
            result.show(ui, HAND_HEIGHT);
        } else {
            hand.show(ui, has_room, details_at);
        }
    });
}
