//! The screen on which a lesson is chosen, or all are skipped.

use bevy::prelude::{App, Commands, IntoScheduleConfigs, NextState, Res, ResMut, in_state};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align2, Color32, Key, Rect, Ui, Vec2, pos2, vec2};

use super::course::{LESSON_SCENE, Lesson, Lessons};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::scenery::Scenery;
use crate::gui::look::{choices, theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::arrival::Arrival;
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::runs::ExpeditionRuns;
use crate::profile::PlayerProfile;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (show_frame, show_cards, show_skip_button)
            .chain()
            .in_set(DrawStage::Screen)
            .run_if(in_state(Screen::Lessons)),
    );
}

const CARDS_SIZE: Vec2 = vec2(1180.0, 340.0);
/// From the cards to the middle of the heading above them, and of the button below.
const GAP: f32 = 56.0;

fn cards_area(ui: &Ui) -> Rect {
    Rect::from_center_size(ui.available_rect_before_wrap().center(), CARDS_SIZE)
}

fn show_frame(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut scenery: ResMut<Scenery>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    scenery.backdrop(LESSON_SCENE, Color32::from_gray(130));
    if widgets::top_bar(&mut ui, "Lessons", |_| {}) || keys.pressed(&ui, Key::Escape) {
        next_screen.set(Screen::Title);
    }

    let heading = "New here? Four one-minute fights show how it is played.";
    let at = cards_area(&ui).center_top() - vec2(0.0, GAP);
    widgets::paint_outlined(&ui, at, heading, theme::display(26.0), theme::PARCHMENT);
}

fn show_cards(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    arrival: Res<Arrival>,
    lessons: Res<Lessons>,
    profile: Res<PlayerProfile>,
    mut art: ResMut<Art>,
) {
    let first_not_done = lessons
        .0
        .iter()
        .position(|lesson| !lesson.is_done(&profile));

    for (place, rect) in choices::row(cards_area(&ui), lessons.0.len(), CARDS_SIZE).enumerate() {
        let lesson = &lessons.0[place];
        let is_done = lesson.is_done(&profile);
        let suffix = if is_done { ": done" } else { "" };
        let label = format!("{}{suffix}", lesson.scenario.name());
        let accent = if is_done { theme::TEAL } else { theme::GOLD };

        let (card, is_chosen) = choices::card(&mut ui, &keys, (place, rect), &label, accent);
        paint_lesson(&ui, &mut art, rect, lesson, is_done);
        if first_not_done == Some(place) {
            choices::focus_by_default(&ui, &keys, &card);
        }
        if is_chosen && arrival.is_settled() {
            commands.write_message(lessons.fight(place));
        }
    }
}

fn paint_lesson(ui: &Ui, art: &mut Art, card: Rect, lesson: &Lesson, is_done: bool) {
    let scenario = &lesson.scenario;
    let below_top = |y: f32| pos2(card.center().x, card.top() + y);
    let picture = Picture::of_creature(scenario, &scenario.array[0].creature);
    let portrait = Rect::from_center_size(below_top(130.0), Vec2::splat(190.0));
    art.paint(ui, &picture, portrait, Color32::WHITE);

    let room = (card.width() - 24.0, 1);
    let at = (below_top(250.0), Align2::CENTER_TOP);
    let font = theme::display(23.0);
    widgets::paint_text(ui, at, scenario.name(), font, theme::GOLD, room);
    let at = (below_top(286.0), Align2::CENTER_TOP);
    let font = theme::body(17.0);
    widgets::paint_text(ui, at, lesson.topic, font, theme::PARCHMENT, room);

    if is_done {
        let star = Rect::from_center_size(card.right_top() + vec2(-26.0, 26.0), Vec2::splat(30.0));
        art.paint(ui, &Picture::icon("star"), star, Color32::WHITE);
    }
}

fn show_skip_button(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    arrival: Res<Arrival>,
    lessons: Res<Lessons>,
    runs: Res<ExpeditionRuns>,
    mut profile: ResMut<PlayerProfile>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    let are_all_done = lessons.0.iter().all(|lesson| lesson.is_done(&profile));
    let label = if are_all_done {
        "On to the expedition"
    } else {
        "Skip to the expedition"
    };
    let centre = cards_area(&ui).center_bottom() + vec2(0.0, GAP);
    let rect = Rect::from_center_size(centre, vec2(300.0, 48.0));

    let (button, is_pressed) = choices::button(&mut ui, &keys, rect, label, Some(Key::S));
    if are_all_done {
        choices::focus_by_default(&ui, &keys, &button);
    }
    if is_pressed && arrival.is_settled() {
        profile.is_past_lessons = true;
        next_screen.set(runs.screen());
    }
}
