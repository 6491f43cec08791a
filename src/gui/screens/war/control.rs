//! Acts on commands, and keeps the window and the war's thread in touch.

use bevy::prelude::*;

use super::command::WarCommand;
use super::experiments::Experiments;
use super::field::Field;
use super::form::WarForm;
use super::inspection::WarInspector;
use super::running::{CurrentWar, RunningWar, Speed};
use super::sandbox::Sandbox;
use crate::gui::inspector::View;
use crate::gui::platform::clock::Clock;
use crate::gui::platform::threads::Waker;
use crate::gui::shared::opening::ScenarioChosen;
use crate::gui::shared::writing::FileWriter;

pub fn take_chosen_scenario(
    mut commands: Commands,
    mut chosen: MessageReader<ScenarioChosen>,
    mut form: ResMut<WarForm>,
    sandbox: Res<Sandbox>,
) {
    if let Some(chosen) = chosen.read().last() {
        form.choose(chosen.0.clone());
        commands.write_message(if sandbox.is_open {
            WarCommand::Edit
        } else {
            WarCommand::Muster
        });
    }
}

pub fn enter(mut orders: MessageWriter<WarCommand>) {
    orders.write(WarCommand::Apply);
}

pub fn stop_work(
    mut current: ResMut<CurrentWar>,
    mut sandbox: ResMut<Sandbox>,
    experiments: Res<Experiments>,
) {
    current.0.iter_mut().for_each(RunningWar::rest);
    experiments.cancel();
    sandbox.is_open = false;
}

pub fn obey(
    mut asked: MessageReader<WarCommand>,
    (mut form, mut sandbox): (ResMut<WarForm>, ResMut<Sandbox>),
    (mut current, mut inspector, mut field): (
        ResMut<CurrentWar>,
        ResMut<WarInspector>,
        ResMut<Field>,
    ),
    (mut writer, waker): (ResMut<FileWriter>, Res<Waker>),
) {
    for &command in asked.read() {
        writer.protect_strategy(&form.typed.strategy);
        if command == WarCommand::Edit {
            (inspector.is_open, form.error) = (false, sandbox.open(&form).err());
            field.camera.show_all();
        }
        if let Some(made) = sandbox.scenario().filter(|made| !form.is_just(made)) {
            form.choose(made);
        }
        let is_due = match (command, &current.0) {
            (WarCommand::Muster, _) | (WarCommand::Apply | WarCommand::Start, None) => true,
            (WarCommand::Apply, Some(_)) => form.has_changed(),
            (WarCommand::Start, Some(war)) => form.has_changed() || war.is_over(),
            (WarCommand::Edit | WarCommand::TakeDraft, _) => sandbox.is_open,
        };
        if sandbox.is_open && sandbox.error.is_some() {
            current.0 = None;
        } else if is_due {
            current.0 = form
                .plan()
                .map(|(plan, armies)| RunningWar::muster(plan, armies, waker.clone()));
            inspector.panel.selected = None;
        }
        if let Some(war) = current.0.as_mut().filter(|_| command == WarCommand::Start) {
            (war.wishes.is_playing, sandbox.is_open) = (true, false);
        }
    }
}

pub fn exchange(
    (mut current, mut form): (ResMut<CurrentWar>, ResMut<WarForm>),
    (mut inspector, field): (ResMut<WarInspector>, Res<Field>),
    (speed, clock): (Res<Speed>, Res<Clock>),
) {
    let Some(war) = &mut current.0 else { return };
    let WarInspector { panel, is_open } = &mut *inspector;
    let question = panel.question();
    war.wishes.period = speed.period(war);
    war.wishes.lens = field.lens;
    war.wishes.selected = panel.selected;
    war.wishes.lit = panel.filter().filter(|_| *is_open).cloned();
    war.wishes.question = (*is_open || question.export_to.is_some()).then_some(question);
    match war.exchange(clock.now, *is_open && panel.view == View::Kills) {
        Ok((answer, picked)) => {
            answer.into_iter().for_each(|answer| panel.take_in(answer));
            picked
                .into_iter()
                .for_each(|creature| panel.select(creature));
            *is_open |= picked.is_some();
        }
        Err(error) => (form.error, current.0) = (Some(error), None),
    }
}
