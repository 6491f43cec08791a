//! Four short fights that teach the game. Their files are in `assets/lessons`, and no name opens them.

use std::sync::Arc;

use bevy::prelude::{
    App, Commands, IntoScheduleConfigs, NextState, Res, ResMut, Resource, Update, World, in_state,
    on_message,
};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align2, Color32, Key, Rect, Ui, Vec2, pos2, vec2};

use crate::battle::{Battle, BattleInternals, Dice, Outcome, Record};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::scenery::Scenery;
use crate::gui::look::{choices, theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::arrival::Arrival;
use crate::gui::shared::navigation::{FightSource, LeaveFight, Screen, Setting, StartFight};
use crate::gui::shared::runs::Runs;
use crate::profile::Profile;
use crate::rules::dice::fresh_seed;
use crate::scenario::Scenario;

pub fn plugin(app: &mut App) {
    app.init_resource::<Lessons>()
        .add_systems(Update, go_on.run_if(on_message::<LeaveFight>))
        .add_systems(
            EguiPrimaryContextPass,
            show.in_set(DrawStage::Screen)
                .run_if(in_state(Screen::Lessons)),
        );
}

const SCENE: &str = "allotments";
/// Each one's key in the player's progress, what it teaches, and its file.
const FILES: [(&str, &str, &str); 4] = [
    (
        "cards",
        "Playing the cards",
        include_str!("../../../../assets/lessons/cards.toml"),
    ),
    (
        "intents",
        "The foe's next move",
        include_str!("../../../../assets/lessons/intents.toml"),
    ),
    (
        "guard",
        "Guard",
        include_str!("../../../../assets/lessons/guard.toml"),
    ),
    (
        "conditions",
        "Poison and rage",
        include_str!("../../../../assets/lessons/conditions.toml"),
    ),
];

struct Lesson {
    key: &'static str,
    topic: &'static str,
    scenario: Arc<Scenario>,
}

#[derive(Resource)]
struct Lessons([Lesson; FILES.len()]);

impl Default for Lessons {
    fn default() -> Self {
        let parse = |text| {
            Scenario::from_toml(text)
                .expect("the embedded lessons are valid")
                .into()
        };
        Self(FILES.map(|(key, topic, text)| Lesson {
            key,
            topic,
            scenario: parse(text),
        }))
    }
}

impl Lessons {
    fn fight(&self, place: usize) -> Option<StartFight> {
        let Lesson { scenario, .. } = self.0.get(place)?;
        let setting = Setting {
            scene: SCENE.into(),
            caption: format!(
                "Lesson {} of {}: {}",
                place + 1,
                self.0.len(),
                scenario.name()
            ),
            after_win: if place + 1 < self.0.len() {
                "Next lesson"
            } else {
                "On to the expedition"
            },
            after_loss: "Try again",
            is_boss: false,
            is_in_run: false,
            carries_life: false,
        };
        let dice = Dice::Seeded {
            seed: fresh_seed(),
            run: 0,
        };
        Some(StartFight::new(
            FightSource::Part(scenario.clone(), dice, Record::default(), setting),
            None,
        ))
    }
}

fn go_on(world: &mut World) {
    let (lessons, is_won) = (
        world.resource::<Lessons>(),
        world.status().outcome == Some(Outcome::Won),
    );
    let is_fought = |lesson: &Lesson| Arc::ptr_eq(&lesson.scenario, &world.cast().scenario);
    let Some(place) = lessons.0.iter().position(is_fought) else {
        return;
    };
    let (key, next) = (
        lessons.0[place].key,
        lessons.fight(place + usize::from(is_won)),
    );
    if is_won {
        world.resource_mut::<Profile>().lessons.insert(key.into());
    }
    match next {
        Some(fight) => _ = world.write_message(fight),
        None => {
            world.resource_mut::<Profile>().is_past_lessons = true;
            world.insert_resource(NextState::Pending(world.resource::<Runs>().screen()));
        }
    }
}

fn show(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    (keys, arrival): (Res<Hotkeys>, Res<Arrival>),
    (mut scenery, mut art): (ResMut<Scenery>, ResMut<Art>),
    (lessons, runs): (Res<Lessons>, Res<Runs>),
    mut profile: ResMut<Profile>,
) {
    scenery.backdrop(SCENE, Color32::from_gray(130));
    if widgets::top_bar(&mut ui, "Lessons", |_| {}) || keys.pressed(&ui, Key::Escape) {
        commands.insert_resource(NextState::Pending(Screen::Title));
    }
    let cards = Rect::from_center_size(
        ui.available_rect_before_wrap().center(),
        vec2(1180.0, 340.0),
    );
    let heading = "New here? Four one-minute fights show how it is played.";
    widgets::paint_outlined(
        &ui,
        cards.center_top() - vec2(0.0, 56.0),
        heading,
        theme::display(26.0),
        theme::PARCHMENT,
    );

    let next = lessons
        .0
        .iter()
        .position(|lesson| !profile.lessons.contains(lesson.key));
    for (place, rect) in choices::row(cards, lessons.0.len(), cards.size()).enumerate() {
        let lesson = &lessons.0[place];
        let is_done = profile.lessons.contains(lesson.key);
        let label = format!(
            "{}{}",
            lesson.scenario.name(),
            if is_done { ": done" } else { "" }
        );
        let accent = if is_done { theme::TEAL } else { theme::GOLD };
        let (card, is_chosen) = choices::card(&mut ui, &keys, (place, rect), &label, accent);
        paint_lesson(&ui, &mut art, rect, lesson, is_done);
        if next == Some(place) {
            choices::focus_by_default(&ui, &keys, &card);
        }
        if let Some(fight) = (is_chosen && arrival.is_settled())
            .then(|| lessons.fight(place))
            .flatten()
        {
            commands.write_message(fight);
        }
    }

    let below = Rect::from_center_size(cards.center_bottom() + vec2(0.0, 56.0), vec2(300.0, 48.0));
    let label = if next.is_some() {
        "Skip to the expedition"
    } else {
        "On to the expedition"
    };
    let (button, is_pressed) = choices::button(&mut ui, &keys, below, label, Some(Key::S));
    if next.is_none() {
        choices::focus_by_default(&ui, &keys, &button);
    }
    if is_pressed && arrival.is_settled() {
        profile.is_past_lessons = true;
        commands.insert_resource(NextState::Pending(runs.screen()));
    }
}

fn paint_lesson(
    ui: &Ui,
    art: &mut Art,
    rect: Rect,
    Lesson {
        scenario, topic, ..
    }: &Lesson,
    is_done: bool,
) {
    let at = |y: f32| pos2(rect.center().x, rect.top() + y);
    let portrait = Rect::from_center_size(at(130.0), Vec2::splat(190.0));
    art.paint(
        ui,
        &Picture::of_creature(scenario, &scenario.array[0].creature),
        portrait,
        Color32::WHITE,
    );
    let room = (rect.width() - 24.0, 1);
    widgets::paint_text(
        ui,
        (at(250.0), Align2::CENTER_TOP),
        scenario.name(),
        theme::display(23.0),
        theme::GOLD,
        room,
    );
    widgets::paint_text(
        ui,
        (at(286.0), Align2::CENTER_TOP),
        topic,
        theme::body(17.0),
        theme::PARCHMENT,
        room,
    );
    if is_done {
        let star = Rect::from_center_size(rect.right_top() + vec2(-26.0, 26.0), Vec2::splat(30.0));
        art.paint(ui, &Picture::icon("star"), star, Color32::WHITE);
    }
}
