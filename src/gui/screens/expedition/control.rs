//! Carries out the player's choices, and keeps the run abreast of its fight.

use bevy::prelude::*;

use super::wording;
use crate::expedition::{Phase, Run, StopKind};
use crate::gui::pace::Pace;
use crate::gui::shared::arrival::Arrival;
use crate::gui::shared::navigation::{
    FightMarks, FightSource, LeaveFight, Screen, Setting, StartFight,
};
use crate::gui::shared::notices::Notices;
use crate::gui::shared::runs::Runs;
use crate::gui::sound::{Effect, PlaySound};
use crate::rules::Move;

pub fn plugin(app: &mut App) {
    app.add_message::<Choice>()
        .init_resource::<Considered>()
        .add_systems(Update, obey)
        .add_systems(
            PostUpdate,
            (follow_fight, leave_fight.run_if(on_message::<LeaveFight>)).chain(),
        );
}

#[derive(Message, Clone, Copy)]
pub enum Choice {
    Go(usize),
    BackToFight,
    /// Looks at what an offer would cost, or goes back to the offers.
    Consider(Option<usize>),
    Take(usize, Option<Move>),
    Pass,
}

/// The offer for which a move must be given up, while the player is asked which.
#[derive(Resource, Default)]
pub struct Considered(pub Option<usize>);

fn obey(
    mut commands: Commands,
    mut choices: MessageReader<Choice>,
    mut runs: ResMut<Runs>,
    (mut arrival, mut considered): (ResMut<Arrival>, ResMut<Considered>),
    (mut notices, mut pace): (ResMut<Notices>, ResMut<Pace>),
) {
    let Some(&choice) = choices.read().last().filter(|_| arrival.is_settled()) else {
        return;
    };
    considered.0 = if let Choice::Consider(offer) = choice {
        offer
    } else {
        None
    };
    let has_changed = runs.change(|run| {
        let done = match choice {
            Choice::Go(stop) => run.go(stop),
            Choice::Take(offer, dropped) => run.take(offer, dropped),
            Choice::Pass => run.pass(),
            Choice::BackToFight | Choice::Consider(_) => return false,
        };
        done.map_err(|refusal| notices.error(refusal)).is_ok()
    });
    if let Some(fight) = runs.current().and_then(fight_of) {
        commands.write_message(fight);
    } else if has_changed && !matches!(choice, Choice::Pass) {
        // The only stop without a fight is a rest.
        commands.write_message(PlaySound(if matches!(choice, Choice::Go(_)) {
            Effect::Heal
        } else {
            Effect::Reward
        }));
    }
    arrival.renew();
    pace.at_once();
}

fn fight_of(run: &Run) -> Option<StartFight> {
    let Phase::Fight(scenario, record) = run.phase() else {
        return None;
    };
    let setting = Setting {
        scene: run.region().scene.clone(),
        caption: wording::whereabouts(run),
        after_win: if run.fork().is_some() {
            "Take your reward"
        } else {
            "Go home"
        },
        after_loss: "End the expedition",
        is_boss: run.stop().is_some_and(|stop| stop.kind == StopKind::Boss),
        is_in_run: true,
        carries_life: run.fork().is_some(),
    };
    Some(StartFight::new(
        FightSource::Part(scenario.clone(), run.dice(), record.clone(), setting),
        None,
    ))
}

fn follow_fight(world: &mut World) {
    let marks = world.resource::<FightMarks>().0;
    world.resource_scope(|world, mut runs: Mut<Runs>| runs.change(|run| run.follow(world, marks)));
}

fn leave_fight(world: &mut World) {
    // The run refuses a fight that isn't its own, such as a lesson.
    if world.resource_scope(|world, mut runs: Mut<Runs>| {
        runs.change(|run| run.leave_fight(world).is_ok())
    }) {
        world.insert_resource(Considered(None));
        world.insert_resource(NextState::Pending(Screen::Expedition));
        world.resource_mut::<Pace>().at_once();
    }
}
