//! Between the halves of the status panel: a scenario's story and its tip, or the log where the cards leave it no room.

use bevy::prelude::{App, IntoScheduleConfigs, Res, ResMut};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Rect, RichText, UiBuilder, vec2};

use super::duel::{Duel, FightSummary};
use super::hand::fills_the_width;
use super::log;
use super::sets::FightPanel;
use super::toolbar::Tools;
use crate::battle::{Cast, Outcome};
use crate::gui::look::{theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::shared::navigation::CurrentSetting;
use crate::gui::status_panel;
use crate::text::{printable, shortened};

/// Four lines.
const LOG_HEIGHT: f32 = 88.0;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(FightPanel::Overlay));
}

fn show(
    mut ui: ResMut<RootUi>,
    (duel, summary, cast): (Res<Duel>, Res<FightSummary>, Res<Cast>),
    (tools, setting): (Res<Tools>, Res<CurrentSetting>),
) {
    if tools.dock.is_some() {
        return;
    }
    let (scenario, status, area) = (
        &cast.scenario,
        summary.status,
        ui.available_rect_before_wrap(),
    );
    // A lesson's story is its teaching. An expedition's fights have none.
    let is_lesson_on = setting.0.is_some() && !status.is_over();
    let story = scenario
        .blueprint
        .story
        .as_ref()
        .filter(|_| status.turns == 0 || is_lesson_on);
    let is_lost = status.is_over() && status.outcome != Some(Outcome::Won);
    let tip = scenario
        .blueprint
        .tip
        .as_ref()
        .filter(|_| tools.shows_tip || is_lost);
    let width = (area.width() - 2.0 * status_panel::WIDTH - 48.0).min(620.0);
    let room = |height| {
        Rect::from_min_size(
            area.center_top() + vec2(-width / 2.0, 12.0),
            vec2(width, height),
        )
    };
    if story.is_some() || tip.is_some() {
        let mut place = ui.new_child(UiBuilder::new().max_rect(room(200.0)));
        widgets::card()
            .fill(theme::NIGHT)
            .inner_margin(10)
            .show(&mut place, |ui| {
                ui.vertical_centered(|ui| {
                    if let Some(story) = story {
                        ui.label(widgets::title(&shortened(story, 300), 16.0));
                    }
                    if let Some(tip) = tip {
                        ui.label(
                            RichText::new(format!("Tip: {}", printable(&shortened(tip, 300))))
                                .size(15.5)
                                .color(theme::GOLD),
                        );
                    }
                });
            });
    } else if status.is_over() || fills_the_width(scenario.hero_moves().len()) {
        log::show(
            &mut ui.new_child(UiBuilder::new().id_salt("log").max_rect(room(LOG_HEIGHT))),
            &duel.log,
            &cast,
        );
    }
}
