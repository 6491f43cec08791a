//! The trials, laid out in a grid.

use bevy::prelude::{
    App, Commands, DetectChanges, IntoScheduleConfigs, NextState, Res, ResMut, State, in_state,
};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Color32, Key, Rect, UiBuilder, Vec2, vec2};

use super::tile::TrialTile;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::scenery::Scenery;
use crate::gui::look::{theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::navigation::{Screen, StartFight};
use crate::gui::shared::scenarios::Scenarios;
use crate::gui::shared::unfinished::UnfinishedFight;
use crate::profile::PlayerProfile;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (show_frame, show_trials)
            .chain()
            .in_set(DrawStage::Screen)
            .run_if(in_state(Screen::Campaign)),
    );
}

const COLUMNS: usize = 4;
const GAP: f32 = 12.0;
const MAXIMUM_GRID_SIZE: Vec2 = vec2(1360.0, 700.0);
/// Of the heading between the levels and the examples.
const HEADING_HEIGHT: f32 = 20.0;

fn show_frame(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut scenery: ResMut<Scenery>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    scenery.backdrop("arena", Color32::from_gray(110));
    let is_back_clicked = widgets::top_bar(&mut ui, "Trials", |ui| {
        ui.weak("Win a trial to open the next.");
    });
    if is_back_clicked || keys.pressed(&ui, Key::Escape) {
        next_screen.set(Screen::Title);
    }
}

fn show_trials(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    mut art: ResMut<Art>,
    screen: Res<State<Screen>>,
    scenarios: Res<Scenarios>,
    profile: Res<PlayerProfile>,
    unfinished: UnfinishedFight,
) {
    let room = ui.available_rect_before_wrap().shrink(20.0);
    let area = Rect::from_center_size(room.center(), room.size().min(MAXIMUM_GRID_SIZE));
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(area));
    ui.spacing_mut().item_spacing = Vec2::splat(GAP);

    let size = tile_size(area, &scenarios);
    let mut show_tiles = |ui: &mut egui::Ui, tiles: &[TrialTile]| {
        for row in tiles.chunks(COLUMNS) {
            ui.horizontal(|ui| {
                for tile in row {
                    let response = tile.show(ui, &mut art, size);
                    if tile.is_next && screen.is_changed() {
                        response.request_focus();
                    }
                    if response.clicked() {
                        unfinished
                            .replace_with(StartFight::on_new_dice(tile.scenario), &mut commands);
                    }
                }
            });
        }
    };

    show_tiles(ui, &level_tiles(&scenarios, &profile));
    ui.label(widgets::title("Open from the start", 16.0).color(theme::GOLD));
    show_tiles(ui, &example_tiles(&scenarios, &profile));
}

fn tile_size(area: Rect, scenarios: &Scenarios) -> Vec2 {
    let rows =
        scenarios.levels.len().div_ceil(COLUMNS) + scenarios.examples.len().div_ceil(COLUMNS);
    let width = (area.width() + GAP) / COLUMNS as f32 - GAP;
    let height = (area.height() - HEADING_HEIGHT) / rows as f32 - GAP;
    vec2(width, height)
}

fn level_tiles<'a>(scenarios: &'a Scenarios, profile: &'a PlayerProfile) -> Vec<TrialTile<'a>> {
    // Once all are won, the first is next.
    let first_level = scenarios.levels.first().map(|level| level.name);
    let next_level = profile.next_level().or(first_level);

    let numbered = scenarios.levels.iter().zip(1..);
    numbered
        .map(|(level, number)| TrialTile {
            title: format!("{number}. {}", level.scenario.name()),
            scenario: &level.scenario,
            is_open: profile.is_open(level.name),
            is_next: next_level == Some(level.name),
            win: profile.levels.get(level.name),
        })
        .collect()
}

fn example_tiles<'a>(scenarios: &'a Scenarios, profile: &'a PlayerProfile) -> Vec<TrialTile<'a>> {
    scenarios
        .examples
        .iter()
        .map(|example| TrialTile {
            title: example.scenario.name().into(),
            scenario: &example.scenario,
            is_open: true,
            is_next: false,
            win: profile.levels.get(example.name),
        })
        .collect()
}
