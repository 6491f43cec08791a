//! The battles, laid out in a grid.

use bevy::prelude::{
    App, DetectChanges, IntoScheduleConfigs, MessageWriter, NextState, Res, ResMut, State, in_state,
};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Color32, Key, Rect, UiBuilder, Vec2, vec2};

use super::tile::BattleTile;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::scenery::Scenery;
use crate::gui::look::{choices, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::battles::StartBattle;
use crate::gui::shared::file_dialog::{AskForFile, FilePurpose};
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::scenarios::Scenarios;
use crate::war::generalship::BestResults;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (show_frame, show_battles)
            .chain()
            .in_set(DrawStage::Screen)
            .run_if(in_state(Screen::Battles)),
    );
}

const COLUMNS: usize = 3;
const GAP: f32 = 16.0;
const MAXIMUM_TILE_SIZE: Vec2 = vec2(420.0, 330.0);

fn show_frame(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut scenery: ResMut<Scenery>,
    mut next_screen: ResMut<NextState<Screen>>,
    mut ask_for_file: MessageWriter<AskForFile>,
) {
    scenery.backdrop("arena", Color32::from_gray(110));
    let is_back_clicked = widgets::top_bar(&mut ui, "Battles", |ui| {
        if widgets::keyed(ui, &keys, "Open…", Key::O, false) {
            ask_for_file.write(AskForFile(FilePurpose::Open));
        }
        ui.weak("A battle of your own, or a saved one:");
    });
    if is_back_clicked || keys.pressed(&ui, Key::Escape) {
        next_screen.set(Screen::Title);
    }
}

fn show_battles(
    mut ui: ResMut<RootUi>,
    mut art: ResMut<Art>,
    mut start_battle: MessageWriter<StartBattle>,
    keys: Res<Hotkeys>,
    screen: Res<State<Screen>>,
    scenarios: Res<Scenarios>,
    results: Res<BestResults>,
) {
    let battles = &scenarios.battles;
    let room = ui.available_rect_before_wrap().shrink(20.0);
    let grid = vec2(COLUMNS as f32, battles.len().div_ceil(COLUMNS) as f32);
    let pitch = ((room.size() + Vec2::splat(GAP)) / grid).min(MAXIMUM_TILE_SIZE);
    let area = Rect::from_center_size(room.center(), pitch * grid - Vec2::splat(GAP));
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(area));

    let mut unwon = battles.iter();
    let next = unwon.position(|battle| !results.wins.contains_key(battle.name));
    for (place, battle) in battles.iter().enumerate() {
        let slot = vec2((place % COLUMNS) as f32, (place / COLUMNS) as f32);
        let rect = Rect::from_min_size(area.min + pitch * slot, pitch - Vec2::splat(GAP));
        let tile = BattleTile {
            scenario: &battle.scenario,
            win: results.wins.get(battle.name).copied(),
        };
        let (response, is_chosen) =
            choices::card(ui, &keys, (place, rect), &tile.label(), tile.accent());
        tile.paint(ui, &mut art, rect);

        if place == next.unwrap_or(0) && screen.is_changed() {
            response.request_focus();
        }
        if is_chosen {
            start_battle.write(StartBattle(battle.scenario.clone()));
        }
    }
}
