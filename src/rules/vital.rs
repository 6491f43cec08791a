//! A creature's numbers one by one, for the engines that keep each in a column.
//!
//! Those engines store only what can change, so this file also says what changes each number.

use std::ops::{BitOr, BitOrAssign, RangeInclusive};

use super::effects::Effects;
use super::foe_strategy::{NO_INTENT, intent_of};
use super::lanes::set_lanes;
use super::moves::Move;
use super::profile::Profile;
use super::rulebook::Rulebook;
use super::stats::{Bonus, LIFE_CAP, Side, Stat};
use super::trigger::{TriggerEvent, TriggerId};
use super::vitals::{MAX_CONDITION, MAX_COOLDOWN, MAX_COUNTERS, MAX_HERO_MOVES, MAX_USES, Vitals};

/// One of the numbers in [`Vitals`] that a fight, or an edit of it, can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Vital {
    Life,
    Strength,
    Charisma,
    Weapon,
    Bombs,
    Guard,
    Poison,
    Stun,
    MaxLife,
    /// By its place in the rulebook.
    Counter(usize),
    /// Of a move, by its place in the hero's list.
    Uses(usize),
    /// Likewise.
    Cooldown(usize),
    HoldsGuard,
    Intent,
}

impl Vital {
    const FIRST_COUNTER: usize = 11;
    const FIRST_USES: usize = Self::FIRST_COUNTER + MAX_COUNTERS;
    const FIRST_COOLDOWN: usize = Self::FIRST_USES + MAX_HERO_MOVES;
    pub const COUNT: usize = Self::FIRST_COOLDOWN + MAX_HERO_MOVES;

    /// In the order of [`Self::index`].
    pub const ALL: [Self; Self::COUNT] = {
        let mut all = [Self::Life; Self::COUNT];
        let mut index = 0;
        while index < Self::COUNT {
            all[index] = Self::from_index(index);
            index += 1;
        }
        all
    };

    /// Its place among all of them, from 0.
    #[inline(always)]
    pub const fn index(self) -> usize {
        match self {
            Self::Life => 0,
            Self::Strength => 1,
            Self::Charisma => 2,
            Self::Weapon => 3,
            Self::Bombs => 4,
            Self::Guard => 5,
            Self::Poison => 6,
            Self::Stun => 7,
            Self::MaxLife => 8,
            Self::HoldsGuard => 9,
            Self::Intent => 10,
            Self::Counter(counter) => Self::FIRST_COUNTER + counter,
            Self::Uses(place) => Self::FIRST_USES + place,
            Self::Cooldown(place) => Self::FIRST_COOLDOWN + place,
        }
    }

    #[inline(always)]
    const fn from_index(index: usize) -> Self {
        match index {
            0 => Self::Life,
            1 => Self::Strength,
            2 => Self::Charisma,
            3 => Self::Weapon,
            4 => Self::Bombs,
            5 => Self::Guard,
            6 => Self::Poison,
            7 => Self::Stun,
            8 => Self::MaxLife,
            9 => Self::HoldsGuard,
            10 => Self::Intent,
            Self::FIRST_COUNTER..Self::FIRST_USES => Self::Counter(index - Self::FIRST_COUNTER),
            Self::FIRST_USES..Self::FIRST_COOLDOWN => Self::Uses(index - Self::FIRST_USES),
            _ => Self::Cooldown(index - Self::FIRST_COOLDOWN),
        }
    }

    pub const fn of_stat(stat: Stat) -> Self {
        match stat {
            Stat::Life => Self::Life,
            Stat::Strength => Self::Strength,
            Stat::Charisma => Self::Charisma,
            Stat::Weapon => Self::Weapon,
            Stat::Bombs => Self::Bombs,
        }
    }

    /// What a move spends, if it can run out. Uses are kept by its place among `moves`.
    pub fn spent_by(rulebook: &Rulebook, choice: Move, moves: &[Move]) -> Option<Self> {
        if choice == Move::Bomb {
            return Some(Self::Bombs);
        }
        rulebook.rule(choice).uses?;
        moves
            .iter()
            .position(|&known| known == choice)
            .map(Self::Uses)
    }

    /// The values that it can have in any living creature.
    pub fn limits(self, rulebook: &Rulebook) -> RangeInclusive<i32> {
        match self {
            Self::Life | Self::MaxLife => 1..=LIFE_CAP,
            Self::Strength => Stat::Strength.limits(),
            Self::Charisma => Stat::Charisma.limits(),
            Self::Weapon => Stat::Weapon.limits(),
            Self::Bombs => Stat::Bombs.limits(),
            Self::Guard | Self::Poison | Self::Stun => 0..=MAX_CONDITION,
            Self::Counter(counter) => 0..=rulebook.counters[counter].maximum,
            Self::Uses(_) => 0..=MAX_USES,
            Self::Cooldown(_) => 0..=MAX_COOLDOWN + 1,
            Self::HoldsGuard => 0..=1,
            Self::Intent => NO_INTENT..=intent_of(Move(rulebook.moves.len() as u16 - 1)),
        }
    }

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

impl<N: Copy> Vitals<N> {
    #[inline(always)]
    pub fn get(&self, vital: Vital) -> N {
        match vital {
            Vital::Life => self.life,
            Vital::Strength => self.strength,
            Vital::Charisma => self.charisma,
            Vital::Weapon => self.weapon,
            Vital::Bombs => self.bombs,
            Vital::Guard => self.guard,
            Vital::Poison => self.poison,
            Vital::Stun => self.stun,
            Vital::MaxLife => self.max_life,
            Vital::Counter(counter) => self.counters.values[counter],
            Vital::Uses(place) => self.counters.uses[place],
            Vital::Cooldown(place) => self.counters.cooldowns[place],
            Vital::HoldsGuard => self.counters.holds_guard,
            Vital::Intent => self.counters.intent,
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, vital: Vital) -> &mut N {
        match vital {
            Vital::Life => &mut self.life,
            Vital::Strength => &mut self.strength,
            Vital::Charisma => &mut self.charisma,
            Vital::Weapon => &mut self.weapon,
            Vital::Bombs => &mut self.bombs,
            Vital::Guard => &mut self.guard,
            Vital::Poison => &mut self.poison,
            Vital::Stun => &mut self.stun,
            Vital::MaxLife => &mut self.max_life,
            Vital::Counter(counter) => &mut self.counters.values[counter],
            Vital::Uses(place) => &mut self.counters.uses[place],
            Vital::Cooldown(place) => &mut self.counters.cooldowns[place],
            Vital::HoldsGuard => &mut self.counters.holds_guard,
            Vital::Intent => &mut self.counters.intent,
        }
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{MoveCounters, Stats};

    #[test]
    fn each_vital_has_an_index_and_a_number_of_its_own() {
        let mut vitals = Vitals::new(0, &Stats::default(), MoveCounters::default());
        for (index, vital) in Vital::ALL.into_iter().enumerate() {
            assert_eq!(vital.index(), index);
            *vitals.get_mut(vital) = index as i32;
        }
        for vital in Vital::ALL {
            assert_eq!(vitals.get(vital), vital.index() as i32);
        }
    }
}
