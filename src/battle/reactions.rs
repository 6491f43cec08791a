//! The systems of rules that react: a foe's pick, triggers, further blows and cooldowns.

use bevy::prelude::*;

use super::events::{PoweredUp, Struck};
use super::happening::{FiredTrigger, Happening};
use super::parts::{Parts, PartsItem};
use super::systems::{intent, read_traits};
use super::telling::{tell_afflictions, tell_aim, tell_boons};
use super::turn::Turn;
use crate::rules::action::is_dead;
use crate::rules::foe_strategy::PickTime;
use crate::rules::formula::BlowAmounts;
use crate::rules::rulebook_moves::{self, TriggerPlay, drop_guard_early};
use crate::rules::{DueTrigger, Side, TriggerCue, Vitals};

/// Between turns the foe picks with the dice of the next, so that the hero sees what is coming.
/// If a script has no roll for it, that turn will try again, and be refused.
pub(super) fn pick_intent(InMut(turn): InMut<Turn>, mut creatures: Query<Parts>) {
    let Some([hero, mut foe]) = both(turn, &mut creatures) else {
        return;
    };
    let vitals = [&hero, &foe].map(|parts| parts.vitals(&turn.rulebook));
    if vitals.iter().any(|vitals| is_dead(vitals.life)) {
        return;
    }
    let mut roller = turn.roller.of_next_turn(turn.rulebook.rule_set.dice);
    let picked = intent(
        turn,
        vitals.each_ref(),
        PickTime::BeforeHeroChooses,
        &mut roller,
    );
    if roller.take_fault().is_some() {
        return;
    }
    if roller.can_fail() {
        turn.roller = roller;
    }
    foe.change(&turn.rulebook, |foe| foe.counters.intent = picked);
}

/// The triggers of a blow that has landed. Then the action goes on to its next blow, if it has one.
pub(super) fn react(InMut(turn): InMut<Turn>, mut creatures: Query<Parts>) {
    let Some(mut parts) = both(turn, &mut creatures) else {
        return;
    };
    let side = turn.side;
    let [user, target] = [side, side.other()].map(|side| side as usize);
    if turn.action.wounds {
        let blow = turn.action.amounts(&parts[target].vitals(&turn.rulebook));
        play_triggers(
            turn,
            TriggerCue::Blow(side, turn.action.blow),
            blow,
            &mut parts,
        );
    }

    let vitals = parts.each_ref().map(|parts| parts.vitals(&turn.rulebook));
    let (action, moves) = turn.acting();
    turn.strikes_again = action.next_blow(&vitals[user], &vitals[target], &moves);
}

pub(super) fn cool(InMut(turn): InMut<Turn>, mut creatures: Query<Parts>) {
    if let Ok(mut hero) = creatures.get_mut(turn.hero().entity) {
        hero.change(&turn.rulebook, rulebook_moves::cool);
    }
}

/// The `turn` triggers.
pub(super) fn close_turn(InMut(turn): InMut<Turn>, mut creatures: Query<Parts>) {
    let Some(mut parts) = both(turn, &mut creatures) else {
        return;
    };
    for (side, parts) in Side::BOTH.into_iter().zip(&parts) {
        if let Some(own) = &parts.own {
            read_traits(turn, side, own);
        }
    }
    play_triggers(
        turn,
        TriggerCue::EndOfTurn,
        BlowAmounts::none(0),
        &mut parts,
    );
}

/// Tells of a death that no trigger has undone. A foe's counts only if the hero lives.
pub(super) fn confirm_deaths(InMut(turn): InMut<Turn>, mut creatures: Query<Parts>) {
    turn.is_unsettled = false;
    let Some(parts) = both(turn, &mut creatures) else {
        return;
    };
    let Some(side) = Side::BOTH
        .into_iter()
        .find(|&side| is_dead(parts[side as usize].stats.life.0))
    else {
        return;
    };
    let dead = &turn.sides[side as usize];
    turn.foe_died = side == Side::Array;
    turn.tell_death(dead.entity, dead.who);
}

/// By [`Side`], unless an app has taken one away.
fn both<'a, 's>(
    turn: &Turn,
    creatures: &'a mut Query<'_, 's, Parts>,
) -> Option<[PartsItem<'a, 's>; 2]> {
    let entities = turn.sides.each_ref().map(|active| active.entity);
    creatures.get_many_mut(entities).ok()
}

fn play_triggers(
    turn: &mut Turn,
    cue: TriggerCue,
    blow: BlowAmounts<i32>,
    parts: &mut [PartsItem; 2],
) {
    let rulebook = turn.rulebook.clone();
    let lists = Side::BOTH.map(|side| {
        let profile = &turn.sides[side as usize].profile;
        let own = parts[side as usize].own.as_ref();
        own.map_or(profile.triggers, |own| own.triggers(profile, &rulebook))
    });
    let mut vitals = parts.each_ref().map(|parts| parts.vitals(&rulebook));
    let due = cue.due(&rulebook.triggers, lists.each_ref().map(|list| &list[..]));
    for (index, due) in due.enumerate() {
        if index == 0 && cue == TriggerCue::EndOfTurn {
            drop_guard_early(&mut vitals[Side::Hero as usize]);
        }
        let (_, mut moves) = turn.acting();
        let play = moves.play_trigger(due, blow, true, vitals.each_mut());
        if play.action.acts {
            tell_trigger(turn, due, &play, &vitals);
        }
    }
    for (parts, after) in parts.iter_mut().zip(vitals) {
        parts.change(&rulebook, |vitals| *vitals = after);
    }
}

/// `after` are both creatures as it has left them, by [`Side`].
fn tell_trigger(
    turn: &mut Turn,
    due: DueTrigger,
    play: &TriggerPlay<i32>,
    after: &[Vitals<i32>; 2],
) {
    let [own, other] = [due.owner, due.owner.other()].map(|side| side as usize);
    let [owner, opponent] = [own, other].map(|side| turn.sides[side].who);
    let [attacker, entity] = [own, other].map(|side| turn.sides[side].entity);
    let action = &play.action;

    let happenings = &mut turn.happenings;
    happenings.push(Happening::Triggered(owner, FiredTrigger(due.id), opponent));
    tell_boons(happenings, owner, &action.user, &after[own]);
    tell_aim(happenings, owner, action);
    if play.power > 0 {
        let power = play.power;
        turn.happenings.push(Happening::Magick(opponent, power));
        turn.announce(PoweredUp { entity, power });
    }
    if action.wounds {
        let damage = play.loss;
        if action.damage > damage {
            turn.happenings
                .push(Happening::Blocked(opponent, action.damage - damage));
        }
        turn.announce(Struck {
            entity,
            attacker,
            damage,
        });
        turn.after_loss(entity, opponent, after[other].life);
    }
    tell_afflictions(
        &mut turn.happenings,
        opponent,
        &action.target,
        &after[other],
    );
}
