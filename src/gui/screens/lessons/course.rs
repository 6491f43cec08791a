//! The lessons, and how each leads to the next. Their files are in `assets/lessons`, and no name
//! opens them.

use std::sync::Arc;

use bevy::prelude::*;

use crate::battle::{Battle, BattleInternals, Dice, Outcome, Record};
use crate::gui::shared::navigation::{FightSetting, FightSource, LeaveFight, Screen, StartFight};
use crate::gui::shared::runs::ExpeditionRuns;
use crate::profile::PlayerProfile;
use crate::rules::dice::fresh_seed;
use crate::scenario::Scenario;

pub fn plugin(app: &mut App) {
    app.insert_resource(Lessons::embedded()).add_systems(
        Update,
        (
            record_win.run_if(in_state(Screen::Fight)),
            leave_lesson.run_if(on_message::<LeaveFight>),
        )
            .chain(),
    );
}

pub const LESSON_SCENE: &str = "allotments";

/// In the order in which they are taught.
#[derive(Resource)]
pub struct Lessons(pub Vec<Lesson>);

pub struct Lesson {
    /// Its name in the player's progress.
    key: &'static str,
    pub topic: &'static str,
    pub scenario: Arc<Scenario>,
}

impl Lesson {
    fn new(key: &'static str, topic: &'static str, toml: &str) -> Self {
        let scenario = Scenario::from_toml(toml).expect("the embedded lessons are valid");
        Self {
            key,
            topic,
            scenario: scenario.into(),
        }
    }

    pub fn is_done(&self, profile: &PlayerProfile) -> bool {
        profile.lessons.contains(self.key)
    }
}

impl Lessons {
    fn embedded() -> Self {
        let cards = include_str!("../../../../assets/lessons/cards.toml");
        let intents = include_str!("../../../../assets/lessons/intents.toml");
        let guard = include_str!("../../../../assets/lessons/guard.toml");
        let conditions = include_str!("../../../../assets/lessons/conditions.toml");
        Self(vec![
            Lesson::new("cards", "Playing the cards", cards),
            Lesson::new("intents", "The foe's next move", intents),
            Lesson::new("guard", "Guard", guard),
            Lesson::new("conditions", "Poison and rage", conditions),
        ])
    }

    /// The fight of the lesson at a place, on new dice.
    pub fn fight(&self, place: usize) -> StartFight {
        let scenario = &self.0[place].scenario;
        let number = place + 1;
        let count = self.0.len();
        let setting = FightSetting {
            scene: LESSON_SCENE.into(),
            caption: format!("Lesson {number} of {count}: {}", scenario.name()),
            after_win: if number < count {
                "Next lesson"
            } else {
                "On to the expedition"
            },
            after_loss: "Try again",
            is_boss: false,
            is_in_run: false,
            carries_life: false,
            notes: Default::default(),
        };

        let dice = Dice::Seeded {
            seed: fresh_seed(),
            run: 0,
        };
        let source = FightSource::Part(scenario.clone(), dice, Record::default(), setting);
        StartFight::new(source, None)
    }
}

/// `None` if the fight is no lesson.
fn place_being_fought(world: &World) -> Option<usize> {
    let scenario = &world.cast().scenario;
    let mut lessons = world.resource::<Lessons>().0.iter();
    lessons.position(|lesson| Arc::ptr_eq(&lesson.scenario, scenario))
}

fn is_won(world: &World) -> bool {
    world.status().outcome == Some(Outcome::Won)
}

/// At once, since the player may close the game on the victory.
fn record_win(world: &mut World) {
    let Some(place) = place_being_fought(world) else {
        return;
    };
    let lesson = &world.resource::<Lessons>().0[place];
    if is_won(world) && !lesson.is_done(world.resource()) {
        let key = lesson.key.into();
        world.resource_mut::<PlayerProfile>().lessons.insert(key);
    }
}

/// A win leads to the next lesson, or after the last to the expedition. A loss leads to the same again.
fn leave_lesson(world: &mut World) {
    let Some(place) = place_being_fought(world) else {
        return;
    };
    let next_place = if is_won(world) { place + 1 } else { place };

    let lessons = world.resource::<Lessons>();
    if next_place < lessons.0.len() {
        let fight = lessons.fight(next_place);
        world.write_message(fight);
    } else {
        world.resource_mut::<PlayerProfile>().is_past_lessons = true;
        let screen = world.resource::<ExpeditionRuns>().screen();
        world.resource_mut::<NextState<Screen>>().set(screen);
    }
}
