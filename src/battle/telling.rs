//! Tells of what a move or a trigger has changed, as happenings.

use super::components::Identity;
use super::happening::Happening;
use crate::rules::action::Action;
use crate::rules::{MoveCounters, Side, Vitals};

/// What a move or a trigger has done to its user.
pub(super) fn tell_boons(
    happenings: &mut Vec<Happening>,
    who: Identity,
    before: &Vitals<i32>,
    after: &Vitals<i32>,
) {
    if after.life > before.life {
        happenings.push(Happening::Healed(who, after.life - before.life));
    }
    if after.guard > before.guard {
        happenings.push(Happening::Guarded(who, after.guard));
    }
    tell_counters(happenings, who, before, after);
}

/// The miss, or the damage that is rolled.
pub(super) fn tell_aim(
    happenings: &mut Vec<Happening>,
    who: Identity,
    action: &Action<i32, MoveCounters<i32>>,
) {
    if action.misses {
        happenings.push(Happening::Missed(who));
    } else if action.wounds {
        happenings.push(match action.side {
            Side::Hero => Happening::Hit(action.damage),
            Side::Array => Happening::Retaliated(action.damage),
        });
    }
}

/// What a move or a trigger has left on its target.
pub(super) fn tell_afflictions(
    happenings: &mut Vec<Happening>,
    who: Identity,
    before: &Vitals<i32>,
    after: &Vitals<i32>,
) {
    if after.poison > before.poison {
        happenings.push(Happening::Poisoned(who, after.poison));
    }
    if after.stun > before.stun {
        happenings.push(Happening::StunRaised(who, after.stun));
    }
    tell_counters(happenings, who, before, after);
}

fn tell_counters(
    happenings: &mut Vec<Happening>,
    who: Identity,
    before: &Vitals<i32>,
    after: &Vitals<i32>,
) {
    for (index, &value) in after.counters.values.iter().enumerate() {
        if value != before.counters.values[index] {
            happenings.push(Happening::Counted(who, index, value));
        }
    }
}
