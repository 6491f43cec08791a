//! The one path by which a fight changes: a command, applied and recorded there and then.

use bevy::prelude::*;

use super::checkpoint::Checkpoint;
use super::deaths::Readiness;
use super::schedule::{Audience, Pause, Stride, TurnSchedule, stored, stored_mut, turn};
use super::start::{Trust, start};
use super::{Blow, Cast, Command, DwemthysArray, Edit, Outcome, Record, Refusal, TurnPhase};
use crate::rules::{Move, Side};
use crate::text::{grouped, quoted};

/// Keeps a save's replay short, since an edit can take time in step with the array.
pub(crate) const MAX_EDITS: usize = 1_000;

/// Whether an app's phases and observers take part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hearing {
    Live,
    Silent,
}

/// Opens a turn, and runs up to so many of its systems.
pub(super) fn play(
    world: &mut World,
    choice: Move,
    hearing: Hearing,
    systems: usize,
) -> Result<(), Refusal> {
    let mut stride = Stride {
        systems_left: systems,
        last_name: None,
    };
    let pause = TurnSchedule::scope(world, |schedule, world| {
        let is_usual = schedule.turn.ledger.next_system.is_none()
            && !schedule.is_lent
            && !schedule.turn.roller.can_fail();
        is_usual.then(|| {
            open(schedule, world, choice, hearing).map(|_| schedule.advance(world, &mut stride))
        })
    });
    match pause {
        Some(pause) => carry_on(world, pause?, &mut stride),
        None => {
            finish_turn(world)?;
            let audience = TurnSchedule::scope(world, |schedule, world| {
                open(schedule, world, choice, hearing)
            })?;
            if turn(world).roller.can_fail() && !audience.is_absent() {
                rehearse(world, audience);
            }
            run_systems(world, systems).map(drop)
        }
    }
}

fn open(
    schedule: &mut TurnSchedule,
    world: &mut World,
    choice: Move,
    hearing: Hearing,
) -> Result<Audience, Refusal> {
    if schedule.turn.ledger.outcome.is_some() && world.resource::<DwemthysArray>().is_empty() {
        return Err(Refusal::AlreadyWon);
    }
    schedule.turn.fighters[Side::Hero as usize].playing[0].0 = choice;
    let readiness = schedule.look_over(world);
    let audience = if hearing == Hearing::Live {
        schedule.audience_in(world)
    } else {
        Audience::default()
    };
    let turn = &mut schedule.turn;
    match readiness {
        Readiness::Ready => Ok(()),
        Readiness::PartMissing => {
            Err("a fighter has lost its entity or one of its components".into())
        }
        Readiness::MoveLacked => Err(turn.rulebook.lacked(choice, &turn.hero().profile.moves)),
        Readiness::MoveSpent => Err(format!(
            "the move {} has no uses left",
            quoted(&turn.rulebook.rule(choice).key)
        )),
    }
    .map_err(Refusal::Invalid)?;
    schedule.checkpoint = turn
        .roller
        .can_fail()
        .then(|| Checkpoint::new(world, turn, turn.is_disturbed || !audience.is_absent()));
    turn.roller.begin_turn(turn.rulebook.rule_set.dice);
    turn.ledger.record.push(Command::Play(choice), 1);
    schedule.holds_announcements = false;
    schedule.begin(audience, true);
    Ok(audience)
}

/// Tries the open turn by the rules alone, and takes it back. If the dice fail it, observers hear nothing
/// until the real turn has proved them good.
fn rehearse(world: &mut World, audience: Audience) {
    let pause = TurnSchedule::scope(world, |schedule, world| {
        schedule.begin(Audience::default(), true);
        schedule.advance(
            world,
            &mut Stride {
                systems_left: usize::MAX,
                last_name: None,
            },
        )
    });
    take_back(world);
    let schedule = stored_mut(world);
    schedule.holds_announcements = matches!(pause, Pause::BadRoll(_));
    schedule.begin(audience, true);
}

fn take_back(world: &mut World) {
    let Some(checkpoint) = stored_mut(world).checkpoint.take() else {
        return;
    };
    checkpoint.restore_world(world);
    TurnSchedule::scope(world, |schedule, world| {
        checkpoint.restore_turn(world, &mut schedule.turn);
        schedule.checkpoint = Some(checkpoint);
    });
}

/// Runs up to `count` more systems of the open turn, and returns the name of the last.
pub(super) fn run_systems(
    world: &mut World,
    count: usize,
) -> Result<Option<&'static str>, Refusal> {
    if stored(world).is_lent {
        return Err(Refusal::Invalid(
            "a turn is being played; a phase or an observer can't play another".into(),
        ));
    }
    let mut stride = Stride {
        systems_left: count,
        last_name: None,
    };
    let pause = TurnSchedule::scope(world, |schedule, world| {
        schedule.advance(world, &mut stride)
    });
    carry_on(world, pause, &mut stride).map(|()| stride.last_name)
}

/// Runs an app's code at each pause, with the fight back in its world, where that code can see it.
fn carry_on(world: &mut World, mut pause: Pause, stride: &mut Stride) -> Result<(), Refusal> {
    loop {
        let is_same_fight = match pause {
            Pause::Done => return Ok(()),
            Pause::BadRoll(fault) => {
                take_back(world);
                stored_mut(world).turn.ledger.record.pop_turn();
                return Err(Refusal::BadRoll(fault));
            }
            Pause::Phase(phase) => lend(world, |world| run_phase(world, phase)),
            Pause::Announcements => lend(world, |world| {
                while let Some(announcement) = stored_mut(world).turn.announcements.pop_front() {
                    announcement.trigger(world);
                    world.flush();
                }
            }),
        };
        if !is_same_fight {
            return Ok(());
        }
        pause = TurnSchedule::scope(world, |schedule, world| schedule.advance(world, stride));
    }
}

/// Returns whether the fight is still the same one.
fn lend(world: &mut World, app_code: impl FnOnce(&mut World)) -> bool {
    let schedule = stored_mut(world);
    let fight = schedule.fight;
    schedule.is_lent = true;
    app_code(world);
    world.flush();
    let schedule = stored_mut(world);
    (schedule.is_lent, schedule.turn.is_disturbed) = (false, true);
    schedule.fight == fight
}

fn run_phase(world: &mut World, phase: TurnPhase) {
    let schedule = stored_mut(world);
    let (run, blow) = (
        schedule.phases.runner(phase),
        schedule.turn.blow.filter(|_| phase == TurnPhase::Hit),
    );
    let Some(blow) = blow else { return run(world) };
    world.insert_resource(blow);
    run(world);
    let blow = world.remove_resource::<Blow>().unwrap_or(blow);
    stored_mut(world).turn.take_blow(blow);
}

fn finish_turn(world: &mut World) -> Result<(), Refusal> {
    run_systems(world, usize::MAX).map(drop)
}

/// Between turns, sees to a hero or a foe that an app has killed. Returns whether there was one.
pub(super) fn settle(world: &mut World) -> bool {
    let is_due = TurnSchedule::scope(world, |schedule, world| {
        if schedule.turn.ledger.next_system.is_some()
            || world.resource::<DwemthysArray>().is_empty()
        {
            return false;
        }
        let is_gone = schedule.look_over(world) == Readiness::PartMissing
            && world.get_entity(schedule.turn.foe().entity).is_err();
        schedule.turn.is_disturbed |= is_gone;
        if schedule.turn.is_disturbed {
            schedule.begin(schedule.audience_in(world), false);
        }
        schedule.turn.is_disturbed
    });
    is_due && finish_turn(world).is_ok()
}

fn edit(world: &mut World, edit: &Edit) -> Result<(), Refusal> {
    finish_turn(world)?;
    if turn(world).ledger.record.edits() >= MAX_EDITS {
        return Err(Refusal::Invalid(format!(
            "a fight takes at most {} edits",
            grouped(MAX_EDITS)
        )));
    }
    edit.apply(world).map_err(Refusal::Invalid)?;
    TurnSchedule::scope(world, |TurnSchedule { turn, .. }, world| {
        let array = world.resource::<DwemthysArray>();
        turn.face(array, world.resource());
        turn.clear();
        turn.ledger
            .record
            .push(Command::Edit(Box::new(edit.clone())), 1);
        turn.ledger.outcome = turn
            .ledger
            .outcome
            .filter(|&outcome| outcome == Outcome::Lost || array.is_empty());
    });
    Ok(())
}

pub(super) fn apply(world: &mut World, command: &Command, hearing: Hearing) -> Result<(), Refusal> {
    match command {
        Command::Play(choice) => play(world, *choice, hearing, usize::MAX),
        Command::Edit(change) => edit(world, change),
    }
}

/// Starts the same fight again, on the same dice, and applies `record`.
pub(super) fn replay(world: &mut World, record: &Record) -> Result<(), Refusal> {
    let (scenario, dice) = (
        world.resource::<Cast>().scenario.clone(),
        turn(world).ledger.dice.clone(),
    );
    let trust = if stored(world).audience_in(world).is_absent() {
        Trust::OnlyTurns
    } else {
        Trust::Anything
    };
    start(world, scenario, dice, trust);
    record
        .commands()
        .try_for_each(|command| apply(world, command, Hearing::Silent))
}
