//! The systems of a turn. Each reads components, takes one step of the rules, writes them back, and tells of it.
//!
//! The hero and the foe have all their components here: one that lacks any has been refused, or has died.
//! A blow's victim may not, since an app can aim it at any entity.

use bevy::prelude::*;

use super::components::{Charisma, Guard, Identity, Life, MaxLife, Strength, Weapon};
use super::events::{PoweredUp, Struck};
use super::happening::Happening;
use super::parts::{OwnParts, OwnPartsItem, Parts, StatParts, as_attacker, as_victim, traits};
use super::phase::Blow;
use super::telling::{tell_afflictions, tell_aim, tell_boons};
use super::turn::Turn;
use crate::rules::action::{self, Action};
use crate::rules::dice::Rolls;
use crate::rules::foe_strategy::{FoeView, PickTime};
use crate::rules::{Move, Side, Vitals};

/// The move's effects on its user.
pub(super) fn make_move(
    InMut(turn): InMut<Turn>,
    mut stats: Query<StatParts>,
    mut own_parts: Query<OwnParts>,
) {
    let side = turn.side;
    let attacker = turn.sides[side as usize].entity;
    let victim = turn.sides[side.other() as usize].entity;
    let Ok(mut target) = stats.get(victim).map(|stats| stats.vitals()) else {
        return;
    };
    let Ok(mut users_stats) = stats.get_mut(attacker) else {
        return;
    };
    let mut user = users_stats.vitals();

    let mut users_parts = None;
    if turn.rulebook.rule_set.has_conditions {
        let Ok([mut users, mut targets]) = own_parts.get_many_mut([attacker, victim]) else {
            return;
        };
        users.read_into(&mut user, &turn.rulebook);
        targets.read_into(&mut target, &turn.rulebook);
        read_traits(turn, side, &users);
        read_traits(turn, side.other(), &targets);
        match side {
            Side::Hero => {
                let time = PickTime::BeforeHeroChooses;
                let before = target;
                pick_if_undecided(turn, &user, &mut target, time);
                targets.write(&before, &target);
            }
            Side::Array => take_intent(turn, &mut users, &mut user, &target),
        }
        users_parts = Some(users);
    }

    turn.blow = Some(Blow {
        attacker,
        victim,
        damage: 0,
    });
    // A quirk of the original: this is a turn, in which nothing else happens.
    if turn.sides[side as usize].choice() == Move::Bomb && user.bombs < 1 {
        return turn.end_with(Happening::OutOfBombs);
    }

    turn.action = Action::new(side, &user, &target);
    let (action, mut moves) = turn.acting();
    let guard_before = user.guard;
    action.prepare(&mut user, &mut moves);
    users_stats.write(&action.user, &user);
    if let Some(parts) = &mut users_parts {
        let before = Vitals {
            guard: guard_before,
            ..action.user
        };
        parts.write(&before, &user);
    }

    if side == Side::Hero {
        turn.hero_is_dead = user.life < 1;
        turn.was_quick = turn.action.is_quick;
    }
    tell_move(turn, &user);
}

/// Reads a creature's traits into the turn.
pub(super) fn read_traits(turn: &mut Turn, side: Side, parts: &OwnPartsItem) {
    let creature = &mut turn.sides[side as usize];
    creature.traits.clear();
    creature
        .traits
        .extend(traits(&creature.profile, &parts.traits.0));
}

fn pick_if_undecided(turn: &mut Turn, hero: &Vitals<i32>, foe: &mut Vitals<i32>, time: PickTime) {
    if turn.foe().profile.strategy.is_some() {
        let mut roller = turn.roller.clone();
        foe.counters.intent = intent(turn, [hero, foe], time, &mut roller);
        turn.roller = roller;
    }
}

/// The foe's intent becomes its move, and is used up.
fn take_intent(
    turn: &mut Turn,
    parts: &mut OwnPartsItem,
    foe: &mut Vitals<i32>,
    hero: &Vitals<i32>,
) {
    let before = *foe;
    pick_if_undecided(turn, hero, foe, PickTime::BeforeItActs);
    let active = &mut turn.sides[Side::Array as usize];
    let place = parts.place(&active.profile);
    active.set_choice(active.profile.next_move(place, foe));

    let mut place = place as i32;
    active.profile.use_up_intent(&mut place, foe);
    parts.set_place(place as usize);
    parts.write(&before, foe);
}

/// Tells of the move, and of what it has done to its user.
fn tell_move(turn: &mut Turn, after: &Vitals<i32>) {
    let who = turn.sides[turn.side as usize].who;
    let choice = turn.sides[turn.side as usize].choice();
    let before = &turn.action.user;
    let happenings = &mut turn.happenings;
    if !turn.action.acts {
        happenings.push(Happening::Stunned(who));
    } else if choice == Move::Lettuce {
        happenings.push(Happening::Lettuce(turn.action.heal));
    } else if choice.is_own() {
        let facing = turn.sides[turn.side.other() as usize].who;
        happenings.push(Happening::Acted(who, choice, facing));
        tell_boons(happenings, who, before, after);
    }
}

/// The foe's `intent`: the one that it has, or else the one that it picks. `vitals` are by [`Side`].
pub(super) fn intent(
    turn: &Turn,
    vitals: [&Vitals<i32>; 2],
    time: PickTime,
    rolls: &mut impl Rolls<i32>,
) -> i32 {
    let [hero, foe] = vitals;
    let Some(strategy) = &turn.foe().profile.strategy else {
        return foe.counters.intent;
    };
    let view = FoeView {
        vitals: [foe, hero],
        start_lives: [turn.foe().start_life, turn.hero().start_life],
        distance: 1,
    };
    strategy.pick(&view, time, rolls, |_| true)
}

/// A classic foe's only move does nothing to its user, and reads nothing of its target, so one system plays it.
pub(super) fn retaliate(InMut(turn): InMut<Turn>, foes: Query<(&Strength, &Weapon)>) {
    let attacker = turn.foe().entity;
    let Ok((strength, weapon)) = foes.get(attacker) else {
        return;
    };
    let foe = as_attacker(strength, weapon);
    turn.action = Action::new(Side::Array, &foe, &foe);
    turn.blow = Some(Blow {
        attacker,
        victim: turn.hero().entity,
        damage: 0,
    });
    hit(InMut(turn));
}

/// Rolls what the move will do to its target.
pub(super) fn hit(InMut(turn): InMut<Turn>) {
    let who = turn.sides[turn.side as usize].who;
    // A quirk of the original: a dead hero has still rolled its sword, spent its bomb or eaten.
    if turn.hero_is_dead {
        return turn.end_with(Happening::TooDead(who));
    }
    turn.counters_aimed_at = turn.action.counters.values;
    let (action, mut moves) = turn.acting();
    action.attack(&mut moves);

    let damage = turn.action.damage;
    if let Some(blow) = &mut turn.blow {
        blow.damage = damage;
    }
    tell_aim(&mut turn.happenings, who, &turn.action);
}

/// The victim's magick.
pub(super) fn power_up(
    InMut(turn): InMut<Turn>,
    mut victims: Query<(&Identity, &mut Life, &Charisma, Option<&MaxLife>)>,
) {
    let Some(blow) = turn.blow else { return };
    let Ok((&who, mut life, charisma, mut max_life)) = victims.get_mut(blow.victim) else {
        return;
    };
    // It may have died since the blow was aimed.
    if life.0 < 1 {
        return;
    }
    // An app's component has no say in a fight without conditions.
    if !turn.rulebook.rule_set.has_conditions {
        max_life = None;
    }

    let mut victim = as_victim(&life, charisma.0, max_life, None);
    let (action, mut moves) = turn.acting();
    let power = action.power_up(&mut victim, &mut moves);
    if power > 0 {
        life.0 = victim.life;
        turn.happenings.push(Happening::Magick(who, power));
        turn.announce(PoweredUp {
            entity: blow.victim,
            power,
        });
    }
}

pub(super) fn wound_or_kill(
    InMut(turn): InMut<Turn>,
    mut victims: Query<(&Identity, &mut Life, Option<&Guard>)>,
) {
    let Some(blow) = turn.blow else { return };
    let Ok((&who, mut life, mut guard)) = victims.get_mut(blow.victim) else {
        return;
    };
    if !turn.action.wounds || life.0 < 1 {
        return;
    }
    if !turn.rulebook.rule_set.has_conditions {
        guard = None;
    }

    let mut victim = as_victim(&life, 0, None, guard);
    let damage = turn.action.wound(&mut victim);
    life.set_if_neq(Life(victim.life));

    let blocked = turn.action.damage - damage;
    if blocked > 0 {
        turn.happenings.push(Happening::Blocked(who, blocked));
    }
    turn.announce(Struck {
        entity: blow.victim,
        attacker: blow.attacker,
        damage,
    });
    turn.after_loss(blow.victim, who, victim.life);
}

/// Poison, stun and counters.
pub(super) fn afflict(InMut(turn): InMut<Turn>, mut creatures: Query<Parts>) {
    let Some(blow) = turn.blow else { return };
    let Ok(mut victim) = creatures.get_mut(blow.victim) else {
        return;
    };
    // A trigger may yet bring it back.
    if victim.stats.life.0 < 1 && !turn.is_unsettled {
        return;
    }

    // An app may have changed the victim since the action began. What the move doesn't change stays as it now is.
    let before = victim.vitals(&turn.rulebook);
    let mut action = turn.action;
    action.counters = before.counters;
    for (index, &inflicted) in turn.action.counters.values.iter().enumerate() {
        if inflicted != turn.counters_aimed_at[index] {
            action.counters.values[index] = inflicted;
        }
    }
    let after = victim.change(&turn.rulebook, |victim| {
        action.afflict(victim);
        *victim
    });

    tell_afflictions(&mut turn.happenings, *victim.who, &before, &after);
}

/// Poison takes life, and fades.
pub(super) fn bite(InMut(turn): InMut<Turn>, mut creatures: Query<Parts>) {
    let entity = turn.sides[turn.side as usize].entity;
    let Ok(mut victim) = creatures.get_mut(entity) else {
        return;
    };
    let poison = victim.vitals(&turn.rulebook).poison;
    if poison > 0 {
        victim.change(&turn.rulebook, action::bite);
        turn.happenings.push(Happening::Bitten(*victim.who, poison));
        turn.after_loss(entity, *victim.who, victim.stats.life.0);
    }
}
