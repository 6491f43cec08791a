//! The history of runs, the latest first.

use bevy::prelude::{App, Commands, IntoScheduleConfigs, NextState, Res, ResMut, in_state};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align2, Color32, Key, Rect, ScrollArea, Ui, vec2};

use super::outset::Outset;
use crate::expedition::{PastRun, ShareCode};
use crate::gui::keys::Hotkeys;
use crate::gui::look::scenery::Scenery;
use crate::gui::look::{choices, theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::runs::Runs;
use crate::text::plural;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show.in_set(DrawStage::Screen)
            .run_if(in_state(Screen::PastRuns)),
    );
}

const WIDTH: f32 = 1100.0;
const ROW: f32 = 58.0;

fn show(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut scenery: ResMut<Scenery>,
    (runs, mut outset): (Res<Runs>, ResMut<Outset>),
) {
    scenery.backdrop("home", Color32::from_gray(110));
    let note = |ui: &mut Ui| drop(ui.weak("Choose a run to take its code."));
    if widgets::top_bar(&mut ui, "Past runs", note) || keys.pressed(&ui, Key::Escape) {
        commands.insert_resource(NextState::Pending(Screen::Outset));
    }
    let (past, area) = (runs.past(), ui.available_rect_before_wrap().shrink(14.0));
    let ui = &mut choices::within(
        &mut ui,
        Rect::from_center_size(area.center(), vec2(WIDTH, area.height())),
    );
    let area = choices::headed(ui, &tally(past), f32::INFINITY);
    ScrollArea::vertical().show_rows(
        &mut choices::within(ui, area),
        ROW,
        past.len(),
        |ui, rows| {
            ui.skip_ahead_auto_ids(rows.start);
            for run in past.iter().rev().skip(rows.start).take(rows.len()) {
                let row = show_run(ui, run);
                choices::focus_on_demand(ui, &keys, &row);
                if row.gained_focus() {
                    // Its neighbours come into view too, so that the arrows find them.
                    row.scroll_to_me(Some(egui::Align::Center));
                }
                if row.clicked() {
                    outset.code = ShareCode(run.seed).to_string();
                    commands.insert_resource(NextState::Pending(Screen::Outset));
                }
            }
        },
    );
}

fn tally(past: &[PastRun]) -> String {
    let wins = || past.iter().filter(|run| run.won);
    match past.len() {
        0 => "No expedition has ended yet.".into(),
        count if wins().count() == 0 => format!("{}, and none won yet", plural(count, "run")),
        count => {
            let unaided = wins().filter(|run| !run.aided).count();
            format!(
                "{}, {} won, {unaided} of them unaided",
                plural(count, "run"),
                wins().count()
            )
        }
    }
}

fn show_run(ui: &mut Ui, run: &PastRun) -> egui::Response {
    let (end, colour) = match &run.last_foe {
        _ if run.won => ("came home".into(), theme::GOLD),
        Some(foe) => (format!("fell to {foe}"), theme::CORAL),
        None => ("gave up".into(), theme::MIST),
    };
    let (heading, code) = (
        format!("{} {end}", run.hero),
        ShareCode(run.seed).to_string(),
    );
    let aid = if run.aided { "aided" } else { "" };
    let size = vec2(ui.available_width(), ROW);
    let tile = widgets::tile(
        ui,
        size,
        format!("{heading}, {code} {aid}").trim(),
        colour,
        true,
    );
    let inner = tile.rect.shrink2(vec2(18.0, 7.0));
    let (fights, turns) = (plural(run.fights_won, "fight"), plural(run.turns, "turn"));
    let about = format!("{} · {} · {fights} won · {turns}", run.date, run.expedition);
    let room = (WIDTH - 320.0, 1);
    widgets::paint_text(
        ui,
        (inner.min, Align2::LEFT_TOP),
        &heading,
        theme::display(19.0),
        colour,
        room,
    );
    widgets::paint_text(
        ui,
        (inner.left_bottom(), Align2::LEFT_BOTTOM),
        &about,
        theme::body(15.0),
        theme::MIST,
        room,
    );
    let font = egui::FontId::monospace(20.0);
    let code = ui.painter().text(
        inner.right_center(),
        Align2::RIGHT_CENTER,
        code,
        font,
        theme::PARCHMENT,
    );
    ui.painter().text(
        code.left_center() - vec2(24.0, 0.0),
        Align2::RIGHT_CENTER,
        aid,
        theme::body(16.0),
        theme::SKY,
    );
    tile
}
