//! Carries out the player's commands.

use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;

use super::retry::{self, DiscardedFight};
use super::stepper::Stepper;
use crate::battle::{BattleInternals, Command, Refusal};
use crate::gui::pace::Pace;
use crate::gui::screens::fight::state::{CurrentDuel, FightCommand, FightStep, reset_on_opening};
use crate::gui::shared::arrival::Arrival;
use crate::gui::shared::navigation::CurrentSetting;
use crate::gui::shared::notices::Notices;

pub fn plugin(app: &mut App) {
    app.add_message::<FightCommand>()
        .init_resource::<Stepper>()
        .init_resource::<DiscardedFight>()
        .add_observer(reset_on_opening::<Stepper>)
        .add_observer(reset_on_opening::<DiscardedFight>)
        .add_systems(Update, carry_out_commands.in_set(FightStep::Commands));
}

fn carry_out_commands(world: &mut World, mut cursor: Local<MessageCursor<FightCommand>>) {
    let commands: Vec<FightCommand> = cursor.read(world.resource()).cloned().collect();
    for command in commands {
        let is_edit = matches!(command, FightCommand::Edit(_));
        let result = world.resource_scope(|world, mut duel: Mut<CurrentDuel>| {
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
    duel: &mut CurrentDuel,
    stepper: &mut Stepper,
) -> Result<(), Refusal> {
    if makes_fight_the_players(&command) {
        duel.is_only_watched = false;
    }
    if !matches!(command, FightCommand::StepSystem(_)) {
        stepper.finish_turn(world, duel)?;
    }

    match command {
        FightCommand::Play(choice) => {
            if world.can_play(choice) && !is_stray_press(world) {
                duel.apply(world, &Command::Play(choice))?;
            }
        }
        FightCommand::StepSystem(choice) => {
            if duel.is_mid_turn() {
                stepper.step(world, duel)?;
            } else if world.can_play(choice) {
                stepper.begin_turn(world, duel, choice)?;
            }
        }
        FightCommand::Edit(edit) => duel.apply(world, &Command::Edit(edit))?,
        FightCommand::Seek(commands) => duel.seek(world, commands),
        FightCommand::SeekTurn(turns) => {
            let edits = world.ledger().record.edits() as u64;
            duel.seek(world, turns + edits);
        }
        FightCommand::Retry => retry::retry(world, duel),
        FightCommand::UndoRetry => retry::undo(world, duel),
        // Autoplay and the console read their own.
        FightCommand::Autoplay(_) | FightCommand::Script(_) => {}
    }
    Ok(())
}

fn makes_fight_the_players(command: &FightCommand) -> bool {
    matches!(
        command,
        FightCommand::Play(_)
            | FightCommand::Edit(_)
            | FightCommand::Retry
            | FightCommand::StepSystem(_)
    )
}

/// The second half of a double click on a fork's card would play whichever move lies beneath it.
fn is_stray_press(world: &World) -> bool {
    world.resource::<CurrentSetting>().is_in_run() && !world.resource::<Arrival>().is_settled()
}
