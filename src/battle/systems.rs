//! The systems of a turn. Each reads components, takes one step of the rules, writes them back, and tells of it.
//!
//! The hero and the foe have all their components here: one that lacks any has been refused, or has died.

use bevy::prelude::*;

use super::events::{PoweredUp, Struck};
use super::parts::{OwnParts, Parts, StatParts, as_attacker, as_victim, traits};
use super::turn::Turn;
use super::{Blow, Charisma, Guard, Happening, Identity, Life, MaxLife, Strength, Weapon};
use crate::rules::action::{self, Action};
use crate::rules::{Move, Side, Vitals};

/// The move's effects on its user.
pub(super) fn make_move(
    InMut(turn): InMut<Turn>,
    mut stats: Query<StatParts>,
    mut own_parts: Query<OwnParts>,
) {
    let side = turn.side;
    let [hero, foe] = &mut turn.fighters;
    let (own, other) = if side == Side::Hero {
        (hero, foe)
    } else {
        (foe, hero)
    };
    let has_conditions = turn.rulebook.rule_set.has_conditions;
    let Ok(mut target) = stats.get(other.entity).map(|stats| stats.vitals()) else {
        return;
    };
    let Ok(mut stats) = stats.get_mut(own.entity) else {
        return;
    };
    let mut user = stats.vitals();
    if has_conditions {
        let Ok([mut users, targets]) = own_parts.get_many_mut([own.entity, other.entity]) else {
            return;
        };
        for (parts, fighting, vitals) in [
            (&users, &mut *own, &mut user),
            (&targets, &mut *other, &mut target),
        ] {
            parts.read_into(vitals, &turn.rulebook);
            fighting.traits.clear();
            fighting
                .traits
                .extend(traits(&fighting.profile, &parts.traits.0));
        }
        if side == Side::Array {
            let place = users.place(&own.profile);
            own.playing[0].0 = own.profile.intent(place);
            users.set_place(own.profile.next_place(place));
        }
    }
    let (id, entity, who, facing) = (own.playing[0].0, own.entity, own.who, other.who);
    turn.blow = Some(Blow {
        attacker: entity,
        victim: other.entity,
        damage: 0,
    });
    // A quirk of the original: this is a turn, in which nothing else happens.
    if id == Move::Bomb && user.bombs < 1 {
        return turn.end_with(Happening::OutOfBombs);
    }

    turn.action = Action::new(side, &user, &target);
    let (action, mut moves) = turn.acting();
    action.prepare(&mut user, &mut moves);
    if has_conditions && let Ok(mut parts) = own_parts.get_mut(entity) {
        parts.write(&action.user, &user);
    }
    stats.write(&action.user, &user);
    if side == Side::Hero {
        turn.hero_is_dead = user.life < 1;
    }
    let Turn {
        action:
            Action {
                user: before,
                acts,
                heal,
                ..
            },
        happenings,
        ..
    } = turn;
    if !*acts {
        happenings.push(Happening::Stunned(who));
    } else if id == Move::Lettuce {
        happenings.push(Happening::Lettuce(*heal));
    } else if id.is_own() {
        happenings.push(Happening::Acted(who, id, facing));
        happenings.extend(
            (user.life > before.life).then(|| Happening::Healed(who, user.life - before.life)),
        );
        happenings.extend((user.guard > 0).then_some(Happening::Guarded(who, user.guard)));
        happenings.extend(counted(who, before, &user));
    }
}

fn counted(
    who: Identity,
    before: &Vitals<i32>,
    after: &Vitals<i32>,
) -> impl Iterator<Item = Happening> + use<> {
    let pairs = before
        .counters
        .values
        .into_iter()
        .zip(after.counters.values)
        .enumerate();
    pairs
        .filter(|(_, (before, after))| before != after)
        .map(move |(index, (_, value))| Happening::Counted(who, index, value))
}

/// A classic foe's only move does nothing to its user, and reads nothing of its target, so one system plays it.
pub(super) fn retaliate(InMut(turn): InMut<Turn>, foes: Query<(&Strength, &Weapon)>) {
    let (attacker, victim) = (turn.foe().entity, turn.hero().entity);
    let Ok((strength, weapon)) = foes.get(attacker) else {
        return;
    };
    let foe = as_attacker(strength, weapon);
    (turn.action, turn.blow) = (
        Action::new(Side::Array, &foe, &foe),
        Some(Blow {
            attacker,
            victim,
            damage: 0,
        }),
    );
    hit(InMut(turn));
}

/// Rolls what the move will do to its target.
pub(super) fn hit(InMut(turn): InMut<Turn>) {
    let who = turn.fighters[turn.side as usize].who;
    // A quirk of the original: a dead hero has still rolled its sword, spent its bomb or eaten.
    if turn.hero_is_dead {
        return turn.end_with(Happening::TooDead(who));
    }
    let (action, mut moves) = turn.acting();
    action.attack(&mut moves);
    let Action {
        wounds,
        misses,
        damage,
        ..
    } = *action;
    turn.blow = turn.blow.map(|blow| Blow { damage, ..blow });
    if misses {
        turn.happenings.push(Happening::Missed(who));
    } else if wounds {
        turn.happenings.push(if turn.side == Side::Hero {
            Happening::Hit(damage)
        } else {
            Happening::Retaliated(damage)
        });
    }
}

pub(super) fn power_up(
    InMut(turn): InMut<Turn>,
    mut victims: Query<(&Identity, &mut Life, &Charisma, Option<&MaxLife>)>,
) {
    let Some(blow) = turn.blow else { return };
    // It may have died since the blow was aimed.
    let Some((&who, mut life, charisma, max_life)) = victims
        .get_mut(blow.victim)
        .ok()
        .filter(|(_, life, ..)| life.0 > 0)
    else {
        return;
    };
    let mut victim = as_victim(
        &life,
        charisma.0,
        max_life.filter(|_| turn.rulebook.rule_set.has_conditions),
        None,
    );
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
    let Some(blow) = turn.blow.filter(|_| turn.action.wounds) else {
        return;
    };
    let Some((&who, mut life, guard)) = victims
        .get_mut(blow.victim)
        .ok()
        .filter(|(_, life, _)| life.0 > 0)
    else {
        return;
    };
    let mut victim = as_victim(
        &life,
        0,
        None,
        guard.filter(|_| turn.rulebook.rule_set.has_conditions),
    );
    let damage = turn.action.wound(&mut victim);
    life.set_if_neq(Life(victim.life));
    if damage < turn.action.damage {
        turn.happenings
            .push(Happening::Blocked(who, turn.action.damage - damage));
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
    let victim = turn
        .blow
        .and_then(|blow| creatures.get_mut(blow.victim).ok());
    let Some(mut victim) = victim.filter(|victim| victim.stats.life.0 > 0) else {
        return;
    };
    let (who, mut action, before) = (*victim.who, turn.action, victim.vitals(&turn.rulebook));
    // An app may have changed the victim since the action began. What the move doesn't change stays as it now is.
    let (inflicted, began) = (action.counters.values, action.target.counters.values);
    action.counters = before.counters;
    for index in (0..inflicted.len()).filter(|&index| inflicted[index] != began[index]) {
        action.counters.values[index] = inflicted[index];
    }
    let after = victim.change(&turn.rulebook, |victim| {
        action.afflict(victim);
        *victim
    });
    turn.happenings
        .extend((after.poison > before.poison).then_some(Happening::Poisoned(who, after.poison)));
    turn.happenings
        .extend((after.stun > before.stun).then_some(Happening::Dazed(who, after.stun)));
    turn.happenings.extend(counted(who, &before, &after));
}

pub(super) fn bite(InMut(turn): InMut<Turn>, mut creatures: Query<Parts>) {
    let entity = turn.fighters[turn.side as usize].entity;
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
