//! The screen that lists the runs that have ended, the latest first.

use bevy::prelude::{App, IntoScheduleConfigs, NextState, Res, ResMut, in_state};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align, Align2, Color32, FontId, Key, Rect, Response, ScrollArea, Ui, vec2};

use super::outset::Outset;
use crate::expedition::PastRun;
use crate::gui::keys::Hotkeys;
use crate::gui::look::scenery::Scenery;
use crate::gui::look::{choices, theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::runs::ExpeditionRuns;
use crate::text::plural;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (show_frame, show_list)
            .chain()
            .in_set(DrawStage::Screen)
            .run_if(in_state(Screen::PastRuns)),
    );
}

const LIST_WIDTH: f32 = 1100.0;
const ROW_HEIGHT: f32 = 58.0;
/// At the right of each row.
const ROOM_FOR_CODE: f32 = 320.0;

fn show_frame(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut scenery: ResMut<Scenery>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    scenery.backdrop("home", Color32::from_gray(110));
    let is_back_clicked = widgets::top_bar(&mut ui, "Past runs", |ui| {
        ui.weak("Choose a run to take its code.");
    });
    if is_back_clicked || keys.pressed(&ui, Key::Escape) {
        next_screen.set(Screen::Outset);
    }
}

fn show_list(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    runs: Res<ExpeditionRuns>,
    mut outset: ResMut<Outset>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    let past = runs.past();
    let area = ui.available_rect_before_wrap().shrink(14.0);
    let column = Rect::from_center_size(area.center(), vec2(LIST_WIDTH, area.height()));
    let ui = &mut choices::within(&mut ui, column);
    let list_area = choices::headed(ui, &count_wins(past), f32::INFINITY);

    let list_ui = &mut choices::within(ui, list_area);
    ScrollArea::vertical().show_rows(list_ui, ROW_HEIGHT, past.len(), |ui, visible| {
        ui.skip_ahead_auto_ids(visible.start);
        for run in past.iter().rev().skip(visible.start).take(visible.len()) {
            let row = show_run(ui, run);
            choices::focus_on_demand(ui, &keys, &row);
            if row.gained_focus() {
                // Its neighbours come into view too, so that the arrows find them.
                row.scroll_to_me(Some(Align::Center));
            }
            if row.clicked() {
                outset.code = Some(run.code().to_string());
                next_screen.set(Screen::Outset);
            }
        }
    });
}

fn count_wins(past: &[PastRun]) -> String {
    let runs = plural(past.len(), "run");
    let wins = past.iter().filter(|run| run.won).count();
    let unaided_wins = past.iter().filter(|run| run.won && !run.aided).count();

    if past.is_empty() {
        "No expedition has ended yet.".into()
    } else if wins == 0 {
        format!("{runs}, and none won yet")
    } else {
        format!("{runs}, {wins} won, {unaided_wins} of them unaided")
    }
}

fn show_run(ui: &mut Ui, run: &PastRun) -> Response {
    let (ending, colour) = describe_ending(run);
    let heading = format!("{} {ending}", run.hero);
    let code = run.code().to_string();
    let aid = if run.aided { "aided" } else { "" };

    let label = format!("{heading}, {code} {aid}");
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    let tile = widgets::tile(ui, size, label.trim(), colour, true);
    let inner = tile.rect.shrink2(vec2(18.0, 7.0));

    let room = (LIST_WIDTH - ROOM_FOR_CODE, 1);
    let at = (inner.min, Align2::LEFT_TOP);
    widgets::paint_text(ui, at, &heading, theme::display(19.0), colour, room);

    let fights = plural(run.fights_won, "fight");
    let turns = plural(run.turns, "turn");
    let mut details = format!("{} · {} · {fights} won · {turns}", run.date, run.expedition);
    if run.rank > 0 {
        details += &format!(" · rank {}", run.rank);
    }
    if let Some(build) = &run.build {
        details += &format!(" · {build}");
    }
    let at = (inner.left_bottom(), Align2::LEFT_BOTTOM);
    widgets::paint_text(ui, at, &details, theme::body(15.0), theme::MIST, room);

    let painter = ui.painter();
    let at = inner.right_center();
    let font = FontId::monospace(20.0);
    let code_rect = painter.text(at, Align2::RIGHT_CENTER, code, font, theme::PARCHMENT);
    let at = code_rect.left_center() - vec2(24.0, 0.0);
    painter.text(at, Align2::RIGHT_CENTER, aid, theme::body(16.0), theme::SKY);
    tile
}

fn describe_ending(run: &PastRun) -> (String, Color32) {
    if run.won {
        ("came home".into(), theme::GOLD)
    } else if let Some(foe) = &run.last_foe {
        (format!("fell to {foe}"), theme::CORAL)
    } else {
        ("gave up".into(), theme::MIST)
    }
}
