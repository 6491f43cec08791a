//! The one path by which a fight changes: a command, applied and recorded there and then.

use bevy::prelude::*;

use super::array::DwemthysArray;
use super::cast::Cast;
use super::checkpoint::Checkpoint;
use super::deaths::Readiness;
use super::edit::Edit;
use super::ledger::Outcome;
use super::phase::{Blow, TurnPhase};
use super::record::{Command, Record};
use super::refusal::Refusal;
use super::restore::PriorChanges;
use super::schedule::{AppHooks, Pause, StepBudget, TurnSchedule, stored, stored_mut, turn};
use super::start::start;
use super::turn::Turn;
use crate::rules::{Move, Side};
use crate::text::{grouped, plural, quoted};

/// Keeps a save's replay short, since an edit can take time in step with the array.
pub(crate) const MAX_EDITS: usize = 1_000;

/// Whether an app's phases and observers take part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AppCode {
    Runs,
    Skipped,
}

/// Opens a turn, and runs up to so many of its systems.
pub(super) fn play(
    world: &mut World,
    choice: Move,
    app_code: AppCode,
    systems: usize,
) -> Result<(), Refusal> {
    let mut budget = StepBudget::of(systems);
    // The usual turn is opened and run in one borrowing of the schedule, which is much of its cost.
    let pause = TurnSchedule::scope(world, |schedule, world| {
        let is_usual = schedule.turn.ledger.next_system.is_none()
            && !schedule.is_running_app_code
            && !schedule.turn.roller.can_fail();
        if !is_usual {
            return Ok(None);
        }
        open(schedule, world, choice, app_code)?;
        Ok(Some(schedule.advance(world, &mut budget)))
    })?;
    if let Some(pause) = pause {
        return run_pauses(world, pause, &mut budget);
    }

    finish_turn(world)?;
    let hooks = TurnSchedule::scope(world, |schedule, world| {
        open(schedule, world, choice, app_code)
    })?;
    if turn(world).roller.can_fail() && !hooks.is_empty() {
        dry_run(world, hooks);
    }
    run_systems(world, systems)?;
    Ok(())
}

fn open(
    schedule: &mut TurnSchedule,
    world: &mut World,
    choice: Move,
    app_code: AppCode,
) -> Result<AppHooks, Refusal> {
    if schedule.turn.ledger.outcome.is_some() && world.resource::<DwemthysArray>().is_empty() {
        return Err(Refusal::AlreadyWon);
    }
    schedule.turn.sides[Side::Hero as usize].set_choice(choice);
    let readiness = schedule.check_readiness(world);
    let hooks = match app_code {
        AppCode::Runs => schedule.hooks_in(world),
        AppCode::Skipped => AppHooks::default(),
    };
    let turn = &mut schedule.turn;
    if let Some(cause) = why_not_ready(readiness, turn) {
        return Err(Refusal::Invalid(cause));
    }

    schedule.checkpoint = None;
    if turn.roller.can_fail() {
        let keeps_all = turn.must_look_for_dead || !hooks.is_empty();
        schedule.checkpoint = Some(Checkpoint::new(world, turn, keeps_all));
    }
    turn.roller.begin_turn(turn.rulebook.rule_set.dice);
    turn.ledger.record.push(Command::Play(choice), 1);
    schedule.holds_announcements = false;
    schedule.begin_turn(hooks);
    Ok(hooks)
}

fn why_not_ready(readiness: Readiness, turn: &Turn) -> Option<String> {
    let choice = turn.hero().choice();
    match readiness {
        Readiness::Ready => None,
        Readiness::PartMissing => {
            Some("a fighter has lost its entity or one of its components".into())
        }
        Readiness::MoveLacked => Some(turn.rulebook.lacked(choice, &turn.hero().profile.moves)),
        Readiness::MoveSpent => {
            let key = quoted(&turn.rulebook.rule(choice).key);
            Some(format!("the move {key} has no uses left"))
        }
        Readiness::MoveCooling(turns) => {
            let key = quoted(&turn.rulebook.rule(choice).key);
            let turns = plural(turns, "more turn");
            Some(format!("the move {key} is cooling, for {turns}"))
        }
    }
}

/// Tries the open turn by the rules alone, and takes it back. If the dice fail it, observers hear nothing
/// until the real turn has proved them good.
fn dry_run(world: &mut World, hooks: AppHooks) {
    let pause = TurnSchedule::scope(world, |schedule, world| {
        schedule.begin_turn(AppHooks::default());
        schedule.advance(world, &mut StepBudget::of(usize::MAX))
    });
    take_back(world);
    let schedule = stored_mut(world);
    schedule.holds_announcements = matches!(pause, Pause::BadRoll(_));
    schedule.begin_turn(hooks);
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
    if stored(world).is_running_app_code {
        return Err(Refusal::Invalid(
            "a turn is being played; a phase or an observer can't play another".into(),
        ));
    }
    let mut budget = StepBudget::of(count);
    let pause = TurnSchedule::scope(world, |schedule, world| {
        schedule.advance(world, &mut budget)
    });
    run_pauses(world, pause, &mut budget)?;
    Ok(budget.last_name)
}

/// Runs an app's code at each pause, with the fight back in its world, where that code can see it.
fn run_pauses(world: &mut World, mut pause: Pause, budget: &mut StepBudget) -> Result<(), Refusal> {
    loop {
        let is_same_fight = match pause {
            Pause::Done => return Ok(()),
            Pause::BadRoll(fault) => {
                take_back(world);
                stored_mut(world).turn.ledger.record.pop_turn();
                return Err(Refusal::BadRoll(fault));
            }
            Pause::Phase(phase) => run_app_code(world, |world| run_phase(world, phase)),
            Pause::Announcements => run_app_code(world, |world| {
                while let Some(announcement) = stored_mut(world).turn.announcements.pop_front() {
                    announcement.trigger(world);
                    world.flush();
                }
            }),
        };
        if !is_same_fight {
            return Ok(());
        }
        pause = TurnSchedule::scope(world, |schedule, world| schedule.advance(world, budget));
    }
}

/// Returns whether the fight is still the same one.
fn run_app_code(world: &mut World, app_code: impl FnOnce(&mut World)) -> bool {
    let schedule = stored_mut(world);
    let fight = schedule.fight;
    schedule.is_running_app_code = true;
    schedule.turn.ledger.record.note_app_code();
    app_code(world);
    world.flush();
    let schedule = stored_mut(world);
    schedule.is_running_app_code = false;
    schedule.turn.must_look_for_dead = true;
    schedule.fight == fight
}

fn run_phase(world: &mut World, phase: TurnPhase) {
    let schedule = stored_mut(world);
    let run = schedule.phases.runner(phase);
    if phase != TurnPhase::Hit {
        return run(world);
    }

    let blow = schedule.turn.blow.expect("a hit has been aimed");
    world.insert_resource(blow);
    run(world);
    // An app that takes the resource away leaves the blow as it was.
    let blow = world.remove_resource::<Blow>().unwrap_or(blow);
    stored_mut(world).turn.take_blow(blow);
}

fn finish_turn(world: &mut World) -> Result<(), Refusal> {
    run_systems(world, usize::MAX)?;
    Ok(())
}

/// Between turns, sees to a hero or a foe that an app has killed. Returns whether there was one.
pub(super) fn handle_outside_deaths(world: &mut World) -> bool {
    let is_due = TurnSchedule::scope(world, |schedule, world| {
        if schedule.turn.ledger.next_system.is_some()
            || world.resource::<DwemthysArray>().is_empty()
        {
            return false;
        }
        let is_gone = schedule.check_readiness(world) == Readiness::PartMissing
            && world.get_entity(schedule.turn.foe().entity).is_err();
        schedule.turn.must_look_for_dead |= is_gone;
        if schedule.turn.must_look_for_dead {
            schedule.turn.ledger.record.note_app_code();
            schedule.begin_after_turn(schedule.hooks_in(world));
        }
        schedule.turn.must_look_for_dead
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
    TurnSchedule::scope(world, |schedule, world| {
        let turn = &mut schedule.turn;
        let array = world.resource::<DwemthysArray>();
        turn.face(array, world.resource());
        turn.clear();
        turn.ledger
            .record
            .push(Command::Edit(Box::new(edit.clone())), 1);
        // A foe summoned after the win reopens the fight.
        if turn.ledger.outcome == Some(Outcome::Won) && !array.is_empty() {
            turn.ledger.outcome = None;
        }
        schedule.pick_intent(world);
    });
    Ok(())
}

pub(super) fn apply(
    world: &mut World,
    command: &Command,
    app_code: AppCode,
) -> Result<(), Refusal> {
    match command {
        Command::Play(choice) => play(world, *choice, app_code, usize::MAX),
        Command::Edit(change) => edit(world, change),
    }
}

/// Starts the same fight again, on the same dice, and applies `record`.
pub(super) fn replay(world: &mut World, record: &Record) -> Result<(), Refusal> {
    record.check_replayable().map_err(Refusal::Invalid)?;
    let scenario = world.resource::<Cast>().scenario.clone();
    let dice = turn(world).ledger.dice.clone();
    let prior_changes = if stored(world).hooks_in(world).is_empty() {
        PriorChanges::OnlyTurns
    } else {
        PriorChanges::Anything
    };
    start(world, scenario, dice, prior_changes);
    for command in record.commands() {
        apply(world, command, AppCode::Skipped)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::battle::{Battle, BattleInternals, Dice};
    use crate::scenario::Scenario;

    fn double_the_hit(mut blow: ResMut<Blow>) {
        blow.damage *= 2;
    }

    fn after_two_turns(app: &mut App) -> &mut World {
        let world = app.world_mut();
        world.start_battle(
            Scenario::open("classic").unwrap(),
            Dice::Seeded { seed: 1, run: 0 },
        );
        world.play(Move::Lettuce).unwrap();
        world.play(Move::Lettuce).unwrap();
        world
    }

    #[test]
    fn a_fight_that_an_app_added_rules_to_refuses_a_rewind_and_stays_as_it_was() {
        let mut app = App::new();
        app.add_systems(TurnPhase::Hit, double_the_hit);
        let world = after_two_turns(&mut app);
        let before = world.status();

        let refusal = world.replay(&world.ledger().record.first(1)).unwrap_err();
        assert!(refusal.to_string().contains("an app's own rules"));
        assert_eq!(world.status(), before);
    }

    #[test]
    fn an_app_that_adds_no_rule_can_rewind() {
        let mut app = App::new();
        let world = after_two_turns(&mut app);
        world.replay(&world.ledger().record.first(1)).unwrap();
        assert_eq!(world.status().turns, 1);
    }
}
