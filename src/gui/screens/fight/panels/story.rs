//! Between the halves of the status panel: a scenario's story and its tip, or else the log where
//! the bottom panel has no room for it.

use bevy::prelude::{App, IntoScheduleConfigs, Res, ResMut};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Rect, RichText, Ui, UiBuilder, vec2};

use super::hand::fills_the_width;
use super::log::FightLog;
use crate::battle::{Cast, Outcome};
use crate::gui::look::{theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::screens::fight::arena::LOG_DEPTH;
use crate::gui::screens::fight::state::{FightPanel, FightSummary, OpenTools};
use crate::gui::shared::navigation::CurrentSetting;
use crate::gui::status_panel::PLATE_WIDTH;
use crate::text::{printable, shortened};

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show_story_or_log.in_set(FightPanel::Overlay),
    );
}

const MAXIMUM_WIDTH: f32 = 620.0;
const STORY_HEIGHT: f32 = 200.0;
const MARGIN: f32 = 12.0;
const LONGEST_TEXT: usize = 300;

fn show_story_or_log(
    mut ui: ResMut<RootUi>,
    log: FightLog,
    summary: Res<FightSummary>,
    cast: Res<Cast>,
    tools: Res<OpenTools>,
    setting: Res<CurrentSetting>,
) {
    if tools.dock.is_some() {
        return;
    }
    let status = summary.status;
    let blueprint = &cast.scenario.blueprint;

    // A lesson's story is its teaching, so it stays. An expedition's fights have none.
    let is_lesson_under_way = setting.0.is_some() && !status.is_over();
    let shows_story = status.turns == 0 || is_lesson_under_way;
    let story = if shows_story {
        blueprint.story.as_deref()
    } else {
        None
    };

    let is_lost = status.is_over() && status.outcome != Some(Outcome::Won);
    let shows_tip = tools.shows_tip || is_lost;
    let tip = if shows_tip {
        blueprint.tip.as_deref()
    } else {
        None
    };

    if story.is_some() || tip.is_some() {
        let place = UiBuilder::new().max_rect(between_the_plates(&ui, STORY_HEIGHT));
        show_story(&mut ui.new_child(place), story, tip);
    } else if status.is_over() || fills_the_width(cast.scenario.hero_moves().len()) {
        let place = UiBuilder::new()
            .id_salt("log")
            .max_rect(between_the_plates(&ui, LOG_DEPTH - MARGIN));
        log.show(&mut ui.new_child(place));
    }
}

fn between_the_plates(ui: &Ui, height: f32) -> Rect {
    let arena = ui.available_rect_before_wrap();
    let width = (arena.width() - 2.0 * PLATE_WIDTH - 48.0).min(MAXIMUM_WIDTH);
    let corner = arena.center_top() + vec2(-width / 2.0, MARGIN);
    Rect::from_min_size(corner, vec2(width, height))
}

fn show_story(ui: &mut Ui, story: Option<&str>, tip: Option<&str>) {
    let frame = widgets::card().fill(theme::NIGHT).inner_margin(10);
    frame.show(ui, |ui| {
        ui.vertical_centered(|ui| {
            if let Some(story) = story {
                ui.label(widgets::title(&shortened(story, LONGEST_TEXT), 16.0));
            }
            if let Some(tip) = tip {
                let text = format!("Tip: {}", printable(&shortened(tip, LONGEST_TEXT)));
                ui.label(RichText::new(text).size(15.5).color(theme::GOLD));
            }
        });
    });
}
