//! Carries out the player's choices, and keeps the run abreast of its fight.

use bevy::prelude::*;

use super::wording;
use crate::expedition::{ExpeditionRun, RunPhase, StopKind};
use crate::gui::pace::Pace;
use crate::gui::shared::arrival::Arrival;
use crate::gui::shared::navigation::{
    FightMarks, FightSetting, FightSource, LeaveFight, Screen, StartFight,
};
use crate::gui::shared::notices::Notices;
use crate::gui::shared::runs::ExpeditionRuns;
use crate::gui::sound::{PlaySound, SoundEffect};
use crate::rules::Move;

pub fn plugin(app: &mut App) {
    app.add_message::<RunCommand>()
        .init_resource::<ConsideredOffer>()
        .add_systems(Update, carry_out_command)
        .add_systems(
            PostUpdate,
            (follow_fight, leave_fight.run_if(on_message::<LeaveFight>)).chain(),
        );
}

/// What the player can choose between fights. A stop is given by its place in its fork, and an offer by its place among the cards.
#[derive(Message, Clone, Copy)]
pub enum RunCommand {
    GoToStop(usize),
    BackToFight,
    /// Looks at the moves that could be given up for an offer.
    ConsiderOffer(usize),
    BackToOffers,
    TakeOffer {
        offer: usize,
        given_up: Option<Move>,
    },
    TakeNothing,
}

/// The offer for which a move must be given up, while the player is asked which.
#[derive(Resource, Default)]
pub struct ConsideredOffer(pub Option<usize>);

fn carry_out_command(
    mut commands: Commands,
    mut run_commands: MessageReader<RunCommand>,
    mut runs: ResMut<ExpeditionRuns>,
    mut arrival: ResMut<Arrival>,
    mut considered: ResMut<ConsideredOffer>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    let Some(&command) = run_commands.read().last() else {
        return;
    };
    if !arrival.is_settled() {
        return;
    }

    considered.0 = match command {
        RunCommand::ConsiderOffer(offer) => Some(offer),
        _ => None,
    };
    let has_changed = runs.change(|run| apply(command, run, &mut notices));

    if let Some(fight) = runs.current().and_then(fight_of) {
        commands.write_message(fight);
    } else if has_changed && let Some(sound) = runs.current().and_then(|run| sound_of(command, run))
    {
        commands.write_message(PlaySound(sound));
    }
    arrival.renew();
    pace.at_once();
}

/// Returns whether the run changed.
fn apply(command: RunCommand, run: &mut ExpeditionRun, notices: &mut Notices) -> bool {
    let result = match command {
        RunCommand::GoToStop(stop) => run.go(stop),
        RunCommand::TakeOffer { offer, given_up } => run.take(offer, given_up),
        RunCommand::TakeNothing => run.pass(),
        RunCommand::BackToFight | RunCommand::ConsiderOffer(_) | RunCommand::BackToOffers => {
            return false;
        }
    };
    if let Err(refusal) = &result {
        notices.error(refusal);
    }
    result.is_ok()
}

/// For a command that starts no fight.
fn sound_of(command: RunCommand, run: &ExpeditionRun) -> Option<SoundEffect> {
    match command {
        RunCommand::GoToStop(_) | RunCommand::TakeOffer { .. } if wording::has_just_rested(run) => {
            Some(SoundEffect::Heal)
        }
        RunCommand::TakeOffer { .. } => Some(SoundEffect::Reward),
        _ => None,
    }
}

fn fight_of(run: &ExpeditionRun) -> Option<StartFight> {
    let RunPhase::Fight(scenario, record) = run.phase() else {
        return None;
    };

    let is_last = run.fork().is_none();
    let setting = FightSetting {
        scene: run.region().scene.clone(),
        caption: wording::whereabouts(run),
        after_win: if is_last {
            "Go home"
        } else {
            "Take your reward"
        },
        after_loss: "End the expedition",
        is_boss: run.stop().is_some_and(|stop| stop.kind == StopKind::Boss),
        is_in_run: true,
        carries_life: !is_last,
        notes: wording::notes_for_fight(run).into(),
    };
    let source = FightSource::Part(scenario.clone(), run.dice(), record.clone(), setting);
    Some(StartFight::new(source, None))
}

fn follow_fight(world: &mut World) {
    let marks = world.resource::<FightMarks>().0;
    world.resource_scope(|world, mut runs: Mut<ExpeditionRuns>| {
        runs.change(|run| run.follow(world, marks))
    });
}

fn leave_fight(world: &mut World) {
    // The run refuses a fight that isn't its own, such as a lesson, which is no error.
    let was_its_fight = world.resource_scope(|world, mut runs: Mut<ExpeditionRuns>| {
        runs.change(|run| run.leave_fight(world).is_ok())
    });
    if was_its_fight {
        world.insert_resource(ConsideredOffer(None));
        world.insert_resource(NextState::Pending(Screen::Expedition));
        world.resource_mut::<Pace>().at_once();
    }
}
