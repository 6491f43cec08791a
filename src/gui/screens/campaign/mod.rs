//! The trials: the campaign's levels, and the scenarios that are open from the start.

use bevy::prelude::{
    App, Commands, DetectChanges, IntoScheduleConfigs, NextState, Res, ResMut, State, in_state,
};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align2, Color32, Key, Rect, Response, Ui, UiBuilder, Vec2, vec2};

use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::scenery::Scenery;
use crate::gui::look::{theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::navigation::{Screen, StartFight};
use crate::gui::shared::scenarios::Scenarios;
use crate::gui::shared::unfinished::UnfinishedFight;
use crate::profile::{Profile, Win, mark_words};
use crate::scenario::Scenario;
use crate::text::plural;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (show_frame, show_levels)
            .chain()
            .in_set(DrawStage::Screen)
            .run_if(in_state(Screen::Campaign)),
    );
}

const COLUMNS: usize = 4;
const GAP: f32 = 12.0;

fn show_frame(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut scenery: ResMut<Scenery>,
    mut next: ResMut<NextState<Screen>>,
) {
    scenery.backdrop("arena", Color32::from_gray(110));
    let note = |ui: &mut Ui| drop(ui.weak("Win a trial to open the next."));
    if widgets::top_bar(&mut ui, "Trials", note) || keys.pressed(&ui, Key::Escape) {
        next.set(Screen::Title);
    }
}

fn show_levels(
    mut ui: ResMut<RootUi>,
    mut art: ResMut<Art>,
    screen: Res<State<Screen>>,
    scenarios: Res<Scenarios>,
    profile: Res<Profile>,
    (mut commands, unfinished): (Commands, UnfinishedFight),
) {
    let area = ui.available_rect_before_wrap().shrink(20.0);
    let area = Rect::from_center_size(area.center(), area.size().min(vec2(1360.0, 700.0)));
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(area));
    ui.spacing_mut().item_spacing = Vec2::splat(GAP);
    let rows =
        scenarios.levels.len().div_ceil(COLUMNS) + scenarios.examples.len().div_ceil(COLUMNS);
    let size = vec2(
        (area.width() + GAP) / COLUMNS as f32,
        (area.height() - 20.0) / rows as f32,
    ) - Vec2::splat(GAP);
    let focused = profile
        .next_level()
        .or(scenarios.levels.first().map(|level| level.name));

    for (row, levels) in scenarios.levels.chunks(COLUMNS).enumerate() {
        ui.horizontal(|ui| {
            for (level, number) in levels.iter().zip(row * COLUMNS + 1..) {
                let (name, win) = (
                    format!("{number}. {}", level.scenario.name()),
                    profile.levels.get(level.name),
                );
                let tile = tile(
                    ui,
                    &mut art,
                    size,
                    &name,
                    &level.scenario,
                    profile.is_open(level.name),
                    win,
                );
                if screen.is_changed() && focused == Some(level.name) {
                    tile.request_focus();
                }
                if tile.clicked() {
                    unfinished
                        .replace_with(StartFight::on_new_dice(&level.scenario), &mut commands);
                }
            }
        });
    }
    ui.label(widgets::title("Open from the start", 16.0).color(theme::GOLD));
    for examples in scenarios.examples.chunks(COLUMNS) {
        ui.horizontal(|ui| {
            for example in examples {
                let (scenario, win) = (&example.scenario, profile.levels.get(example.name));
                if tile(ui, &mut art, size, scenario.name(), scenario, true, win).clicked() {
                    unfinished.replace_with(StartFight::on_new_dice(scenario), &mut commands);
                }
            }
        });
    }
}

fn tile(
    ui: &mut Ui,
    art: &mut Art,
    size: Vec2,
    name: &str,
    scenario: &Scenario,
    is_open: bool,
    win: Option<&Win>,
) -> Response {
    let tile = widgets::tile(
        ui,
        size,
        name,
        if win.is_some() {
            theme::TEAL
        } else {
            theme::GOLD
        },
        is_open,
    );
    let inner = tile.rect.shrink(11.0);
    let portrait = Rect::from_center_size(inner.left_center() + vec2(40.0, 0.0), Vec2::splat(84.0));
    if let Some(last) = scenario.array.last() {
        art.paint(
            ui,
            &Picture::of_creature(scenario, &last.creature),
            portrait,
            if is_open {
                Color32::WHITE
            } else {
                Color32::from_gray(60)
            },
        );
    }
    let (corner, width) = (inner.min + vec2(92.0, 0.0), inner.width() - 92.0);
    let heading = widgets::paint_text(
        ui,
        (corner, Align2::LEFT_TOP),
        name,
        theme::display(15.0),
        if is_open {
            theme::PARCHMENT
        } else {
            theme::MIST
        },
        (width, 2),
    );
    if is_open {
        let story = scenario.blueprint.story.as_deref().unwrap_or_default();
        let rows = ((inner.bottom() - heading.bottom() - if win.is_some() { 24.0 } else { 4.0 })
            / 14.0) as usize;
        widgets::paint_text(
            ui,
            (heading.left_bottom() + vec2(0.0, 4.0), Align2::LEFT_TOP),
            story,
            theme::body(12.0),
            theme::MIST,
            (width, rows.max(1)),
        );
    }
    let (icon, footer) = match win {
        Some(win) => (
            "star",
            [plural(win.turns, "turn").as_str()]
                .into_iter()
                .chain(mark_words(win.marks, false))
                .collect::<Vec<_>>()
                .join(", "),
        ),
        None if !is_open => ("lock", "Locked".into()),
        None => ("", String::new()),
    };
    if !footer.is_empty() {
        let icon_rect = Rect::from_min_size(
            egui::pos2(corner.x, inner.bottom() - 18.0),
            Vec2::splat(18.0),
        );
        art.paint(ui, &Picture::icon(icon), icon_rect, Color32::WHITE);
        let colour = if win.is_some() {
            theme::GOLD
        } else {
            theme::MIST
        };
        widgets::paint_text(
            ui,
            (
                icon_rect.right_center() + vec2(5.0, 0.0),
                Align2::LEFT_CENTER,
            ),
            &footer,
            theme::body(12.5),
            colour,
            (width - 23.0, 1),
        );
        tile.widget_info(|| {
            egui::WidgetInfo::labeled(
                egui::WidgetType::Button,
                is_open,
                format!("{name}: {footer}"),
            )
        });
    }
    tile
}
