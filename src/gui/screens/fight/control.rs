//! Carries out the player's commands.

use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;

use super::command::{FightCommand, reset};
use super::duel::{Duel, FightSummary};
use super::retry::{self, Discarded};
use super::sets::FightStep;
use super::stepper::Stepper;
use crate::battle::{BattleInternals, Command, Refusal};
use crate::gui::pace::Pace;
use crate::gui::shared::arrival::Arrival;
use crate::gui::shared::navigation::CurrentSetting;
use crate::gui::shared::notices::Notices;

pub fn plugin(app: &mut App) {
    app.add_message::<FightCommand>()
        .init_resource::<Stepper>()
        .init_resource::<Discarded>()
        .add_observer(reset::<Stepper>)
        .add_observer(reset::<Discarded>)
        .add_systems(
            Update,
            (
                obey.in_set(FightStep::Obey),
                summarise.in_set(FightStep::Summarise),
            ),
        );
}

fn obey(world: &mut World, mut cursor: Local<MessageCursor<FightCommand>>) {
    let commands: Vec<FightCommand> = cursor.read(world.resource()).cloned().collect();
    for command in commands {
        let is_edit = matches!(command, FightCommand::Edit(_));
        let result = world.resource_scope(|world, mut duel: Mut<Duel>| {
            world.resource_scope(|world, mut stepper: Mut<Stepper>| {
                carry_out(command, world, &mut duel, &mut stepper)
            })
        });
        match result {
            Err(refusal) => world.resource_mut::<Notices>().error(refusal),
            // An edit that works answers the complaints about those that didn't.
            Ok(()) if is_edit => world.resource_mut::<Notices>().dismiss_errors(),
            Ok(()) => {}
        }
        world.resource_mut::<Pace>().at_once();
    }
}

fn carry_out(
    command: FightCommand,
    world: &mut World,
    duel: &mut Duel,
    stepper: &mut Stepper,
) -> Result<(), Refusal> {
    use FightCommand::{
        Autoplay, Edit, Play, Retry, Script, Seek, SeekTurn, StepSystem, UndoRetry,
    };
    duel.is_only_watched &= !matches!(command, Play(_) | Edit(_) | Retry | StepSystem(_));
    while duel.is_mid_turn() && !matches!(command, StepSystem(_)) {
        stepper.step(world, duel)?;
    }
    // The second half of a double click on a fork's card would play whichever move lies beneath it.
    let is_stray =
        world.resource::<CurrentSetting>().is_in_run() && !world.resource::<Arrival>().is_settled();
    match command {
        Play(choice) if !is_stray && world.can_play(choice) => {
            duel.apply(world, &Command::Play(choice))?
        }
        StepSystem(_) if duel.is_mid_turn() => stepper.step(world, duel)?,
        StepSystem(choice) if world.can_play(choice) => stepper.begin(world, duel, choice)?,
        Edit(edit) => duel.apply(world, &Command::Edit(edit))?,
        Seek(commands) => duel.seek(world, commands),
        SeekTurn(turns) => duel.seek(world, turns + world.ledger().record.edits() as u64),
        Retry => retry::retry(world, duel),
        UndoRetry => retry::undo(world, duel)?,
        // Autoplay and the console read their own.
        Play(_) | StepSystem(_) | Autoplay(_) | Script(_) => {}
    }
    Ok(())
}

fn summarise(world: &mut World) {
    *world.resource_mut::<FightSummary>() = FightSummary::of(world);
}
