//! What changes each of a creature's numbers, for the engines that store only those that can change.

use std::ops::{BitOr, BitOrAssign, RangeInclusive};

use super::effects::Effects;
use super::lanes::set_lanes;
use super::moves::Move;
use super::profile::Profile;
use super::rulebook::Rulebook;
use super::stats::{Bonus, Side, Stat};
use super::trigger::{TriggerEvent, TriggerId};
use super::vital::Vital;
use super::vitals::{MAX_COUNTERS, Vitals};

/// Some of a creature's numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct VitalSet(u64);

impl VitalSet {
    /// What a creature's own moves and triggers can change in it.
    pub fn changed_in_user(rulebook: &Rulebook, user: &Profile, side: Side) -> Self {
        let mut changed = Self::default();
        for effects in user.all_effects(rulebook) {
            changed |= ChangedByEffects::of(effects).in_user;
        }
        if side == Side::Array {
            changed.insert_if(Vital::Intent, user.strategy.is_some());
            return changed;
        }
        for (place, &played) in user.moves.iter().enumerate() {
            let rule = rulebook.rule(played);
            changed.insert_if(Vital::Uses(place), rule.uses.is_some());
            changed.insert_if(Vital::Cooldown(place), rule.cools());
            changed.insert_if(Vital::HoldsGuard, rule.is_quick);
            changed.insert_if(Vital::Bombs, played == Move::Bomb);
            changed.insert_if(Vital::Weapon, rulebook.rule_set.moves_set_weapon);
        }
        // Either creature's drops the hero's guard early.
        changed.insert_if(
            Vital::HoldsGuard,
            rulebook.has_trigger_on(TriggerEvent::Turn),
        );
        changed
    }

    /// What a creature's moves and triggers can change in its enemies.
    pub fn changed_in_target(rulebook: &Rulebook, user: &Profile) -> Self {
        // The built-in moves wound without any formula.
        let mut changed = Self::from_iter([Vital::Life]);
        for effects in user.all_effects(rulebook) {
            changed |= ChangedByEffects::of(effects).in_target;
        }
        changed
    }

    /// What some triggers can change in either creature.
    pub fn changed_by_triggers(rulebook: &Rulebook, ids: &[TriggerId]) -> Self {
        let mut changed = Self::default();
        for &id in ids {
            let by_one = ChangedByEffects::of(&rulebook.trigger(id).effects);
            changed |= by_one.in_user | by_one.in_target;
        }
        changed
    }

    /// What loot changes in the hero.
    pub fn changed_by_loot(loot: Bonus) -> Self {
        let raised = Stat::BOOSTED.into_iter().filter(|&stat| loot.0[stat] > 0);
        raised.map(Vital::of_stat).collect()
    }

    pub fn contains(self, vital: Vital) -> bool {
        self.0 & (1 << vital.index()) != 0
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Vital> {
        set_lanes(self.0).map(Vital::from_index)
    }

    fn insert_if(&mut self, vital: Vital, condition: bool) {
        if condition {
            self.0 |= 1 << vital.index();
        }
    }
}

impl Vital {
    /// The values that it can have later, in a creature that starts as `start` and still lives.
    /// `written` are the numbers that something other than the rules may have set.
    pub fn range(
        self,
        start: &Vitals<i32>,
        rulebook: &Rulebook,
        written: VitalSet,
    ) -> RangeInclusive<i32> {
        let limits = self.limits(rulebook);
        match self {
            Self::Life if !written.contains(Self::MaxLife) => 1..=start.max_life,
            _ if written.contains(self) => limits,
            Self::Strength | Self::Charisma => start.get(self)..=*limits.end(),
            Self::Uses(_) => 0..=start.get(self),
            _ => limits,
        }
    }
}

impl FromIterator<Vital> for VitalSet {
    fn from_iter<I: IntoIterator<Item = Vital>>(vitals: I) -> Self {
        let bits = vitals.into_iter().map(|vital| 1 << vital.index());
        Self(bits.fold(0, u64::bitor))
    }
}

impl BitOr for VitalSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for VitalSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// The numbers that a move's formulas write to.
struct ChangedByEffects {
    in_user: VitalSet,
    in_target: VitalSet,
}

impl ChangedByEffects {
    fn of(effects: &Effects) -> Self {
        // Every field is named, so that a new effect doesn't compile until it has a line below.
        let Effects {
            heal,
            guard,
            set,
            check: _,
            hits: _,
            damage,
            poison,
            stun,
            inflict,
        } = effects;

        let mut in_user = VitalSet::default();
        in_user.insert_if(Vital::Life, heal.is_some());
        in_user.insert_if(Vital::Guard, guard.is_some());

        let mut in_target = VitalSet::default();
        in_target.insert_if(Vital::Life, damage.is_some());
        in_target.insert_if(Vital::Poison, poison.is_some());
        in_target.insert_if(Vital::Stun, stun.is_some());

        for counter in 0..MAX_COUNTERS {
            in_user.insert_if(Vital::Counter(counter), set[counter].is_some());
            in_target.insert_if(Vital::Counter(counter), inflict[counter].is_some());
        }
        Self { in_user, in_target }
    }
}
