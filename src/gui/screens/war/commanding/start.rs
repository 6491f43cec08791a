//! Begins a battle, from the list, the sandbox or a file, and ends it.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::super::command::WatchWar;
use super::super::field::FieldView;
use super::super::form::WarForm;
use super::super::inspection::WarInspector;
use super::super::pause_when::PauseWhen;
use super::super::running::{CurrentWar, RunningWar, Speed};
use super::super::sandbox::Sandbox;
use super::super::worker::{FieldOverlay, WarSource};
use super::commander::Commander;
use super::lesson::ControlsLesson;
use crate::gui::platform::threads::Waker;
use crate::gui::shared::arrival::Arrival;
use crate::gui::shared::battles::StartBattle;
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::notices::Notices;
use crate::gui::shared::opening::{OpenWar, ScenarioChosen};
use crate::gui::shared::scenarios::{ScenarioLoaded, Scenarios};
use crate::input::InputError;
use crate::rules::dice::fresh_seed;
use crate::scenario::Scenario;
use crate::war::Plan;
use crate::war::generalship::BestResults;
use crate::war::stored::SavedWar;

/// It takes the battles from among the wars that are opened, and leaves the rest to be watched.
pub fn start_battle(
    mut started: MessageReader<StartBattle>,
    mut opened: ResMut<Messages<OpenWar>>,
    mut chosen: MessageReader<ScenarioChosen>,
    mut screen: BattleScreen,
    mut notices: ResMut<Notices>,
) {
    let mut result = Ok(());
    let mut is_displaced = chosen.read().count() > 0;
    let last_opened = opened.drain().last();
    match last_opened {
        Some(OpenWar::Saved(saved)) if saved.plan.is_commanded() => result = screen.resume(saved),
        Some(OpenWar::Fresh {
            scenario,
            seed,
            strategy: None,
        }) if scenario.is_battle() => result = screen.begin(scenario, seed),
        Some(watched) => {
            screen.commands.write_message(WatchWar(watched));
            is_displaced = true;
        }
        None => {}
    }
    if let Some(StartBattle(scenario)) = started.read().last() {
        result = screen.begin(scenario.clone(), None);
    }

    if let Err(error) = result {
        notices.error(error);
    }
    if is_displaced {
        screen.commands.run_system_cached(end_battle);
    }
}

pub fn end_battle(
    mut commands: Commands,
    mut current: ResMut<CurrentWar>,
    mut speed: ResMut<Speed>,
    commander: Option<Res<Commander>>,
) {
    if commander.is_some() {
        commands.remove_resource::<Commander>();
        current.0 = None;
        speed.0 = None;
    }
}

/// All that a battle changes as it begins.
#[derive(SystemParam)]
pub struct BattleScreen<'w, 's> {
    commands: Commands<'w, 's>,
    current: ResMut<'w, CurrentWar>,
    form: ResMut<'w, WarForm>,
    sandbox: ResMut<'w, Sandbox>,
    inspector: ResMut<'w, WarInspector>,
    field: ResMut<'w, FieldView>,
    arrival: ResMut<'w, Arrival>,
    screen: Res<'w, State<Screen>>,
    next_screen: ResMut<'w, NextState<Screen>>,
    scenarios: Res<'w, Scenarios>,
    results: Res<'w, BestResults>,
    waker: Res<'w, Waker>,
}

impl BattleScreen<'_, '_> {
    fn begin(&mut self, scenario: Arc<Scenario>, seed: Option<u64>) -> Result<(), InputError> {
        let plan = Plan::to_command(scenario, seed.unwrap_or_else(fresh_seed))?;
        let built_in = self.built_in_name(&plan);
        let first_battle = self.scenarios.battles[0].name;
        let teaches =
            built_in == Some(first_battle) && !self.results.wins.contains_key(first_battle);
        let commander = Commander {
            built_in,
            is_from_sandbox: self.sandbox.is_open,
            is_briefing_open: true,
            is_placing: true,
            lesson: teaches.then(ControlsLesson::default),
            ..default()
        };
        let armies = plan.armies()?;
        self.show(RunningWar::new(plan, armies, self.waker.clone()), commander);
        Ok(())
    }

    fn resume(&mut self, saved: Box<SavedWar>) -> Result<(), InputError> {
        let plan = saved.plan.clone();
        let commander = Commander {
            built_in: self.built_in_name(&plan),
            is_rewound: true,
            ..default()
        };
        let armies = plan.armies()?;
        let source = WarSource::Saved(saved);
        let war = RunningWar::from_source(source, plan, armies, self.waker.clone());
        self.show(war, commander);
        Ok(())
    }

    fn built_in_name(&self, plan: &Plan) -> Option<&'static str> {
        let mut battles = self.scenarios.battles.iter();
        let battle = battles.find(|battle| plan.counts_as(&battle.scenario))?;
        Some(battle.name)
    }

    fn show(&mut self, war: RunningWar, commander: Commander) {
        if !self.sandbox.is_open {
            self.commands
                .trigger(ScenarioLoaded(war.plan.scenario.clone()));
        }
        let pace = f64::from(war.armies.ticks_a_second());
        self.commands.insert_resource(Speed(Some(pace)));
        self.commands.insert_resource(PauseWhen::default());
        self.commands.insert_resource(commander);
        self.current.0 = Some(war);

        self.form.error = None;
        self.sandbox.is_open = false;
        self.inspector.close_dock();
        self.inspector.panel.selected = None;
        self.field.overlay = FieldOverlay::None;
        self.field.camera.show_all();
        self.arrival.renew();
        if **self.screen != Screen::War {
            self.next_screen.set(Screen::War);
        }
    }
}
