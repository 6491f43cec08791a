//! Acts on commands, and keeps the window and the war's thread in touch.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::command::WarCommand;
use super::experiments::Experiments;
use super::field::FieldView;
use super::form::WarForm;
use super::inspection::WarInspector;
use super::running::{CurrentWar, RunningWar, Speed};
use super::sandbox::Sandbox;
use crate::gui::platform::clock::Clock;
use crate::gui::platform::threads::Waker;
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::opening::{OpenWar, ScenarioChosen};
use crate::gui::shared::scenarios::ScenarioLoaded;
use crate::gui::shared::writing::FileWriter;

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
    mut opened: MessageReader<OpenWar>,
    mut form: ResMut<WarForm>,
    mut sandbox: ResMut<Sandbox>,
    screen: Res<State<Screen>>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    let Some(opened) = opened.read().last() else {
        return;
    };
    match opened {
        OpenWar::Fresh {
            scenario,
            seed,
            strategy,
        } => {
            form.choose(scenario.clone());
            if let Some(seed) = seed {
                form.set_seed(*seed);
            }
            if let Some(strategy) = strategy {
                form.typed.strategy.clone_from(strategy);
            }
        }
    }
    commands.trigger(ScenarioLoaded(form.scenario.clone()));
    sandbox.is_open = false;
    if **screen == Screen::War {
        commands.write_message(WarCommand::Apply);
    } else {
        next_screen.set(Screen::War);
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
    waker: Res<'w, Waker>,
}

impl WarScreen<'_> {
    fn run(&mut self, command: WarCommand) {
        if command == WarCommand::Edit {
            self.form.error = self.sandbox.open(&self.form).err();
            self.inspector.is_open = false;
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
            self.replace_war();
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
            WarCommand::Reset => true,
            WarCommand::Apply => war.is_none() || self.form.has_changed(),
            WarCommand::Start => war.is_none_or(RunningWar::is_over) || self.form.has_changed(),
            WarCommand::Edit | WarCommand::TakeDraft => self.sandbox.is_open,
        }
    }

    fn replace_war(&mut self) {
        let waker = self.waker.clone();
        // In the same war, an id means the same creature.
        if self.form.has_changed() {
            self.inspector.panel.selected = None;
        }
        let planned = self.form.plan();
        self.current.0 = planned.map(|(plan, armies)| RunningWar::new(plan, armies, waker));
    }
}

pub fn exchange_with_thread(
    mut current: ResMut<CurrentWar>,
    mut form: ResMut<WarForm>,
    mut inspector: ResMut<WarInspector>,
    field: Res<FieldView>,
    speed: Res<Speed>,
    clock: Res<Clock>,
) {
    let Some(war) = &mut current.0 else { return };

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
            if let Some(creature) = update.clicked {
                inspector.panel.select(creature);
                inspector.is_open = true;
            }
        }
        Err(error) => {
            form.error = Some(error);
            current.0 = None;
        }
    }
}
