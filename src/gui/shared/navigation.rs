//! Which screen shows, and how any screen starts a fight.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use crate::battle::{Dice, Record};
use crate::gui::pace::Pace;
use crate::odds::Pilot;
use crate::rules::dice::fresh_seed;
use crate::save::{Marks, Save};
use crate::scenario::Scenario;

pub fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .init_resource::<FightUnderWay>()
        .init_resource::<CurrentSetting>()
        .init_resource::<FightMarks>()
        .add_message::<StartFight>()
        .add_message::<LeaveFight>()
        .add_systems(Update, draw_new_screen.run_if(state_changed::<Screen>));
}

fn draw_new_screen(mut pace: ResMut<Pace>) {
    pace.at_once();
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Title,
    Lessons,
    /// The choice of a kit and a seed.
    Outset,
    Expedition,
    PastRuns,
    Compendium,
    Campaign,
    Fight,
    Lab,
    /// The list of them. One is commanded on the war screen.
    Battles,
    War,
    Riddle,
}

/// The player's fight and its turns, while it can be gone back to.
#[derive(Resource, Default)]
pub struct FightUnderWay(pub Option<(Arc<Scenario>, u64)>);

#[derive(Clone)]
pub enum FightSource {
    Fresh(Arc<Scenario>, Dice),
    Save(Save),
    /// A part of something longer, as far as it has got. Whoever started it keeps it, in place of the autosave.
    Part(Arc<Scenario>, Dice, Record, FightSetting),
}

impl FightSource {
    pub fn on_new_dice(scenario: impl Into<Arc<Scenario>>) -> Self {
        let seed = fresh_seed();
        Self::Fresh(scenario.into(), Dice::Seeded { seed, run: 0 })
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        match self {
            Self::Fresh(scenario, _) | Self::Part(scenario, ..) => scenario,
            Self::Save(save) => &save.scenario,
        }
    }
}

/// How a fight that is part of something longer looks and ends. It can't be tried again on new dice.
#[derive(Clone)]
pub struct FightSetting {
    /// The name of its backdrop.
    pub scene: String,
    pub caption: String,
    /// The labels of the button that sends [`LeaveFight`].
    pub after_win: &'static str,
    pub after_loss: &'static str,
    pub is_boss: bool,
    /// Whether help in it counts against a run. A lesson's doesn't.
    pub is_in_run: bool,
    /// Whether the life that it leaves is needed in a later fight.
    pub carries_life: bool,
    /// What moves, triggers, traits and counters do, by key, in their author's words.
    pub notes: Arc<BTreeMap<String, String>>,
}

/// That of the fight in the world, if it has one.
#[derive(Resource, Default)]
pub struct CurrentSetting(pub Option<FightSetting>);

impl CurrentSetting {
    pub fn is_in_run(&self) -> bool {
        self.0.as_ref().is_some_and(|setting| setting.is_in_run)
    }

    pub fn is_lesson(&self) -> bool {
        self.0.as_ref().is_some_and(|setting| !setting.is_in_run)
    }

    pub fn note_on(&self, key: &str) -> Option<&str> {
        Some(self.0.as_ref()?.notes.get(key)?)
    }

    pub fn carries_life(&self) -> bool {
        self.0.as_ref().is_some_and(|setting| setting.carries_life)
    }
}

/// The help had in the fight in the world.
#[derive(Resource, Default)]
pub struct FightMarks(pub Marks);

/// The player is done with a decided fight that has a [`FightSetting`].
#[derive(Message, Clone, Copy)]
pub struct LeaveFight;

/// Starts a fight in place of the last, and shows it.
#[derive(Message, Clone)]
pub struct StartFight {
    pub source: FightSource,
    /// Plays it for the player to watch.
    pub pilot: Option<Pilot>,
    /// The pilot hurries through the first foe, and lingers on the rest.
    pub is_demo: bool,
}

impl StartFight {
    pub fn new(source: FightSource, pilot: Option<Pilot>) -> Self {
        Self {
            source,
            pilot,
            is_demo: false,
        }
    }

    pub fn on_new_dice(scenario: &Arc<Scenario>) -> Self {
        Self::new(FightSource::on_new_dice(scenario.clone()), None)
    }
}
