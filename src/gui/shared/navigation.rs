//! Which screen shows, and how any screen starts a fight.

use std::sync::Arc;

use bevy::prelude::*;

use crate::battle::Dice;
use crate::gui::pace::Pace;
use crate::odds::Pilot;
use crate::rules::dice::fresh_seed;
use crate::save::Save;
use crate::scenario::Scenario;

pub fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .init_resource::<FightUnderWay>()
        .add_message::<StartFight>()
        .add_systems(Update, (|mut pace: ResMut<Pace>| pace.at_once()).run_if(state_changed::<Screen>));
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Title,
    Campaign,
    Fight,
    Lab,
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
}

impl FightSource {
    pub fn on_new_dice(scenario: impl Into<Arc<Scenario>>) -> Self {
        Self::Fresh(scenario.into(), Dice::Seeded { seed: fresh_seed(), run: 0 })
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        match self {
            Self::Fresh(scenario, _) | Self::Save(Save { scenario, .. }) => scenario,
        }
    }
}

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
        Self { source, pilot, is_demo: false }
    }

    pub fn on_new_dice(scenario: &Arc<Scenario>) -> Self {
        Self::new(FightSource::on_new_dice(scenario.clone()), None)
    }
}
