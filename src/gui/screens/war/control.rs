//! Acts on commands, and keeps the window and the war's thread in touch.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::command::{WarCommand, WatchWar};
use super::experiments::Experiments;
use super::field::FieldView;
use super::form::WarForm;
use super::inspection::WarInspector;
use super::pause_when::PauseWhen;
use super::running::{CurrentWar, RunningWar, Speed};
use super::sandbox::Sandbox;
use super::worker::WarSource;
use crate::gui::platform::clock::Clock;
use crate::gui::platform::threads::Waker;
use crate::gui::shared::file_dialog::{FileChosen, FilePurpose};
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::notices::Notices;
use crate::gui::shared::opening::{OpenWar, ScenarioChosen};
use crate::gui::shared::scenarios::ScenarioLoaded;
use crate::gui::shared::writing::FileWriter;
use crate::war::stored::SavedWar;

pub fn take_chosen_scenario(
    mut chosen: MessageReader<ScenarioChosen>,
    mut war_commands: MessageWriter<WarCommand>,
    mut form: ResMut<WarForm>,
    sandbox: Res<Sandbox>,
) {
    let Some(chosen) = chosen.read().last() else {
        return;
    };
    form.choose(chosen.0.clone());
    if sandbox.is_open {
        war_commands.write(WarCommand::Edit);
    } else {
        war_commands.write(WarCommand::Reset);
    }
}

pub fn open_war(
    mut commands: Commands,
    mut opened: ResMut<Messages<WatchWar>>,
    mut war_screen: WarScreen,
    screen: Res<State<Screen>>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    let Some(WatchWar(opened)) = opened.drain().last() else {
        return;
    };
    war_screen.open(opened);
    commands.trigger(ScenarioLoaded(war_screen.form.scenario.clone()));
    if **screen != Screen::War {
        next_screen.set(Screen::War);
    }
}

pub fn save_war(
    mut chosen: MessageReader<FileChosen>,
    mut current: ResMut<CurrentWar>,
    mut writer: ResMut<FileWriter>,
    mut notices: ResMut<Notices>,
) {
    for path in chosen
        .read()
        .filter_map(|chosen| chosen.path_for(FilePurpose::SaveWarSoFar))
    {
        match &mut current.0 {
            Some(war) => writer.save_war(path, war.copy_for_saving()),
            None => notices.error("there is no war to save"),
        }
    }
}

pub fn apply_form(mut war_commands: MessageWriter<WarCommand>) {
    war_commands.write(WarCommand::Apply);
}

pub fn stop_work(
    mut current: ResMut<CurrentWar>,
    mut sandbox: ResMut<Sandbox>,
    experiments: Res<Experiments>,
) {
    if let Some(war) = &mut current.0 {
        war.rest();
    }
    experiments.cancel();
    sandbox.is_open = false;
}

pub fn run_commands(
    mut war_commands: MessageReader<WarCommand>,
    mut screen: WarScreen,
    mut writer: ResMut<FileWriter>,
) {
    for &command in war_commands.read() {
        writer.protect_strategy(&screen.form.typed.strategy);
        screen.run(command);
    }
}

/// All that a [`WarCommand`] can change.
#[derive(SystemParam)]
pub struct WarScreen<'w> {
    form: ResMut<'w, WarForm>,
    sandbox: ResMut<'w, Sandbox>,
    current: ResMut<'w, CurrentWar>,
    inspector: ResMut<'w, WarInspector>,
    field: ResMut<'w, FieldView>,
    pause_when: ResMut<'w, PauseWhen>,
    waker: Res<'w, Waker>,
}

impl WarScreen<'_> {
    fn open(&mut self, opened: OpenWar) {
        self.sandbox.is_open = false;
        match opened {
            OpenWar::Fresh {
                scenario,
                seed,
                strategy,
            } => {
                self.form.choose(scenario);
                if let Some(seed) = seed {
                    self.form.set_seed(seed);
                }
                if let Some(strategy) = strategy {
                    self.form.typed.strategy = strategy;
                }
                self.replace_war(None);
            }
            OpenWar::Saved(saved) => {
                self.form.take_up(&saved.plan);
                self.replace_war(Some(saved));
            }
        }
    }

    fn run(&mut self, command: WarCommand) {
        if command == WarCommand::Edit {
            self.form.error = self.sandbox.open(&self.form).err();
            self.inspector.close_dock();
            self.field.camera.show_all();
        }
        if let Some(drafted) = self.sandbox.scenario()
            && !self.form.is_just(&drafted)
        {
            self.form.choose(drafted);
        }

        if self.sandbox.is_open && self.sandbox.error.is_some() {
            self.current.0 = None;
        } else if self.needs_new_war(command) {
            self.replace_war(None);
        } else if let Some(war) = &mut self.current.0 {
            go_back_for(command, war);
        }

        if command == WarCommand::Start
            && let Some(war) = &mut self.current.0
        {
            war.controls.is_playing = true;
            self.sandbox.is_open = false;
        }
    }

    fn needs_new_war(&self, command: WarCommand) -> bool {
        let war = self.current.0.as_ref();
        match command {
            // The form alone may not give a saved war again.
            WarCommand::Reset => war.is_none_or(|war| !war.is_from_save) || self.form.has_changed(),
            WarCommand::Apply | WarCommand::Start => war.is_none() || self.form.has_changed(),
            WarCommand::Edit | WarCommand::TakeDraft => self.sandbox.is_open,
        }
    }

    fn replace_war(&mut self, saved: Option<Box<SavedWar>>) {
        let waker = self.waker.clone();
        // In the same war, an id means the same creature.
        if self.form.has_changed() {
            self.inspector.panel.selected = None;
        }
        let war = self.current.0.as_ref();
        if !war.is_some_and(|war| Arc::ptr_eq(&war.plan.scenario, &self.form.scenario)) {
            self.pause_when.forget_regiment();
        }
        self.current.0 = self.form.plan().map(|(plan, armies)| match saved {
            Some(saved) => RunningWar::from_source(WarSource::Saved(saved), plan, armies, waker),
            None => RunningWar::new(plan, armies, waker),
        });
    }
}

/// A war that is kept starts again on its own timeline, so that neither course is lost.
fn go_back_for(command: WarCommand, war: &mut RunningWar) {
    let Some(report) = &war.report else { return };
    let timeline = &report.timeline;
    if command == WarCommand::Reset {
        war.seek(timeline.first_tick);
    } else if command == WarCommand::Start && war.is_over() && war.seek.is_none() {
        war.seek(timeline.branch_tick.unwrap_or(timeline.first_tick));
    }
}

#[expect(clippy::too_many_arguments, reason = "a system")]
pub fn exchange_with_thread(
    mut current: ResMut<CurrentWar>,
    mut form: ResMut<WarForm>,
    mut inspector: ResMut<WarInspector>,
    mut notices: ResMut<Notices>,
    field: Res<FieldView>,
    pause_when: Res<PauseWhen>,
    speed: Res<Speed>,
    clock: Res<Clock>,
) {
    let Some(war) = &mut current.0 else { return };

    inspector.panel.adapt_to(&war.population);
    war.controls.pause_when = pause_when.conditions(&inspector.panel);
    war.controls.overlay = field.overlay;
    war.controls.wants_story = inspector.shows_story();
    war.controls.period = speed.period(war);
    war.controls.lens = field.lens;
    war.controls.selected = inspector.panel.selected;
    war.controls.filter = if inspector.is_open {
        inspector.panel.filter().cloned()
    } else {
        None
    };
    // An export is finished even if the inspector is closed meanwhile.
    let question = inspector.panel.question();
    let needs_answer = inspector.is_open || question.export_to.is_some();
    war.controls.question = needs_answer.then_some(question);

    match war.exchange(clock.now) {
        Ok(update) => {
            if let Some(answer) = update.answer {
                inspector.panel.take_in(answer);
            }
            match update.clicked {
                Some(clicked) if clicked.is_dead => inspector.tell_story_of(Some(clicked.id)),
                Some(clicked) => {
                    inspector.panel.select(clicked.id);
                    inspector.is_open = true;
                }
                None => {}
            }
            if update.paused_for.is_some() {
                inspector.panel.selected = update.paused_for;
            }
            for error in update.errors {
                notices.error(error);
            }
        }
        Err(error) => {
            form.error = Some(error);
            current.0 = None;
        }
    }
}
