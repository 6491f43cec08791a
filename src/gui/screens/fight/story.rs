//! A scenario's story and its tip, between the halves of the status panel.

use bevy::prelude::{App, IntoScheduleConfigs, Res, ResMut};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Rect, RichText, vec2};

use super::duel::FightSummary;
use super::sets::FightPanel;
use super::toolbar::Tools;
use crate::battle::Cast;
use crate::gui::look::{theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::status_panel;
use crate::text::{printable, shortened};

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(FightPanel::Overlay));
}

fn show(mut ui: ResMut<RootUi>, cast: Res<Cast>, summary: Res<FightSummary>, tools: Res<Tools>) {
    let (scenario, area) = (&cast.scenario, ui.available_rect_before_wrap());
    let story = scenario.blueprint.story.as_ref().filter(|_| summary.status.turns == 0);
    let tip = scenario.blueprint.tip.as_ref();
    if tools.dock.is_some() || summary.status.is_over() || (story.is_none() && tip.is_none()) {
        return;
    }
    let width = (area.width() - 2.0 * status_panel::WIDTH - 48.0).min(620.0);
    let room = Rect::from_min_size(area.center_top() + vec2(-width / 2.0, 12.0), vec2(width, 200.0));
    widgets::card().fill(theme::NIGHT).inner_margin(10).show(
        &mut ui.new_child(egui::UiBuilder::new().max_rect(room)),
        |ui| {
            ui.vertical_centered(|ui| {
                story.inspect(|story| drop(ui.label(widgets::title(&shortened(story, 300), 15.0))));
                tip.inspect(|tip| {
                    drop(ui.label(RichText::new(printable(&shortened(tip, 300))).size(13.5).color(theme::GOLD)))
                });
            });
        },
    );
}
